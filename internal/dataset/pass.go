package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A rowReader adds a file's rows to its table, a piece of text at a time.
type rowReader interface {
	// read returns the text at the end that no line end follows, and whether it took that for a row, as it
	// may if the text is final or the row is plainly whole.
	read(text string, final bool) (tail string, taken bool, err error)
}

// edgeBytes is how much of a file's start and end is compared, to tell growth from replacement.
const edgeBytes = 1024

// A pass is one reading of a file from its start.
type pass struct {
	table *Table
	// reader is nil for a JSON document, which cannot be continued.
	reader rowReader
	// tail is the text after the last line end. It is the last row if taken is set.
	tail  string
	taken bool

	decoder *transform.Writer // writes to decoded, and holds back half a character
	// flushed is set if such a half was taken for the end of the file.
	flushed bool
	decoded strings.Builder
	// These describe the bytes that were read.
	size        int64
	sum         uint32
	first, last []byte
}

// continues reports whether more text can be added. The layout of a short file is a guess that more rows may overturn.
func (p *pass) continues() bool {
	return p.reader != nil && !p.flushed && len(p.table.rows) >= layoutRows
}

func readAll(file *os.File, size int64, opts Options, final bool) (*pass, error) {
	encoding, err := htmlindex.Get(cmp.Or(opts.Encoding, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf(`the encoding %q is not known; use a name such as "windows-1252", "utf-16le" or "shift_jis"`, opts.Encoding)
	}
	t := &Table{opts: opts, syntax: jsonRows{}}
	p := &pass{table: t}
	p.decoder = transform.NewWriter(&p.decoded, unicode.BOMOverride(encoding.NewDecoder()))
	text, err := p.decode(file, size, final)
	if err != nil {
		return nil, err
	}
	if start := text[:min(len(text), edgeBytes)]; strings.Count(start, "\x00") > 8 ||
		strings.HasPrefix(start, "PK\x03\x04") || strings.HasPrefix(start, "PAR1") {
		return nil, errors.New(`it is not text. Save a workbook or database as CSV; for UTF-16 without a byte-order mark, ` +
			`set encoding to "utf-16le"`)
	}

	switch {
	case !holdsJSON(file.Name(), text, opts):
		if p.reader, text, err = newDelimitedReader(t, text, final); err != nil {
			return nil, err
		}
	case isJSONLines(file.Name(), text):
		p.reader = &jsonReader{table: t}
	default:
		if err := (&jsonReader{table: t}).readDocument(text); err != nil {
			return nil, err
		}
		t.checkEncoding(text)
		t.infer(0)
		return p, nil
	}
	t.checkEncoding(strings.Join(t.names(), ","))
	return p, p.read(text, final)
}

func holdsJSON(name, text string, opts Options) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json", ".jsonl", ".ndjson":
		return true
	case ".csv", ".tsv":
		return false
	}
	return opts.Delimiter == "" && strings.IndexAny(strings.TrimSpace(text), "[{") == 0
}

// read adds the rows in the text that follows what was read before.
func (p *pass) read(text string, final bool) (err error) {
	t := p.table
	t.checkEncoding(text)
	if !p.taken {
		text = p.tail + text
	}
	before := len(t.rows)
	t.unfinished = ""
	p.tail, p.taken, err = p.reader.read(text, final)
	t.infer(before)
	return err
}

func (t *Table) checkEncoding(text string) {
	if at := strings.Index(text, "\uFFFD"); at >= 0 {
		near := text[max(strings.LastIndexByte(text[:at], '\n')+1, at-20) : at+len("\uFFFD")]
		t.warnings.addAmbiguity("encoding", `Some bytes are not %s, as in %q. Set encoding, for instance to "windows-1252" or "shift_jis".`,
			cmp.Or(t.opts.Encoding, "UTF-8"), strings.ToValidUTF8(near, ""))
	}
}

// decode returns the text of the file's bytes that have not been read, up to a size.
func (p *pass) decode(file *os.File, size int64, final bool) (string, error) {
	p.decoded.Grow(int(size - p.size))
	defer p.decoded.Reset()
	// Given a limit, io.Copy takes no larger a buffer than it needs.
	if _, err := io.Copy(p, io.LimitReader(io.NewSectionReader(file, p.size, size-p.size), size-p.size)); err != nil {
		return "", err
	}
	if whole := p.decoded.Len(); final {
		if err := p.decoder.Close(); err != nil {
			return "", err
		}
		p.flushed = p.decoded.Len() > whole
	}
	return p.decoded.String(), nil
}

// Write takes the file's next bytes.
func (p *pass) Write(b []byte) (int, error) {
	p.size += int64(len(b))
	p.sum = crc32.Update(p.sum, crc32.IEEETable, b)
	p.first = append(p.first, b[:min(len(b), edgeBytes-len(p.first))]...)
	p.last = append(p.last, b[max(0, len(b)-edgeBytes):]...)
	p.last = p.last[max(0, len(p.last)-edgeBytes):]
	return p.decoder.Write(b)
}

func (p *pass) edgesMatch(file *os.File) bool {
	holds := func(want []byte, offset int64) bool {
		got := make([]byte, len(want))
		_, err := file.ReadAt(got, offset)
		return err == nil && bytes.Equal(got, want)
	}
	return holds(p.first, 0) && holds(p.last, p.size-int64(len(p.last)))
}

func (p *pass) allMatches(file *os.File) bool {
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, io.NewSectionReader(file, 0, p.size))
	return err == nil && n == p.size && sum.Sum32() == p.sum
}
