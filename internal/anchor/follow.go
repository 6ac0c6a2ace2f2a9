package anchor

import (
	"cmp"
	"slices"
	"strings"
)

// Likeness of place is measured in the bytes of the words that match on each side of a quote.
const (
	// enough is what a quote and its surroundings must match together. Less than that recurs by chance, and so does less
	// than plenty if it is all made of words that are used elsewhere too.
	enough = 24
	plenty = 120
	// margin is how much better a place must fit the quote's own origin than that of another copy.
	margin = 12
	// edge is what it counts for that both texts start, or end, at the same distance.
	edge = 12
	// reach and mostPlaces bound the work in a text that repeats itself.
	reach      = 2000
	mostPlaces = 16
)

// A Tracker follows spans from one text to a later one.
type Tracker struct{ old, now indexed }

type indexed struct {
	words
	places map[string][]int
}

// Track prepares to follow any number of spans.
func Track(old, now Text) *Tracker { return &Tracker{index(old.Body), index(now.Body)} }

func index(body string) indexed {
	x := indexed{wordsOf(body), map[string][]int{}}
	for i, word := range x.list {
		x.places[word] = append(x.places[word], i)
	}
	return x
}

// Follow returns where a span's words stand now. It reports false if they have changed or gone, and if they could as well
// be another copy of the same words.
func (t *Tracker) Follow(s Span) (Span, bool) {
	first, end := t.old.within(s.Start, s.End)
	if first == end {
		return t.followBlank(s)
	}
	quote := t.old.list[first:end]
	at, ok := t.choose(first, len(quote), t.old.find(quote, s.WholeLines), t.now.find(quote, s.WholeLines))
	if !ok {
		return Span{}, false
	}
	start, stop := t.now.starts[at], t.now.end(at+len(quote)-1)
	if s.WholeLines {
		return Span{lineStart(t.now.body, start), lineEnd(t.now.body, stop), true}, true
	}
	return Span{Start: start + max(0, s.Start-t.old.starts[first]), End: stop - max(0, t.old.end(end-1)-s.End)}, true
}

// followBlank follows empty lines by the lines around them, between which nothing must have come or gone.
func (t *Tracker) followBlank(s Span) (Span, bool) {
	old := t.old
	next, _ := old.within(s.Start, s.End)
	if next == 0 || next == len(old.list) {
		return Span{}, false
	}
	gap := old.body[old.end(next-1):old.starts[next]]
	around := Span{lineStart(old.body, old.starts[next-1]), lineEnd(old.body, old.end(next)), true}
	found, ok := t.Follow(around)
	if !ok {
		return Span{}, false
	}
	oldFirst, _ := old.within(around.Start, around.End)
	first, _ := t.now.within(found.Start, found.End)
	at := first + next - oldFirst
	shift := t.now.end(at-1) - old.end(next-1)
	return Span{s.Start + shift, s.End + shift, s.WholeLines}, t.now.body[t.now.end(at-1):t.now.starts[at]] == gap
}

func lineStart(body string, at int) int { return strings.LastIndexByte(body[:at], '\n') + 1 }

func lineEnd(body string, at int) int { return at + strings.IndexByte(body[at:], '\n') }

// find returns where a quote stands, by the index of its first word.
func (x indexed) find(quote []string, wholeLines bool) (found []int) {
	rarest := 0
	for i, word := range quote {
		if len(x.places[word]) < len(x.places[quote[rarest]]) {
			rarest = i
		}
	}
	for _, place := range x.places[quote[rarest]] {
		at, end := place-rarest, place-rarest+len(quote)
		if at >= 0 && end <= len(x.list) && (!wholeLines || x.breaksAt(at) && x.breaksAt(end)) && slices.Equal(x.list[at:end], quote) {
			found = append(found, at)
		}
	}
	return found
}

// breaksAt reports whether a line ends before a word.
func (x indexed) breaksAt(i int) bool {
	return i == 0 || i == len(x.list) || strings.Contains(x.body[x.end(i-1):x.starts[i]], "\n")
}

// A fit says how much of what stands before and after a place in the old text does so at a place in the new.
type fit struct {
	at, before, after int
	// rare is set if that has a word which the old text has nowhere else.
	rare bool
}

func (f fit) total() int { return f.before + f.after }

// beats reports whether f is clearly the better: by the margin, and on neither side clearly the worse.
func (f fit) beats(other fit) bool {
	return f.before+margin > other.before && f.after+margin > other.after && f.total() >= other.total()+margin
}

func (t *Tracker) fit(from, to, length int) fit {
	before, rareBefore := t.run(from-1, to-1, -1)
	after, rareAfter := t.run(from+length, to+length, 1)
	return fit{to, before, after, rareBefore || rareAfter}
}

func (t *Tracker) run(i, j, step int) (size int, rare bool) {
	old, now := t.old.list, t.now.list
	for ; size < reach; i, j = i+step, j+step {
		oldEnded, nowEnded := i < 0 || i == len(old), j < 0 || j == len(now)
		if oldEnded && nowEnded {
			return size + edge, true
		}
		if oldEnded || nowEnded || old[i] != now[j] {
			break
		}
		size, rare = size+len(old[i]), rare || t.old.isRare(old[i])
	}
	return min(size, reach), rare
}

func (x indexed) isRare(word string) bool { return len(x.places[word]) == 1 }

// choose returns the one place that clearly belongs to the quote at origin, and to none of its other copies.
func (t *Tracker) choose(origin, length int, copies, places []int) (int, bool) {
	var fits []fit
	quote := t.old.list[origin : origin+length]
	size := len(strings.Join(quote, ""))
	distinct := len(places) == 1 && (len(copies) == 1 && size >= enough || slices.ContainsFunc(quote, t.old.isRare))
	for _, at := range places {
		if f := t.fit(origin, at, length); size+f.total() >= plenty || size+f.total() >= enough && (distinct || f.rare) {
			fits = append(fits, f)
		}
	}
	slices.SortFunc(fits, func(a, b fit) int { return cmp.Compare(b.total(), a.total()) })
	fits = slices.DeleteFunc(fits[:min(len(fits), mostPlaces)], func(f fit) bool {
		return slices.ContainsFunc(copies, func(other int) bool { return other != origin && !f.beats(t.fit(other, f.at, length)) })
	})
	if len(fits) == 0 || slices.ContainsFunc(fits[1:], func(f fit) bool { return !fits[0].beats(f) }) {
		return 0, false
	}
	return fits[0].at, true
}
