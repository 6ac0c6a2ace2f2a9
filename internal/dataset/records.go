package dataset

import (
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"
)

// Records yields the values of each row in some columns, as a database takes them: nil, an int64, a float64 or a
// string. Numbers are plain, dates are in ISO 8601, and other cells are as typed. It reuses the slice.
func (t *Table) Records(columns []int) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		cells, values := make([]string, len(t.columns)), make([]any, len(columns))
		data := t.without(t.aside.totals)
		for at, row := range t.rows {
			if !data.has(at) {
				continue
			}
			t.syntax.split(row, cells)
			for i, j := range columns {
				values[i] = t.columns[j].reading.plain(cells[j])
			}
			if !yield(values) {
				return
			}
		}
	}
}

// plain returns a cell as [Table.Records] has it. A date that is written as a number stays one, as a query expects.
func (r *reading) plain(cell string) any {
	value, ok := r.value(cell)
	if r.countsTime() {
		value, ok = r.number(cell)
	}
	switch {
	case cell == "" || r.typ != Text && r.lacks(cell):
		return nil
	case !ok || r.typ == Text || r.typ == Number && losesDigits(cell):
		return cell
	case r.typ == Date && !r.countsTime():
		return isoTime(value, isMidnight(value) && !strings.Contains(cell, ":"))
	case value != math.Trunc(value):
		return value
	case math.Abs(value) < maxExact:
		return int64(value)
	}
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return n
	}
	return value
}

// losesDigits reports whether a database's numbers cannot hold a cell: 007, an integer past 64 bits, or a long fraction.
func losesDigits(cell string) bool {
	if len(cell) <= 18 && cell[0] != '0' {
		return false
	}
	digits := strings.TrimPrefix(cell, "-")
	if strings.Trim(digits, "0123456789") == "." {
		return len(strings.Trim(strings.Replace(digits, ".", "", 1), "0")) > 17
	}
	_, err := strconv.ParseInt(cell, 10, 64)
	return errors.Is(err, strconv.ErrRange) || err == nil && len(cell) > 1 && cell[0] == '0'
}
