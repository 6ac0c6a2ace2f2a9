package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/surface"
)

// A Saved is a table as an export holds it.
type Saved struct {
	// Window has the rows that pass the frozen filters, as many as fit, in the order of the source and uncut.
	Window Window `json:"window"`
	// Orders has the order of each of the window's columns.
	Orders []dataset.Ranking `json:"orders"`
	// Frozen has the terms of the Filter box that name a column, which were applied, and Filter the plain words, which were not.
	Frozen []string `json:"frozen,omitempty"`
	Filter string   `json:"filter,omitempty"`
	// Letters has what a search takes some letters for, such as ss for ß, so that it finds the same rows in an export.
	Letters map[string]string `json:"letters"`
}

// cellOverhead is what a saved cell takes beside its text: its quotes and its rank.
const cellOverhead = 9

// Save returns a table as the user is looking at it, within some rows and bytes. If not all rows fit, it keeps the
// first that the user sees. It also returns the bytes that it took.
func (s *Service) Save(q Query, maxRows, maxBytes int) (saved Saved, size int, err error) {
	err = s.withWindow(q, func(w Window, _ surface.Data, t *dataset.Table, r resolved) {
		if saved = (Saved{Window: w, Orders: []dataset.Ranking{}, Letters: dataset.BaseLetters()}); t == nil {
			return
		}
		fitting := func(q dataset.Query) (rows []int, count int) {
			rows, count = t.Window(q, 0, maxRows)
			size = 0
			for i, row := range rows {
				cells := t.Cells(row, r.columns)
				more := cellOverhead * len(cells)
				for _, cell := range cells {
					more += len(cell)
				}
				if size+more > maxBytes {
					return rows[:i], count
				}
				size += more
			}
			return rows, count
		}
		search, wide := t.Search(r.Query), r.Query
		wide.Filter = strings.Join(search.Terms, " ")
		saved.Frozen, saved.Filter = search.Terms, strings.Join(search.Words, " ")
		rows, count := fitting(wide)
		if len(rows) < count && saved.Filter != "" { // rows that the words hide must not take the room of those in view
			saved.Frozen, saved.Filter = slices.Concat(search.Terms, search.Words), ""
			rows, count = fitting(r.Query)
		}
		w.Count, w.Hint = len(rows), ""
		if len(rows) < count {
			w.Notes = append(w.Notes, fmt.Sprintf(
				"Only the first %s of the %s rows are in this export, and sorting and filtering cover those alone.",
				humanize.Comma(int64(len(rows))), humanize.Comma(int64(count))))
		}
		slices.Sort(rows)
		for _, row := range rows {
			w.Rows, w.Numbers = append(w.Rows, t.Cells(row, r.columns)), append(w.Numbers, row+1)
		}
		for i, column := range r.columns {
			saved.Orders = append(saved.Orders, t.Ranking(rows, column))
			w.Columns[i].Widest = widest(w.Rows, i) // the table's own may be in a row that is filtered out
		}
		saved.Window = w
	})
	return saved, size, err
}

func widest(rows [][]string, column int) (cell string) {
	for _, cells := range rows {
		if len(cells[column]) > len(cell) {
			cell = cells[column]
		}
	}
	return clipped([]string{cell}, 80)[0]
}
