package tables

import (
	"io"
	"slices"
	"strconv"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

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
func (s *Service) Window(q Query, start, n int) (w Window, err error) {
	err = s.withWindow(q, func(head Window, _ surface.Data, t *dataset.Table, r resolved) {
		if w, w.Start = head, max(start, 0); t == nil {
			return
		}
		rows, _ := t.Window(r.Query, start, n)
		for _, row := range rows {
			w.Rows, w.Numbers = append(w.Rows, clipped(t.Cells(row, r.columns), maxCellBytes)), append(w.Numbers, row+1)
		}
		for _, cells := range append(w.Totals, w.Units) {
			clipped(cells, maxCellBytes)
		}
		w.IDs = t.IDs(rows)
	})
	return w, err
}

// withWindow calls use with all of a window but its rows. The table is nil if its file has never been read.
func (s *Service) withWindow(q Query, use func(Window, surface.Data, *dataset.Table, resolved)) error {
	d, err := s.find(q.Ref, "table")
	if err != nil {
		return err
	}
	filters := s.active(q.Filtered)
	return s.with(d, q.certain, func(t *dataset.Table, stale error) error {
		w, r := Window{Columns: []Column{}, Rows: [][]string{}, State: "live"}, resolved{}
		switch {
		case isGone(stale):
			w.State = "gone"
		case stale != nil:
			w.State, w.Problem = "failed", stale.Error()
		case t.Unfinished():
			w.State = "writing"
		}
		if t != nil {
			if err := fits(d, t); err != nil && stale == nil {
				w.Problem = "The file has changed: " + err.Error() + "."
			}
			r = resolve(q, filters, d, t)
			w.describe(t, r)
		}
		use(w, d, t, r)
		return nil
	})
}

func (w *Window) describe(t *dataset.Table, r resolved) {
	all := t.Columns()
	for i, at := range r.columns {
		w.Columns = append(w.Columns, Column{Key: r.shown[i].Key, Type: dataset.Text})
		if at >= 0 {
			w.Columns[i] = Column{r.shown[i].Key, all[at].Type, all[at].Type == dataset.Number, all[at].Widest, all[at].DecimalComma}
		}
	}
	w.Reading, w.Hint = Reading{doubts(t.Warnings(r.columns)), r.unfiltered}, t.Search(r.Query).Hint
	w.Count, w.Notes = t.Count(r.Query), t.Notes(r.Query)
	w.Total = max(t.Count(dataset.Query{Limit: r.Limit}), w.Count)
	if !r.Narrows() {
		w.Total = w.Count
	}
	units, totals := t.Aside()
	if units >= 0 {
		w.Units = t.Cells(units, r.columns)
	}
	for i := 0; i < len(totals) && !r.Narrows(); i++ {
		w.Totals = append(w.Totals, t.Cells(totals[i], r.columns))
	}
}

func clipped(cells []string, most int) []string {
	for i, cell := range cells {
		cells[i] = excerpt.Start(cell, most)
	}
	return cells
}

// withTable calls use with a table's rows, which may be the last that could be read, and with the active filters.
func (s *Service) withTable(q Query, use func(surface.Data, *dataset.Table, []surface.Clause) error) error {
	d, err := s.find(q.Ref, "table")
	if err != nil {
		return err
	}
	filters := s.active(q.Filtered)
	return s.with(d, q.certain, func(t *dataset.Table, stale error) error {
		if t == nil {
			return stale
		}
		return use(d, t, filters)
	})
}

// Export returns a function that writes all of a table's rows that a query picks, with a delimiter between the cells.
func (s *Service) Export(q Query, delimiter rune) (write func(io.Writer) error, err error) {
	err = s.withTable(q, func(d surface.Data, t *dataset.Table, filters []surface.Clause) error {
		r := resolve(q, filters, d, t)
		write = t.Export(r.Query, r.Labels, delimiter)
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

// Row returns the row with an id, or with a number.
func (s *Service) Row(ref surface.Ref, id string) (full FullRow, err error) {
	err = s.withTable(Query{Filtered: Filtered{Ref: ref}}, func(d surface.Data, t *dataset.Table, _ []surface.Clause) error {
		number, err := numberOf(t, id)
		if err != nil {
			return err
		}
		r, all := resolve(Query{}, nil, d, t), t.Columns()
		for j, c := range all {
			if !c.Hidden && !slices.Contains(r.columns, j) {
				r.columns, r.shown = append(r.columns, j), append(r.shown, surface.Column{Key: c.Name, Label: c.Name})
			}
		}
		full = FullRow{Number: number, Cells: t.Cells(number-1, r.columns)}
		for _, c := range r.shown {
			full.Keys, full.Labels = append(full.Keys, c.Key), append(full.Labels, c.Label)
		}
		return nil
	})
	return full, err
}

// numberOf returns the number in the source, from 1, of the row that has an id or is named by that number.
func numberOf(t *dataset.Table, id string) (int, error) {
	number, err := strconv.Atoi(id)
	if err != nil {
		number = t.Find([]string{id})[0] + 1
	}
	if !t.Has(number - 1) {
		return 0, fault.New(surface.CodeControlChanged, "This row has changed or gone.")
	}
	return number, nil
}

// A RowPlace says where one row is.
type RowPlace struct {
	// ID follows the row's content. Number is its place in the source, from 1.
	ID     string `json:"id"`
	Number int    `json:"number"`
	// Index is its place among the rows that the query picks, or -1.
	Index int `json:"index"`
	// Cells are as a window has them.
	Cells []string `json:"cells"`
}

// Locate finds a row, by its id or its number, among those that a query picks.
func (s *Service) Locate(q Query, id string) (p RowPlace, err error) {
	err = s.withTable(q, func(d surface.Data, t *dataset.Table, filters []surface.Clause) error {
		number, err := numberOf(t, id)
		if err != nil {
			return err
		}
		row, r := number-1, resolve(q, filters, d, t)
		picked, _ := t.Window(r.Query, 0, t.Count(r.Query))
		p = RowPlace{t.IDs([]int{row})[0], number, slices.Index(picked, row), clipped(t.Cells(row, r.columns), maxCellBytes)}
		return nil
	})
	return p, err
}
