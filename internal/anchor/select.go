package anchor

import (
	"strings"
	"unicode/utf8"

	"github.com/easel/easel/internal/patch"
)

// A Selection is text as the page shows it, which for markdown is not as it is written.
type Selection struct {
	// Before and After are the rest of the blocks or lines that it lies in.
	Before string `json:"before,omitempty"`
	Text   string `json:"text"`
	After  string `json:"after,omitempty"`
}

// Narrow returns the part of some lines that a selection shows, or the lines themselves if that cannot be told. It reports
// whether they have every word of the selection.
func (t Text) Narrow(lines Span, s Selection) (_ Span, whole bool) {
	source, shown := wordsOf(t.Quote(lines)), wordsOf(s.Before+s.Text+s.After)
	start, stop := len(s.Before), len(s.Before)+len(s.Text)
	first, end := shown.within(start, stop)
	found, matched := Span{Start: -1}, map[int]bool{}
	for _, pair := range patch.Common(shown.list, source.list) {
		if i, at := pair[0], lines.Start+source.starts[pair[1]]; first <= i && i < end {
			if found.Start < 0 {
				found.Start = at + max(0, start-shown.starts[i])
			}
			found.End, matched[i] = at+min(len(shown.list[i]), stop-shown.starts[i]), true
		}
	}
	whole = true
	for i := first; i < end; i++ {
		c, _ := utf8.DecodeRuneInString(shown.list[i])
		whole = whole && (matched[i] || !isLetter(c))
	}
	if found.Start < 0 {
		return lines, whole
	}
	return t.balance(found), whole
}

// balance takes in the other half of a pair of markdown's marks, so that replacing the span leaves none behind.
func (t Text) balance(s Span) Span {
	for _, mark := range []string{"`", "**", "~~", "*", "_"} {
		if n := strings.Count(t.Quote(s), mark); n%2 == 1 && strings.HasPrefix(t.Body[s.End:], mark) {
			s.End += len(mark)
		} else if n%2 == 1 && strings.HasSuffix(t.Body[:s.Start], mark) {
			s.Start -= len(mark)
		}
	}
	return s
}
