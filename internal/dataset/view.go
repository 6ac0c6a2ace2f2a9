package dataset

import (
	"fmt"
	"strings"
)

// A Query picks a table's rows, and puts them in order.
type Query struct {
	// Columns are the positions of the columns that are shown, and Labels what they are called, if that is known.
	Columns []int
	Labels  []string
	Clauses []Clause
	// Limit, if set, keeps that many of the rows that pass the clauses: the first in the order of LimitBy.
	Limit   int
	LimitBy *Sort
	// Filter is the text of a Filter box, which narrows those further. See [Table.Search].
	Filter string
	// Sort is nil for the file's own order.
	Sort *Sort
}

// Narrows reports whether a query may leave out rows.
func (q Query) Narrows() bool {
	return len(q.Clauses) > 0 || q.Limit > 0 || strings.TrimSpace(q.Filter) != ""
}

// A Sort orders rows by one column: numbers or dates if it has that type, then text, then blanks. Equal
// cells keep their order, and the three groups theirs, in both directions.
type Sort struct {
	Column     int
	Descending bool
}

// A view is the answer to a query.
type view struct {
	rows  bitset
	count int
	// order has the first rows of a sort, as many as have been asked for or more.
	order []uint32
}

func (t *Table) view(q Query) *view {
	key := fmt.Sprintf("%d %q %#v %d %v %q %v", q.Columns, q.Labels, q.Clauses, q.Limit, q.LimitBy, q.Filter, q.Sort)
	return t.views.get(key, func() *view {
		rows := t.without(t.aside.footer) // subtotals make sense for as long as the rows around them stay
		if q.Narrows() || q.Sort != nil {
			rows = t.limited(t.passing(q.Clauses), q.Limit, q.LimitBy)
			t.narrow(rows, t.Search(q).conditions)
		}
		return &view{rows: rows, count: rows.count()}
	})
}

// limited returns the first n of some rows, or all for 0.
func (t *Table) limited(rows bitset, n int, by *Sort) bitset {
	if n == 0 || n >= rows.count() {
		return rows
	}
	first := rows.slice(0, n)
	if by != nil {
		first = t.sorter(*by).leading(rows, n)[:n]
	}
	clear(rows)
	for _, row := range first {
		rows.add(int(row))
	}
	return rows
}

// Window returns the positions of up to n rows from a start among those that a query picks, and the count of all.
func (t *Table) Window(q Query, start, n int) (rows []int, count int) {
	v := t.view(q)
	start = min(max(start, 0), v.count)
	end := start + min(max(n, 0), v.count-start)
	var picked []uint32
	if q.Sort == nil {
		picked = v.rows.slice(start, end-start)
	} else if start < end {
		if len(v.order) < end {
			v.order = t.sorter(*q.Sort).leading(v.rows, end)
		}
		picked = v.order[start:end]
	}
	for _, row := range picked {
		rows = append(rows, int(row))
	}
	return rows, v.count
}

// Count returns how many rows a query picks.
func (t *Table) Count(q Query) int { return t.view(q).count }

// Notes say what a query leaves out or takes for granted, other than by its filters.
func (t *Table) Notes(q Query) []string {
	notes := t.assumptions(q.Columns)
	if all := t.Count(Query{Clauses: q.Clauses}); q.Limit > 0 && all > q.Limit {
		by := ""
		if q.LimitBy != nil {
			by = fmt.Sprintf(", by %s %s", direction(q.LimitBy.Descending), t.columns[q.LimitBy.Column].name)
		}
		notes = append(notes, fmt.Sprintf("The first %s of %s rows%s.", counted(q.Limit), counted(all), by))
	}
	return notes
}

func direction(descending bool) string {
	if descending {
		return "falling"
	}
	return "rising"
}

// Picks reports whether a query picks the row at a position.
func (t *Table) Picks(q Query, row int) bool { return t.view(q).rows.has(row) }
