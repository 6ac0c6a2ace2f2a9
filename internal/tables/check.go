package tables

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// A Report tells the agent what was found in a file.
type Report struct {
	Source string `json:"source"`
	dataset.Summary
}

// Findings are what the agent is told of the rows that a call draws.
type Findings struct {
	// Reports has one for each file.
	Reports []Report
	// Notes say what a table, chart or metric skips, merges or assumes.
	Notes []string
}

const maxNotes = 12

// Check reads the rows that a tree which is about to be drawn asks for anew. It fails if a file cannot be read, or
// a column that is named is not there.
func (s *Service) Check(before, after surface.Tree) (found Findings, err error) {
	reported, told := map[surface.Source]bool{}, map[string]bool{}
	all := changed(before, after)
	s.startQueries(all)
	for _, d := range all {
		err := s.with(d, !reported[d.Source], func(t *dataset.Table, stale error) error {
			if stale != nil {
				return stale
			}
			notes, err := notesOn(d, t)
			if err != nil {
				refusal := fault.New(surface.CodeInvalid, "Nothing changed. For the %s of %s, %v.", d.Type, cmp.Or(d.Source.Name(), "inline rows"), err)
				if ambiguities := t.Summary().Ambiguities; len(ambiguities) > 0 {
					refusal.Details = dataset.Warnings{Ambiguities: ambiguities}
				}
				return refusal
			}
			if !d.Source.Inline() && !reported[d.Source] {
				found.Reports, reported[d.Source] = append(found.Reports, Report{d.Source.Name(), t.Summary()}), true
			}
			for _, note := range notes {
				if about := d.Source.Name() + note; !told[about] {
					found.Notes, told[about] = append(found.Notes, nameOf(d)+": "+note), true
				}
			}
			return nil
		})
		if err != nil {
			return Findings{}, err
		}
	}
	if more := len(found.Notes) - maxNotes; more > 0 {
		found.Notes = append(found.Notes[:maxNotes], fmt.Sprintf("%d more; read_ui with an id has those of each.", more))
	}
	return found, s.checkFilters(before, after)
}

func nameOf(d surface.Data) string {
	if name := cmp.Or(d.ID, d.Title); name != "" {
		return fmt.Sprintf("%s %q", d.Type, excerpt.Start(name, 60))
	}
	return d.Type
}

// notesOn returns what a component skips, merges or assumes when nothing is filtered, or why it cannot be drawn.
func notesOn(d surface.Data, t *dataset.Table) (notes []string, err error) {
	switch {
	case d.Chart != nil:
		var plot dataset.Plot
		plot, err = t.Plot(dataset.Chart(*d.Chart))
		notes = plot.Notes
	case d.Metric != nil:
		var figure dataset.Figure
		figure, err = t.Figure(d.Metric.Y, d.Metric.Aggregate)
		notes = figure.Notes
	default:
		if err = fits(d, t); err == nil {
			notes = t.Notes(resolve(Query{}, nil, d, t).Query)
		}
	}
	if err == nil && d.Source.Inline() { // a file's are in its report
		notes = slices.Concat(notes, doubts(t.Warnings(columnsOf(d, t))))
	}
	return notes, err
}

// checkFilters fails if a field that is new to the filters is a column of none of the surface's rows.
func (s *Service) checkFilters(before, after surface.Tree) error {
	fields := after.FilterFields()
	if len(fields) == 0 {
		return nil
	}
	known, all := before.FilterFields(), distinctRows(after.Data())
	for _, key := range fields {
		var lacks []error
		for i := 0; i < len(all) && len(lacks) == i && !slices.Contains(known, key); i++ {
			err := s.with(all[i], false, func(t *dataset.Table, _ error) (err error) {
				if t != nil && len(t.Columns()) > 0 { // a file that is still empty may yet have it
					_, err = t.Index(key)
				}
				return err
			})
			if err != nil {
				lacks = append(lacks, err)
			}
		}
		if len(lacks) > 0 && len(lacks) == len(all) {
			return fault.New(surface.CodeInvalid, "Nothing changed. The filters would filter nothing: %v.", lacks[0])
		}
	}
	return nil
}

// fits returns what a table asks of the rows that they do not have. A file that is still empty may yet have it.
func fits(d surface.Data, t *dataset.Table) error {
	if len(t.Columns()) == 0 {
		return nil
	}
	for _, c := range d.Columns {
		if _, err := t.Index(c.Key); err != nil {
			return err
		}
	}
	if d.Sort.Key == "" || len(d.Columns) > 0 {
		return nil
	}
	i, err := t.Index(d.Sort.Key)
	if err == nil && t.Columns()[i].Name != d.Sort.Key {
		return fmt.Errorf("the key of the sort must be spelled %q", t.Columns()[i].Name)
	}
	return err
}

// changed returns the components of a tree that ask for other data than they did before. Checking only
// those keeps a file that is gone from blocking an update, and appending from costing more as rows add up.
func changed(before, after surface.Tree) []surface.Data {
	all := after.Data()
	if len(all) == 0 {
		return nil
	}
	was := map[string]surface.Data{}
	for _, d := range before.Data() {
		was[d.Key] = d
	}
	return slices.DeleteFunc(all, func(d surface.Data) bool {
		old := was[d.Key]
		return old.Source == d.Source && old.RowsID() == d.RowsID() && old.Sort == d.Sort && old.Limit == d.Limit &&
			slices.Equal(old.Columns, d.Columns) && reflect.DeepEqual(old.Chart, d.Chart) && reflect.DeepEqual(old.Metric, d.Metric)
	})
}
