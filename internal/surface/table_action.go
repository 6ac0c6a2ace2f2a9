package surface

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// MaxSelected is how many rows one message can carry.
const MaxSelected = 500

// SelectionField is the field of a table's draft that holds the ids of its selected rows.
const SelectionField = "selection"

var rowActionRecord = record{name: "RowAction", shorthand: "label", finish: finishRowAction, fields: []field{
	{name: "label", shape: textShape, derived: true, aliases: "text title"},
	{name: "action", shape: nameShape, derived: true, aliases: actionField.aliases + " name id"},
	{name: "variant", shape: oneOf("default primary secondary", "danger destructive error"), quiet: true},
	{name: "context", shape: jsonShape, aliases: contextField.aliases, quiet: true},
}}

func finishRowAction(r *reader, at string, o object) {
	if labelBy("action")(r, at, o); o["action"] != nil && (!validName(o.text("action")) || strings.TrimSpace(o.text("label")) == "") {
		r.refuse(at, `needs a "label" that says what it does, and an "action" of one line`)
	}
}

// sendSelection is the action of a selectable table that has none of its own. ui/src/table/actions.tsx has its label too.
const sendSelection = `{"label":"Send","action":"select_rows"}`

// A Row is one that the user chose, as the server has it.
type Row struct {
	// Number is its place among the table's rows, from 1.
	Number int
	// Cells is a JSON object.
	Cells json.RawMessage
	// ID is the one that it was asked for by, and Editable has the text of its editable cells by their keys.
	ID       string
	Editable map[string]string
	// Hidden is set if the user's filters hide it.
	Hidden bool
}

// A RowAct is a row action, on one row or on the selection.
type RowAct struct {
	// Index is its place in row_actions.
	Index int `json:"index"`
	// IDs name the rows by their content.
	IDs []string `json:"ids"`
	// Rows are the rows with those ids, or Err says why they are not there. The caller looks them up, since
	// they may be in a file.
	Rows []Row `json:"-"`
	Err  error `json:"-"`
}

const maxRowDetails = 10

func actOnTable(n *Node, given Act) (answer, error) {
	if len(given.Edits) > 0 {
		return actOnCells(n, given)
	}
	table, act := n.fields, given.Rows
	actions := table["row_actions"].Array()
	if len(actions) == 0 && table["selectable"].Bool() {
		actions = []gjson.Result{gjson.Parse(sendSelection)}
	}
	if act == nil || act.Index < 0 || act.Index >= len(actions) || len(act.IDs) == 0 || len(act.IDs) > 1 && !table["selectable"].Bool() {
		return answer{}, fault.New(fault.InvalidArgument, "This table has no such action for these rows.")
	}
	if act.Err != nil {
		return answer{}, act.Err
	}
	action := actions[act.Index]
	m := Message{Origin: "button", Summary: action.Get("label").Str}
	envelope := jsonx.Object{}.With("button_label", m.Summary).Unless("table_id", table["id"].Str)
	var rows []json.RawMessage
	var numbers, hidden []int
	for _, row := range act.Rows {
		if rows, numbers = append(rows, row.Cells), append(numbers, row.Number); row.Hidden {
			hidden = append(hidden, row.Number)
		}
		if len(m.Details) < maxRowDetails {
			m.Details = append(m.Details, Detail{"Row " + strconv.Itoa(row.Number), briefRow(row)})
		}
	}
	if more := len(rows) - len(m.Details); more > 0 {
		m.Details = append(m.Details, Detail{"…", fmt.Sprintf("%d more", more)})
	}
	if envelope = envelope.With("row_numbers", numbers); len(hidden) > 0 {
		envelope = envelope.With("hidden_by_filter", hidden)
		m.Details = append(m.Details, Detail{"Hidden by the filter", fmt.Sprintf("%d of these %d", len(hidden), len(rows))})
	}
	return answer{m, action.Map(), jsonx.Object{}.With("rows", rows), envelope}, nil
}

func briefRow(row Row) string {
	var cells []string
	for _, m := range membersOf(gjson.ParseBytes(row.Cells)) {
		if text := plainText(m.value); text != "" {
			cells = append(cells, text)
		}
	}
	return excerpt.Start(strings.Join(cells, " · "), 120)
}
