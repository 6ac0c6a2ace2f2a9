package dataset

import (
	"errors"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Records yields the values of each row in some columns, as a database takes them: nil, an int64, a float64 or a
// string. Numbers are plain, dates are in ISO 8601, and other cells are as typed. It reuses the slice.
func (t *Table) Records(columns []int) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		cells, values := make([]string, len(t.columns)), make([]any, len(columns))
		readings := make([]*reading, len(columns))
		for i, j := range columns {
			if readings[i] = &t.columns[j].reading; t.columns[j].tellsTime() {
				readings[i] = &reading{typ: Text}
			}
		}
		data := t.without(t.aside.totals)
		for at, row := range t.rows {
			if !data.has(at) {
				continue
			}
			t.syntax.split(row, cells)
			for i, j := range columns {
				values[i] = readings[i].plain(cells[j])
			}
			if !yield(values) {
				return
			}
		}
	}
}

// RecordType returns the type that a column has in [Table.Records], and the unit of its numbers.
func (t *Table) RecordType(column int) (typ Type, unit string) {
	switch c := t.columns[column]; {
	case c.tellsTime():
		return Text, ""
	case c.reading.countsTime():
		return Number, ""
	default:
		return c.reading.typ, t.unit(column)
	}
}

// tellsTime reports whether a column's cells like 09:05 are times of day by its name, and not durations.
func (c *column) tellsTime() bool {
	isOther := func(u unitCount) bool {
		return u.unit != twoPartClock && u.unit != threePartClock || strings.Index(u.example, ":") != 2
	}
	return c.reading.typ == Number && len(c.amounts.units) > 0 && !slices.ContainsFunc(c.amounts.units, isOther) &&
		(isAmong(loose(c.name), "time timeofday hour zeit uhrzeit heure hora") ||
			named(c.name, "at clock timestamp start started begin end ended arrival departure opens closes"))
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
		if len(cell) > len("2026-01-31T09:05:00.123456") && cell[19] == '.' { // a float has no room for nanoseconds
			for _, layout := range []string{time.RFC3339Nano, time.DateTime, "2006-01-02T15:04:05", time.DateTime + "Z07:00"} {
				if t, err := time.Parse(layout, cell); err == nil {
					return t.UTC().Format("2006-01-02T15:04:05.999999999")
				}
			}
		}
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
