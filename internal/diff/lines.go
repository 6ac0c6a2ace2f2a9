package diff

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/patch"
)

// How much a page gets at once.
const (
	maxWindow    = 5000
	maxMatches   = 5000
	maxLineBytes = 20_000
)

// Lines returns the lines of each span. One that reaches past its file's end is cut there.
func (r Reading) Lines(spans []Span) ([][]Line, error) {
	all, room := make([][]Line, len(spans)), maxWindow
	for i, span := range spans {
		f, err := r.file(span.File)
		if err != nil {
			return nil, err
		}
		if span.Start < 0 || span.Count < 0 || span.Count > room {
			return nil, fault.New(fault.InvalidArgument, "A page may ask for 0 to %d lines at once.", maxWindow)
		}
		all[i], room = window(r.hunks(f), span.Start, span.Count), room-span.Count
	}
	return all, nil
}

func window(hunks []patch.Hunk, start, count int) []Line {
	lines := []Line{}
	for _, h := range hunks {
		if start < len(h.Lines) && len(lines) < count {
			from := max(0, start)
			lines = appendLines(lines, h, from, from+min(len(h.Lines)-from, count-len(lines)))
		}
		start -= len(h.Lines)
	}
	return lines
}

// appendLines adds some of a hunk's lines. Within a run, the first removed line is paired with the first added
// one, and so on, as they stand side by side.
func appendLines(lines []Line, h patch.Hunk, from, to int) []Line {
	at := 0
	for _, run := range h.Runs() {
		removed, added, end := at+run[0], at+run[0]+run[1], at+run[0]+run[1]+run[2]
		for i := max(at, from); i < min(end, to); i++ {
			var partner *patch.Line
			if i >= removed && i < added && i+run[1] < end {
				partner = &h.Lines[i+run[1]]
			} else if i >= added && i-run[1] < added {
				partner = &h.Lines[i-run[1]]
			}
			lines = append(lines, lineOf(h.Lines[i], partner))
		}
		at = end
	}
	return lines
}

func lineOf(l patch.Line, partner *patch.Line) Line {
	out := Line{NoNewline: l.NoNewline}
	if out.Text, out.Cut = shown(l.Text); partner == nil {
		return out
	}
	out.CR = strings.HasSuffix(l.Text, "\r") && !strings.HasSuffix(partner.Text, "\r")
	if other, _ := shown(partner.Text); l.Sign == patch.Minus {
		out.Marks, _ = patch.ChangedWords(out.Text, other)
	} else {
		_, out.Marks = patch.ChangedWords(other, out.Text)
	}
	for i, offset := range out.Marks {
		out.Marks[i] = units(out.Text[:offset])
	}
	return out
}

func clean(text string) string { return strings.ToValidUTF8(strings.TrimSuffix(text, "\r"), "\uFFFD") }

// shown returns a line as a page gets it, and how many bytes that leaves out.
func shown(text string) (_ string, cut int) {
	text = clean(text)
	end := min(len(text), maxLineBytes)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], len(text) - end
}

// units returns a text's length as JavaScript counts it.
func units(text string) (n int) {
	for _, c := range text {
		n += utf16.RuneLen(c)
	}
	return n
}

// Context returns lines of a file's new side, from the one with a number. It makes them from the old side and
// the hunks, so they are of this version whatever has become of the file.
func (r Reading) Context(ctx context.Context, i, start, count int) ([]Line, error) {
	f, err := r.file(i)
	if err != nil {
		return nil, err
	}
	if start < 1 || start > f.newLines || count < 0 || count > maxWindow {
		return nil, fault.New(fault.InvalidArgument, "%s has no %d lines to unfold from line %d.", display(f.Path), count, start)
	}
	old := f.oldText
	if r.repo != nil && !f.compared {
		if err := r.repo.Blobs(ctx, []string{f.OldID}, maxBytes, func(_ int, blob []byte) { old = string(blob) }); err != nil {
			return nil, err
		}
	}
	texts, ok := f.Apply(old)
	if !ok {
		return nil, fault.New(CodeChanged, "The changes to %s do not fit its old text.", display(f.Path))
	}
	lines := []Line{}
	for _, text := range texts[start-1 : min(len(texts), start-1+count)] {
		lines = append(lines, lineOf(patch.Line{Text: text}, nil))
	}
	return lines, nil
}

// Find searches the lines of all files, folded ones too. A match in what is cut from a line is placed at its end.
func (r Reading) Find(text string, matchCase bool) (Found, error) {
	found := Found{Matches: []Match{}}
	if len(text) > maxLineBytes {
		return found, fault.New(fault.InvalidArgument, "The text to find may have %d bytes at most.", maxLineBytes)
	}
	pattern, err := regexp.Compile(map[bool]string{false: "(?i)"}[matchCase] + regexp.QuoteMeta(text))
	if err != nil || text == "" {
		return found, err
	}
	for i, f := range r.files {
		n := 0
		for _, h := range r.hunks(f) {
			for _, l := range h.Lines {
				found.add(i, n, l.Text, pattern.FindAllStringIndex(clean(l.Text), -1))
				n++
			}
		}
	}
	return found, nil
}

func (f *Found) add(file, line int, text string, places [][]int) {
	f.Total += len(places)
	if places = places[:min(len(places), maxMatches-len(f.Matches))]; len(places) == 0 {
		return
	}
	// A minified line can have thousands of matches, so it is measured in one pass.
	text, _ = shown(text)
	done, length := 0, 0
	unitsTo := func(offset int) int {
		offset = min(offset, len(text))
		done, length = offset, length+units(text[done:offset])
		return length
	}
	for _, place := range places {
		f.Matches = append(f.Matches, Match{file, line, unitsTo(place[0]), unitsTo(place[1])})
	}
}
