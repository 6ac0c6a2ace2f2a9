package dataset

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/easel/easel/internal/excerpt"
)

// A dialect is the syntax of a CSV or TSV file. It forgives what encoding/csv refuses, and finds one cell of
// a row without copying any.
type dialect struct {
	// delimiter is lineEnd in a file of one column.
	delimiter, lineEnd byte
}

// maxQuoted is the length of the longest quoted cell. A quote that is not closed by then was a stray one.
const maxQuoted = 4 << 20

// The ways that a cell can start.
const (
	bare     = iota
	quoted   // with a quote that closes just before the cell ends
	unclosed // with a quote that text yet to come may close
)

// measure returns the length of the cell at the start of s, up to its delimiter or line end.
func (d dialect) measure(s string) (length, form int) {
	start := 0
	for start < len(s) && s[start] == ' ' {
		start++
	}
	if start < len(s) && s[start] == '"' {
		if length, form = d.measureQuoted(s, start+1); form == quoted {
			return length, form
		}
	}
	for length = start; length < len(s) && s[length] != d.delimiter && s[length] != d.lineEnd; {
		length++
	}
	return length, form
}

func (d dialect) measureQuoted(s string, i int) (length, form int) {
	for {
		next := strings.IndexByte(s[i:min(len(s), max(i, maxQuoted))], '"')
		switch i += next + 1; {
		case next < 0 && len(s) < maxQuoted:
			return 0, unclosed
		case next < 0:
			return 0, bare
		case i < len(s) && s[i] == '"':
			i++
			continue
		}
		for ; i < len(s) && s[i] != d.delimiter && s[i] != d.lineEnd; i++ {
			if s[i] != ' ' && s[i] != '\r' {
				return 0, bare // as in: "Big" deal
			}
		}
		return i, quoted
	}
}

// cutCell returns the text of a row's first cell, and the cells after it.
func (d dialect) cutCell(row string) (cell, rest string, more bool) {
	length, form := d.measure(row)
	cell = strings.TrimSpace(row[:length])
	if form == quoted {
		if cell = cell[1 : len(cell)-1]; strings.IndexByte(cell, '"') >= 0 || strings.IndexByte(cell, '\r') >= 0 {
			cell = strings.ReplaceAll(strings.ReplaceAll(cell, `""`, `"`), "\r\n", "\n")
		}
	}
	return cell, row[min(length+1, len(row)):], length < len(row)
}

// cutPlain is [dialect.cutCell] for a cell with no quotes or space around it, which is nearly every one.
func (d dialect) cutPlain(row string) (cell, rest string, ok bool) {
	if row == "" {
		return "", "", true
	}
	end := strings.IndexByte(row, d.delimiter)
	switch {
	case end == 0:
		return "", row[1:], true
	case end < 0:
		cell = row
	default:
		cell, rest = row[:end], row[end+1:]
	}
	first, last := cell[0], cell[len(cell)-1]
	return cell, rest, first > '"' && first < utf8.RuneSelf && last > ' ' && last < utf8.RuneSelf
}

func (d dialect) first(row string) string {
	cell, _, ok := d.cutPlain(row)
	if !ok {
		cell, _, _ = d.cutCell(row)
	}
	return cell
}

// skipUnquoted passes over up to n cells, eight bytes at a time, and stops short of any quote. It returns the rest of the
// row, and how many cells are still to be passed.
func (d dialect) skipUnquoted(row string, n int) (rest string, left int) {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	zeroBytes := func(w uint64) uint64 { return ^(w&lows + lows | w | lows) }
	start := 0
	for i := 0; n > 0 && i+8 <= len(row); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(row[i : i+8]))
		if zeroBytes(word^ones*'"') != 0 {
			break
		}
		for found := zeroBytes(word ^ ones*uint64(d.delimiter)); found != 0 && n > 0; found &= found - 1 {
			start, n = i+bits.TrailingZeros64(found)/8+1, n-1
		}
	}
	return row[start:], n
}

func (d dialect) cell(row string, column int) string {
	row, column = d.skipUnquoted(row, column)
	for range column {
		if _, rest, ok := d.cutPlain(row); ok {
			row = rest
		} else {
			length, _ := d.measure(row)
			row = row[min(length+1, len(row)):]
		}
	}
	return d.first(row)
}

func (d dialect) split(row string, cells []string) {
	for i := range cells {
		cell, rest, ok := d.cutPlain(row)
		if !ok {
			cell, rest, _ = d.cutCell(row)
		}
		cells[i], row = cell, rest
	}
}

// appendCells appends all the cells of a row, or one more than a table can have.
func (d dialect) appendCells(cells []string, row string) []string {
	for more := true; more && len(cells) <= MaxColumns; {
		var cell string
		cell, row, more = d.cutCell(row)
		cells = append(cells, cell)
	}
	return cells
}

// cutRow returns the first row of a text. If the row has not ended, it is all of the text, and open says
// whether it stops inside quotes.
func (d dialect) cutRow(text string) (row, rest string, ended, open bool) {
	end := strings.IndexByte(text, d.lineEnd)
	if end < 0 {
		end = len(text)
	}
	if strings.IndexByte(text[:end], '"') >= 0 {
		for end = 0; ; end++ {
			length, form := d.measure(text[end:])
			if form == unclosed {
				return text, "", false, true
			}
			if end += length; end == len(text) || text[end] == d.lineEnd {
				break
			}
		}
	}
	return strings.TrimSuffix(text[:end], "\r"), text[min(end+1, len(text)):], end < len(text), false
}

// extent returns how many cells there are up to the last that is not empty.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

// A delimitedReader adds the rows of a CSV or TSV file to its table.
type delimitedReader struct {
	dialect
	table  *Table
	header []string
	// ragged is set if some of the first rows have fewer cells than the header, so that a short last one is no surprise.
	ragged bool
	// widened is set once a row has had more cells than the header.
	widened bool
}

// A run is the ordinary rows at the start of a part of a text.
type run struct {
	// from and to are offsets in the text.
	from, to int
	rows     []string
}

// findRuns cuts a text's parts into rows at the same time, in the spare room of the table's rows. A part starts after a line
// end, which may be inside quotes: its run counts only if the rows before it turn out to end just there.
func (r *delimitedReader) findRuns(text string) []run {
	runs, lines := make([]run, partsFor(len(text))), make([]int, partsFor(len(text)))
	for i := range runs {
		if runs[i].to = len(text); i > 0 {
			from := max(len(text)/len(runs)*i, runs[i-1].from)
			runs[i].from = from + strings.IndexByte(text[from:], r.lineEnd) + 1
			runs[i-1].to = runs[i].from
		}
	}
	eachPart(len(runs), func(i int) { lines[i] = strings.Count(text[runs[i].from:runs[i].to], string(r.lineEnd)) })
	t, total := r.table, 0
	for _, n := range lines {
		total += n
	}
	if len(t.rows)+total >= MaxRows {
		return nil
	}
	t.rows = slices.Grow(t.rows, total+1)
	for i, at := 0, len(t.rows); i < len(runs); i, at = i+1, at+lines[i] {
		runs[i].rows = t.rows[at : at : at+lines[i]]
	}
	eachPart(len(runs), func(i int) {
		rows, rest := runs[i].rows, text[runs[i].from:runs[i].to]
		for rest != "" {
			row, after, ended, _ := r.cutRow(rest)
			if !ended || !r.isOrdinary(row) || r.misquoted(row) {
				break
			}
			rows, rest = append(rows, row), after
		}
		runs[i].rows, runs[i].to = rows, runs[i].to-len(rest)
	})
	return runs
}

func (r *delimitedReader) read(text string, final bool) (tail string, taken bool, err error) {
	t, length := r.table, len(text)
	for runs := r.findRuns(text); text != ""; {
		if at := length - len(text); len(runs) > 0 && runs[0].from <= at {
			if runs[0].from == at {
				t.rows, text = append(t.rows, runs[0].rows...), text[runs[0].to-at:]
			}
			runs = runs[1:]
			continue
		}
		row, rest, ended, open := r.cutRow(text)
		if !open && r.misquoted(row) {
			row, rest, ended = strings.Cut(text, string(r.lineEnd))
			row = r.requote(strings.TrimSuffix(row, "\r"))
		}
		// A writer is seldom caught inside quotes just at a line end, or many lines into them.
		if open && final && (text[len(text)-1] == r.lineEnd || strings.Count(text, string(r.lineEnd)) > 10) {
			row, rest, ended = strings.Cut(text, string(r.lineEnd))
			row, open, t.strayQuote = strings.TrimSuffix(row, "\r"), false, true
			t.warnings.note("Row %d opens a quote that is never closed, which is taken as part of its text.", len(t.rows)+1)
		}
		switch {
		case open:
			t.unfinished = fmt.Sprintf("The row that starts %q opens a quote that is never closed", excerpt.Start(row, 40))
			return text, false, nil
		case !ended && strings.TrimSpace(row) == "":
			return text, false, nil
		case !ended && (!final || !r.ragged && len(r.appendCells(nil, row)) < len(r.header)):
			t.unfinished = fmt.Sprintf("The last line, %q, has no line end", excerpt.Start(row, 40))
			return text, false, nil
		}
		if err := r.add(row); err != nil || !ended {
			return text, true, err
		}
		text = rest
	}
	return "", false, nil
}

// misquoted reports whether the quotes in a TSV row are only text, as in 5" or "so-called: it joins lines or cells that
// have the table's width without them.
func (r *delimitedReader) misquoted(row string) bool {
	if r.delimiter != '\t' || len(r.header) < 2 || strings.IndexByte(row, '"') < 0 {
		return false
	}
	lines := 0
	for line := range strings.SplitSeq(row, string(r.lineEnd)) {
		if lines++; strings.Count(line, "\t") != len(r.table.columns)-1 {
			return false
		}
	}
	return lines > 1 || len(r.appendCells(nil, row)) < len(r.table.columns)
}

// requote writes a line whose quotes are only text so that they are read as that.
func (r *delimitedReader) requote(line string) string {
	cells := strings.Split(line, string(r.delimiter))
	for i, cell := range cells {
		if _, form := r.measure(cell); form != quoted && strings.Contains(cell, `"`) {
			cells[i] = `"` + strings.ReplaceAll(strings.TrimSpace(cell), `"`, `""`) + `"`
		}
	}
	return strings.Join(cells, string(r.delimiter))
}

// isOrdinary reports whether a row can be added as it is.
func (r *delimitedReader) isOrdinary(row string) bool {
	first := r.first(row)
	if first == "" || row == "```" || strings.HasPrefix(row, "\uFEFF") || len(r.header) > 0 && first == r.header[0] {
		return false
	}
	if strings.Count(row, string(r.delimiter)) < len(r.table.columns) {
		return true
	}
	for range r.table.columns { // the others may be inside quotes
		length, _ := r.measure(row)
		row = row[min(length+1, len(row)):]
	}
	return row == ""
}

// add adds a row, unless it is empty or is the header again, as in files that were joined.
func (r *delimitedReader) add(row string) error {
	t := r.table
	if row = strings.TrimPrefix(row, "\uFEFF"); r.isOrdinary(row) {
		return t.addRow(row)
	}
	var buf [16]string
	cells := r.appendCells(buf[:0], row)
	cells = cells[:extent(cells)]
	if len(cells) == 0 || row == "```" || len(cells) > 1 && slices.Equal(cells, r.header) {
		return nil
	}
	if len(cells) > len(t.columns) && len(r.header) > 0 && !r.widened {
		r.widened = true
		t.warnings.note("Row %d has more cells than the header, so numbered columns were added. A delimiter inside a cell "+
			"needs quotes.", len(t.rows)+1)
	}
	for len(t.columns) < len(cells) {
		if err := t.addColumn(""); err != nil {
			return err
		}
	}
	return t.addRow(row)
}
