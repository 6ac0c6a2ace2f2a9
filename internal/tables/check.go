package tables

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// A Report tells the agent what was found in a file.
type Report struct {
	Source string `json:"source"`
	dataset.Summary
}

// Check reads the rows of tables and charts that are about to be drawn, and reports on each file. It fails if
// a file cannot be read, or lacks a column that is named.
func (s *Service) Check(all []surface.Data) (reports []Report, err error) {
	reported := map[surface.Source]bool{}
	for _, d := range all {
		if d.Source.Inline() && d.Chart == nil {
			continue
		}
		err := s.with(d, !reported[d.Source], func(t *dataset.Table, stale error) error {
			if stale != nil {
				return stale
			}
			report := Report{d.Source.Name(), t.Summary()}
			if err := fits(d, t); err != nil {
				refusal := fault.New(surface.CodeInvalid, "Nothing changed. For the %s of %s, %v.", d.Type, cmp.Or(d.Source.Name(), "inline rows"), err)
				if len(report.Ambiguities) > 0 {
					refusal.Details = dataset.Warnings{Ambiguities: report.Ambiguities}
				}
				return refusal
			}
			if !d.Source.Inline() && !reported[d.Source] {
				reports, reported[d.Source] = append(reports, report), true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// fits returns what a table or chart asks of the rows that they do not have. A file that is still empty may yet have it.
func fits(d surface.Data, t *dataset.Table) error {
	if len(t.Columns()) == 0 {
		return nil
	}
	if d.Chart != nil {
		return t.CheckChart(dataset.Chart(*d.Chart))
	}
	for _, c := range d.Columns {
		if _, err := t.Index(c.Key); err != nil {
			return err
		}
	}
	if d.Sort == "" || len(d.Columns) > 0 {
		return nil
	}
	i, err := t.Index(d.Sort)
	if err == nil && t.Columns()[i].Name != d.Sort {
		return fmt.Errorf("the key of the sort must be spelled %q", t.Columns()[i].Name)
	}
	return err
}

// Changed returns the tables and charts of a tree that ask for other data than they did before. Checking only
// those keeps a file that is gone from blocking an update, and appending from costing more as rows add up.
func Changed(before, after surface.Tree) []surface.Data {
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
		return old.Source == d.Source && old.Sort == d.Sort && slices.Equal(old.Columns, d.Columns) && reflect.DeepEqual(old.Chart, d.Chart)
	})
}
