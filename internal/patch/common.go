package patch

import (
	"cmp"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Lists of up to exactItems together get the shortest diff. Longer ones are first cut at their anchors. A part that is
// still longer may take compareTime, and its diff is then right but may not be the shortest.
const (
	exactItems  = 12_000
	compareTime = time.Second
)

// Common returns the indexes of the items that two lists have in common, in order.
func Common(a, b []string) (pairs [][2]int) {
	if len(a)+len(b) <= exactItems {
		return match(a, b)
	}
	i, j := 0, 0
	for _, anchor := range append(anchors(a, b), [2]int{len(a), len(b)}) {
		if anchor[0] > i && anchor[1] > j {
			for _, pair := range match(a[i:anchor[0]], b[j:anchor[1]]) {
				pairs = append(pairs, [2]int{i + pair[0], j + pair[1]})
			}
		}
		pairs, i, j = append(pairs, anchor), anchor[0]+1, anchor[1]+1
	}
	return pairs[:len(pairs)-1]
}

// anchors pairs the rare items that both lists have equally often, and returns the longest run of pairs that is in order.
func anchors(a, b []string) [][2]int {
	const rare = 4
	counts, places := map[string]int{}, map[string][]int{}
	for _, item := range a {
		counts[item]++
	}
	for j, item := range b {
		places[item] = append(places[item], j)
	}
	type run struct {
		last   [2]int
		before *run
	}
	var runs []*run // by length, the one that ends earliest in b
	for i, item := range a {
		at := places[item]
		if len(at) != counts[item] || len(at) > rare {
			continue
		}
		places[item], counts[item] = at[1:], len(at)-1
		n, _ := slices.BinarySearchFunc(runs, at[0], func(r *run, j int) int { return cmp.Compare(r.last[1], j) })
		longer := &run{last: [2]int{i, at[0]}}
		if n > 0 {
			longer.before = runs[n-1]
		}
		runs = slices.Replace(runs, n, min(n+1, len(runs)), longer)
	}
	if len(runs) == 0 {
		return nil
	}
	var pairs [][2]int
	for r := runs[len(runs)-1]; r != nil; r = r.before {
		pairs = append(pairs, r.last)
	}
	slices.Reverse(pairs)
	return pairs
}

// match is [Common] for lists that are short, or have no anchors.
func match(a, b []string) (pairs [][2]int) {
	// The library compares characters. An item that only one list has cannot match, and would cost it time.
	const firstCode = 0xE000 // past the surrogates
	inA, codes := map[string]bool{}, map[string]rune{}
	for _, item := range a {
		inA[item] = true
	}
	for _, item := range b {
		if inA[item] && codes[item] == 0 && firstCode+len(codes) <= unicode.MaxRune {
			codes[item] = rune(firstCode + len(codes))
		}
	}
	encode := func(items []string) (text []rune, indexes []int) {
		for i, item := range items {
			if code := codes[item]; code != 0 {
				text, indexes = append(text, code), append(indexes, i)
			}
		}
		return text, indexes
	}
	textA, atA := encode(a)
	textB, atB := encode(b)
	matcher := diffmatchpatch.New()
	if matcher.DiffTimeout = 0; len(textA)+len(textB) > exactItems {
		matcher.DiffTimeout = compareTime
	}
	for _, d := range matcher.DiffMainRunes(textA, textB, false) {
		n := utf8.RuneCountInString(d.Text)
		if d.Type == diffmatchpatch.DiffEqual {
			for k := range n {
				pairs = append(pairs, [2]int{atA[k], atB[k]})
			}
		}
		if d.Type != diffmatchpatch.DiffInsert {
			atA = atA[n:]
		}
		if d.Type != diffmatchpatch.DiffDelete {
			atB = atB[n:]
		}
	}
	return pairs
}
