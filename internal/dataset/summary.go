package dataset

import (
	"fmt"
	"slices"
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
	// Option decides it: delimiter, header_row, decimal, date_order or encoding. Without one, the message says what does.
	Option  string `json:"option,omitempty"`
	Message string `json:"message"`
}

// A summary lists no more than this.
const (
	maxSummaryColumns = 100
	maxNotes          = 8
)

// addAmbiguity records that the file can be read in two ways, once for each option.
func (r *Warnings) addAmbiguity(option, format string, args ...any) {
	told := slices.ContainsFunc(r.Ambiguities, func(a Ambiguity) bool { return a.Option == option })
	if !told || option == "" && len(r.Ambiguities) < maxNotes {
		r.Ambiguities = append(r.Ambiguities, Ambiguity{option, fmt.Sprintf(format, args...)})
	}
}

func (r *Warnings) note(format string, args ...any) {
	if len(r.Notes) < maxNotes {
		r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
	}
}

// Summary describes the table.
func (t *Table) Summary() Summary {
	s := Summary{
		Rows: t.Len(), Columns: t.Columns(), Warnings: Warnings{slices.Clone(t.warnings.Ambiguities), slices.Clone(t.warnings.Notes)},
	}
	s.Columns = slices.DeleteFunc(s.Columns, func(c Column) bool { return c.Hidden })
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
	cells := t.Warnings(t.allColumns())
	s.Ambiguities = cells.Ambiguities
	for _, note := range cells.Notes {
		s.note("%s", note)
	}
	return s
}

func (t *Table) allColumns() []int {
	all := make([]int, len(t.columns))
	for i := range all {
		all[i] = i
	}
	return all
}
