package dataset

import (
	"math/bits"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/easel/easel/internal/safe"
)

// A span is the rows from one position up to another.
type span struct{ from, to int }

const (
	// minSpan is how many rows are worth a goroutine.
	minSpan  = 16 << 10
	maxSpans = 8
)

// spans cuts a run of rows into one part for each core. No two parts share a word of a [bitset].
func spans(from, to int) []span {
	parts := make([]span, min(max((to-from)/minSpan, 1), runtime.GOMAXPROCS(0), maxSpans))
	for i := range parts {
		end := to
		if left := len(parts) - i; left > 1 {
			end = (from + (to-from)/left) &^ 63
		}
		parts[i], from = span{from, end}, end
	}
	return parts
}

// inParallel does some work for each span, and waits for all. A panic in any is the caller's.
func inParallel(parts []span, work func(i int, s span)) {
	var others errgroup.Group
	for i, s := range parts[1:] {
		others.Go(func() error {
			_, err := safe.Call(func() (any, error) {
				work(i+1, s)
				return nil, nil
			})
			return err
		})
	}
	defer func() {
		if err := others.Wait(); err != nil {
			panic(err)
		}
	}()
	work(0, parts[0])
}

// extended returns a list with zeros added up to a length.
func extended[T any](list []T, n int) []T { return append(list, make([]T, n-len(list))...) }

// A bitset is a set of rows.
type bitset []uint64

func wordsFor(rows int) int { return (rows + 63) / 64 }

func allOf(rows int) bitset {
	b := bitset(slices.Repeat([]uint64{^uint64(0)}, wordsFor(rows)))
	if rest := rows % 64; rest > 0 {
		b[len(b)-1] = 1<<rest - 1
	}
	return b
}

func (b bitset) has(row int) bool { return b[row>>6]>>(row&63)&1 != 0 }
func (b bitset) add(row int)      { b[row>>6] |= 1 << (row & 63) }
func (b bitset) remove(row int)   { b[row>>6] &^= 1 << (row & 63) }

func (b bitset) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// fill adds the rows of a span that pass a test. It has no branch to mispredict.
func (b bitset) fill(s span, passes func(row int) bool) {
	for row := s.from; row < s.to; {
		at, word := row>>6, uint64(0)
		for end := min(row|63+1, s.to); row < end; row++ {
			var bit uint64
			if passes(row) {
				bit = 1
			}
			word |= bit << (row & 63)
		}
		b[at] |= word
	}
}

// slice returns up to n rows in their order, after skipping some.
func (b bitset) slice(skip, n int) []uint32 {
	rows := make([]uint32, 0, n)
	for at, word := range b {
		if count := bits.OnesCount64(word); count <= skip {
			skip -= count
			continue
		}
		for ; word != 0 && len(rows) < n; word &= word - 1 {
			if skip == 0 {
				rows = append(rows, uint32(at<<6+bits.TrailingZeros64(word)))
			} else {
				skip--
			}
		}
		if len(rows) == n {
			break
		}
	}
	return rows
}

func (b bitset) list() []uint32 { return b.slice(0, b.count()) }

// batchRows is how many rows a scan takes at once: few enough for what it derives from them to stay in the cache.
const batchRows = 1024

// batches visits the set's rows within a span that starts at a multiple of 64, some at a time.
func (b bitset) batches(s span, visit func(rows []uint32)) {
	var rows [batchRows]uint32
	n := 0
	for at, end := s.from/64, wordsFor(s.to); at < end; at++ {
		if word := b[at]; word == ^uint64(0) {
			for i, run := 0, rows[n:n+64]; i < len(run); i++ {
				run[i] = uint32(at<<6 + i)
			}
			n += 64
		} else {
			for ; word != 0; word &= word - 1 {
				rows[n] = uint32(at<<6 + bits.TrailingZeros64(word))
				n++
			}
		}
		if n > batchRows-64 || at == end-1 {
			visit(rows[:n])
			n = 0
		}
	}
}
