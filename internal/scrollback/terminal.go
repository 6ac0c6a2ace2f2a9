package scrollback

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	escape = 0x1b
	// maxColumn bounds how far a sequence can move the cursor to the right of a line's text.
	maxColumn = 500
)

// sequence reads the escape sequence that raw starts with, and returns its size. For a public control sequence
// (CSI), it also returns the parameters and the final byte. One that is cut off takes the rest of raw.
func sequence(raw []byte) (size int, params []byte, final byte) {
	if len(raw) < 2 {
		return len(raw), nil, 0
	}
	i, last := 1, byte('/')
	switch raw[1] {
	case ']', 'P', 'X', '^', '_': // a string, such as a window's title or a link's address
		end := bytes.IndexAny(raw[2:], "\a\x1b")
		if end < 0 {
			return len(raw), nil, 0
		}
		return 2 + end, nil, 0 // its terminator shows nothing either
	case '[':
		i, last = 2, '?'
	}
	public := last == '?'
	for ; i < len(raw) && raw[i] >= ' ' && raw[i] <= last; i++ {
		public = public && raw[i] >= '0' && raw[i] <= ';'
	}
	switch {
	case i == len(raw) || raw[i] < ' ' || raw[i] > '~':
		return i, nil, 0
	case !public:
		return i + 1, nil, 0
	}
	return i + 1, raw[2:i], raw[i]
}

// after returns the style that is in force after raw.
func (s style) after(raw []byte) style {
	for i := bytes.IndexByte(raw, escape); i >= 0; i = bytes.IndexByte(raw, escape) {
		size, params, final := sequence(raw[i:])
		if final == 'm' {
			s.set(params)
		}
		raw = raw[i+size:]
	}
	return s
}

type cell struct {
	char rune
	style
}

// A terminal has one line. It can be used again, which spares its memory.
type terminal struct {
	cells  []cell
	column int
	text   []byte
}

// print leaves the line as a terminal would after raw, which has no newline.
func (t *terminal) print(raw []byte, s style) {
	t.cells, t.column = t.cells[:0], 0
	for len(raw) > 0 {
		char, size := utf8.DecodeRune(raw)
		switch {
		case char == escape:
			var params []byte
			var final byte
			if size, params, final = sequence(raw); final == 'm' {
				s.set(params)
			} else {
				t.control(final, number(params))
			}
		case char == '\r':
			t.column = 0
		case char == '\b':
			t.column = max(t.column-1, 0)
		case char == '\t' || !unicode.IsControl(char) && char != '\ufeff':
			for len(t.cells) <= t.column {
				t.cells = append(t.cells, cell{char: ' '})
			}
			t.cells[t.column] = cell{char, s}
			t.column++
		}
		raw = raw[size:]
	}
}

// control moves the cursor within the line, or erases. Moving to another line is ignored: a log keeps every line.
func (t *terminal) control(final byte, n int) {
	furthest := max(len(t.cells), maxColumn)
	switch {
	case final == 'G':
		t.column = min(max(n, 1)-1, furthest)
	case final == 'C':
		t.column = min(t.column+max(n, 1), furthest)
	case final == 'D':
		t.column = max(t.column-max(n, 1), 0)
	case (final == 'K' || final == 'J') && n == 0:
		t.cells = t.cells[:min(t.column, len(t.cells))]
	case final == 'K' && n == 1:
		for i := range min(t.column+1, len(t.cells)) {
			t.cells[i] = cell{char: ' '}
		}
	case final == 'K' && n == 2:
		t.cells = t.cells[:0]
	}
}

// plain returns the text that raw leaves. It is valid until the terminal is used again.
func (t *terminal) plain(raw []byte) []byte {
	if !slices.ContainsFunc(raw, func(b byte) bool { return b > '~' || b < ' ' && b != '\t' }) {
		return raw
	}
	t.print(raw, style{})
	t.text = t.text[:0]
	for _, c := range t.cells {
		t.text = utf8.AppendRune(t.text, c.char)
	}
	return t.text
}

// spans returns the line in runs of one look, with each occurrence of a text in lower case marked.
func (t *terminal) spans(needle []rune) []Span {
	spans := []Span{}
	var run []rune
	var look style
	var matching bool
	matchEnd := 0
	for i, c := range t.cells {
		if ahead := t.cells[i:min(i+len(needle), len(t.cells))]; i >= matchEnd &&
			slices.EqualFunc(ahead, needle, func(c cell, char rune) bool { return unicode.ToLower(c.char) == char }) {
			matchEnd = i + len(needle)
		}
		if len(run) > 0 && (c.style != look || matching != (i < matchEnd)) {
			spans, run = append(spans, look.span(string(run), matching)), run[:0]
		}
		run, look, matching = append(run, c.char), c.style, i < matchEnd
	}
	if len(run) > 0 {
		spans = append(spans, look.span(string(run), matching))
	}
	return spans
}
