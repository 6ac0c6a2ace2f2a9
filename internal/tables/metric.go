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
	_, err := s.find(q.Ref, "metric")
	return Metric{}, err
}
