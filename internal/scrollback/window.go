package scrollback

import (
	"bytes"
	"time"

	"github.com/easel/easel/internal/surface"
)

const (
	// maxWindowLines and maxWindowBytes bound what a page gets on each side of an offset.
	maxWindowLines = 5000
	maxWindowBytes = 256 << 10
	// maxHiddenBytes is how far a window looks past rows that show nothing.
	maxHiddenBytes = 8 << 20
	// quickBytes is how much is indexed while a page waits for lines. With more to go, the lines come without numbers.
	quickBytes = 1 << 20
)

// A Range asks for the lines around a place in a log.
type Range struct {
	surface.Ref
	// At is an offset in bytes, in the edition that the page has. Without it, or for another edition, the place is the end.
	At      *int64 `json:"at,omitempty"`
	Edition int64  `json:"edition,omitempty"`
	Before  int    `json:"before"`
	After   int    `json:"after"`
	// Search is a text to mark.
	Search string `json:"search,omitempty"`
}

// A Window is a run of a log's lines.
type Window struct {
	// Edition changes whenever the log has done anything but grow, which makes earlier offsets meaningless.
	Edition int64  `json:"edition"`
	Lines   []Line `json:"lines"`
	// Start and End are the offsets between which the lines lie, and Size is that of the whole log.
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	Size  int64 `json:"size"`
	// Missing is set if there is no such file at present.
	Missing bool `json:"missing,omitempty"`
	// Saved is set in an export, which has these lines and no others. Note then says what is left out.
	Saved bool   `json:"saved,omitempty"`
	Note  string `json:"note,omitempty"`
}

// A Line is one line of a log as a terminal would leave it, or a piece of a very long one.
type Line struct {
	At int64 `json:"at"`
	// Number counts from 1. It is left out until the lines before this one have been counted.
	Number int `json:"number,omitempty"`
	// Continued is set on each piece of a line but the first.
	Continued bool   `json:"continued,omitempty"`
	Error     bool   `json:"error,omitempty"`
	Spans     []Span `json:"spans"`
}

// A Span is text with one look.
type Span struct {
	Text string `json:"text"`
	// Color and Background are #rrggbb, or one of black, red, green, yellow, blue, magenta, cyan, white and gray.
	Color      string `json:"color,omitempty"`
	Background string `json:"background,omitempty"`
	Bold       bool   `json:"bold,omitempty"`
	Dim        bool   `json:"dim,omitempty"`
	Italic     bool   `json:"italic,omitempty"`
	Underline  bool   `json:"underline,omitempty"`
	Inverse    bool   `json:"inverse,omitempty"`
	Strike     bool   `json:"strike,omitempty"`
	// Match is set if it is what was searched for.
	Match bool `json:"match,omitempty"`
}

// seek returns the start of the row that is a number of rows, or else about room bytes, before the one at an offset.
func (x *index) seek(t *text, at int64, before, room int) place {
	earliest := t.rewind(at, before+1, room)
	from := x.starts[x.blockOf(earliest)]
	if earliest-from.at > 2*blockBytes {
		from = t.placeBefore(earliest - blockBytes) // far enough back for nearly any colour that is still in force
	}
	var places []place
	for r := range t.rows(from) {
		if r.at > at {
			break
		}
		if from = r.place; r.next.at > earliest && !r.hidden() {
			places = append(places, r.place)
		}
	}
	if len(places) == 0 {
		return from
	}
	return places[max(len(places)-1-before, 0)]
}

// window returns the row at an offset with those around it, and about room bytes at most on each side.
func (x *index) window(t *text, at int64, before, after, room int, needle string) Window {
	if x.unread(t) <= quickBytes {
		x.extend(t, time.Now().Add(time.Minute))
	}
	start := x.seek(t, at, before, room)
	w := Window{Lines: []Line{}, Start: start.at, End: start.at, Size: t.size}
	// Rows that show nothing may come first, and a page must not wait for more before them.
	if start.line == 1 && !start.continued {
		w.Start = 0
	}
	var term terminal
	for r := range t.rows(start) {
		if r.at > at && (after <= 0 || room <= 0 || r.at-at > maxHiddenBytes) {
			break
		}
		if w.End = r.next.at; r.hidden() {
			continue
		}
		if r.at > at {
			after, room = after-1, room-len(r.raw)
		}
		line := Line{At: r.at, Number: r.line, Continued: r.continued, Error: !r.continued && isError(term.plain(r.raw))}
		term.print(r.raw, r.style)
		line.Spans = term.spans([]rune(needle))
		w.Lines = append(w.Lines, line)
	}
	return w
}

// plain returns the log from about its last room bytes on, without colours.
func (t *text) plain(room int64) Plain {
	var out bytes.Buffer
	var term terminal
	start := t.placeBefore(t.size - room)
	for r := range t.rows(start) {
		if r.hidden() {
			continue
		}
		if out.Write(term.plain(r.raw)); len(r.ahead) == 0 {
			out.WriteByte('\n')
		}
	}
	return Plain{Text: out.String(), Partial: start.at > 0}
}
