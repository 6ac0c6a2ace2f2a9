package dataset

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// The groups that a sort puts rows in, in their order.
const (
	measured = iota
	worded
	blank
)

// A sorter gives each row a key, such that comparing the keys' bytes compares the cells. That allows a radix
// sort, which for a million rows is several times quicker than comparing.
type sorter struct {
	table *Table
	Sort
	reading reading
}

func (t *Table) sorter(s Sort) sorter { return sorter{t, s, t.columns[s.Column].reading} }

// appendKey appends a row's key within its group. No key is the start of another.
func (s sorter) appendKey(key []byte, row uint32) (_ []byte, group int) {
	cell := s.table.syntax.cell(s.table.rows[row], s.Column)
	start := len(key)
	if value, ok := s.reading.value(cell); ok {
		bits := math.Float64bits(math.Abs(value)) | 1<<63
		key = binary.BigEndian.AppendUint64(key, bits)
		// Long integers, such as ids, differ in digits that a float has lost.
		if math.Abs(value) >= 1<<53 {
			key = appendTextKey(key, cell)
		}
		if value < 0 {
			invert(key[start:])
		}
	} else if isBlank(cell) {
		return key, blank
	} else {
		key, group = appendTextKey(key, cell), worded
	}
	if s.Descending {
		invert(key[start:])
	}
	return key, group
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// An entry is a row that is being sorted, with eight bytes of its key. Halves keep it to twelve bytes.
type entry struct {
	high, low uint32
	index     uint32 // among the keys
}

// keys are the keys of the rows of one group.
type keys struct {
	bytes []byte
	ends  []uint32
	rows  []uint32
}

// sorted sorts rows, which are in the file's order, in place.
func (s sorter) sorted(rows []uint32) []uint32 {
	var groups [blank + 1]keys
	var key []byte
	for i, row := range rows {
		var group int
		key, group = s.appendKey(key[:0], row)
		g := &groups[group]
		g.bytes, g.ends, g.rows = append(g.bytes, key...), append(g.ends, uint32(len(g.bytes)+len(key))), append(g.rows, row)
		// The first rows tell about how much room the rest will need.
		if i == sampleSize {
			more := len(rows) / sampleSize
			g.bytes, g.ends, g.rows = slices.Grow(g.bytes, len(g.bytes)*more*9/8), slices.Grow(g.ends, len(g.ends)*more),
				slices.Grow(g.rows, len(g.rows)*more)
		}
	}
	rows = rows[:0]
	for _, g := range groups {
		entries := make([]entry, len(g.rows))
		for i := range entries {
			entries[i].index = uint32(i)
		}
		g.sort(entries, make([]entry, len(entries)), 0)
		for _, e := range entries {
			rows = append(rows, g.rows[e.index])
		}
	}
	return rows
}

// from returns a key without its first bytes.
func (k *keys) from(index uint32, depth int) []byte {
	start := 0
	if index > 0 {
		start = int(k.ends[index-1])
	}
	end := int(k.ends[index])
	return k.bytes[min(start+depth, end):end]
}

// sort sorts entries whose keys agree in their first depth bytes. It is stable.
func (k *keys) sort(entries, spare []entry, depth int) {
	if len(entries) < 2 || len(k.from(entries[0].index, depth)) == 0 {
		return
	}
	for i, e := range entries {
		var chunk [8]byte
		copy(chunk[:], k.from(e.index, depth))
		entries[i].high, entries[i].low = binary.BigEndian.Uint32(chunk[:]), binary.BigEndian.Uint32(chunk[4:])
	}
	if len(entries) < 100 {
		slices.SortFunc(entries, func(a, b entry) int {
			if a.chunk() != b.chunk() {
				return cmp.Compare(a.chunk(), b.chunk())
			}
			return cmp.Or(bytes.Compare(k.from(a.index, depth), k.from(b.index, depth)), cmp.Compare(a.index, b.index))
		})
		return
	}
	radixSort(entries, spare[:len(entries)])
	for start, i := 0, 1; i <= len(entries); i++ {
		if i == len(entries) || entries[i].chunk() != entries[start].chunk() {
			k.sort(entries[start:i], spare, depth+8)
			start = i
		}
	}
}

func (e entry) chunk() uint64 { return uint64(e.high)<<32 | uint64(e.low) }

// radixSort sorts entries by their chunks, from the least significant byte, and skips bytes that all share.
func radixSort(entries, spare []entry) {
	var varying uint64
	for _, e := range entries {
		varying |= e.chunk() ^ entries[0].chunk()
	}
	from, to := entries, spare
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]uint32
		for _, e := range from {
			next[byte(e.chunk()>>shift)]++
		}
		var start uint32
		for b, count := range next {
			next[b], start = start, start+count
		}
		for _, e := range from {
			b := byte(e.chunk() >> shift)
			to[next[b]] = e
			next[b]++
		}
		from, to = to, from
	}
	copy(entries, from)
}

// A Ranking puts rows in the order of one column, for a reader that knows nothing of their values.
type Ranking struct {
	// Ranks has each row's place in ascending order. Rows with one rank keep their own order in both directions.
	Ranks []int `json:"ranks"`
	// Tails has the first ranks of the groups that stay behind in a descending order too, in which each is reversed by itself.
	Tails []int `json:"tails"`
}
