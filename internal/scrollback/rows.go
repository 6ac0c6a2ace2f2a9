package scrollback

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"unicode/utf8"
)

// A line of any length is read in rows of bounded size. It is cut near each multiple of pieceBytes that has no newline in
// the pieceBytes before it. So the start of a row can be found from anywhere, and stays put as the log grows.
const (
	pieceBytes = 8 << 10
	// cutReach is how far a cut moves back, so as not to split an escape sequence or a redrawn progress bar.
	cutReach = 1 << 10
	// blockBytes is how much is read at once, and the distance between the places in the index.
	blockBytes = 64 << 10
)

// A text is the bytes of a log at one moment.
type text struct {
	io.ReaderAt
	size int64
	// err is the first failure to read. A file that shrinks meanwhile only seems to end sooner.
	err error
}

// read returns the bytes from one offset up to another, in buf if they fit.
func (t *text) read(buf []byte, from, to int64) []byte {
	size := int(max(min(to, t.size)-from, 0))
	if cap(buf) < size {
		buf = make([]byte, size)
	}
	n, err := t.ReadAt(buf[:size], from)
	if t.err == nil && !errors.Is(err, io.EOF) {
		t.err = err
	}
	return buf[:n]
}

// A place is the start of a row, and all that is needed in order to read on from there.
type place struct {
	at int64
	// line counts from 1. It is 0 if the lines before have not been counted.
	line  int
	style style
	// continued is set in the middle of a long line.
	continued bool
}

// A row is a line, or a piece of a long one. Its bytes are valid until the next row is read.
type row struct {
	place
	raw []byte
	// ahead is the start of the rest of the line, if it was cut.
	ahead []byte
	next  place
}

// hidden reports a piece that shows nothing: a carriage return draws the rest of the line over it, or it is the hole
// that is left when a file is truncated under its writer.
func (r *row) hidden() bool {
	return len(r.ahead) > 0 && (r.ahead[0] == '\r' || len(bytes.TrimLeft(r.raw, "\x00")) == 0)
}

// cut returns where a piece ends. It is given the bytes up to and including that at a multiple of pieceBytes.
func cut(raw []byte) int {
	last := len(raw) - 1
	for _, mark := range []byte{'\r', escape} {
		for i := last - 1; i > last-cutReach; i-- {
			if raw[i] == mark && raw[i+1] != '\r' {
				return i
			}
		}
	}
	for i := last; i > last-utf8.UTFMax; i-- {
		if utf8.RuneStart(raw[i]) && raw[i] != '\r' {
			return i
		}
	}
	return last
}

// rows reads from a place to the end.
func (t *text) rows(p place) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		var buf, rest []byte
		var r row
		for whole := false; ; p = r.next {
			if !whole && len(rest) < 3*pieceBytes {
				buf = t.read(buf, p.at, p.at+blockBytes+4*pieceBytes)
				rest, whole = buf, len(buf) < blockBytes+4*pieceBytes
			}
			if len(rest) == 0 {
				return
			}
			limit := int((p.at+pieceBytes-1)/pieceBytes*pieceBytes + pieceBytes - p.at)
			size := bytes.IndexByte(rest[:min(limit+1, len(rest))], '\n') + 1
			r = row{place: p, next: place{line: p.line}}
			switch {
			case size > 0:
				r.raw = bytes.TrimSuffix(rest[:size-1], []byte("\r"))
				r.next.line += min(p.line, 1)
			case len(rest) > limit:
				size = cut(rest[:limit+1])
				r.raw = rest[:size]
				r.ahead, _, _ = bytes.Cut(rest[size:min(size+cutReach, len(rest))], []byte("\n"))
				r.next.continued = !r.hidden()
			default:
				size, r.raw = len(rest), wholeCharacters(rest)
			}
			r.next.at, r.next.style, rest = p.at+int64(size), p.style.after(r.raw), rest[size:]
			if !yield(&r) {
				return
			}
		}
	}
}

// wholeCharacters leaves out a last character whose other bytes have yet to be written.
func wholeCharacters(raw []byte) []byte {
	for i := len(raw) - 1; i >= max(len(raw)-utf8.UTFMax, 0); i-- {
		if utf8.RuneStart(raw[i]) && !utf8.FullRune(raw[i:]) {
			return raw[:i]
		}
	}
	return raw
}

// placeBefore returns the start of a row a little before an offset, without its number or its style.
func (t *text) placeBefore(at int64) place {
	from := (at-1)/pieceBytes*pieceBytes - pieceBytes
	if from < 0 {
		return place{line: 1}
	}
	raw := t.read(nil, from, from+pieceBytes+1)
	if i := bytes.LastIndexByte(raw, '\n'); i >= 0 || len(raw) <= pieceBytes {
		return place{at: from + int64(i) + 1}
	}
	return place{at: from + int64(cut(raw)), continued: true}
}

// rewind returns an offset that has a number of lines, or else about room bytes of text, between it and at.
func (t *text) rewind(at int64, lines, room int) int64 {
	var buf []byte
	for stop := max(at-maxHiddenBytes, 0); at > stop && lines >= 0 && room > 0; {
		from := max(at-pieceBytes, 0)
		buf, at = t.read(buf, from, at), from
		n := bytes.Count(buf, []byte("\n"))
		if lines -= n; n > 0 || !bytes.ContainsAny(buf, "\r\x00") {
			room -= len(buf)
		}
	}
	return at
}
