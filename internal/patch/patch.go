// Package patch reads unified diffs, as git prints them and as models write them, and compares texts.
package patch

import "strings"

// A Patch has all of a text: what is no file's change is in the notes.
type Patch struct {
	Files []*File
	Notes []string
}

// What can have happened to a [File].
const (
	Added      = "added"
	Deleted    = "deleted"
	Modified   = "modified"
	Renamed    = "renamed"
	Copied     = "copied"
	Conflicted = "conflicted"
)

// A File is one file's change. Its paths and lines need not be UTF-8.
type File struct {
	// OldPath is set only for a rename or a copy.
	Path, OldPath string
	Status        string
	// The modes and the ids of blobs are git's, where the patch gives them.
	OldMode, NewMode string
	OldID, NewID     string
	Binary           bool
	// Notes are sentences for the reader.
	Notes []string
	Hunks []Hunk
}

// A Hunk is a stretch of lines.
type Hunk struct {
	// OldStart and NewStart are the numbers, from 1, that its first line has or would have on each side.
	OldStart, NewStart int
	// Unnumbered is set if the starts only keep the hunks in order.
	Unnumbered bool
	Heading    string
	Lines      []Line
}

// The signs of a [Line].
const (
	Same  = ' '
	Minus = '-'
	Plus  = '+'
)

// A Line has no line feed, but keeps a carriage return that is part of the file.
type Line struct {
	Text      string
	Sign      byte
	NoNewline bool
}

// Count returns how many of the hunk's lines have a sign.
func (h Hunk) Count(sign byte) (n int) {
	for _, l := range h.Lines {
		if l.Sign == sign {
			n++
		}
	}
	return n
}

// ends returns the numbers of the lines that follow the hunk on each side.
func (h Hunk) ends() (oldEnd, newEnd int) {
	return h.OldStart + len(h.Lines) - h.Count(Plus), h.NewStart + len(h.Lines) - h.Count(Minus)
}

// Runs counts the hunk's lines in order: unchanged ones, then removed ones, then added ones, and so on again.
func (h Hunk) Runs() [][3]int {
	runs, last := [][3]int{}, 3
	for _, l := range h.Lines {
		at := strings.IndexByte(" -+", l.Sign)
		if at < last {
			runs = append(runs, [3]int{})
		}
		runs[len(runs)-1][at]++
		last = at
	}
	return runs
}

// Count returns how many of the file's lines have a sign.
func (f *File) Count(sign byte) (n int) {
	for _, h := range f.Hunks {
		n += h.Count(sign)
	}
	return n
}

// Apply returns the lines of the new side, given the text of the old. It reports whether the hunks fit that.
func (f *File) Apply(oldText string) (lines []string, ok bool) {
	old, next := split(oldText), 0
	for _, h := range f.Hunks {
		if h.OldStart <= next || h.OldStart > len(old)+1 {
			return nil, false
		}
		lines, next = append(lines, old[next:h.OldStart-1]...), h.OldStart-1
		for _, l := range h.Lines {
			if l.Sign != Plus {
				if next == len(old) || old[next] != l.Text {
					return nil, false
				}
				next++
			}
			if l.Sign != Minus {
				lines = append(lines, l.Text)
			}
		}
	}
	return append(lines, old[next:]...), true
}

// split returns a text's lines, of which the last need not have a line feed.
func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func signed(sign byte, texts []string) []Line {
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Line{Text: text, Sign: sign}
	}
	return lines
}

// Whole returns the hunk that adds all of a file, or none if that is empty.
func Whole(text string) []Hunk {
	lines := signed(Plus, split(text))
	if len(lines) == 0 {
		return nil
	}
	lines[len(lines)-1].NoNewline = !strings.HasSuffix(text, "\n")
	return []Hunk{{OldStart: 1, NewStart: 1, Lines: lines}}
}
