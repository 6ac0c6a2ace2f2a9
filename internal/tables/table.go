package tables

import (
	"io"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/surface"
)

// A Query is the filter and order that the user has given a table.
type Query struct {
	surface.Ref
	Filter string `json:"filter,omitempty"`
	Sort   *struct {
		Key        string `json:"key"`
		Descending bool   `json:"descending"`
	} `json:"sort,omitempty"`
}

// A Window is a run of a table's rows.
type Window struct {
	Columns []Column `json:"columns"`
	// Total counts all rows, and Count those that pass the filter.
	Total int        `json:"total"`
	Count int        `json:"count"`
	Start int        `json:"start"`
	Rows  [][]string `json:"rows"`
	IDs   []string   `json:"ids,omitempty"`
	// State is writing if the file ends in half a row. If it is gone or failed, the rows are the last that could be read.
	State   string `json:"state" ts:"'live' | 'writing' | 'gone' | 'failed'"`
	Problem string `json:"problem,omitempty"`
	// Doubts say what in the file could be read in another way.
	Doubts []string `json:"doubts,omitempty"`
}

// A Column is one that a table shows.
type Column struct {
	Key          string `json:"key"`
	Numeric      bool   `json:"numeric"`
	Widest       string `json:"widest"`
	DecimalComma bool   `json:"decimalComma,omitempty"`
}

// maxCellBytes is how much of a cell a window carries. An export and a row action have all of it.
const maxCellBytes = 4000

// Window returns up to n of a table's rows from a start, among those that a query picks.
func (s *Service) Window(q Query, start, n int) (Window, error) {
	d, err := s.find(q.Ref, "table")
	if err != nil {
		return Window{}, err
	}
	w := Window{Columns: []Column{}, Rows: [][]string{}, Start: max(start, 0), State: "live"}
	err = s.with(d, false, func(t *dataset.Table, stale error) error {
		switch {
		case isGone(stale):
			w.State = "gone"
		case stale != nil:
			w.State, w.Problem = "failed", stale.Error()
		case t.Unfinished():
			w.State = "writing"
		}
		if t == nil {
			return nil
		}
		if err := fits(d, t); err != nil && stale == nil {
			w.Problem = "The file has changed: " + err.Error() + "."
		}
		if !d.Source.Inline() {
			for _, a := range t.Summary().Ambiguities {
				w.Doubts = append(w.Doubts, a.Message)
			}
		}
		query, shown := resolve(q, d, t)
		all := t.Columns()
		for i, at := range query.Columns {
			w.Columns = append(w.Columns, Column{Key: shown[i].Key})
			if at >= 0 {
				w.Columns[i] = Column{shown[i].Key, all[at].Type == dataset.Number, all[at].Widest, all[at].DecimalComma}
			}
		}
		var rows []int
		rows, w.Count = t.Window(query, start, n)
		for _, row := range rows {
			w.Rows = append(w.Rows, clipped(t.Cells(row, query.Columns)))
		}
		if w.Total = t.Len(); d.Acts {
			w.IDs = t.IDs(rows)
		}
		return nil
	})
	return w, err
}

func clipped(cells []string) []string {
	for i, cell := range cells {
		cells[i] = excerpt.Start(cell, maxCellBytes)
	}
	return cells
}

// resolve returns a query in the table's own terms, and the columns that are shown.
func resolve(q Query, d surface.Data, t *dataset.Table) (dataset.Query, []surface.Column) {
	shown := d.Columns
	if len(shown) == 0 {
		for _, c := range t.Columns() {
			shown = append(shown, surface.Column{Key: c.Name, Label: c.Name})
		}
	}
	query := dataset.Query{Filter: q.Filter}
	for i, c := range shown {
		at, err := i, error(nil)
		if len(d.Columns) > 0 {
			at, err = t.Index(c.Key) // a column that the file has lost is empty
		}
		query.Columns = append(query.Columns, at)
		if err == nil && q.Sort != nil && q.Sort.Key == c.Key {
			query.Sort = &dataset.Sort{Column: at, Descending: q.Sort.Descending}
		}
	}
	return query, shown
}

// Export returns a function that writes all of a table's rows that a query picks, with a delimiter between the cells.
func (s *Service) Export(q Query, delimiter rune) (write func(io.Writer) error, err error) {
	d, err := s.find(q.Ref, "table")
	if err != nil {
		return nil, err
	}
	err = s.with(d, false, func(t *dataset.Table, stale error) error {
		if t == nil {
			return stale
		}
		query, shown := resolve(q, d, t)
		header := make([]string, len(shown))
		for i, c := range shown {
			header[i] = c.Label
		}
		write = t.Export(query, header, delimiter)
		return nil
	})
	return write, err
}
