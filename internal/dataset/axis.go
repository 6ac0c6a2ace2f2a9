package dataset

import (
	"cmp"
	"math"
	"slices"

	"github.com/easel/easel/internal/excerpt"
)

// An axis has the places that one column gives to a chart's rows. Their slots are in the order that they are drawn in:
// values rising, and then text as it first appears. No filter changes that.
type axis struct {
	*column
	grouper grouper
	// It has buckets, or else the slot of each word, and the cell and the value or NaN of each slot.
	buckets *buckets
	slots   []uint32
	cells   []string
	places  []float64
}

// A place is one position along an axis.
type place struct {
	// value is NaN unless it lies on the column's scale.
	value float64
	// label is what it is called, and before where it ends if it is a bucket.
	label, before string
	// cell is what to filter by. It is nil for a bucket, and for a pie's Other.
	cell *string
}

const maxLabel = 200

func label(cell string) string { return cmp.Or(excerpt.Start(cell, maxLabel), "(blank)") }

// axisOfCells gives each different cell a place. Blanks share one, as do cells that spell one value in several ways.
func axisOfCells(c *column, d *dictionary) *axis {
	a, r := &axis{column: c}, &c.reading
	values := eachWord(d.words, r.valueOrNaN)
	var valued, rest []uint32
	for code, value := range values {
		// November, December and January may well be in order, and addresses are names.
		if math.IsNaN(value) || r.form == calendarNames || r.form == addresses {
			rest = append(rest, uint32(code))
		} else {
			valued = append(valued, uint32(code))
		}
	}
	sortByKey(valued, func(key []byte, code uint32) []byte {
		return appendCellKey(key, values[code], func() string { return d.words[code] }, false)
	})
	slots, blanks, byValue := make([]uint32, len(d.words)), -1, c.byValue()
	for _, code := range append(valued, rest...) {
		word, value, slot := d.words[code], values[code], len(a.cells)
		switch lacking := math.IsNaN(value) && !isUnreadable(value); {
		case lacking && blanks >= 0:
			slot, a.cells[blanks] = blanks, ""
		case lacking:
			blanks = slot
		case byValue && slot > 0 && a.places[slot-1] == value && math.Abs(value) < maxExact:
			slot--
		}
		if slots[code] = uint32(slot); slot == len(a.cells) {
			a.cells, a.places = append(a.cells, word), append(a.places, value)
		}
	}
	a.slots, a.grouper = slots, byCode(d, slots, max(len(a.cells), 1))
	return a
}

func axisOfBuckets(c *column, b buckets, v *vector) (*axis, error) {
	if err := b.cover(v); err != nil {
		return nil, err
	}
	return &axis{column: c, buckets: &b, grouper: b.grouper(v.values)}, nil
}

// value returns where a slot lies on the column's scale, or NaN.
func (a *axis) value(slot uint64) float64 {
	switch b := a.buckets; {
	case b == nil:
		return a.places[slot]
	case int64(slot) < b.count:
		return b.start(b.first + int64(slot))
	}
	return math.NaN()
}

func (a *axis) place(slot uint64) place {
	p := place{value: a.value(slot)}
	if b := a.buckets; b != nil {
		p.label, p.before = a.reading.bound(p.value, b.days()), a.reading.bound(b.start(b.first+int64(slot)+1), b.days())
		return p
	}
	cell := a.cells[slot]
	if p.label = a.labelOf(cell, p.value); a.reading.lacks(cell) {
		cell = ""
	}
	p.cell = &cell
	return p
}

// lookalikes returns two cells that have a place each though they may mean one thing, if there are few enough to be seen.
func (a *axis) lookalikes() (first, second string) {
	if a == nil || len(a.cells) > maxBars {
		return "", ""
	}
	seen := map[string]string{}
	for _, cell := range a.cells {
		if first = seen[Folded(cell)]; first != "" {
			return first, cell
		}
		seen[Folded(cell)] = cell
	}
	return "", ""
}

// labelOf returns a cell as typed, unless it is a number that stands for a date.
func (c *column) labelOf(cell string, value float64) string {
	if c.reading.countsTime() && !math.IsNaN(value) {
		return isoTime(value, isMidnight(value))
	}
	return label(cell)
}

// example returns a cell to show what a column holds.
func (c *column) example() string { return excerpt.Start(cmp.Or(c.notNumber, c.notDate), 40) }

// smallestGap returns the least distance between rising values, or 0 if there are not two.
func smallestGap(values []float64) (gap float64) {
	for i := 1; i < len(values); i++ {
		if d := values[i] - values[i-1]; d > 0 && (gap == 0 || d < gap) {
			gap = d
		}
	}
	return gap
}

func allMidnights(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !math.IsNaN(value) && !isMidnight(value) })
}
