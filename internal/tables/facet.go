package tables

import "github.com/easel/easel/internal/dataset"

// A Facet is one control of a filters component.
type Facet struct {
	// Key is the field as the component names it, which its clause has for a column.
	Key string `json:"key"`
	// Label is what a table of the surface calls the column.
	Label   string `json:"label"`
	Control string `json:"control" ts:"'choices' | 'range' | 'dates' | 'text'"`
	// Choices has all the values, in an order that no filter changes, with their counts under the other filters.
	Choices []dataset.Count `json:"choices,omitempty"`
	// Min and Max are the ends of a range or of dates, whatever is filtered, as a clause takes them.
	Min  string `json:"min,omitempty"`
	Max  string `json:"max,omitempty"`
	Unit string `json:"unit,omitempty"`
	Zone string `json:"zone,omitempty"`
	// Problem says why there is nothing to offer.
	Problem string `json:"problem,omitempty"`
}

// Facets returns the controls of a filters component.
func (s *Service) Facets(q Filtered) ([]Facet, error) {
	_, err := s.find(q.Ref, "filters")
	return nil, err
}

// Distribution describes one column of a table, over the rows that a query picks.
func (s *Service) Distribution(q Query, column, search string) (dataset.Distribution, error) {
	_, err := s.find(q.Ref, "table")
	return dataset.Distribution{}, err
}
