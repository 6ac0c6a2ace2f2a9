package tables

import (
	"slices"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/surface"
)

// Filtered names a component, and the active filters of its surface.
type Filtered struct {
	surface.Ref
	Filters []surface.Clause `json:"filters,omitempty"`

	// certain is set if the answer is kept, and so must be of the file as it is now. A page's is soon asked for again.
	certain bool
}

// A Query is the filters and order that the user has given a table.
type Query struct {
	Filtered
	// Filter is the text in its Filter box.
	Filter string        `json:"filter,omitempty"`
	Sort   *surface.Sort `json:"sort,omitempty"`
	// Hidden has the keys of columns that the Filter box does not search, and that downloads leave out. A window has them.
	Hidden []string `json:"hidden,omitempty"`
}

// A Reading says how rows were read and chosen.
type Reading struct {
	// Doubts say what could be read in another way.
	Doubts []string `json:"doubts,omitempty"`
	// Unfiltered has the columns of the active filters that these rows do not have, and so are not filtered by.
	Unfiltered []string `json:"unfiltered,omitempty"`
}

// Stored returns the query with which the user is looking at a component, for a message, an export or the agent.
func (s *Service) Stored(ref surface.Ref, d surface.Data) Query {
	view := s.session.View(ref.Surface)
	own := view.Tables[ref.Key]
	return Query{Filtered{ref, view.Filters, true}, own.Filter, own.SortOf(d), own.Hidden}
}

// active returns the filters whose components are still there. The caller may change the list.
func (s *Service) active(q Filtered) []surface.Clause {
	if len(q.Filters) == 0 {
		return nil
	}
	f, _, _ := s.session.Read(q.Surface) // a surface that is closed has none
	return f.Root.Active(q.Filters)
}

// clausesFor puts filters in a table's own terms, apart from those that it is spared, and lists the columns of those
// that do not apply to it.
func clausesFor(t *dataset.Table, filters []surface.Clause, spared func(surface.Clause) bool) (all []dataset.Clause, unfiltered []string) {
	for _, f := range filters {
		if spared != nil && spared(f) {
			continue
		}
		column, err := t.Index(f.Column)
		c := dataset.Clause{Column: column, Values: f.Values, From: f.From, To: f.To, Before: f.Before, Contains: f.Contains, Exclude: f.Exclude}
		if err == nil && t.Applies(c) {
			all = append(all, c)
		} else if !slices.Contains(unfiltered, f.Column) {
			unfiltered = append(unfiltered, f.Column)
		}
	}
	return all, unfiltered
}

// resolved is a query in a table's own terms. Its own columns are those that the user has not hidden.
type resolved struct {
	dataset.Query
	// shown has all the table's columns, and columns their positions, with -1 for one that the file has lost.
	shown      []surface.Column
	columns    []int
	unfiltered []string
}

func resolve(q Query, filters []surface.Clause, d surface.Data, t *dataset.Table) resolved {
	r := resolved{Query: dataset.Query{Filter: q.Filter, Limit: d.Limit}, shown: d.Columns}
	r.Clauses, r.unfiltered = clausesFor(t, filters, nil)
	for _, c := range d.Columns {
		at, _ := t.Index(c.Key)
		r.columns = append(r.columns, at)
	}
	for at, c := range t.Columns() {
		if len(d.Columns) == 0 && !c.Hidden {
			r.shown, r.columns = append(r.shown, surface.Column{Key: c.Name, Label: c.Name}), append(r.columns, at)
		}
	}
	for i, c := range r.shown {
		at := r.columns[i]
		if !slices.Contains(q.Hidden, c.Key) {
			r.Columns, r.Labels = append(r.Columns, at), append(r.Labels, c.Label)
		}
		if at >= 0 && q.Sort != nil && q.Sort.Key == c.Key {
			r.Sort = &dataset.Sort{Column: at, Descending: q.Sort.Descending}
		}
		if at >= 0 && d.Limit > 0 && d.Sort.Key != "" && d.Sort.Key == c.Key {
			r.LimitBy = &dataset.Sort{Column: at, Descending: d.Sort.Descending}
		}
	}
	return r
}

// columnsOf returns the positions of the columns that a component reads.
func columnsOf(d surface.Data, t *dataset.Table) []int {
	switch {
	case d.Chart != nil:
		return t.ChartColumns(dataset.Chart(*d.Chart))
	case d.Metric != nil:
		y, _ := t.Index(d.Metric.Y)
		return []int{y}
	}
	return resolve(Query{}, nil, d, t).columns
}

func doubts(w dataset.Warnings) (messages []string) {
	for _, a := range w.Ambiguities {
		messages = append(messages, a.Message)
	}
	return messages
}
