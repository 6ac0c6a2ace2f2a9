package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Distribution describes the cells of one column.
type Distribution struct {
	Type Type `json:"type"`
	// Of all Rows, Missing counts those with no value. Distinct counts the different cells of the rest.
	Rows     int `json:"rows"`
	Missing  int `json:"missing"`
	Distinct int `json:"distinct"`
	// Unreadable counts the other cells that are not of the column's type.
	Unreadable int `json:"unreadable,omitempty"`
	// Min, Median and Max are cells as typed, and Mean a number. Only numbers and dates have them.
	Min    string   `json:"min,omitempty"`
	Median string   `json:"median,omitempty"`
	Max    string   `json:"max,omitempty"`
	Mean   *float64 `json:"mean,omitempty"`
	Unit   string   `json:"unit,omitempty"`
	Zone   string   `json:"zone,omitempty"`
	// It has either the commonest values, or for many numbers or dates adjoining bins of one width.
	Values []Count `json:"values,omitempty"`
	Bins   []Bin   `json:"bins,omitempty"`
}

// A Count is how many rows have a cell. The value of blank cells is "".
type Count struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// A Bin is how many rows lie between two bounds, which are as a clause takes them.
type Bin struct {
	From   string `json:"from"`
	Before string `json:"before"`
	Count  int    `json:"count"`
}

// How much of a distribution is shown.
const (
	maxValues = 50
	maxBins   = 24
	// Numbers and dates with no more different cells than fewValues are listed, and not put in bins.
	fewValues = 12
)

// Distribution describes a column over the rows that a query picks. With a search, it lists the values that contain that.
func (t *Table) Distribution(q Query, column int, search string) Distribution {
	q.Sort = &Sort{Column: column}
	c, d, rows := t.columns[column], t.dictionary(column), t.view(q).rows
	out := Distribution{Type: c.reading.typ, Rows: rows.count(), Unit: t.unit(column), Zone: c.zone()}
	a := axisOfCells(c, d)
	counts := a.counts(rows)
	var valued []int
	for slot, n := range counts {
		switch value := a.places[slot]; {
		case n == 0:
		case math.IsNaN(value) && !isUnreadable(value):
			out.Missing += n
		case out.Type == Text:
			out.Distinct++
		case math.IsNaN(value):
			out.Distinct, out.Unreadable = out.Distinct+1, out.Unreadable+n
		default:
			out.Distinct, valued = out.Distinct+1, append(valued, slot)
		}
	}
	if len(valued) > 0 {
		t.describeValues(&out, a, column, rows, valued, counts)
	}
	if search = Folded(strings.TrimSpace(search)); len(valued) > fewValues && search == "" && !c.labels() {
		out.Bins = t.bins(column, rows)
		return out
	}
	out.Values = slices.DeleteFunc(a.listed(counts), func(v Count) bool {
		return v.Count == 0 || search != "" && !strings.Contains(Folded(v.Value), search)
	})
	if len(valued) == 0 || len(out.Values) > maxValues {
		slices.SortStableFunc(out.Values, func(a, b Count) int { return cmp.Compare(b.Count, a.Count) })
	}
	out.Values = slices.Clone(out.Values[:min(len(out.Values), maxValues)])
	return out
}

// counts returns how many of some rows are at each of the axis's cells.
func (a *axis) counts(rows bitset) []int {
	counts := make([]int, len(a.cells))
	for code, n := range a.dictionary.counts(rows) {
		counts[a.slots[code]] += n
	}
	return counts
}

func (a *axis) listed(counts []int) []Count {
	all := make([]Count, len(counts))
	for slot, cell := range a.cells {
		if all[slot].Count = counts[slot]; !a.reading.lacks(cell) {
			all[slot].Value = cell
		}
	}
	return all
}

// describeValues sets the least, middle, greatest and mean value. The slots that have one are in rising order.
func (t *Table) describeValues(out *Distribution, a *axis, column int, rows bitset, slots, counts []int) {
	nth := func(n int) int {
		return slots[slices.IndexFunc(slots, func(slot int) bool {
			n -= counts[slot]
			return n < 0
		})]
	}
	text := func(slot int) string { return a.labelOf(a.cells[slot], a.places[slot]) }
	n := out.Rows - out.Missing - out.Unreadable
	low, high := nth((n-1)/2), nth(n/2)
	out.Min, out.Median, out.Max = text(slots[0]), text(low), text(slots[len(slots)-1])
	if out.Type != Number || a.labels() {
		return
	}
	if low != high {
		out.Median = strings.TrimSpace(a.reading.bound(tidy((a.places[low]+a.places[high])/2, 0), false) + " " + out.Unit)
	}
	out.Mean = new(t.groups(rows, nil, [][]float64{t.values(column)})[0].result(0, "avg"))
}

// bins counts some rows, of which one at least has a value, in bins that fit their own range.
func (t *Table) bins(column int, rows bitset) (bins []Bin) {
	c := t.columns[column]
	own := &vector{reading: c.reading, values: slices.Clone(t.values(column))}
	for row := range own.values {
		if !rows.has(row) {
			own.values[row] = math.NaN()
		}
	}
	a, err := axisOfBuckets(c, bucketsFor(own, maxBins), own)
	if err != nil {
		return nil // bucketsFor picks none that are too narrow
	}
	for slot := range uint64(a.buckets.count) {
		at := a.place(slot)
		bins = append(bins, Bin{From: at.label, Before: at.before})
	}
	for _, g := range t.groups(rows, []grouper{a.grouper}, nil) {
		if g.key < uint64(len(bins)) {
			bins[g.key].Count = g.rows
		}
	}
	return bins
}

// A Domain is what a filter of one column has to choose from.
type Domain struct {
	Type Type
	// Choices has all the cells in order, if they are names and there are few enough to list.
	Choices []Count
	// Min and Max bound numbers and dates, as a clause takes them.
	Min, Max   string
	Unit, Zone string
}

// Domain describes all of a column's cells, and counts its choices among the rows that pass some clauses.
func (t *Table) Domain(column int, clauses []Clause) Domain {
	c := t.columns[column]
	out, data := Domain{Type: c.reading.typ, Unit: t.unit(column), Zone: c.zone()}, t.passing(nil)
	if c.byValue() {
		v := t.vector(column, c.reading)
		least, most := v.bounds()
		if t.aside.count() > 0 && t.Len() > 0 && least <= most {
			all := t.groups(data, nil, [][]float64{v.values})[0].stats[0]
			least, most = all.least, all.most
		}
		if least <= most {
			out.Min, out.Max = c.reading.bound(least, isMidnight(least)), c.reading.bound(most, isMidnight(most))
		}
		return out
	}
	out.Type = Text
	if d := t.dictionary(column); len(d.words) <= maxValues+t.aside.count() {
		a := axisOfCells(c, d)
		present := a.counts(data)
		out.Choices = []Count{}
		for slot, choice := range a.listed(a.counts(t.passing(clauses))) {
			if present[slot] > 0 {
				out.Choices = append(out.Choices, choice)
			}
		}
		key := func(choice Count) []byte {
			return appendCellKey(nil, c.reading.valueOrNaN(choice.Value), func() string { return choice.Value }, false)
		}
		slices.SortStableFunc(out.Choices, func(a, b Count) int { return slices.Compare(key(a), key(b)) })
	}
	return out
}

// Widen adds what another table's column of the same type has.
func (d *Domain) Widen(other Domain) {
	if d.Type != other.Type {
		return
	}
	r := reading{typ: d.Type, decimal: '.'}
	before := func(a, b string) bool {
		first, _, _ := r.period(a)
		second, _, _ := r.period(b)
		return first < second
	}
	if other.Min != "" && (d.Min == "" || before(other.Min, d.Min)) {
		d.Min = other.Min
	}
	if other.Max != "" && (d.Max == "" || before(d.Max, other.Max)) {
		d.Max = other.Max
	}
	for _, choice := range other.Choices {
		if d.Choices != nil && !slices.ContainsFunc(d.Choices, func(c Count) bool { return c.Value == choice.Value }) {
			d.Choices = append(d.Choices, choice)
		}
	}
}

// A Figure is one number that stands for many rows.
type Figure struct {
	// Value is null if no row has a number.
	Value *float64 `json:"value" ts:"number | null"`
	// Unit is the one that the cells have, such as "ms", "%" or "$".
	Unit string `json:"unit,omitempty"`
	// Rows is how many rows it stands for.
	Rows int `json:"rows"`
	// Notes say what was left out.
	Notes []string `json:"notes,omitempty"`
}

// Figure returns an aggregate of the column y, over the rows that pass some clauses. With no y it counts them, unless
// there is no aggregate either and the table is a single cell, as a query's answer often is.
func (t *Table) Figure(y, aggregate string, clauses ...Clause) (Figure, error) {
	if y == "" && aggregate == "" && len(t.columns) == 1 && t.Len() == 1 {
		y = t.columns[0].name
	}
	rows := t.passing(clauses)
	f := Figure{Rows: rows.count()}
	if y == "" || len(t.columns) == 0 {
		if y == "" || aggregate == "count" {
			f.Value = new(float64(f.Rows))
		}
		if y == "" && aggregate == "" {
			f.Notes = []string{"This is the number of rows."}
		}
		f.Notes = append(f.Notes, t.assumptions(nil)...)
		return f, nil
	}
	column, err := t.measured(y, aggregate)
	if err != nil {
		return f, err
	}
	l := load{table: t}
	v := l.amounts(column, aggregate)
	l.run()
	var all stats
	for _, g := range t.groups(rows, nil, [][]float64{v.values}) {
		all = g.stats[0]
	}
	if value := all.result(aggregate); !math.IsNaN(value) {
		f.Value = &value
	}
	if aggregate != "count" {
		f.Unit, f.Notes = t.unit(column), t.unreadableNote(column, int(all.unreadable))
	}
	if empty := f.Rows - int(all.numbers) - int(all.unreadable); aggregate == "avg" && empty > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Rows left out of the average because %s is empty: %s.", t.columns[column].name, counted(empty)))
	}
	if aggregate == "" && all.numbers > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("This is the sum of %s.", t.columns[column].name))
	}
	if f.Value != nil && math.Abs(*f.Value) >= maxExact {
		f.Notes = append(f.Notes, "Only its first fifteen digits are exact.")
	}
	f.Notes = append(f.Notes, t.assumptions([]int{column})...)
	return f, nil
}
