package tables

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/watch"
)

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

// An offer is what one table has for a facet.
type offer struct {
	dataset.Domain
	rows int
}

// Facets returns the controls of a filters component. Each draws on all the surface's rows that have its column.
func (s *Service) Facets(q Filtered) ([]Facet, error) {
	n, err := s.session.Component(q.Ref, "filters")
	if err != nil {
		return nil, err
	}
	f, _, err := s.session.Read(q.Surface)
	if err != nil {
		return nil, err
	}
	all, keys, filters := f.Root.Data(), n.FilterFields(), s.active(q)
	s.followAll(q.Ref, n, distinctRows(all))
	offers := make([][]offer, len(keys))
	var failure error
	for _, d := range distinctRows(all) {
		err := s.with(d, q.certain, func(t *dataset.Table, stale error) error {
			if t == nil {
				failure = stale
				return nil
			}
			for i, key := range keys {
				if column, err := t.Index(key); err == nil {
					others, _ := clausesFor(t, filters, onColumn(t, column))
					offers[i] = append(offers[i], offer{t.Domain(column, others), t.Len()})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	facets := make([]Facet, len(keys))
	for i, key := range keys {
		facets[i] = facetOf(offers[i])
		if facets[i].Key, facets[i].Label = key, labelOf(all, key); len(offers[i]) == 0 && failure != nil {
			facets[i].Problem = failure.Error()
		}
	}
	return facets, nil
}

// distinctRows leaves out the components that have the same file, read in the same way, as an earlier one.
func distinctRows(all []surface.Data) (distinct []surface.Data) {
	for _, d := range all {
		if d.Source.Inline() || !slices.ContainsFunc(distinct, func(other surface.Data) bool { return other.Source == d.Source }) {
			distinct = append(distinct, d)
		}
	}
	return distinct
}

// followAll tells a component's page when the files of any of some others change.
func (s *Service) followAll(ref surface.Ref, n *surface.Node, all []surface.Data) {
	var sources []surface.Source
	for _, d := range all {
		if !d.Source.Inline() {
			sources = append(sources, d.Source)
		}
	}
	if len(sources) == 0 {
		return
	}
	s.watcher.Follow(ref, n, fmt.Sprint(sources), func() watch.Probe {
		var probes []watch.Probe
		for _, source := range sources {
			probes = append(probes, s.probe(source))
		}
		return func() (changed bool) {
			for _, p := range probes {
				changed = p() || changed
			}
			return changed
		}
	})
}

// onColumn tells the clauses that are on one of a table's columns.
func onColumn(t *dataset.Table, column int) func(surface.Clause) bool {
	return func(c surface.Clause) bool {
		i, _ := t.Index(c.Column)
		return i == column
	}
}

func labelOf(all []surface.Data, key string) string {
	for _, d := range all {
		if i := slices.IndexFunc(d.Columns, func(c surface.Column) bool { return c.Key == key }); i >= 0 && d.Type == "table" {
			return d.Columns[i].Label
		}
	}
	return key
}

// facetOf makes one control of the offers. The largest table decides its kind, and its counts are not added to, since the
// others often sum up the same things.
func facetOf(offers []offer) Facet {
	if len(offers) == 0 {
		return Facet{Control: "text", Problem: "Nothing here has this column yet."}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.rows, a.rows) })
	first := offers[0].Domain
	for _, other := range offers[1:] {
		first.Widen(other.Domain)
	}
	f := Facet{Control: "text", Choices: first.Choices, Min: first.Min, Max: first.Max, Unit: first.Unit, Zone: first.Zone}
	switch {
	case first.Type == dataset.Number:
		f.Control = "range"
	case first.Type == dataset.Date:
		f.Control = "dates"
	case len(first.Choices) > 0:
		f.Control = "choices"
	}
	return f
}

// Distribution describes one column of a table, over the rows that a query picks. It spares the filters that the table
// has set on that column.
func (s *Service) Distribution(q Query, key, search string) (out dataset.Distribution, err error) {
	err = s.withTable(q, func(d surface.Data, t *dataset.Table, filters []surface.Clause) error {
		column, err := t.Index(key)
		if err != nil {
			return fault.New(surface.CodeControlChanged, "The data has changed: %v.", err)
		}
		own := onColumn(t, column)
		filters = slices.DeleteFunc(filters, func(c surface.Clause) bool { return c.By == q.Key && own(c) })
		out = t.Distribution(resolve(q, filters, d, t).Query, column, search)
		return nil
	})
	return out, err
}
