package surface

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// EditsField is the field of a table's draft that holds its edits.
const EditsField = "edits"

// An Edit is the text that the user gave one cell, in the row with an id and the column with a key.
type Edit struct {
	ID    string `json:"id"`
	Key   string `json:"key"`
	Value string `json:"value"`
}

// EditedRows returns the ids of the rows that some edits are in.
func EditedRows(edits []Edit) (ids []string) {
	for _, e := range edits {
		ids = append(ids, e.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// A Change is what the user made of a cell.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Changes returns the edits that change a row's editable cells, by their keys. Of several to one cell, the last counts.
func (row Row) Changes(edits []Edit) (changes jsonx.Object) {
	last := map[string]string{}
	var keys []string
	for _, e := range edits {
		if _, editable := row.Editable[e.Key]; editable && e.ID == row.ID {
			if _, seen := last[e.Key]; !seen {
				keys = append(keys, e.Key)
			}
			last[e.Key] = e.Value
		}
	}
	for _, key := range keys {
		if last[key] != row.Editable[key] {
			changes = changes.With(key, Change{row.Editable[key], last[key]})
		}
	}
	return changes
}

// actOnCells words a table's edits. The caller has looked up their rows as it does those of a row action.
func actOnCells(n *Node, act Act) (answer, error) {
	columns := dataOf(n).Columns
	for _, e := range act.Edits {
		if act.Rows == nil || !slices.ContainsFunc(columns, func(c Column) bool { return c.Editable && c.Key == e.Key }) {
			return answer{}, fault.New(fault.InvalidArgument, "This table has no editable column %q.", clip(e.Key))
		}
	}
	if act.Rows.Err != nil {
		return answer{}, act.Rows.Err
	}
	m := Message{Origin: "button", Summary: "Send edits"}
	var edits []jsonx.Object
	var numbers []int
	cells := 0
	for _, row := range act.Rows.Rows {
		changes := row.Changes(act.Edits)
		if len(changes) == 0 {
			continue
		}
		edits, numbers = append(edits, jsonx.Object{}.With("row", row.Cells).With("changes", changes)), append(numbers, row.Number)
		for _, member := range changes {
			if c := member.Value.(Change); cells < maxRowDetails {
				text := excerpt.Start(c.From, 60) + " → " + excerpt.Start(c.To, 120)
				m.Details = append(m.Details, Detail{fmt.Sprintf("Row %d, %s", row.Number, clip(member.Name)), text})
			}
			cells++
		}
	}
	if cells == 0 {
		return answer{}, fault.New(fault.InvalidArgument, "These edits change nothing, so nothing was sent.")
	}
	if more := cells - len(m.Details); more > 0 {
		m.Details = append(m.Details, Detail{"…", fmt.Sprintf("%d more", more)})
	}
	envelope := jsonx.Object{}.Unless("table_id", n.text("id")).Unless("source", n.text("source")).With("row_numbers", numbers)
	return answer{m, gjson.Parse(`{"action":"edit_rows"}`).Map(), jsonx.Object{}.With("edits", edits), envelope}, nil
}
