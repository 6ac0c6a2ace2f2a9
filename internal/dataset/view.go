package dataset

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
)

// A Query picks a table's rows, and puts them in order.
type Query struct {
	// Columns are the positions of the columns that are shown.
	Columns []int
	// Filter passes a row if each of its words is in one of those cells, whatever their case and accents.
	Filter string
	// Sort is nil for the file's own order.
	Sort *Sort
}

// A Sort orders rows by one column: numbers or dates if it has that type, then text, then blanks. Equal
// cells keep their order, and the three groups theirs, in both directions.
type Sort struct {
	Column     int
	Descending bool
}

// A view is the answer to a query.
type view struct {
	order []uint32
	// seen is how many of the table's rows it accounts for.
	seen int
}

// Window returns the positions of up to n rows from a start among those that a query picks, and the count of all.
func (t *Table) Window(q Query, start, n int) (rows []int, count int) {
	order, count := t.order(q)
	start = min(max(start, 0), count)
	for i := start; i < start+min(n, count-start); i++ {
		rows = append(rows, rowAt(order, i))
	}
	return rows, count
}

// rowAt returns the row at a place in an order. A nil order is the file's own.
func rowAt(order []uint32, i int) int {
	if order == nil {
		return i
	}
	return int(order[i])
}

func (t *Table) order(q Query) (order []uint32, count int) {
	words := bytes.Fields(appendFolded(nil, q.Filter))
	if len(words) == 0 && q.Sort == nil {
		return nil, len(t.rows)
	}
	v := t.views.get(fmt.Sprint(q.Columns, words, q.Sort), func() *view { return &view{} })
	// Merging reads some twenty cells for each new row, so for many a fresh start is quicker.
	if q.Sort != nil && len(t.rows)-v.seen > 8+v.seen/32 {
		*v = view{}
	}
	fresh := t.matching(v.seen, q.Columns, words)
	v.seen = len(t.rows)
	if q.Sort == nil {
		v.order = append(v.order, fresh...)
	} else {
		s := t.sorter(*q.Sort)
		v.order = merge(v.order, s.sorted(fresh), s)
	}
	return v.order, len(v.order)
}

// matching returns the rows from a position on that have all the words.
func (t *Table) matching(from int, columns []int, words [][]byte) []uint32 {
	var rows []uint32
	if len(words) == 0 {
		rows = make([]uint32, 0, len(t.rows)-from)
	}
	var text []byte
	cells := make([]string, len(t.columns))
	lacks := func(word []byte) bool { return !bytes.Contains(text, word) }
	for i := from; i < len(t.rows); i++ {
		if len(words) > 0 {
			t.syntax.split(t.rows[i], cells)
			text = text[:0]
			for _, j := range columns {
				if j >= 0 {
					text = append(appendFolded(text, cells[j]), '\t')
				}
			}
		}
		if !slices.ContainsFunc(words, lacks) {
			rows = append(rows, uint32(i))
		}
	}
	return rows
}

// merge adds later rows to an order. Both are sorted.
func merge(order, later []uint32, s sorter) []uint32 {
	if len(order) == 0 {
		return later
	}
	end := len(order)
	order = append(order, later...)
	var key, other []byte
	for i, row := range slices.Backward(later) {
		var group, otherGroup int
		key, group = s.appendKey(key[:0], row)
		at := sort.Search(end, func(j int) bool {
			other, otherGroup = s.appendKey(other[:0], order[j])
			return otherGroup > group || otherGroup == group && bytes.Compare(other, key) > 0
		})
		copy(order[at+i+1:], order[at:end])
		order[at+i], end = row, at
	}
	return order
}
