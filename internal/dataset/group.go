package dataset

import (
	"cmp"
	"math"
	"slices"
)

// stats sum up some cells of one column.
type stats struct {
	// lost is what rounding has taken from sum.
	sum, lost, least, most float64
	numbers, unreadable    uint32
}

func (s *stats) add(value float64) {
	if math.IsNaN(value) {
		s.unreadable += uint32(oneIf(isUnreadable(value)))
		return
	}
	if s.numbers == 0 || value < s.least {
		s.least = value
	}
	if s.numbers == 0 || value > s.most {
		s.most = value
	}
	s.numbers++
	s.addUp(value)
}

// addUp is Knuth's exact sum of two floats, so that the result does not depend on how rows were shared among cores.
func (s *stats) addUp(value float64) {
	sum := s.sum + value
	part := sum - s.sum
	s.sum, s.lost = sum, s.lost+((s.sum-(sum-part))+(value-part))
}

func (s *stats) merge(other stats) {
	if s.unreadable += other.unreadable; other.numbers == 0 {
		return
	}
	if s.numbers == 0 {
		s.least, s.most = other.least, other.most
	}
	s.least, s.most, s.numbers = min(s.least, other.least), max(s.most, other.most), s.numbers+other.numbers
	s.addUp(other.sum)
	s.lost += other.lost
}

// result returns an aggregate, which is the sum unless another is named. It is NaN if there is no number to take it of.
func (s *stats) result(aggregate string) float64 {
	switch {
	case aggregate == "count":
		return float64(s.numbers + s.unreadable)
	case s.numbers == 0:
		return math.NaN()
	case aggregate == "min" || s.numbers == 1:
		return s.least
	case aggregate == "max":
		return s.most
	}
	sum := tidy(s.sum+s.lost, max(-s.least, s.most))
	if aggregate == "avg" {
		return tidy(sum/float64(s.numbers), 0)
	}
	return sum
}

// A grouper puts each row in one of size slots.
type grouper struct {
	size uint64
	// assign multiplies each key by size, and adds the slot of its row.
	assign func(rows []uint32, keys []uint64)
}

// byCode groups rows by the slots of their words.
func byCode(d *dictionary, slots []uint32, size int) grouper {
	return grouper{uint64(size), func(rows []uint32, keys []uint64) {
		codes := d.codes
		for i, row := range rows {
			keys[i] = keys[i]*uint64(size) + uint64(slots[codes[row]])
		}
	}}
}

// A group is the rows that share their slots.
type group struct {
	key  uint64
	rows int
	// stats are for each of the columns that are summed up.
	stats []stats
}

// maxDense is how many groups may each have a place in an array before any is known to have a row.
const maxDense = 1 << 18

// A tally gathers the groups of one span.
type tally struct {
	rows  []uint32
	stats [][]stats // by column, then by group
	// places and keys lead from keys to places and back, unless those are the same.
	places map[uint64]uint64
	keys   []uint64
}

// groups sums up some columns' values over some rows. It returns the groups that have rows, in the order of their keys.
func (t *Table) groups(rows bitset, by []grouper, columns [][]float64) []group {
	size := uint64(1)
	for _, g := range by {
		size *= g.size
	}
	parts, dense := spans(0, len(t.rows)), size*uint64(len(columns)+1) <= maxDense
	if !dense {
		parts = []span{{0, len(t.rows)}}
	}
	tallies := make([]tally, len(parts))
	inParallel(parts, func(i int, s span) {
		own := tally{stats: make([][]stats, len(columns))}
		if dense {
			own.grow(int(size))
		} else {
			own.places = map[uint64]uint64{}
		}
		keys := make([]uint64, batchRows)
		rows.batches(s, func(batch []uint32) {
			keys = keys[:len(batch)]
			clear(keys)
			for _, g := range by {
				g.assign(batch, keys)
			}
			own.add(batch, keys, columns)
		})
		tallies[i] = own
	})
	for _, other := range tallies[1:] {
		tallies[0].merge(other)
	}
	return tallies[0].groups()
}

func (t *tally) grow(size int) {
	// The room to spare keeps the small arrays of two cores out of one cache line.
	t.rows = slices.Grow(t.rows, size-len(t.rows)+32)[:size]
	for j := range t.stats {
		t.stats[j] = slices.Grow(t.stats[j], size-len(t.stats[j])+4)[:size]
	}
}

func (t *tally) add(rows []uint32, keys []uint64, columns [][]float64) {
	if t.places != nil {
		for i, key := range keys {
			place, ok := t.places[key]
			if !ok {
				place = uint64(len(t.keys))
				t.places[key], t.keys = place, append(t.keys, key)
			}
			keys[i] = place
		}
		t.grow(len(t.keys))
	}
	counts := t.rows
	for _, key := range keys {
		counts[key]++
	}
	for j, values := range columns {
		all := t.stats[j]
		for i, row := range rows {
			// Nearly every value is within the bounds so far, which no NaN is.
			if s, value := &all[keys[i]], values[row]; value >= s.least && value <= s.most && s.numbers > 0 {
				s.numbers++
				s.addUp(value)
			} else {
				s.add(value)
			}
		}
	}
}

func (t *tally) merge(other tally) {
	for place, n := range other.rows {
		t.rows[place] += n
		for j := range t.stats {
			t.stats[j][place].merge(other.stats[j][place])
		}
	}
}

func (t *tally) groups() []group {
	var all []group
	for place, n := range t.rows {
		if n == 0 {
			continue
		}
		g := group{key: uint64(place), rows: int(n), stats: make([]stats, len(t.stats))}
		if t.places != nil {
			g.key = t.keys[place]
		}
		for j := range t.stats {
			g.stats[j] = t.stats[j][place]
		}
		all = append(all, g)
	}
	slices.SortFunc(all, func(a, b group) int { return cmp.Compare(a.key, b.key) })
	return all
}

func (g *group) merge(other group) {
	g.rows += other.rows
	g.stats = extended(g.stats, len(other.stats))
	for j := range g.stats {
		g.stats[j].merge(other.stats[j])
	}
}

// result returns an aggregate of one of the columns, or the count of rows if there are none.
func (g *group) result(column int, aggregate string) float64 {
	if len(g.stats) == 0 {
		return float64(g.rows)
	}
	return g.stats[column].result(aggregate)
}
