package dataset

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// The groups that a sort puts rows in, in their order.
const (
	measured = iota
	worded
	blank
)

// A sorter gives each cell a key, such that comparing the keys' bytes compares the cells. That allows a radix
// sort, which for a million rows is several times quicker than comparing.
type sorter struct {
	table *Table
	Sort
	// It has values for a column that is ordered by them, and else the dictionary if there is one. A first page is found
	// sooner than a dictionary is made.
	values []float64
	words  *dictionary
}

func (t *Table) sorter(s Sort) sorter {
	if t.columns[s.Column].reading.ordered() {
		return sorter{table: t, Sort: s, values: t.values(s.Column)}
	}
	if t.columns[s.Column].dictionary == nil {
		return sorter{table: t, Sort: s}
	}
	return sorter{table: t, Sort: s, words: t.dictionary(s.Column)}
}

// appendKey appends a row's key.
func (s *sorter) appendKey(key []byte, row uint32) []byte {
	if s.words != nil {
		return s.appendWordKey(key, s.words.words[s.words.codes[row]])
	} else if s.values == nil {
		return s.appendWordKey(key, s.table.cell(int(row), s.Column))
	}
	return appendCellKey(key, s.values[row], func() string { return s.table.cell(int(row), s.Column) }, s.Descending)
}

func (s *sorter) appendWordKey(key []byte, word string) []byte {
	if isBlank(word) {
		return append(key, blank)
	}
	return appendCellKey(key, math.Float64frombits(unreadableBits), func() string { return word }, s.Descending)
}

// appendCellKey appends the key of a cell with a value as a [vector] has it. It starts with the cell's group, and
// no key is the start of another.
func appendCellKey(key []byte, value float64, cell func() string, descending bool) []byte {
	start := len(key) + 1
	switch {
	case isUnreadable(value):
		key = appendTextKey(append(key, worded), cell())
	case math.IsNaN(value):
		return append(key, blank)
	default:
		key = binary.BigEndian.AppendUint64(append(key, measured), math.Float64bits(math.Abs(value))|1<<63)
		// Long integers, such as ids, differ in digits that a float has lost.
		if math.Abs(value) >= maxExact {
			if bits, ok := parseAddress(cell()); ok {
				key = append(key, bits[:]...)
			}
			key = appendTextKey(key, cell())
		}
	}
	if value < 0 != descending {
		invert(key[start:])
	}
	return key
}

// probes is how many rows are looked at to guess where the first rows of a sort end.
const probes = 4096

// leading returns the first n of some rows in order, or more. For a first page it sorts only the rows up to a bound that
// a sample suggests, and all of them if that turns out to leave too few.
func (s sorter) leading(rows bitset, n int) []uint32 {
	count := rows.count()
	if count < 4*probes || n > count/64 {
		return s.sorted(rows.list())
	}
	var sample []uint32
	for i := 0; i < len(rows); i += max(len(rows)/probes, 1) {
		if word := rows[i]; word != 0 {
			turn := i * 37 % 64 // so that rows that repeat in a cycle are all met
			sample = append(sample, uint32(i<<6+(bits.TrailingZeros64(bits.RotateLeft64(word, -turn))+turn)%64))
		}
	}
	at := 3*n*len(sample)/count + 4
	if at >= len(sample) {
		return s.sorted(rows.list())
	}
	if first := s.upTo(rows, s.sorted(sample)[at], n); len(first) >= n {
		return s.sorted(first)
	}
	return s.sorted(rows.list())
}

// upTo returns the rows that sort before one, and the first n that tie with it.
func (s *sorter) upTo(rows bitset, bound uint32, n int) []uint32 {
	boundKey := s.appendKey(nil, bound)
	var sides []int8
	if s.words != nil {
		sides = eachWord(s.words.words, func(word string) int8 {
			var buf [128]byte
			return int8(bytes.Compare(s.appendWordKey(buf[:0], word), boundKey))
		})
	}
	parts := spans(0, len(s.table.rows))
	before, tied := make([][]uint32, len(parts)), make([][]uint32, len(parts))
	inParallel(parts, func(i int, part span) {
		var key []byte
		rows.batches(part, func(batch []uint32) {
			for _, row := range s.notAfter(batch, bound, sides, len(tied[i]) == n) {
				var side int
				if sides != nil {
					side = int(sides[s.words.codes[row]])
				} else {
					key = s.appendKey(key[:0], row)
					side = bytes.Compare(key, boundKey)
				}
				if side < 0 {
					before[i] = append(before[i], row)
				} else if side == 0 && len(tied[i]) < n {
					tied[i] = append(tied[i], row)
				}
			}
		})
	})
	ties := slices.Concat(tied...)
	return append(slices.Concat(before...), ties[:min(n, len(ties))]...)
}

// notAfter drops from a batch the rows that plainly sort after a bound, and if so asked those that plainly tie with it.
func (s *sorter) notAfter(batch []uint32, bound uint32, sides []int8, dropTies bool) []uint32 {
	kept := batch[:0]
	if sides != nil {
		codes, last := s.words.codes, -int8(oneIf(dropTies))
		for _, row := range batch {
			if sides[codes[row]] <= last {
				kept = append(kept, row)
			}
		}
		return kept
	}
	if s.values == nil {
		last, after := s.table.cell(int(bound), s.Column), 1-2*int(oneIf(s.Descending))
		if isBlank(last) {
			return batch
		}
		return slices.DeleteFunc(batch, func(row uint32) bool {
			cell := s.table.cell(int(row), s.Column)
			return dropTies && cell == last || plainOrder(cell, last) == after
		})
	}
	values, sign := s.values, 1-2*float64(oneIf(s.Descending))
	last := sign * values[bound]
	if math.IsNaN(last) {
		return batch
	} else if dropTies && math.Abs(last) < maxExact {
		last = math.Nextafter(last, math.Inf(-1))
	}
	for _, row := range batch {
		if sign*values[row] <= last {
			kept = append(kept, row)
		}
	}
	return kept
}

// sorted sorts rows, and keeps the order of equal ones. It may do so in place.
func (s sorter) sorted(rows []uint32) []uint32 {
	if s.values == nil && len(rows) > len(s.table.rows)/4 {
		s.words = s.table.dictionary(s.Column)
	}
	if s.words == nil {
		return sortByKey(rows, s.appendKey)
	}
	// Only the different words are compared. Each row then goes to the next free place of its word.
	d, next := s.words, make([]uint32, len(s.words.words))
	var codes []uint32
	for _, row := range rows {
		if next[d.codes[row]]++; next[d.codes[row]] == 1 {
			codes = append(codes, d.codes[row])
		}
	}
	wordKey := func(key []byte, code uint32) []byte { return s.appendWordKey(key, d.words[code]) }
	shares := make([]uint32, len(d.words)) // words with one key, as all blanks have, share the places of the first
	var key, last []byte
	var first, place uint32
	for _, code := range sortByKey(codes, wordKey) {
		count := next[code]
		if key = wordKey(key[:0], code); !bytes.Equal(key, last) {
			first, next[code] = code, place
		}
		shares[code], place, key, last = first, place+count, last, key
	}
	sorted := make([]uint32, len(rows))
	for _, row := range rows {
		at := &next[shares[d.codes[row]]]
		sorted[*at] = row
		*at++
	}
	return sorted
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

// keys are the keys of the items of one group.
type keys struct {
	bytes []byte
	ends  []uint32
	rows  []uint32
}

// sortByKey sorts rows or codes in place by their keys, and keeps the order of equal ones.
func sortByKey(rows []uint32, appendKey func(key []byte, row uint32) []byte) []uint32 {
	var groups [blank + 1]keys
	var key []byte
	for i, row := range rows {
		key = appendKey(key[:0], row)
		g := &groups[key[0]]
		g.bytes = append(g.bytes, key[1:]...)
		g.ends, g.rows = append(g.ends, uint32(len(g.bytes))), append(g.rows, row)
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

// Ranking ranks some rows by a column. The column -1 is empty.
func (t *Table) Ranking(rows []int, column int) Ranking {
	r := Ranking{Ranks: make([]int, len(rows)), Tails: []int{}}
	if column < 0 {
		return r
	}
	s, places := t.sorter(Sort{Column: column}), make([]uint32, len(rows))
	for i := range places {
		places[i] = uint32(i)
	}
	keyAt := func(key []byte, place uint32) []byte { return s.appendKey(key, uint32(rows[place])) }
	var key, last []byte
	rank := -1
	for _, place := range sortByKey(places, keyAt) {
		if key = keyAt(key[:0], place); !bytes.Equal(key, last) {
			if rank++; rank > 0 && key[0] != last[0] {
				r.Tails = append(r.Tails, rank)
			}
		}
		r.Ranks[place], key, last = rank, last, key
	}
	return r
}
