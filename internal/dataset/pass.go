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
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/easel/easel/internal/safe"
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
	// reader is nil for a JSON document or a printed table. Those cannot be continued, nor can a compressed file.
	reader     rowReader
	compressed bool
	// length is that of the text.
	length int64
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
	return p.reader != nil && !p.compressed && !p.flushed && len(p.table.rows) >= layoutRows
}

func readAll(file *os.File, size int64, opts Options, final bool) (*pass, error) {
	t := &Table{opts: opts, syntax: jsonRows{}}
	p := &pass{table: t}
	text, whole, err := p.decodeAll(file, size, final)
	if err != nil {
		return nil, err
	}
	if p.compressed {
		final = whole
	}
	if err := checkText(text); err != nil {
		return nil, err
	}
	if !whole {
		t.warnings.note("The gzip data stops before its end, so the file was cut short or is still being written. Rows may be missing.")
	}

	kind := extensionOf(file.Name())
	if holdsJSON(kind, text, opts) {
		r := newJSONReader(t)
		if !isJSONLines(kind, text) {
			err := r.readDocument(text)
			t.checkEncoding(text)
			t.infer(0)
			return p, err
		}
		p.reader = r
	} else if rows, ok := findPrinted(kind, text, opts, final); ok {
		t.checkEncoding(text)
		p.table, err = rows.table(t)
		return p, err
	} else if p.reader, text, err = newDelimitedReader(t, text, final); err != nil {
		return nil, err
	}
	t.checkEncoding(strings.Join(t.names(), ","))
	return p, p.read(text, final)
}

// extensionOf returns a file's extension in lower case, or the one before .gz.
func extensionOf(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

// checkText refuses a file that is not text, and says what it is.
func checkText(text string) error {
	start := text[:min(len(text), edgeBytes)]
	const bad = "\uFFFD" // what a byte that is no UTF-8 has become
	for _, format := range [][2]string{
		{bad + bad + "\x11", "an old Excel workbook (xls), or one with a password; save it as xlsx or CSV, with no password"},
		{"ARROW1\x00", "an Arrow or Feather file; save it as Parquet"},
		{"(" + bad + "/" + bad, "compressed with zstd; unpack it, or use gzip"},
		{bad + "7zXZ", "compressed with xz; unpack it, or use gzip"},
		{"BZh91AY&SY", "compressed with bzip2; unpack it, or use gzip"},
		{"%PDF-", "a PDF file"},
	} {
		if strings.HasPrefix(start, format[0]) {
			return errors.New("it is " + format[1])
		}
	}
	switch {
	case strings.Contains(start, "DUCK") && strings.Contains(start, "\x00\x00\x00"):
		return errors.New("it is a DuckDB database; copy a table of it to Parquet")
	case strings.Count(start, "\x00") > 8 || strings.HasPrefix(start, "PK\x03\x04"):
		return errors.New(`it is not text, Parquet, xlsx or SQLite. For UTF-16 without a byte-order mark, set encoding to "utf-16le"`)
	}
	return nil
}

func holdsJSON(extension, text string, opts Options) bool {
	switch extension {
	case ".json", ".jsonl", ".ndjson", ".geojson":
		return true
	case ".csv", ".tsv", ".md":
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

// decodeAll returns a file's text, and whether that is whole, which the text of a gzip file may not be.
func (p *pass) decodeAll(file *os.File, size int64, final bool) (text string, whole bool, err error) {
	name := p.table.opts.Encoding
	encoding, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return "", false, fmt.Errorf(`the encoding %q is not known; use a name such as "windows-1252", "utf-16le" or "shift_jis"`, name)
	}
	content, err := readBytes(file, size)
	if err != nil {
		return "", false, err
	}
	var summing safe.Group
	defer summing.Wait()
	raw := content
	summing.Go(func() { _, _ = p.Write(raw) })
	whole = true
	if p.compressed = isGzip(bytes.NewReader(raw)); p.compressed {
		if content, whole, err = Unpack(bytes.NewReader(raw), int64(len(raw))); err != nil {
			return "", false, err
		}
	}
	p.length = int64(len(content))
	if encoding == unicode.UTF8 && len(content) > 3 && utf8.Valid(content) {
		// Nothing else has these bytes, and a copy would double the time and the memory.
		p.decoder = transform.NewWriter(&p.decoded, encoding.NewDecoder())
		return strings.TrimPrefix(unsafe.String(&content[0], len(content)), "\uFEFF"), whole, nil
	}
	p.decoder = transform.NewWriter(&p.decoded, unicode.BOMOverride(encoding.NewDecoder()))
	text, err = p.transcode(bytes.NewReader(content), len(content), final)
	return text, whole, err
}

// readBytes reads a file's parts at the same time, since most of the cost is in getting the memory.
func readBytes(file *os.File, size int64) ([]byte, error) {
	content, parts := make([]byte, size), partsFor(int(size))
	counts, errs := make([]int, parts), make([]error, parts)
	bound := func(i int) int64 { return size * int64(i) / int64(parts) }
	eachPart(parts, func(i int) { counts[i], errs[i] = file.ReadAt(content[bound(i):bound(i+1)], bound(i)) })
	for i, err := range errs {
		if errors.Is(err, io.EOF) { // it has shrunk
			return content[:bound(i)+int64(counts[i])], nil
		} else if err != nil {
			return nil, err
		}
	}
	return content, nil
}

// decode returns the text of the file's bytes that have not been read, up to a size.
func (p *pass) decode(file *os.File, size int64) (string, error) {
	p.length += size - p.size
	return p.transcode(io.TeeReader(io.NewSectionReader(file, p.size, size-p.size), p), int(size-p.size), false)
}

func (p *pass) transcode(r io.Reader, size int, final bool) (string, error) {
	p.decoded.Grow(size)
	defer p.decoded.Reset()
	// Given a limit, io.Copy takes no larger a buffer than it needs.
	if _, err := io.Copy(p.decoder, io.LimitReader(r, int64(size))); err != nil {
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

// Write takes note of the file's next bytes.
func (p *pass) Write(b []byte) (int, error) {
	p.size += int64(len(b))
	p.sum = crc32.Update(p.sum, crc32.IEEETable, b)
	p.first = append(p.first, b[:min(len(b), edgeBytes-len(p.first))]...)
	p.last = append(p.last, b[max(0, len(b)-edgeBytes):]...)
	p.last = p.last[max(0, len(p.last)-edgeBytes):]
	return len(b), nil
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
