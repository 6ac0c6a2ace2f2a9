package dataset

import (
	"cmp"
	"strings"
)

// A Type is how a column's cells are sorted and plotted.
type Type string

// The types. A column is of numbers or dates if most of the cells that hold something are.
const (
	Text   Type = "text"
	Number Type = "number"
	Date   Type = "date"
)

// sampleSize is how many rows of each batch are looked at to tell the columns' types.
const sampleSize = 1000

type column struct {
	name string
	// declared is its type, if the reader knows that.
	declared Type
	// hidden is set if it is shown only when it is named, as the parent of nested keys is.
	hidden bool
	evidence
	// versioned is set if its numbers are versions. It is then text, and says nothing of the file's decimals.
	versioned bool
	reading   reading
}

// evidence is what a column's cells have shown about it so far.
type evidence struct {
	filled, numbers, dates int
	// points and commas count the numbers that can be read with only that decimal separator, and
	// dayFirst and monthFirst the dates that can be read in only that order.
	points, commas, dayFirst, monthFirst int
	// These are examples: of cells that can be read in two ways, and of ones that cannot be read.
	openNumber, openDate, openYear, notNumber, notDate string
	// unit is the size of the numbers' unit, or -1 if they have several.
	unit float64
	// serials counts the numbers that a spreadsheet would show as dates of our time, and serial is one of them.
	serials  int
	serial   string
	versions versionEvidence
	widest   string
}

// A reading is how a column's cells become values.
type reading struct {
	typ       Type
	decimal   byte
	order     string
	unit      float64
	versioned bool
}

func (e *evidence) observe(cell string) {
	if len(cell) > len(e.widest) {
		e.widest = cell
	}
	if isBlank(cell) || isMissing(cell) {
		return
	}
	e.filled++
	if a, ok := parseAmount(cell, '.'); ok {
		e.numbers++
		e.versions.observe(cell)
		if a.value >= firstSerial && a.value < lastSerial {
			e.serials, e.serial = e.serials+1, cmp.Or(e.serial, cell)
		}
		e.notDate = cmp.Or(e.notDate, cell)
		switch a.shows {
		case '.':
			e.points++
		case ',':
			e.commas++
		case eitherSeparator:
			e.openNumber = cmp.Or(e.openNumber, cell)
		}
		if e.unit = cmp.Or(e.unit, a.unit); e.unit != a.unit {
			e.unit = -1
		}
		return
	}
	e.notNumber = cmp.Or(e.notNumber, cell)
	d, ok := scanDate(cell)
	if !ok {
		e.notDate = cmp.Or(e.notDate, cell)
		return
	}
	if e.dates++; d.mayStartWithYear() {
		e.openYear = cmp.Or(e.openYear, cell)
	}
	switch d.shows() {
	case "dmy":
		e.dayFirst++
	case "mdy":
		e.monthFirst++
	case eitherOrder:
		e.openDate = cmp.Or(e.openDate, cell)
	}
}

func (e *evidence) typ() Type {
	switch {
	case e.numbers*5 > e.filled*3:
		return Number
	case e.dates*5 > e.filled*3:
		return Date
	}
	return Text
}

// infer updates the columns' readings with the rows from a position on.
func (t *Table) infer(from int) {
	fresh := t.rows[from:]
	cells := make([]string, len(t.columns))
	for i, n := 0, min(len(fresh), sampleSize); i < n; i++ {
		t.syntax.split(fresh[int64(i)*int64(len(fresh)-1)/int64(max(n-1, 1))], cells)
		for j, c := range t.columns {
			c.observe(cells[j])
		}
	}
	for _, c := range t.columns {
		c.versioned = t.holdsVersions(c)
	}
	// One cell anywhere can decide what the sample left open.
	for j, c := range t.columns {
		for i := 0; len(fresh) > sampleSize && i < len(fresh) && (t.decimalOpen(c) || t.orderOpen(c)); i++ {
			c.observe(t.syntax.cell(fresh[i], j))
		}
	}
	all := t.pooled()
	for _, c := range t.columns {
		if r := t.readingOf(c, all); r != c.reading {
			c.reading, t.views, t.plots = r, recent[*view]{}, recent[*plotter]{}
		}
	}
}

// pooled adds up the columns' evidence, since one program wrote them all.
func (t *Table) pooled() (all evidence) {
	for _, c := range t.columns {
		switch typ := c.typ(); {
		case typ == Number && !c.versioned:
			all.points, all.commas = all.points+c.points, all.commas+c.commas
		case typ == Date:
			all.dayFirst, all.monthFirst = all.dayFirst+c.dayFirst, all.monthFirst+c.monthFirst
		}
	}
	return all
}

func (t *Table) readingOf(c *column, all evidence) reading {
	r := reading{typ: c.typ(), decimal: '.', order: "mdy", unit: c.unit, versioned: c.versioned}
	if c.versioned {
		r.typ = Text
	}
	switch lean := cmp.Or(c.commas-c.points, all.commas-all.points); {
	case t.opts.Decimal != "":
		r.decimal = t.opts.Decimal[0]
	case c.commas == 0 && t.plainPoint(c):
	case lean > 0, lean == 0 && t.delimiter() == ';':
		r.decimal = ','
	}
	switch lean := cmp.Or(c.dayFirst-c.monthFirst, all.dayFirst-all.monthFirst); {
	case t.opts.DateOrder != "":
		r.order = t.opts.DateOrder
	case lean > 0, lean == 0 && t.delimiter() == ';':
		r.order = "dmy"
	}
	return r
}

// delimiter returns what separates the cells, and 0 for JSON.
func (t *Table) delimiter() byte {
	d, _ := t.syntax.(dialect)
	return d.delimiter
}

// plainPoint reports whether a column has numbers like 1.234 in a format whose writers mean a decimal point by that.
func (t *Table) plainPoint(c *column) bool {
	return strings.Contains(c.openNumber, ".") && (t.delimiter() == 0 || t.delimiter() == ',')
}

// decimalOpen reports whether nothing says how to read a column's numbers like 1,234.
func (t *Table) decimalOpen(c *column) bool {
	if t.opts.Decimal != "" || c.openNumber == "" || c.typ() != Number || c.versioned || t.plainPoint(c) {
		return false
	}
	all := t.pooled()
	return all.points+all.commas == 0
}

// orderOpen reports whether nothing says how to read a column's dates like 01/02/2026.
func (t *Table) orderOpen(c *column) bool {
	if t.opts.DateOrder != "" || c.openDate == "" || c.typ() != Date {
		return false
	}
	all := t.pooled()
	return all.dayFirst+all.monthFirst == 0
}

// number returns a cell's amount. A unit that the whole column has is left as it is, so 5 ms is 5.
func (r reading) number(cell string) (float64, bool) {
	a, ok := parseAmount(cell, r.decimal)
	if a.unit == r.unit {
		return a.value, ok
	}
	if r.unit > 0 {
		a.unit /= r.unit
	}
	return a.value * a.unit, ok
}

// value returns a cell's place on its column's scale: its amount, its time in milliseconds since the epoch, or
// its rank as a version.
func (r reading) value(cell string) (float64, bool) {
	switch {
	case r.typ == Number:
		return r.number(cell)
	case r.versioned:
		parts, ok := parseVersion(cell)
		return float64(parts[0])*1e8 + float64(parts[1])*1e4 + float64(parts[2]), ok
	case r.typ == Date:
		if d, ok := scanDate(cell); ok {
			return d.millis(r.order)
		}
	}
	return 0, false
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

// typeOf returns the type that a cell has when taken alone.
func typeOf(cell string) Type {
	var e evidence
	e.observe(cell)
	return e.typ()
}
