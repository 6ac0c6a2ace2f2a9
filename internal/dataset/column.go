package dataset

import (
	"cmp"
	"math"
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

// Of each batch of rows, the first few and an even spread of the rest are looked at to tell the columns' types.
const (
	sampleHead = 50
	sampleSize = 1000
)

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

	// These are made when a query first needs them.
	vectors    map[reading]*vector
	dictionary *dictionary
}

// evidence is what a column's cells have shown about it so far.
type evidence struct {
	filled, numbers, dates int
	// ranked counts the cells of each form of text that has an order.
	ranked [addresses + 1]int
	// points and commas count the numbers that can be read with only that decimal separator, and
	// dayFirst and monthFirst the dates that can be read in only that order.
	points, commas, dayFirst, monthFirst int
	// These are examples: of cells that can be read in two ways, and of ones that cannot be read.
	openNumber, openDate, openYear, notNumber, notDate string
	// zoned and unzoned are examples of times with a zone, and without.
	zoned, unzoned string
	// least and most bound the numbers other than 0.
	least, most float64
	// padded is set by a number like 007, and long by one with more digits than a float keeps.
	padded, long bool
	amounts      unitEvidence
	versions     versionEvidence
	widest       string
}

func (e *evidence) observe(cell string) {
	if len(cell) > len(e.widest) {
		e.widest = cell
	}
	if isBlank(cell) || isMissing(cell) || isTotalLabel(cell) {
		return
	}
	e.filled++
	_, isAddress := parseAddress(cell)
	if a, ok := parseAmount(cell, '.'); ok && !isAddress && (a.unit == "" || dateWords()[Folded(a.unit)] <= 0) { // not 20 Jan
		e.observeAmount(a, cell)
		return
	}
	e.notNumber = cmp.Or(e.notNumber, cell)
	if d, ok := scanDate(cell); ok {
		e.observeDate(d, cell)
		return
	}
	for f := timesOfDay; f <= addresses; f++ {
		if f == calendarNames && e.ranked[f] < e.filled-1 {
			continue // all cells must be such names, and one was not
		}
		if _, ok := f.rank(cell); ok {
			e.ranked[f]++
		}
	}
	e.notDate = cmp.Or(e.notDate, cell)
}

func (e *evidence) observeAmount(a amount, cell string) {
	e.numbers++
	e.versions.observe(cell)
	e.amounts.observe(a, cell)
	e.notDate = cmp.Or(e.notDate, cell)
	if a.value != 0 {
		e.least, e.most = min(cmp.Or(e.least, a.value), a.value), max(cmp.Or(e.most, a.value), a.value)
	}
	e.padded = e.padded || len(cell) > 1 && cell[0] == '0' && isDigit(cell[1])
	e.long = e.long || math.Abs(a.value) >= maxExact && a.shows == 0 && !strings.ContainsAny(cell, "eE")
	switch a.shows {
	case '.':
		e.points++
	case ',':
		e.commas++
	case eitherSeparator:
		e.openNumber = cmp.Or(e.openNumber, cell)
	}
}

// maxExact is where floats start to skip integers.
const maxExact = 1 << 53

func (e *evidence) observeDate(d date, cell string) {
	if e.dates++; d.mayStartWithYear() {
		e.openYear = cmp.Or(e.openYear, cell)
	}
	if d.hasZone {
		e.zoned = cmp.Or(e.zoned, cell)
	} else if d.hasClock {
		e.unzoned = cmp.Or(e.unzoned, cell)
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

func (e *evidence) mostly(n int) bool { return n*5 > e.filled*3 }

func (e *evidence) typ() Type {
	switch {
	case e.mostly(e.numbers):
		return Number
	case e.mostly(e.dates):
		return Date
	}
	return Text
}

// typeOf returns the type that a cell has when taken alone.
func typeOf(cell string) Type {
	var e evidence
	e.observe(cell)
	return e.typ()
}

// infer updates the columns' readings with the rows from a position on.
func (t *Table) infer(from int) {
	if from == len(t.rows) && from > 0 {
		return
	}
	if from < 2 { // only the second row tells whether the first has units
		for _, c := range t.columns {
			c.evidence = evidence{}
		}
		t.aside = aside{units: t.startsWithUnits()}
		from = t.aside.count()
	}
	t.sample(from)
	for _, c := range t.columns {
		c.versioned = t.holdsVersions(c)
	}
	// One cell anywhere can decide what the sample left open.
	for j, c := range t.columns {
		for i := from; len(t.rows)-from > sampleSize && i < len(t.rows) && t.undecided(c); {
			for end := min(i+sampleSize, len(t.rows)); i < end; i++ {
				c.observe(t.cell(i, j))
			}
		}
	}
	all := t.pooled()
	for _, c := range t.columns {
		if r := t.readingOf(c, all); r != c.reading {
			c.reading, c.vectors, t.matches = r, nil, recent[*match]{}
		}
	}
	t.views, t.plots = recent[*view]{}, recent[Plot]{}
	t.findTotals()
}

func (t *Table) undecided(c *column) bool {
	return c.filled == 0 && c.declared == "" || t.decimalOpen(c) || t.orderOpen(c)
}

// sample has the columns observe some of the rows from a position on, always with the last.
func (t *Table) sample(from int) {
	cells, count := make([]string, len(t.columns)), len(t.rows)-from
	totals := false
	for i := range min(count, sampleSize) {
		row := from + i
		if count > sampleSize && i > sampleHead {
			row = from + sampleHead + int(int64(i-sampleHead)*int64(count-1-sampleHead)/(sampleSize-1-sampleHead))
		}
		t.syntax.split(t.rows[row], cells)
		for j, c := range t.columns {
			c.observe(cells[j])
		}
		totals = totals || totalLabel(cells) != ""
	}
	if totals {
		t.collectTotals(from)
	}
}

// pooled adds up the columns' evidence, since one program wrote them all.
func (t *Table) pooled() (all evidence) {
	for _, c := range t.columns {
		switch typ := c.typ(); {
		case c.declared != "":
		case typ == Number && !c.versioned:
			all.points, all.commas = all.points+c.points, all.commas+c.commas
		case typ == Date:
			all.dayFirst, all.monthFirst = all.dayFirst+c.dayFirst, all.monthFirst+c.monthFirst
		}
	}
	return all
}

func (t *Table) readingOf(c *column, all evidence) reading {
	r := reading{typ: cmp.Or(c.declared, c.typ()), decimal: '.', order: "mdy"}
	var strays int
	switch r.scale, strays = c.amounts.scale(c.name); {
	case c.versioned:
		r.typ, r.form = Text, versions
	case r.typ == Text:
		r.form = c.textForm()
	case r.typ == Number && c.declared == "" && !c.mostly(c.numbers-strays):
		r.typ = Text // as are the seats 12A, 12B and 12C
	case r.typ == Number:
		if r.form = c.dateForm(); r.form != usual {
			r.typ = Date
		}
	}
	switch lean := cmp.Or(c.commas-c.points, all.commas-all.points); {
	case c.declared == Number:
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

// textForm returns the order that a column's text has. April and June are also people, so names must all fit.
func (c *column) textForm() form {
	for f := timesOfDay; f <= addresses; f++ {
		if c.mostly(c.ranked[f]) && (f != calendarNames || c.ranked[f] == c.filled) {
			return f
		}
	}
	return usual
}

// dateForm returns how a column's numbers stand for dates, if both its name and their size say that they do.
func (c *column) dateForm() form {
	if c.least < firstSerial || len(c.amounts.units)+len(c.amounts.currencies) > 0 ||
		named(c.name, "id count total sum per by elapsed duration cpu wall latency") || strings.Contains(loose(c.name), "todate") {
		return usual
	}
	days := named(c.name, "date dates datetime timestamp datum fecha") || endsIn(c.name, "at on") ||
		isAmong(loose(c.name), "day week month created updated modified")
	_, firstIsDay := compactDays.millis(c.least)
	_, lastIsDay := compactDays.millis(c.most)
	switch {
	case days && c.most < lastSerial:
		return serialDays
	case days && firstIsDay && lastIsDay && c.least > 1900_00_00 && c.most < 2200_00_00:
		return compactDays
	}
	// The years 1973 to 2100 or, under a name that durations have too, 2010 to 2040.
	from, to := 1e8, 4.1e9
	if !days && !named(c.name, "ts epoch unix unixtime mtime ctime atime") {
		if from, to = 1.26e9, 2.21e9; !named(c.name, "time t when start end started finished created updated modified expires") {
			return usual
		}
	}
	for f := unixSeconds; f <= unixNanos; f, from, to = f+1, from*1e3, to*1e3 {
		if c.least >= from && c.most < to {
			return f
		}
	}
	return usual
}

// labels reports whether a column's numbers name things, so that the distances between them mean nothing.
func (c *column) labels() bool {
	return c.reading.typ == Number && (c.padded || c.long || endsIn(c.name, "id code zip postcode status port pr issue sku pid"))
}

// zone returns UTC if the column's times are converted to that.
func (c *column) zone() string {
	if c.reading.typ == Date && (c.zoned != "" || c.reading.form >= unixSeconds) {
		return "UTC"
	}
	return ""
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
	if t.opts.Decimal != "" || c.openNumber == "" || c.declared != "" || c.typ() != Number || c.versioned || t.plainPoint(c) {
		return false
	}
	all := t.pooled()
	return all.points+all.commas == 0
}

// orderOpen reports whether nothing says how to read a column's dates like 01/02/2026.
func (t *Table) orderOpen(c *column) bool {
	if t.opts.DateOrder != "" || c.openDate == "" || c.declared != "" || c.typ() != Date {
		return false
	}
	all := t.pooled()
	return all.dayFirst+all.monthFirst == 0
}
