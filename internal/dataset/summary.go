package dataset

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/easel/easel/internal/excerpt"
)

// A Summary tells whoever named a file what was found in it.
type Summary struct {
	Rows    int      `json:"rows"`
	Columns []Column `json:"columns"`
	Warnings
}

// Warnings are what a reader of the table should know.
type Warnings struct {
	Ambiguities []Ambiguity `json:"ambiguities,omitempty"`
	// Notes say what was left out or looks wrong.
	Notes []string `json:"notes,omitempty"`
}

// An Ambiguity is something that could be read in another way.
type Ambiguity struct {
	// Option decides it: delimiter, header_row, decimal, date_order or encoding.
	Option  string `json:"option"`
	Message string `json:"message"`
}

// A summary lists no more than this.
const (
	maxSummaryColumns = 100
	maxNotes          = 8
)

// addAmbiguity records that the file can be read in two ways, once for each option.
func (r *Warnings) addAmbiguity(option, format string, args ...any) {
	if !slices.ContainsFunc(r.Ambiguities, func(a Ambiguity) bool { return a.Option == option }) {
		r.Ambiguities = append(r.Ambiguities, Ambiguity{option, fmt.Sprintf(format, args...)})
	}
}

func (r *Warnings) note(format string, args ...any) {
	if len(r.Notes) < maxNotes {
		r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
	}
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum|summe|gesamt):?$`)

var dateName = regexp.MustCompile(`(?i:(\b|_)(dates?|datetime|timestamp|datum|fecha)(\b|_)|^(day|week|month|created|updated)$|[ _](at|on)$)|[a-z](Date|At)$`)

// Summary describes the table.
func (t *Table) Summary() Summary {
	s := Summary{
		Rows: len(t.rows), Columns: t.Columns(), Warnings: Warnings{slices.Clone(t.warnings.Ambiguities), slices.Clone(t.warnings.Notes)},
	}
	if len(s.Columns) > maxSummaryColumns {
		s.note("These are the first %d of %d columns.", maxSummaryColumns, len(s.Columns))
		s.Columns = s.Columns[:maxSummaryColumns]
	}
	if t.unfinished != "" {
		s.note("%s, so it is taken as half-written and not shown yet.", t.unfinished)
	} else if len(t.columns) == 0 {
		s.note("The file is empty so far.")
	}
	if t.isLoneObject() {
		s.note(`The file has one object, which is one row. If the rows are inside it, save them as a list of objects (in ` +
			`pandas, orient="records").`)
	}
	if len(t.rows) > 1 {
		if first := t.syntax.cell(t.rows[len(t.rows)-1], 0); totalLabel.MatchString(first) {
			s.note("The last row starts with %q. It is sorted and plotted like any other.", first)
		}
	}
	for _, c := range t.columns {
		t.warnAbout(c, &s.Warnings)
	}
	return s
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
		if c.versioned && !versionName.MatchString(c.name) {
			r.addAmbiguity("decimal", `%q and %q in column %q could be versions or fractions. Read as versions; set decimal to "." for fractions.`,
				c.versions.short, c.versions.long, name)
		}
	case Number:
		if t.opts.Decimal != "." && c.versions.likely() {
			r.note(`Column %q is read as fractions, such as %q and %q. If they are versions, end its name with "version".`,
				name, c.versions.short, c.versions.long)
		}
		if days, ok := c.reading.number(c.serial); ok && c.serials == c.numbers && dateName.MatchString(c.name) {
			r.note("Column %q looks like a spreadsheet's serial dates: %s would be %s. They are shown and plotted as numbers; "+
				"for dates, save them as YYYY-MM-DD.",
				name, c.serial, serialDate(days))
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
		if c.notDate != "" {
			r.note("Column %q has cells that are not dates, such as %q. They sort last, and charts skip them.", name, excerpt.Start(c.notDate, 40))
		}
	}
}
