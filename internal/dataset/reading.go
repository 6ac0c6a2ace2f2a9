package dataset

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// A reading is how a column's cells become values. It is the only way from one to the other.
type reading struct {
	typ  Type
	form form
	// decimal and order settle the cells that could be read in two ways.
	decimal byte
	order   string
	scale   scale
}

// A form is a way to write values that differs from the usual one of their type.
type form int

const (
	usual form = iota
	// Text that has an order of its own.
	versions
	timesOfDay
	calendarNames
	addresses
	// Dates that are written as numbers.
	serialDays
	compactDays
	unixSeconds
	unixMillis
	unixMicros
	unixNanos
)

// A spreadsheet keeps a date as a count of days. These are the counts for 1970 and 2070.
const firstSerial, lastSerial = 25569, 62094

// countsTime reports whether the cells are numbers that stand for dates.
func (r *reading) countsTime() bool { return r.form >= serialDays }

// ordered reports whether the cells have values to order them by.
func (r *reading) ordered() bool { return r.typ != Text || r.form != usual }

// asNumbers returns the reading that takes the cells for amounts, whatever the column's type.
func (r reading) asNumbers() reading {
	r.typ, r.form = Number, usual
	return r
}

// value returns a cell's place on its column's scale: its amount, its time in milliseconds since the epoch, or
// its rank as text.
func (r *reading) value(cell string) (float64, bool) {
	switch {
	case r.typ == Number:
		return r.number(cell)
	case r.countsTime():
		if n, ok := r.number(cell); ok {
			return r.form.millis(n)
		}
		return r.date(cell)
	case r.typ == Date:
		return r.date(cell)
	}
	return r.form.rank(cell)
}

func (r *reading) number(cell string) (float64, bool) {
	if r.decimal == '.' && r.scale.kind != storage {
		if n, ok := plainNumber(cell); ok {
			return n, true
		}
	}
	a, ok := parseAmount(cell, r.decimal)
	if !ok {
		return 0, false
	}
	return r.scale.convert(a)
}

func (r *reading) date(cell string) (float64, bool) {
	if millis, ok := plainDate(cell); ok {
		return millis, true
	}
	if d, ok := scanDate(cell); ok {
		return d.millis(r.order)
	}
	return 0, false
}

// millis returns the time that a number stands for. Programs write 0 for none.
func (f form) millis(n float64) (float64, bool) {
	switch f {
	case serialDays:
		n = math.Round((n - firstSerial) * millisPerDay)
		return n, n > -firstSerial*millisPerDay && n < maxMillis
	case compactDays:
		days, ok := epochDay(int(n)/1e4, int(n)/100%100, int(n)%100)
		return float64(days) * millisPerDay, ok && n == math.Trunc(n) && n < 1e8
	}
	n = n * 1e3 / math.Pow10(3*int(f-unixSeconds))
	return n, n > 0 && n < maxMillis
}

// maxMillis is the end of the year 9999.
const maxMillis = 253_402_300_800_000

// lacks reports whether a cell has no value.
func (r *reading) lacks(cell string) bool { return isBlank(cell) || r.typ != Text && isMissing(cell) }

// period returns the values that a filter's bound stands for: one, or all those of a day, month or year. The end is
// exclusive. A bound may be a plain number or a time in ISO 8601, or else be written as the cells are.
func (r *reading) period(bound string) (start, end float64, ok bool) {
	if r.typ == Date {
		if t, err := time.Parse("2006", bound); err == nil {
			return float64(t.UnixMilli()), float64(t.AddDate(1, 0, 0).UnixMilli()), true
		}
	} else if n, err := strconv.ParseFloat(bound, 64); err == nil && r.typ == Number && math.Abs(n) < maxAmount {
		return n, math.Nextafter(n, math.Inf(1)), true
	}
	start, ok = r.value(bound)
	switch d, isDate := scanDate(bound); {
	case r.typ != Date || !isDate || d.hasClock:
		return start, math.Nextafter(start, math.Inf(1)), ok
	case d.count == 3 || d.count == 2 && d.month != 0:
		return start, start + millisPerDay, ok
	}
	return start, float64(timeOf(start).AddDate(0, 1, 0).UnixMilli()), ok
}

// bound writes a value as [reading.period] takes it.
func (r *reading) bound(value float64, days bool) string {
	if r.typ == Date {
		return isoTime(value, days)
	}
	if size := math.Abs(value); size >= 1e21 || size < 1e-9 {
		return strconv.FormatFloat(value+0, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// isBlank reports whether a cell is empty, or holds one of the usual marks for "no value".
func isBlank(cell string) bool {
	switch cell = strings.TrimSpace(cell); cell {
	case "", "-", "–", "—":
		return true
	}
	return len(cell) == 3 && strings.EqualFold(cell, "n/a")
}

// isMissing reports whether a cell is a program's word for "no value". Among names it may be one, so it is not blank.
func isMissing(cell string) bool {
	switch cell {
	case "NA", "NaN", "nan", "NaT", "NULL", "null", "None", "#N/A", `\N`:
		return true
	}
	return false
}
