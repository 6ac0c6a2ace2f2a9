package dataset

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/easel/easel/internal/excerpt"
)

// A printed table is one that was laid out for people: with bars, as in Markdown and by databases' shells, or in aligned
// columns, as by kubectl, ps and df.
type printed struct {
	// lines starts at the header.
	lines iter.Seq[string]
	cells func(line string) []string
	// aside is a note on what was left out, and unfinished says what is held back at the end.
	aside, unfinished string
}

// findPrinted reports whether a text is a printed table.
func findPrinted(extension, text string, opts Options, final bool) (p printed, ok bool) {
	if opts.Delimiter != "" || extension == ".tsv" {
		return p, false
	}
	whole, tail := text, text[strings.LastIndexByte(text, '\n')+1:]
	if !final {
		whole = text[:len(text)-len(tail)]
	}
	for range opts.HeaderRow - 1 {
		_, whole, _ = strings.Cut(whole, "\n")
	}
	if p, ok = findBars(whole, extension == ".md" || extension == ".markdown"); !ok {
		p, ok = findAligned(whole, extension == ".csv")
	}
	if !final && strings.TrimSpace(tail) != "" {
		p.unfinished = fmt.Sprintf("The last line, %q, has no line end", excerpt.Start(tail, 40))
	}
	return p, ok
}

// table reads the rows. They get the options and warnings of another table.
func (p printed) table(like *Table) (*Table, error) {
	var b *Builder
	var header []string
	for line := range p.lines {
		cells := p.cells(line)
		if extent(cells) == 0 || isRule(line) || len(cells) > 1 && slices.Equal(cells, header) {
			continue
		}
		if b == nil {
			fields := make([]Field, len(cells))
			for i, name := range cells {
				if like.opts.HeaderRow != NoHeader {
					fields[i].Name = name
				}
			}
			var err error
			if b, err = NewBuilder(fields, like.opts); err != nil {
				return nil, err
			}
			if header = cells; like.opts.HeaderRow != NoHeader {
				continue
			}
		}
		if last := len(header) - 1; extent(cells) > len(header) { // a bar inside the last cell
			cells[last] = strings.Join(cells[last:], " | ")
		}
		if err := b.Add(cells); err != nil {
			return nil, err
		}
	}
	if b == nil {
		return like, nil
	}
	if b.Warn(like.warnings); p.aside != "" {
		b.Note("%s", p.aside)
	}
	b.table.syntax, b.table.unfinished = typedRows{}, p.unfinished
	return b.Table(), nil
}

// typedRows are packed rows that go into messages as strings, like those of a CSV file.
type typedRows struct{}

func (typedRows) cell(row string, column int) string { return packedRows{}.cell(row, column) }
func (typedRows) split(row string, cells []string)   { packedRows{}.split(row, cells) }

func isBar(r rune) bool { return r == '|' || r == '│' || r == '┃' || r == '║' }

// isRule reports whether a line is drawn across a table. A row of cells that each hold one dash is not.
func isRule(line string) bool {
	drawn := func(r rune) bool { return strings.ContainsRune("-=+|: \t\r\n", r) || r >= '─' && r <= '╿' }
	return !strings.ContainsFunc(line, func(r rune) bool { return !drawn(r) }) &&
		(strings.ContainsAny(line, "─━═") || strings.Contains(line, "--") || strings.Contains(line, "==") || strings.Contains(line, "|-|") ||
			strings.Contains(line, ":-") || strings.Contains(line, "-:"))
}

// findBars finds a line with bars and a rule below it: near the start or, in a document, anywhere outside code.
func findBars(text string, document bool) (p printed, ok bool) {
	start, end, at, number := -1, len(text), 0, 0
	var above string
	var fenced, more bool
	for line := range strings.Lines(text) {
		fenced = fenced != (document && strings.HasPrefix(line, "```"))
		barred := strings.ContainsFunc(line, isBar)
		heads := !fenced && strings.ContainsFunc(above, isBar) && !isRule(above) &&
			(isRule(line) || document && barred && strings.Trim(line, "|- \r\n") == "")
		switch number++; {
		case start < 0 && heads:
			start = at - len(above)
		case start < 0 && number > layoutRows && !document:
			return p, false
		case start >= 0 && end == len(text) && !barred && !isRule(line):
			end = at
		case end < len(text) && heads:
			more = true
		}
		above, at = line, at+len(line)
	}
	if start < 0 {
		return p, false
	}
	header, rest, _ := strings.Cut(text[start:end], "\n")
	_, rest, _ = strings.Cut(rest, "\n")
	bar, framed := string([]rune(header[strings.IndexFunc(header, isBar):])[0]), strings.IndexFunc(strings.TrimSpace(header), isBar) == 0
	p.cells = func(line string) []string { return cutAtBars(line, bar, framed, document) }
	p.lines = strings.Lines(header + "\n" + rest)
	if after := strings.TrimSpace(text[end:]); more {
		p.aside = fmt.Sprintf("The file has several tables. Read the one on line %d; set header_row to the line of another.",
			1+strings.Count(text[:start], "\n"))
	} else if !document && strings.Contains(after, "\n") { // one line is the count of the rows
		p.aside = fmt.Sprintf("Left out the text below the table, from %q.", excerpt.Start(after, 60))
	}
	return p, true
}

func cutAtBars(line, bar string, framed, markdown bool) []string {
	const escaped = "\x00"
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escaped)
	if bar != "|" {
		line = strings.NewReplacer("┃", bar, "│", bar, "║", bar).Replace(line)
	}
	if framed {
		line = strings.TrimSuffix(strings.TrimPrefix(line, bar), bar)
	}
	cells := strings.Split(line, bar)
	for i, cell := range cells {
		cell = strings.ReplaceAll(strings.TrimSpace(cell), escaped, "|")
		for _, mark := range []string{"**", "`"} {
			if inner, ok := strings.CutPrefix(cell, mark); ok && markdown && strings.Index(inner, mark) == len(inner)-len(mark) {
				cell = strings.TrimSuffix(inner, mark)
			}
		}
		cells[i] = cell
	}
	return cells
}

// findAligned finds columns with spaces between them, under a header that has no other delimiter. In what is named a CSV
// file, they must be plainly aligned.
func findAligned(text string, doubtful bool) (p printed, ok bool) {
	var sample []string
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && !isRule(line) {
			if sample = append(sample, strings.TrimRightFunc(line, unicode.IsSpace)); len(sample) == layoutRows {
				break
			}
		}
	}
	if len(sample) == 0 || strings.ContainsAny(sample[0], "\t;|,\"\r") || len(strings.Fields(sample[0])) < 2 {
		return p, false
	}
	header, rows := strings.Fields(sample[0]), sample[1:]
	padded := strings.Contains(strings.TrimSpace(sample[0]), "  ")
	least, most, numbered := len(header), len(header), len(rows) > 0
	for _, row := range rows {
		words := strings.Fields(row)
		least, most = min(least, len(words)), max(most, len(words))
		numbered = numbered && slices.ContainsFunc(words[:min(len(words), len(header))], func(w string) bool {
			return typeOf(w) == Number && isDigit(w[len(w)-1])
		})
	}
	if !padded && (doubtful || !numbered || (line{cells: header}).hasValues()) {
		return p, false
	}
	p.lines = strings.Lines(text)
	if cuts := findGutters(text); len(cuts) > 0 && (len(cuts)+1 >= len(header) || least != most && padded) && wide(sample[0], cuts) {
		p.cells = func(line string) []string { return cutAt(line, cuts) }
		return p, true
	}
	// Here a long value has pushed the others aside, or nothing was aligned. Only the last column may have spaces.
	p.cells = func(line string) []string { return cutWords(line, len(header)) }
	return p, least == len(header) && (most == least || padded && numbered)
}

// maxAligned is how far into a line columns are looked for.
const maxAligned = 4096

// findGutters returns the positions, in characters, at which columns start: after one that is blank in every line, where
// both sides have values and the right one has a heading.
func findGutters(text string) (cuts []int) {
	var header []rune
	var filled []bool
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" || isRule(line) {
			continue
		} else if header == nil {
			header = []rune(strings.TrimRightFunc(line, unicode.IsSpace))
			header = header[:min(len(header), maxAligned)]
			filled = make([]bool, len(header)+1)
			continue
		}
		at := 0
		for _, r := range line {
			filled[min(at, len(header))] = filled[min(at, len(header))] || r > ' '
			at++
		}
	}
	blank := func(i int) bool { return header[i] == ' ' && !filled[i] }
	for start, end, first := 0, 0, true; start < len(header); start, first = end, false {
		for blank(start) {
			start++
		}
		for end = start; end < len(header) && !blank(end); {
			end++
		}
		named := strings.TrimSpace(string(header[start:end])) != ""
		// The second word of a heading such as "Mounted on" may stand over nothing.
		continues := start > 1 && header[start-2] != ' ' && header[start] != ' ' && !slices.Contains(filled[start:end], true)
		if !first && named && !continues {
			cuts = append(cuts, start)
		}
	}
	return cuts
}

// wide reports whether the cuts part every two headings that have more than a space between them.
func wide(header string, cuts []int) bool {
	return !slices.ContainsFunc(cutAt(header, cuts), func(name string) bool { return strings.Contains(name, "  ") })
}

func cutAt(line string, cuts []int) []string {
	cells := make([]string, len(cuts)+1)
	var start, at, n int
	for offset := range line {
		if n < len(cuts) && at == cuts[n] {
			cells[n], start, n = strings.TrimSpace(line[start:offset]), offset, n+1
		}
		at++
	}
	cells[n] = strings.TrimSpace(line[start:])
	return cells
}

func cutWords(line string, n int) []string {
	cells := make([]string, n)
	for i := range n - 1 {
		line = strings.TrimSpace(line)
		end := strings.IndexFunc(line+" ", unicode.IsSpace)
		cells[i], line = line[:end], line[end:]
	}
	cells[n-1] = strings.TrimSpace(line)
	return cells
}
