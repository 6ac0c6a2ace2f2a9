package dataset

import (
	"iter"
	"math"
	"strconv"
	"time"
)

// Records yields the values of each row in some columns, as a database takes them: nil, an int64, a float64 or a
// string. Numbers are plain, dates are in ISO 8601, and other cells are as typed. It reuses the slice.
func (t *Table) Records(columns []int) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		cells, values := make([]string, len(t.columns)), make([]any, len(columns))
		for _, row := range t.rows {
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

// plain returns a cell as [Table.Records] has it.
func (r reading) plain(cell string) any {
	value, ok := r.value(cell)
	switch {
	case cell == "" || r.typ != Text && (isBlank(cell) || isMissing(cell)):
		return nil
	case !ok || r.typ == Text:
		return cell
	case r.typ == Date:
		return isoTime(value, math.Mod(value, 86_400_000) == 0)
	case value == math.Trunc(value) && math.Abs(value) < 1<<53:
		return int64(value)
	}
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return n
	}
	return value
}

// isoTime writes milliseconds since the epoch in ISO 8601, with no zone.
func isoTime(millis float64, dayOnly bool) string {
	t := time.UnixMicro(int64(math.Round(millis * 1e3))).UTC()
	if dayOnly {
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999999")
}
