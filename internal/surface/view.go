package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
)

// A View is how the user is looking at the data of one surface.
type View struct {
	// Filters apply to every table, chart and metric that has their column.
	Filters []Clause `json:"filters,omitempty"`
	// Tables has what was done to each table, by its key.
	Tables map[string]TableView `json:"tables,omitempty"`
}

// A Clause is one active filter. A row passes if its cell meets every condition that is set.
type Clause struct {
	// By is the key of the component that set it. It lapses with that component, and spares a chart that set it.
	By     string `json:"by,omitempty"`
	Column string `json:"column"`
	// Values are cells as typed, of which it must be one. "" stands for any blank cell.
	Values []string `json:"values,omitempty"`
	// From and To are inclusive bounds, and Before an exclusive one: a number in the column's unit, or a time in ISO 8601.
	// A date alone stands for its whole day.
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
	Before string `json:"before,omitempty"`
	// Contains is text in the cell, whatever its case and accents.
	Contains string `json:"contains,omitempty"`
	// Exclude passes the other rows instead.
	Exclude bool `json:"exclude,omitempty"`
}

// A TableView is what the user has done to one table.
type TableView struct {
	// Filter is the text in its Filter box.
	Filter string `json:"filter,omitempty"`
	// Order is set once the user has sorted it, or taken its sort away.
	Order *Order `json:"order,omitempty"`
	// Hidden and Widths, in pixels, are by the keys of columns.
	Hidden []string       `json:"hidden,omitempty"`
	Widths map[string]int `json:"widths,omitempty"`
}

// An Order is the user's choice of a sort. It holds for as long as the table's own sort is InsteadOf.
type Order struct {
	Sort      *Sort `json:"sort,omitempty"`
	InsteadOf *Sort `json:"insteadOf,omitempty"`
}

// A Sort orders rows by the column with a key.
type Sort struct {
	Key        string `json:"key"`
	Descending bool   `json:"descending"`
}

// SortOf returns the sort that a table is shown in, or nil.
func (v TableView) SortOf(d Data) *Sort {
	if o := v.Order; o != nil && *cmp.Or(o.InsteadOf, &Sort{}) == d.Sort {
		return o.Sort
	}
	if d.Sort.Key == "" {
		return nil
	}
	return &d.Sort
}

// What an agent is told of filters is cut to this.
const (
	maxToldFilters = 20
	maxToldValues  = 30
	maxToldText    = 200
)

// Filters describes the filters that are active on t to an agent: the surface's, then the text in each table's Filter box.
func (t Tree) Filters(v View) (told []jsonx.Object) {
	cut := func(text string) string { return excerpt.Start(text, maxToldText) }
	for _, c := range t.Active(v.Filters) {
		o := jsonx.Object{}.With("column", cut(c.Column))
		if len(c.Values) > 0 {
			var values []string
			for _, value := range c.Values[:min(len(c.Values), maxToldValues)] {
				values = append(values, cut(value))
			}
			if o = o.With("values", values); len(values) < len(c.Values) {
				o = o.With("more_values", len(c.Values)-len(values))
			}
		}
		o = o.Unless("from", cut(c.From)).Unless("to", cut(c.To)).Unless("before", cut(c.Before)).Unless("contains", cut(c.Contains))
		if len(o) > 1 && c.Exclude {
			o = o.With("exclude", true)
		}
		if len(o) > 1 {
			told = append(told, o)
		}
	}
	if len(v.Tables) > 0 {
		for _, d := range t.Data() {
			if text := strings.TrimSpace(v.Tables[d.Key].Filter); text != "" {
				told = append(told, jsonx.Object{}.With("table", cmp.Or(d.ID, d.Title, d.Source.Name(), "rows")).With("filter", cut(text)))
			}
		}
	}
	if more := len(told) - maxToldFilters; more > 0 {
		told = append(told[:maxToldFilters], jsonx.Object{}.With("more_filters", more))
	}
	return told
}

// Active returns the filters that were set by a component which t still has.
func (t Tree) Active(filters []Clause) []Clause {
	return slices.DeleteFunc(slices.Clone(filters), func(c Clause) bool { return t.Find(c.By) == nil })
}
