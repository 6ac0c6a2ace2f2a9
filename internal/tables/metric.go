package tables

import "github.com/easel/easel/internal/dataset"

// A Metric is the figure of a metric that takes it from rows.
type Metric struct {
	Figure *dataset.Figure `json:"figure,omitempty"`
	// Problem says why the figure is missing or out of date.
	Problem string `json:"problem,omitempty"`
	Reading
}

// Metric computes a metric's figure.
func (s *Service) Metric(q Filtered) (Metric, error) {
	d, err := s.find(q.Ref, "metric")
	if err != nil {
		return Metric{}, err
	}
	var m Metric
	filters := s.active(q)
	err = s.with(d, q.certain, func(t *dataset.Table, stale error) error {
		var unfit error
		if t != nil {
			clauses, unfiltered := clausesFor(t, filters, nil)
			var figure dataset.Figure
			if figure, unfit = t.Figure(d.Metric.Y, d.Metric.Aggregate, clauses...); unfit == nil {
				m.Figure, m.Reading = &figure, Reading{doubts(t.Warnings(columnsOf(d, t))), unfiltered}
			}
		}
		m.Problem = problem(d, stale, unfit)
		return nil
	})
	return m, err
}
