package tables

import (
	"fmt"
	"path/filepath"

	"github.com/easel/easel/internal/dataset"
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
	err = s.with(d, false, func(t *dataset.Table, stale error) error {
		if t != nil {
			if plot, err := t.Plot(dataset.Chart(*d.Chart)); err != nil {
				series.Problem = fmt.Sprintf("The data has changed: %v.", err)
			} else {
				series.Plot = &plot
			}
		}
		if isGone(stale) {
			series.Problem = filepath.Base(d.Source.Name()) + " is gone. The chart carries on when the file is back."
		} else if stale != nil {
			series.Problem = stale.Error()
		}
		return nil
	})
	return series, err
}
