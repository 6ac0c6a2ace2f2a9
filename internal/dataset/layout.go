package dataset

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/excerpt"
)

// layoutRows is how many rows at the start of a file decide its delimiter and header.
const layoutRows = 40

// A line is one of the first rows of a file.
type line struct {
	text  string
	cells []string
	// number is its line in the file, start its offset, and end the offset of what follows it.
	number, start, end int
	afterGap           bool
}

// newDelimitedReader works out a file's layout, gives the table its columns, and returns the text after the header.
func newDelimitedReader(t *Table, text string, final bool) (*delimitedReader, string, error) {
	d := dialect{lineEnd: '\n'}
	if start := text[:min(len(text), 1<<16)]; strings.Count(start, "\r") > 2*strings.Count(start,
		"\n")+strings.Count(start[max(len(start)-1, 0):], "\r") {
		d.lineEnd = '\r'
	}
	// Excel's way to name the delimiter.
	given, from := t.opts.Delimiter, 1
	if first, _, _ := strings.Cut(text, string(d.lineEnd)); len(strings.TrimSuffix(first, "\r")) == len("sep=;") &&
		strings.HasPrefix(first, "sep=") {
		given, from = cmp.Or(given, first[4:5]), 2
	}
	from = max(from, t.opts.HeaderRow)
	if given != "" {
		d.delimiter = given[0]
	} else {
		d.delimiter = t.guessDelimiter(d, text, from)
	}
	t.syntax = d

	r := &delimitedReader{dialect: d, table: t}
	lines := d.firstLines(text, from)
	switch {
	case t.opts.HeaderRow > 0 && len(lines) > 0 && lines[0].number != t.opts.HeaderRow:
		return nil, "", fmt.Errorf("header_row is %d, but no row starts on that line; the next starts on line %d",
			t.opts.HeaderRow, lines[0].number)
	case t.opts.HeaderRow > 1 && len(lines) == 0 && text != "":
		return nil, "", fmt.Errorf("header_row is %d, but the file ends before that line", t.opts.HeaderRow)
	case len(lines) == 0:
		if _, _, _, open := d.cutRow(text); open {
			return r, text, nil
		}
		return r, "", nil
	case t.opts.HeaderRow == NoHeader:
		return r, text[lines[0].start:], nil
	}
	header := lines[0]
	if t.opts.HeaderRow == 0 {
		var named bool
		if header, named = t.guessHeader(lines); !named {
			return r, text[header.start:], nil
		}
	}
	if !final && header.end == len(text) && text[len(text)-1] != d.lineEnd {
		return r, header.text, nil
	}
	r.header = header.cells[:extent(header.cells)]
	r.ragged = slices.ContainsFunc(lines[:len(lines)-1], func(l line) bool { return l.start > header.start && len(l.cells) < len(r.header) })
	names := r.header
	if d.hasRowNames(header, lines) {
		names = append([]string{"row name"}, names...)
		t.warnings.note("Every row has one cell more than the header, so the first is taken for the row's name, as R writes it.")
	}
	for _, name := range names {
		if err := t.addColumn(strings.TrimSpace(name)); err != nil {
			return nil, "", err
		}
	}
	return r, text[header.end:], nil
}

// hasRowNames reports whether a header leaves out a first column of names. Among commas, only quotes tell that from a
// comma inside a cell.
func (d dialect) hasRowNames(header line, lines []line) bool {
	seen := map[string]bool{}
	for _, l := range lines {
		if l.start <= header.start {
			continue
		}
		plausible := d.delimiter == '\t' || d.delimiter == ' ' || strings.HasPrefix(l.text, `"`)
		if !plausible || len(l.cells) != len(header.cells)+1 || extent(l.cells) != len(l.cells) || seen[l.cells[0]] {
			return false
		}
		seen[l.cells[0]] = true
	}
	return len(seen) > 1 && extent(header.cells) == len(header.cells)
}

// firstLines returns the first rows that are not empty, from a line on.
func (d dialect) firstLines(text string, from int) (lines []line) {
	number, rest, gap := 1, text, false
	for ; number < from && rest != ""; number++ {
		_, rest, _ = strings.Cut(rest, string(d.lineEnd))
	}
	for rest != "" && len(lines) < layoutRows {
		row, after, _, open := d.cutRow(rest)
		if open {
			break
		}
		cells := d.appendCells(nil, row)
		if extent(cells) > 0 {
			lines = append(lines, line{row, cells, number, len(text) - len(rest), len(text) - len(after), gap})
		}
		number, rest, gap = number+1+strings.Count(row, string(d.lineEnd)), after, extent(cells) == 0
	}
	return lines
}

// guessDelimiter returns the delimiter that splits the most lines into the same number of cells.
func (t *Table) guessDelimiter(d dialect, text string, from int) byte {
	best, bestScore, rival := d.lineEnd, 0, byte(0)
	// Commas are last, since they also occur in numbers and prose.
	for _, d.delimiter = range []byte("\t;|,") {
		lines := d.firstLines(text, from)
		width, score := commonest(lines, func(l line) int { return len(l.cells) })
		if width < 2 || len(lines[0].cells) < 2 && (score < 2 || score*3 < len(lines) || oneColumnOfNumbers(lines)) {
			continue
		}
		if len(lines[0].cells) < 2 && d.delimiter == ',' && oneColumnOfProse(lines) {
			if best == d.lineEnd && score == len(lines)-1 {
				t.warnings.addAmbiguity("delimiter", `The first line has no comma, so those below are taken for text in one column. If it `+
					`is a title, set delimiter to ",".`)
			}
			continue
		}
		if len(lines[0].cells) == width {
			score++ // a header has no decimal commas
		}
		if score > bestScore {
			best, bestScore, rival = d.delimiter, score, 0
		} else if score == bestScore {
			rival = d.delimiter
		}
	}
	if rival != 0 {
		t.warnings.addAmbiguity("delimiter", "Both %q and %q split the lines evenly. Read with %[1]q; set delimiter to choose.",
			string(best), string(rival))
	}
	return best
}

func oneColumnOfNumbers(lines []line) bool {
	return !slices.ContainsFunc(lines[1:], func(l line) bool { return typeOf(l.text) != Number })
}

// oneColumnOfProse reports whether the commas below a lone name are those of sentences: a space follows each, and no line
// of names stands over one of values.
func oneColumnOfProse(lines []line) bool {
	first := slices.IndexFunc(lines, func(l line) bool { return len(l.cells) > 1 })
	if lines[1].afterGap || first+1 < len(lines) && !lines[first].hasValues() && lines[first+1].hasValues() {
		return false
	}
	return !slices.ContainsFunc(lines, func(l line) bool { return len(l.cells)-1 > strings.Count(l.text, ", ") })
}

// commonest returns the measure above 1 that the most lines have, and how many have it. Of equals it takes the largest.
func commonest(lines []line, measure func(line) int) (value, count int) {
	counts := map[int]int{}
	for _, l := range lines {
		if n := measure(l); n > 1 {
			if counts[n]++; counts[n] > count || counts[n] == count && n > value {
				value, count = n, counts[n]
			}
		}
	}
	return value, count
}

// A SheetRow is a row of a spreadsheet that is not empty.
type SheetRow struct {
	// Number counts from 1.
	Number int
	Cells  []string
}

// GuessHeader finds the header of a sheet as it would that of a CSV file. It returns the index of the row at which the
// table starts, and whether that names the columns.
func GuessHeader(rows iter.Seq[SheetRow]) (at int, named bool, w Warnings) {
	var lines []line
	for row := range rows {
		gap := len(lines) > 0 && lines[len(lines)-1].number+1 < row.Number
		l := line{text: strings.Join(row.Cells, ", "), cells: row.Cells, number: row.Number, start: len(lines), afterGap: gap}
		if lines = append(lines, l); len(lines) == layoutRows {
			break
		}
	}
	var t Table
	header, named := t.guessHeader(lines)
	return header.start, named, t.warnings
}

// guessHeader returns the line at which the table starts, and whether that names the columns.
func (t *Table) guessHeader(lines []line) (header line, named bool) {
	width, _ := commonest(lines, func(l line) int { return extent(l.cells) })
	spans := func(l line) bool { return extent(l.cells) >= width && l.filled()*2 >= width }
	at := max(0, slices.IndexFunc(lines, spans))
	// A comment may have delimiters in it. It is the header only if data follows it at once.
	if plain := slices.IndexFunc(lines, func(l line) bool { return !strings.HasPrefix(l.text, "# ") }); plain > at &&
		spans(lines[plain]) && !lines[plain].hasValues() {
		at = plain
	}
	switch gap := slices.IndexFunc(lines[at+1:], func(l line) bool { return l.afterGap }) + at + 1; {
	case at > 0 && !lines[at].afterGap && lines[at].hasValues() && lines[at-1].filled() > 1 && !lines[at-1].hasValues():
		at-- // the rows are longer than their header
	case gap > at && gap+1 < len(lines) && lines[at].hasValues() && spans(lines[gap]) && !lines[gap].hasValues() && lines[gap+1].hasValues():
		at = gap // the lines before are details of the export
	case at+2 < len(lines) && spans(lines[at]) && slices.Contains(lines[at].cells[1:max(width, 1)], "") &&
		lines[at+1].filled() >= width && !lines[at+1].hasValues() && lines[at+2].hasValues():
		at++ // the line before names groups of columns
	}
	header = lines[at]

	if header.hasValues() && !header.hasYears() && (at+1 == len(lines) || sameTypes(header, lines[at+1])) {
		t.warnings.addAmbiguity("header_row", "Line %d, %q, looks like data, so the columns are numbered. Set header_row to "+
			"%[1]d if it names them, or to 0 if nothing does.",
			header.number, excerpt.Start(header.text, 60))
		return header, false
	}
	if at > 0 {
		t.warnings.addAmbiguity("header_row", "Took line %d for the header, and left out what is above it, from %q. Set header_row to choose.",
			header.number, excerpt.Start(lines[0].text, 60))
	} else if header.hasValues() {
		t.warnings.addAmbiguity("header_row",
			"Took line %d for the header, although it has numbers or dates. Set header_row to 0 if it is data.", header.number)
	}
	return header, true
}

func (l line) filled() (n int) {
	for _, cell := range l.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// hasValues reports whether a line has a date or a number. A name such as "1st" or "95%" is neither.
func (l line) hasValues() bool {
	return slices.ContainsFunc(l.cells, func(cell string) bool {
		typ := typeOf(cell)
		return typ == Date || typ == Number && (isDigit(cell[len(cell)-1]) || strings.ContainsAny(cell, " .,"))
	})
}

// hasYears reports whether a line's values are two or more years, as over the columns of a pivoted table.
func (l line) hasYears() bool {
	years := 0
	for _, cell := range l.cells {
		if year, _ := strconv.Atoi(cell); year >= 1900 && year <= 2100 {
			years++
		} else if typeOf(cell) != Text {
			return false
		}
	}
	return years > 1
}

func sameTypes(a, b line) bool {
	for i := range min(len(a.cells), len(b.cells)) {
		if !isBlank(a.cells[i]) && !isBlank(b.cells[i]) && typeOf(a.cells[i]) != typeOf(b.cells[i]) {
			return false
		}
	}
	return true
}
