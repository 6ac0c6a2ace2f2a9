package dataset

import (
	"fmt"
	"slices"

	"github.com/easel/easel/internal/excerpt"
)

// Warnings returns what could be read in another way, in the file's layout or in some of its columns, and notes on
// those columns and on the rows that are not data. The column -1 is passed over.
func (t *Table) Warnings(columns []int) Warnings {
	w := Warnings{Ambiguities: slices.Clone(t.warnings.Ambiguities)}
	columns = present(columns)
	for _, note := range t.assumptions(columns) {
		w.note("%s", note)
	}
	// A label among many rows is an ordinary value, unless it ends the table.
	if a := t.aside; len(a.labelled) > 0 {
		last := a.labelled[len(a.labelled)-1]
		if label := t.labelOfTotal(last); last == len(t.rows)-1 && last > 1 && len(a.footer) == 0 && isAmong(loose(label), totalWords) {
			w.addAmbiguity("", "The last row, %q, could be a total, but the other rows do not add up to it. It is sorted, summed and "+
				`plotted as data; name it "Grand total" to set it apart.`, label)
		}
	}
	for _, j := range columns {
		t.warnAbout(t.columns[j], &w)
	}
	return w
}

// present returns the different columns that exist, in the table's order.
func present(columns []int) []int {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(columns))), func(j int) bool { return j < 0 })
}

// assumptions says which rows are taken not to be data, and what is taken for granted in some columns.
func (t *Table) assumptions(columns []int) (notes []string) {
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	const apart = "not sorted, summed or plotted"
	if t.aside.units {
		note("The first row has units, so it is %s.", apart)
	}
	if totals := t.aside.totals; len(totals) == 1 {
		note("The row %q is a total, so it is %s.", t.labelOfTotal(totals[0]), apart)
	} else if len(totals) > 1 {
		note("%s rows such as %q are totals, so they are %s.", counted(len(totals)), t.labelOfTotal(totals[0]), apart)
	}
	for _, j := range present(columns) {
		c, name := t.columns[j], excerpt.Start(t.columns[j].name, 60)
		switch r := &c.reading; {
		case r.form == serialDays || r.form >= unixSeconds:
			kind := "Unix times"
			if r.form == serialDays {
				kind = "a spreadsheet's serial dates"
			}
			millis, _ := r.form.millis(c.least)
			note("Column %q is read as %s: %.0f is %s.", name, kind, c.least, isoTime(millis, r.form == serialDays || isMidnight(millis)))
		case r.typ == Date && c.zoned != "" && c.unzoned != "":
			note("Column %q has times with a zone, and others such as %q, which are taken as UTC.", name, c.unzoned)
		case r.typ == Number && len(c.amounts.currencies) > 1:
			note("Column %q has amounts in %s and in %s, which are not converted.", name, c.amounts.currencies[0], c.amounts.currencies[1])
		case r.typ == Number && r.scale.kind == duration && c.amounts.bare > 0:
			note("Column %q has numbers without a unit, which are taken as %s.", name, r.scale.label)
		}
	}
	return notes
}

// unreadableNote says that some cells of a column were no numbers, if any were.
func (t *Table) unreadableNote(column, cells int) []string {
	if cells == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Cells of %s left out because they cannot be read as numbers: %s.", t.columns[column].name, counted(cells))}
}

func (t *Table) warnAbout(c *column, r *Warnings) {
	name := excerpt.Start(c.name, 60)
	if t.decimalOpen(c) {
		r.addAmbiguity("decimal", `%q in column %q could be a fraction or thousands. Read with decimal "%c"; set decimal to "." or ",".`,
			c.openNumber, name, c.reading.decimal)
	}
	if t.orderOpen(c) {
		r.addAmbiguity("date_order", `%q in column %q could start with the day or the month. Read as %s; set date_order to dmy, mdy or ymd.`,
			c.openDate, name, c.reading.order)
	}
	switch c.reading.typ {
	case Text:
		if c.versioned && !versionName().MatchString(c.name) {
			r.addAmbiguity("decimal", `%q and %q in column %q could be versions or fractions. Read as versions; set decimal to "." for fractions.`,
				c.versions.short, c.versions.long, name)
		}
	case Number:
		if t.opts.Decimal != "." && c.declared == "" && c.versions.likely() {
			r.note(`Column %q is read as fractions, such as %q and %q. If they are versions, end its name with "version".`,
				name, c.versions.short, c.versions.long)
		}
		if _, doubt := c.amounts.senses(c.name); doubt != "" {
			r.addAmbiguity("", "In column %q, %s.", name, doubt)
		}
		if t.opts.Decimal == "" && c.openNumber != "" && c.points > 0 && c.commas > 0 {
			r.addAmbiguity("decimal", `Column %q has both decimal points and decimal commas. %q is read with decimal "%c"; set `+
				`decimal to "." or ",".`,
				name, c.openNumber, c.reading.decimal)
		}
		if c.notNumber != "" {
			r.note("Column %q has cells that are not numbers, such as %q. They sort last, and charts skip them.",
				name, excerpt.Start(c.notNumber, 40))
		}
	case Date:
		if t.opts.DateOrder == "" && c.openYear != "" {
			r.addAmbiguity("date_order", "%q in column %q could start or end with the year. Read with the year last; set "+
				"date_order to dmy, mdy or ymd.", c.openYear, name)
		}
		if t.opts.DateOrder == "" && c.openDate != "" && c.dayFirst > 0 && c.monthFirst > 0 {
			r.addAmbiguity("date_order", "Column %q has dates in both orders. %q is read as %s; set date_order to dmy or mdy.",
				name, c.openDate, c.reading.order)
		}
		if c.notDate != "" && !c.reading.countsTime() {
			r.note("Column %q has cells that are not dates, such as %q. They sort last, and charts skip them.", name, excerpt.Start(c.notDate, 40))
		}
	}
}
