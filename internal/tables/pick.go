package tables

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// Pick returns the rows of a table that have the given ids, in the table's own order, and marks those that the user's
// filters hide. It fails if one is no longer there as the user saw it.
func (s *Service) Pick(ref surface.Ref, ids []string) ([]surface.Row, error) {
	d, err := s.find(ref, "table")
	if err != nil {
		return nil, err
	}
	rows, missing, err := s.pick(d, s.Stored(ref, d), ids)
	if err != nil || len(missing) == 0 {
		return rows, err
	}
	what := "This row has"
	if len(missing) == 1 && len(ids) > 1 {
		what = "One of these rows has"
	} else if len(ids) > 1 {
		what = fmt.Sprintf("%d of these rows have", len(missing))
	}
	return nil, fault.New(surface.CodeControlChanged, "%s changed or gone, so nothing was sent. Have another look, then try again.", what)
}

// Ticked says what has become of some rows that the user ticked or edited.
type Ticked struct {
	// Missing has the ids that no row has any more, and Hidden those of the rows that do not pass the filters.
	Missing []string `json:"missing"`
	Hidden  []string `json:"hidden"`
}

// Ticked looks up the rows with some ids.
func (s *Service) Ticked(q Query, ids []string) (Ticked, error) {
	d, err := s.find(q.Ref, "table")
	if err != nil {
		return Ticked{}, err
	}
	rows, missing, err := s.pick(d, q, ids)
	ticked := Ticked{append([]string{}, missing...), []string{}}
	for _, row := range rows {
		if row.Hidden {
			ticked.Hidden = append(ticked.Hidden, row.ID)
		}
	}
	return ticked, err
}

func (s *Service) pick(d surface.Data, q Query, ids []string) (rows []surface.Row, missing []string, err error) {
	if len(ids) > surface.MaxSelected {
		return nil, nil, fault.New(fault.LimitExceeded, "One message can carry %d rows at most. Select fewer.", surface.MaxSelected)
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	filters := s.active(q.Filtered)
	err = s.with(d, q.certain, func(t *dataset.Table, stale error) error {
		if stale != nil {
			return fault.New(surface.CodeControlChanged, "Nothing was sent, because the rows could not be checked against the file. %v", stale)
		}
		r := resolve(q, filters, d, t)
		for i, at := range t.Find(ids) {
			if at < 0 {
				missing = append(missing, ids[i])
				continue
			}
			row := surface.Row{
				Number: at + 1, Cells: nested(t.Record(at), d.Columns), ID: ids[i], Editable: map[string]string{}, Hidden: !t.Picks(r.Query, at),
			}
			for j, cell := range t.Cells(at, r.columns) {
				if r.shown[j].Editable {
					row.Editable[r.shown[j].Key] = cell
				}
			}
			rows = append(rows, row)
		}
		return nil
	})
	slices.SortFunc(rows, func(a, b surface.Row) int { return cmp.Compare(a.Number, b.Number) })
	return rows, missing, err
}

// nested puts the cells of an inline row back into the objects that they came in.
func nested(record json.RawMessage, columns []surface.Column) json.RawMessage {
	if !slices.ContainsFunc(columns, func(c surface.Column) bool { return c.Nested }) {
		return record
	}
	var row jsonx.Object
	for key, value := range gjson.ParseBytes(record).ForEach {
		path := []string{key.Str}
		if slices.ContainsFunc(columns, func(c surface.Column) bool { return c.Nested && c.Key == key.Str }) {
			path = strings.Split(key.Str, ".")
		}
		row = withPath(row, path, json.RawMessage(value.Raw))
	}
	return jsonx.Marshal(row)
}

func withPath(o jsonx.Object, path []string, value json.RawMessage) jsonx.Object {
	i := slices.IndexFunc(o, func(m jsonx.Member) bool { return m.Name == path[0] })
	switch {
	case len(path) == 1 && i < 0:
		return o.With(path[0], value)
	case i < 0:
		return o.With(path[0], withPath(nil, path[1:], value))
	}
	inner, isObject := o[i].Value.(jsonx.Object)
	if !isObject || len(path) == 1 { // a column shows the parent too, and neither may be lost
		return o.With(strings.Join(path, "."), value)
	}
	o[i].Value = withPath(inner, path[1:], value)
	return o
}

// A Selection is the rows that the user has ticked in a table, and not yet acted on.
type Selection struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`
	// Count includes the rows for which there was no room, and those that have changed since.
	Count int `json:"count"`
	// Hidden counts those that the filters hide.
	Hidden int               `json:"hidden_by_filter,omitempty"`
	Rows   []json.RawMessage `json:"rows"`
}

// Selections returns the selections among a surface's drafts, in about budget bytes of JSON at most.
func (s *Service) Selections(f session.Surface, drafts surface.Drafts, budget int) []Selection {
	return s.unsent(f, drafts, surface.SelectionField, budget, func(draft json.RawMessage) (ids []string, word wording) {
		_ = json.Unmarshal(draft, &ids) // what is no list selects nothing
		return ids, func(row surface.Row) json.RawMessage { return row.Cells }
	})
}

// Edits is [Service.Selections] for the rows that the user has edited. Each comes with its changes.
func (s *Service) Edits(f session.Surface, drafts surface.Drafts, budget int) []Selection {
	return s.unsent(f, drafts, surface.EditsField, budget, func(draft json.RawMessage) ([]string, wording) {
		var edits []surface.Edit
		_ = json.Unmarshal(draft, &edits) // what is no list edits nothing
		return surface.EditedRows(edits), func(row surface.Row) json.RawMessage {
			return jsonx.Marshal(jsonx.Object{}.With("row", row.Cells).With("changes", row.Changes(edits)))
		}
	})
}

// A wording tells the agent of one row.
type wording func(surface.Row) json.RawMessage

func (s *Service) unsent(
	f session.Surface, drafts surface.Drafts, field string, budget int, read func(draft json.RawMessage) ([]string, wording),
) (all []Selection) {
	for _, d := range f.Root.Data() {
		ids, word := read(drafts[surface.DraftPath{Key: d.Key, Field: field}])
		if len(ids) == 0 || !d.Acts {
			continue
		}
		selection := Selection{ID: d.ID, Title: d.Title, Count: len(ids), Rows: []json.RawMessage{}}
		if budget -= len(jsonx.Marshal(selection)) + 1; budget < 0 {
			break
		}
		// Without the file, the count is all there is to tell.
		rows, _, _ := s.pick(d, s.Stored(surface.Ref{Surface: f.ID, Key: d.Key}, d), ids)
		for i, row := range rows {
			if row.Hidden {
				selection.Hidden++
			}
			if told := word(row); len(told) < budget && len(selection.Rows) == i {
				selection.Rows, budget = append(selection.Rows, told), budget-len(told)-1
			}
		}
		all = append(all, selection)
	}
	return all
}
