package tables

import (
	"fmt"
	"path/filepath"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/surface"
)

// A Series is what a chart draws.
type Series struct {
	Plot *dataset.Plot `json:"plot,omitempty"`
	// Problem says why the plot is missing or out of date.
	Problem string `json:"problem,omitempty"`
	Reading
}

// Series plots a chart.
func (s *Service) Series(q Filtered) (Series, error) {
	d, err := s.find(q.Ref, "chart")
	if err != nil {
		return Series{}, err
	}
	var series Series
	filters := s.active(q)
	err = s.with(d, q.certain, func(t *dataset.Table, stale error) error {
		var unfit error
		if t != nil {
			// A chart goes on showing what its own filter leaves out, so that the user can choose again.
			clauses, unfiltered := clausesFor(t, filters, func(c surface.Clause) bool { return c.By == q.Key })
			chart := dataset.Chart(*d.Chart)
			var plot dataset.Plot
			if plot, unfit = t.Plot(chart, clauses...); unfit == nil {
				series.Plot, series.Reading = &plot, Reading{doubts(t.Warnings(t.ChartColumns(chart))), unfiltered}
			}
		}
		series.Problem = problem(d, stale, unfit)
		return nil
	})
	return series, err
}

// problem words why a chart's or a metric's numbers are out of date or missing, if they are.
func problem(d surface.Data, stale, unfit error) string {
	switch {
	case isGone(stale):
		return fmt.Sprintf("%s is gone. The %s carries on when the file is back.", filepath.Base(d.Source.Name()), d.Type)
	case stale != nil:
		return stale.Error()
	case unfit != nil:
		return fmt.Sprintf("The data has changed: %v.", unfit)
	}
	return ""
}
