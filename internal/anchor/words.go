package anchor

import (
	"sort"
	"unicode"
	"unicode/utf8"
)

// words are a text without its white space: each run of letters and digits, and each other character. Texts are compared
// by these, so that wrapping a paragraph or indenting a block changes nothing.
type words struct {
	body   string
	list   []string
	starts []int
}

func wordsOf(body string) words {
	w, inWord := words{body: body}, false
	for at, c := range body {
		_, size := utf8.DecodeRuneInString(body[at:])
		letter := isLetter(c)
		if last := len(w.list) - 1; letter && inWord {
			w.list[last] = body[w.starts[last] : at+size]
		} else if !unicode.IsSpace(c) {
			w.list, w.starts = append(w.list, body[at:at+size]), append(w.starts, at)
		}
		inWord = letter
	}
	return w
}

// isLetter leaves out the scripts that are written without spaces, in which a run would be a whole sentence.
func isLetter(c rune) bool {
	return (unicode.IsLetter(c) || unicode.IsDigit(c)) &&
		(c < 0x0E00 || !unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

func (w words) end(i int) int { return w.starts[i] + len(w.list[i]) }

// within returns the words from first up to end that reach into a stretch of the body.
func (w words) within(start, stop int) (first, end int) {
	first = sort.Search(len(w.list), func(i int) bool { return w.end(i) > start })
	return first, max(first, sort.SearchInts(w.starts, stop))
}

// Likeness returns the share of their words that two texts have in common, from 0 to 1.
func Likeness(a, b string) float64 {
	counts, sizes, shared := map[string]int{}, [2]int{}, 0
	for _, word := range wordsOf(a).list {
		counts[word]++
		sizes[0] += len(word)
	}
	for _, word := range wordsOf(b).list {
		if sizes[1] += len(word); counts[word] > 0 {
			counts[word], shared = counts[word]-1, shared+len(word)
		}
	}
	return float64(shared) / float64(max(sizes[0], sizes[1], 1))
}
