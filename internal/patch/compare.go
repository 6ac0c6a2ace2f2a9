package patch

import (
	"slices"
	"strings"
	"unicode"
)

// contextLines is how many unchanged lines stand around a change.
const contextLines = 3

// Compare returns the hunks between two texts. These are often excerpts, so a missing last newline is no change.
func Compare(oldText, newText string) []Hunk {
	old, now := split(oldText), split(newText)
	return trimmed(Hunk{OldStart: 1, NewStart: 1, Lines: merge(signed(Minus, old), signed(Plus, now), old, now)})
}

// WithoutSpace returns the file with the lines that differ only in white space as unchanged, or else f itself.
func (f *File) WithoutSpace() *File {
	hidden, same := *f, true
	hidden.Hunks = nil
	for _, h := range f.Hunks {
		if lines := h.withoutSpace(); lines == nil {
			hidden.Hunks = append(hidden.Hunks, h)
		} else {
			h.Lines, same = lines, false
			hidden.Hunks = append(hidden.Hunks, trimmed(h)...)
		}
	}
	if same {
		return f
	}
	return &hidden
}

// withoutSpace returns nil unless ignoring white space leaves fewer changes.
func (h Hunk) withoutSpace() []Line {
	if h.Count(Minus) == 0 || h.Count(Plus) == 0 {
		return nil
	}
	var old, now []Line
	var oldKeys, newKeys []string
	removed, respaced := map[string]Line{}, false
	for _, l := range h.Lines {
		key := strings.Join(strings.FieldsFunc(l.Text, unicode.IsSpace), "")
		if l.Sign != Plus {
			old, oldKeys = append(old, Line{l.Text, Minus, l.NoNewline}), append(oldKeys, key)
		}
		if l.Sign != Minus {
			now, newKeys = append(now, Line{l.Text, Plus, l.NoNewline}), append(newKeys, key)
		}
		if l.Sign == Minus {
			removed[key] = old[len(old)-1]
		}
	}
	for i, l := range now {
		was, ok := removed[newKeys[i]]
		respaced = respaced || ok && (was.Text != l.Text || was.NoNewline != l.NoNewline)
	}
	if !respaced {
		return nil
	}
	// Each pair that is joined makes one line fewer.
	if lines := merge(old, now, oldKeys, newKeys); len(lines) < len(h.Lines) {
		return lines
	}
	return nil
}

// merge puts removed and added lines in unified order, and joins those that their keys show to be unchanged.
func merge(old, now []Line, oldKeys, newKeys []string) []Line {
	lines, i, j := make([]Line, 0, len(now)), 0, 0
	for _, pair := range Common(oldKeys, newKeys) {
		lines = append(append(lines, old[i:pair[0]]...), now[j:pair[1]]...)
		lines = append(lines, Line{now[pair[1]].Text, Same, now[pair[1]].NoNewline})
		i, j = pair[0]+1, pair[1]+1
	}
	return append(append(lines, old[i:]...), now[j:]...)
}

// trimmed splits a hunk into its changes, each with its context.
func trimmed(h Hunk) (hunks []Hunk) {
	changed := func(l Line) bool { return l.Sign != Same }
	for rest := h; ; {
		first := slices.IndexFunc(rest.Lines, changed)
		if first < 0 {
			return hunks
		}
		last := first
		for i := first; i < len(rest.Lines) && i <= last+2*contextLines+1; i++ {
			if changed(rest.Lines[i]) {
				last = i
			}
		}
		start, end := max(0, first-contextLines), min(len(rest.Lines), last+1+contextLines)
		part := rest
		part.OldStart, part.NewStart, part.Lines = rest.OldStart+start, rest.NewStart+start, slices.Clone(rest.Lines[start:end])
		hunks = append(hunks, part)
		rest.OldStart, rest.NewStart = part.ends()
		rest.Heading, rest.Lines = "", rest.Lines[end:]
	}
}
