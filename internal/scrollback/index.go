package scrollback

import (
	"bytes"
	"slices"
	"sort"
	"time"
)

// maxSearches is how many searches of one log keep their counts, for several pages at once.
const maxSearches = 4

// An index divides a log into blocks, and has counts for each. It is extended only as far as a request has time for.
// The last block is never closed, since its last line may be unfinished.
type index struct {
	// starts has the first place of each block.
	starts   []place
	errors   tally
	searches []*tally
}

func newIndex() *index { return &index{starts: []place{{line: 1}}} }

// extend adds blocks until a deadline, and reports whether it reached the last.
func (x *index) extend(t *text, deadline time.Time) bool {
	last := x.starts[len(x.starts)-1]
	for r := range t.rows(last) {
		// A search looks a little past the end of a piece, so those bytes must be there too.
		if r.at-last.at >= blockBytes && r.at+cutReach <= t.size {
			if last, x.starts = r.place, append(x.starts, r.place); time.Now().After(deadline) {
				return false
			}
		}
	}
	return true
}

// unread is how many bytes follow the start of the last block.
func (x *index) unread(t *text) int64 { return t.size - x.starts[len(x.starts)-1].at }

// blockOf returns the block that has an offset, or the last one.
func (x *index) blockOf(at int64) int {
	return max(sort.Search(len(x.starts), func(i int) bool { return x.starts[i].at > at })-1, 0)
}

// lines counts the lines of a log that is indexed to its end.
func (x *index) lines(t *text) (n int) {
	for r := range t.rows(x.starts[len(x.starts)-1]) {
		n = r.line
	}
	return n
}

// A tally counts the rows that have a text, or without one those that are errors.
type tally struct {
	needle []byte
	// through has, for each closed block that is counted, the hits up to its end.
	through []int
}

// tally returns the tally of a search in lower case, or for "" that of the errors.
func (x *index) tally(needle string) *tally {
	if needle == "" {
		return &x.errors
	}
	if i := slices.IndexFunc(x.searches, func(c *tally) bool { return string(c.needle) == needle }); i >= 0 {
		return x.searches[i]
	}
	c := &tally{needle: []byte(needle)}
	x.searches = append(x.searches[max(len(x.searches)-maxSearches+1, 0):], c)
	return c
}

// before returns the number of hits before a block, all of which must be counted.
func (c *tally) before(block int) int {
	if block == 0 {
		return 0
	}
	return c.through[block-1]
}

// count counts until a deadline, and returns the hits so far and whether those are all.
func (x *index) count(t *text, c *tally, deadline time.Time) (n int, done bool) {
	for {
		block := len(c.through)
		n = c.before(block) + len(x.hits(t, c, block))
		if block == len(x.starts)-1 {
			return n, true
		}
		if c.through = append(c.through, n); time.Now().After(deadline) {
			return n, false
		}
	}
}

// hits returns the offsets of a block's rows that count.
func (x *index) hits(t *text, c *tally, block int) (found []int64) {
	var term terminal
	for r := range t.rows(x.starts[block]) {
		if block+1 < len(x.starts) && r.at >= x.starts[block+1].at {
			break
		}
		if !r.hidden() && c.counts(&term, r) {
			found = append(found, r.at)
		}
	}
	return found
}

func (c *tally) counts(term *terminal, r *row) bool {
	if c.needle == nil {
		return !r.continued && isError(term.plain(r.raw))
	}
	lower := bytes.ToLower(term.plain(r.raw))
	own := len(lower)
	if len(r.ahead) > 0 {
		lower = append(lower, bytes.ToLower(term.plain(r.ahead))...)
	}
	i := bytes.Index(lower, c.needle)
	return i >= 0 && i < own
}

// next returns the first hit at or after an offset, or the last one before it, going round at the ends. The tally must be
// complete. It returns nil if there is none.
func (x *index) next(t *text, c *tally, total int, from int64, back bool) *Hit {
	if total == 0 {
		return nil
	}
	block := x.blockOf(from)
	n, _ := slices.BinarySearch(x.hits(t, c, block), from)
	if n += c.before(block); back {
		n += total - 1
	}
	n %= total
	block = sort.SearchInts(c.through, n+1)
	hits := x.hits(t, c, block)
	if i := n - c.before(block); i < len(hits) {
		return &Hit{At: hits[i], Ordinal: n + 1}
	}
	return nil // the file has just been written anew
}
