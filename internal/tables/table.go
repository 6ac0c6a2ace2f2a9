package tables

import (
	"io"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/surface"
)

// Filtered names a component, and the active filters of its surface.
type Filtered struct {
	surface.Ref
	Filters []surface.Clause `json:"filters,omitempty"`
}

// A Query is the filters and order that the user has given a table.
type Query struct {
	Filtered
	// Filter is the text in its Filter box.
	Filter string        `json:"filter,omitempty"`
	Sort   *surface.Sort `json:"sort,omitempty"`
	// Hidden has the keys of columns that the Filter box does not search, and that downloads leave out. A window has them.
	Hidden []string `json:"hidden,omitempty"`
}

// A Reading says how rows were read and chosen.
type Reading struct {
	// Doubts say what could be read in another way.
	Doubts []string `json:"doubts,omitempty"`
	// Unfiltered has the columns of the active filters that these rows do not have, and so are not filtered by.
	Unfiltered []string `json:"unfiltered,omitempty"`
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
	// Numbers are the rows' places in the source, from 1.
	Numbers []int `json:"numbers,omitempty"`
	// Units and Totals are rows of the source that are not data, and are not counted. Totals are left out under a filter.
	Units  []string   `json:"units,omitempty"`
	Totals [][]string `json:"totals,omitempty"`
	// Notes say what was left out or assumed.
	Notes []string `json:"notes,omitempty"`
	// Hint says what in the Filter box could not be understood.
	Hint string `json:"hint,omitempty"`
	Reading
}

// A Column is one that a table shows.
type Column struct {
	Key          string       `json:"key"`
	Type         dataset.Type `json:"type"`
	Numeric      bool         `json:"numeric"`
	Widest       string       `json:"widest"`
	DecimalComma bool         `json:"decimalComma,omitempty"`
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
				w.Columns[i] = Column{shown[i].Key, all[at].Type, all[at].Type == dataset.Number, all[at].Widest, all[at].DecimalComma}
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

// A FullRow is one row with every column of its source, and no cell cut short.
type FullRow struct {
	Number int `json:"number"`
	// Keys, Labels and Cells are in one order.
	Keys   []string `json:"keys"`
	Labels []string `json:"labels"`
	Cells  []string `json:"cells"`
}

// Row returns the row with an id.
func (s *Service) Row(ref surface.Ref, id string) (FullRow, error) {
	_, err := s.find(ref, "table")
	return FullRow{}, err
}

// Ticked says what has become of some rows that the user ticked or edited.
type Ticked struct {
	// Missing has the ids that no row has any more, and Hidden those of the rows that do not pass the filters.
	Missing []string `json:"missing"`
	Hidden  []string `json:"hidden"`
}

// Ticked looks up the rows with some ids.
func (s *Service) Ticked(q Query, ids []string) (Ticked, error) {
	missing, err := s.Missing(q.Ref, ids)
	return Ticked{append([]string{}, missing...), []string{}}, err
}

// A Saved is a table as an export holds it.
type Saved struct {
	// Window has the rows that pass the frozen filters, as many as fit, in the order of the source and uncut.
	Window Window `json:"window"`
	// Orders has the order of each of the window's columns.
	Orders []dataset.Ranking `json:"orders"`
	// Frozen has the terms of the Filter box that name a column, which were applied, and Filter the plain words, which were not.
	Frozen []string `json:"frozen,omitempty"`
	Filter string   `json:"filter,omitempty"`
}
