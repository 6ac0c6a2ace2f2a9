package tables

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// Pick returns the rows of a table that have the given ids, in the table's own order. It fails if one is no
// longer there as the user saw it.
func (s *Service) Pick(ref surface.Ref, ids []string) ([]surface.Row, error) {
	d, err := s.find(ref, "table")
	if err != nil {
		return nil, err
	}
	rows, missing, err := s.pick(d, ids, true)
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

// Missing returns the ids that no row of a table has any more.
func (s *Service) Missing(ref surface.Ref, ids []string) ([]string, error) {
	d, err := s.find(ref, "table")
	if err != nil {
		return nil, err
	}
	_, missing, err := s.pick(d, ids, false)
	return missing, err
}

func (s *Service) pick(d surface.Data, ids []string, verify bool) (rows []surface.Row, missing []string, err error) {
	if len(ids) > surface.MaxSelected {
		return nil, nil, fault.New(fault.LimitExceeded, "One message can carry %d rows at most. Select fewer.", surface.MaxSelected)
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	err = s.with(d, verify, func(t *dataset.Table, stale error) error {
		if stale != nil {
			return fault.New(surface.CodeControlChanged, "Nothing was sent, because the rows could not be checked against the file. %v", stale)
		}
		columns := t.Columns()
		for i, row := range t.Find(ids) {
			if row < 0 {
				missing = append(missing, ids[i])
				continue
			}
			var cells jsonx.Object
			for j, value := range t.Values(row) {
				cells = cells.With(columns[j].Name, value)
			}
			rows = append(rows, surface.Row{Number: row + 1, Cells: jsonx.Marshal(cells)})
		}
		return nil
	})
	slices.SortFunc(rows, func(a, b surface.Row) int { return cmp.Compare(a.Number, b.Number) })
	return rows, missing, err
}

// A Selection is the rows that the user has ticked in a table, and not yet acted on.
type Selection struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`
	// Count includes the rows for which there was no room, and those that have changed since.
	Count int               `json:"count"`
	Rows  []json.RawMessage `json:"rows"`
}

// Selections returns the selections among a tree's drafts, in about budget bytes of JSON at most.
func (s *Service) Selections(t surface.Tree, drafts surface.Drafts, budget int) (all []Selection) {
	for _, d := range t.Data() {
		var ids []string
		if json.Unmarshal(drafts[surface.DraftPath{Key: d.Key, Field: surface.SelectionField}], &ids) != nil || len(ids) == 0 || !d.Acts {
			continue
		}
		selection := Selection{ID: d.ID, Title: d.Title, Count: len(ids), Rows: []json.RawMessage{}}
		if budget -= len(jsonx.Marshal(selection)) + 1; budget < 0 {
			break
		}
		rows, _, _ := s.pick(d, ids, true) // without the file, the count is all there is to tell
		for _, row := range rows {
			if len(row.Cells) >= budget {
				break
			}
			selection.Rows, budget = append(selection.Rows, row.Cells), budget-len(row.Cells)-1
		}
		all = append(all, selection)
	}
	return all
}
