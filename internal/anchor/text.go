// Package anchor ties a comment to its text: it finds what the user selected in a source, and finds that again after the
// source has changed. It does no I/O.
package anchor

import (
	"slices"
	"strings"
)

// A Text is a file's lines, or some of them.
type Text struct {
	// Body has a line feed after each line.
	Body string `json:"body"`
	// Jumps are in order. Without any, the lines are numbered from 1.
	Jumps []Jump `json:"jumps,omitempty"`
}

// A Jump gives its number to a line that does not follow the one before it. Index counts the text's lines from 0.
type Jump struct {
	Index  int `json:"index"`
	Number int `json:"number"`
}

// A Span is a stretch of a text's body, in bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
	// WholeLines is set if it was chosen by its lines, and not by its words.
	WholeLines bool `json:"wholeLines,omitempty"`
}

// New returns the text of some lines, of which the first has a number.
func New(lines string, first int) Text {
	t := Text{Body: lines + "\n"}
	if first > 1 {
		t.Jumps = []Jump{{0, first}}
	}
	return t
}

// A Builder makes a [Text] a line at a time. Its zero value is ready to use.
type Builder struct {
	body        strings.Builder
	jumps       []Jump
	count, last int
}

// Add appends a line.
func (b *Builder) Add(number int, line string) {
	if number != b.last+1 {
		b.jumps = append(b.jumps, Jump{b.count, number})
	}
	b.body.WriteString(line)
	b.body.WriteByte('\n')
	b.count, b.last = b.count+1, number
}

// Text returns the lines that were added.
func (b *Builder) Text() Text { return Text{b.body.String(), b.jumps} }

// Split returns the lines.
func (t Text) Split() []string {
	lines := strings.Split(t.Body, "\n")
	return lines[:len(lines)-1]
}

// Number returns the number of the line with an index.
func (t Text) Number(index int) int {
	for _, j := range slices.Backward(t.Jumps) {
		if j.Index <= index {
			return j.Number + index - j.Index
		}
	}
	return index + 1
}

// Range returns the lines from first to last. It reports whether the text has the first.
func (t Text) Range(first, last int) (s Span, ok bool) {
	at, index, number, jumps := 0, 0, 0, t.Jumps
	for line := range strings.Lines(t.Body) {
		if number++; len(jumps) > 0 && jumps[0].Index == index {
			number, jumps = jumps[0].Number, jumps[1:]
		}
		if number == first && !ok {
			s, ok = Span{Start: at, WholeLines: true}, true
		} else if ok && number > last {
			break
		}
		at, index = at+len(line), index+1
		s.End = at - 1
	}
	return s, ok
}

// All returns the span of every line.
func (t Text) All() Span { return Span{End: max(0, len(t.Body)-1), WholeLines: true} }

// Lines returns the numbers of a span's first and last line.
func (t Text) Lines(s Span) (first, last int) {
	index := strings.Count(t.Body[:s.Start], "\n")
	return t.Number(index), t.Number(index + strings.Count(t.Quote(s), "\n"))
}

// Quote returns what stands in a span.
func (t Text) Quote(s Span) string { return t.Body[s.Start:s.End] }
