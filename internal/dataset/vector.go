package dataset

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// A vector has the value of each of a column's cells, or a NaN that says why there is none.
type vector struct {
	reading reading
	values  []float64
	// least and most bound the first values, as many as bounded says, and fractions is set if one of them is no integer.
	least, most float64
	fractions   bool
	bounded     int
}

// bounds returns the least and the greatest value. If there is none, the first is the greater.
func (v *vector) bounds() (least, most float64) {
	if v.bounded == 0 {
		v.least, v.most = math.Inf(1), math.Inf(-1)
	}
	least, most = v.least, v.most
	for _, value := range v.values[v.bounded:] {
		if value < least {
			least = value
		}
		if value > most {
			most = value
		}
		if !v.fractions && value-math.Floor(value) > 0 {
			v.fractions = true
		}
	}
	v.least, v.most, v.bounded = least, most, len(v.values)
	return least, most
}

// unreadableBits is the NaN of a cell that holds something else than a value. That of a blank is [math.NaN].
const unreadableBits = 0x7ff8_0000_0000_0002

func isUnreadable(value float64) bool { return math.Float64bits(value) == unreadableBits }

func (r *reading) valueOrNaN(cell string) float64 {
	if value, ok := r.value(cell); ok {
		return value
	}
	if r.lacks(cell) {
		return math.NaN()
	}
	return math.Float64frombits(unreadableBits)
}

// A dictionary has a code for each of a column's cells, which is its place among the different ones by first appearance.
type dictionary struct {
	codes []uint32
	wordSet
}

// A wordSet numbers strings. It takes a third of the memory of a map, which matters in a column of a million names.
type wordSet struct {
	words []string
	// slots is a hash table with open addressing. A slot has half of a word's hash above its code plus one.
	slots []uint64
	// copies has the text of the first words side by side. Where they lie in the file, each comparison would miss the cache.
	copies *strings.Builder
}

// maxCopies bounds the bytes of a set's copies. Past it, words seldom repeat.
const maxCopies = 2 << 20

func (w *wordSet) copied(word string) string {
	if w.copies == nil {
		w.copies = &strings.Builder{}
	}
	start := w.copies.Len()
	if start+len(word) > maxCopies {
		return word
	}
	w.copies.WriteString(word)
	return w.copies.String()[start:]
}

var wordSeed = maphash.MakeSeed()

func (w *wordSet) code(word string) uint32 {
	if len(w.words)*3 >= len(w.slots)*2 {
		w.grow()
	}
	hash, mask := maphash.String(wordSeed, word)>>32, uint64(len(w.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		switch slot := w.slots[i]; {
		case slot == 0:
			w.words = append(w.words, w.copied(word))
			w.slots[i] = hash<<32 | uint64(len(w.words))
			return uint32(len(w.words) - 1)
		case slot>>32 == hash && w.words[uint32(slot)-1] == word:
			return uint32(slot) - 1
		}
	}
}

func (w *wordSet) grow() {
	old := w.slots
	w.slots = make([]uint64, max(2*len(old), 256))
	w.words = slices.Grow(w.words, len(w.slots)*2/3+1-len(w.words))
	mask := uint64(len(w.slots) - 1)
	for _, slot := range old {
		i := slot >> 32 & mask
		for slot != 0 && w.slots[i] != 0 {
			i = (i + 1) & mask
		}
		w.slots[i] |= slot
	}
}

// A load is the vectors and dictionaries that a query needs. They are brought up to date in one pass over the rows.
type load struct {
	table *Table
	items []loadItem
}

// A loadItem has a vector or a dictionary, which has the rows before from.
type loadItem struct {
	column, from int
	vector       *vector
	dictionary   *dictionary
}

func (l *load) add(item loadItem) {
	if item.from < len(l.table.rows) && !slices.Contains(l.items, item) {
		l.items = append(l.items, item)
	}
}

// vector returns a column's values under a reading. They are there after [load.run].
func (l *load) vector(column int, r reading) *vector {
	c := l.table.columns[column]
	if c.vectors == nil {
		c.vectors = map[reading]*vector{}
	}
	if c.vectors[r] == nil {
		c.vectors[r] = &vector{reading: r}
	}
	l.add(loadItem{column: column, from: len(c.vectors[r].values), vector: c.vectors[r]})
	return c.vectors[r]
}

// dictionary returns a column's codes. They are there after [load.run].
func (l *load) dictionary(column int) *dictionary {
	c := l.table.columns[column]
	if c.dictionary == nil {
		c.dictionary = &dictionary{}
	}
	l.add(loadItem{column: column, from: len(c.dictionary.codes), dictionary: c.dictionary})
	return c.dictionary
}

func (l *load) run() {
	t := l.table
	from, last := len(t.rows), 0
	for _, item := range l.items {
		from, last = min(from, item.from), max(last, item.column)
		if item.vector != nil {
			item.vector.values = extended(item.vector.values, len(t.rows))
		} else {
			item.dictionary.codes = extended(item.dictionary.codes, len(t.rows))
		}
	}
	// Each part codes the words that it meets by itself, and the first starts from those that are known.
	parts := spans(from, len(t.rows))
	sets := make([][]wordSet, len(parts))
	inParallel(parts, func(i int, s span) {
		sets[i] = make([]wordSet, len(l.items))
		for j, item := range l.items {
			if i == 0 && item.dictionary != nil {
				sets[i][j] = item.dictionary.wordSet
			}
		}
		l.read(s, last, sets[i])
	})
	for j, item := range l.items {
		if d := item.dictionary; d != nil {
			d.wordSet = sets[0][j]
			for i, s := range parts[1:] {
				d.adopt(sets[i+1][j].words, d.codes[min(max(s.from, item.from), s.to):s.to])
			}
		}
	}
	l.items = nil
}

// read takes a span's rows apart, up to the last column that is needed.
func (l *load) read(s span, last int, sets []wordSet) {
	t, cells := l.table, make([]string, last+1)
	for row := s.from; row < s.to; row++ {
		if len(l.items) == 1 {
			cells[last] = t.syntax.cell(t.rows[row], last)
		} else {
			t.syntax.split(t.rows[row], cells)
		}
		for j := range l.items {
			switch item := &l.items[j]; {
			case row < item.from:
			case item.vector != nil:
				item.vector.values[row] = item.vector.reading.valueOrNaN(cells[item.column])
			default:
				item.dictionary.codes[row] = sets[j].code(cells[item.column])
			}
		}
	}
}

// adopt turns the codes that a part gave to its own words into the dictionary's.
func (d *dictionary) adopt(words []string, codes []uint32) {
	own := make([]uint32, len(words))
	for i, word := range words {
		own[i] = d.code(word)
	}
	for i, code := range codes {
		codes[i] = own[code]
	}
}

func (t *Table) vector(column int, r reading) *vector {
	l := load{table: t}
	defer l.run()
	return l.vector(column, r)
}

func (t *Table) values(column int) []float64 {
	return t.vector(column, t.columns[column].reading).values
}

func (t *Table) dictionary(column int) *dictionary {
	l := load{table: t}
	defer l.run()
	return l.dictionary(column)
}

// eachWord returns the result of a function for each word. Several goroutines may call it at once.
func eachWord[T any](words []string, of func(word string) T) []T {
	results := make([]T, len(words))
	inParallel(spans(0, len(words)), func(_ int, s span) {
		for i := s.from; i < s.to; i++ {
			results[i] = of(words[i])
		}
	})
	return results
}

// counts returns how many of some rows have each word.
func (d *dictionary) counts(rows bitset) []int {
	counts := make([]int, len(d.words))
	rows.batches(span{0, len(d.codes)}, func(batch []uint32) {
		for _, row := range batch {
			counts[d.codes[row]]++
		}
	})
	return counts
}
