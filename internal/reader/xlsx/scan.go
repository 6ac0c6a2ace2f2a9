package xlsx

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/reader/cell"
)

// A scanner steps through XML from tag to tag, without the copies that encoding/xml makes. Names lose their prefixes.
type scanner struct {
	lexer *xml.Lexer
	// name is the tag's. It opens an element, closes one, or does both.
	name          []byte
	opens, closes bool
	attributes    [][2][]byte
	// text is what stood between the tag and the one before.
	text []byte
}

func newScanner(text []byte) *scanner {
	return &scanner{lexer: xml.NewLexer(parse.NewInputBytes(text))}
}

func (s *scanner) next() bool {
	s.text, s.attributes, s.opens, s.closes = s.text[:0], s.attributes[:0], false, false
	local := func() []byte { return s.lexer.Text()[bytes.IndexByte(s.lexer.Text(), ':')+1:] }
	for {
		switch token, data := s.lexer.Next(); token {
		case xml.ErrorToken:
			return false
		case xml.TextToken:
			if bytes.IndexByte(data, '&') >= 0 {
				data = []byte(html.UnescapeString(string(data)))
			}
			s.text = append(s.text, data...)
		case xml.CDATAToken:
			s.text = append(s.text, s.lexer.Text()...)
		case xml.StartTagToken:
			s.name = local()
		case xml.AttributeToken:
			if value := s.lexer.AttrVal(); len(value) >= 2 {
				s.attributes = append(s.attributes, [2][]byte{s.lexer.Text(), value[1 : len(value)-1]})
			}
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			s.opens, s.closes = true, token == xml.StartTagCloseVoidToken
			return true
		case xml.EndTagToken:
			s.name, s.closes = local(), true
			return true
		}
	}
}

func (s *scanner) is(name string) bool { return string(s.name) == name }

func (s *scanner) attribute(name string) []byte {
	for _, a := range s.attributes {
		if string(a[0]) == name {
			return a[1]
		}
	}
	return nil
}

// richText reads up to the end of the element that has just opened, and joins its runs. It leaves out the hints on
// pronunciation that Japanese text has.
func (s *scanner) richText() string {
	var runs []byte
	phonetic := false
	for end := s.name; (!s.closes || !bytes.Equal(s.name, end)) && s.next(); {
		if s.is("rPh") {
			phonetic = !s.closes
		} else if s.is("t") && !s.opens && !phonetic {
			runs = append(runs, s.text...)
		}
	}
	return text(string(runs))
}

// text returns a string as JSON, or "" if it is blank. Excel writes control characters as _x000D_.
func text(s string) string {
	var plain []byte
	for {
		before, after, found := strings.Cut(s, "_x")
		if plain = append(plain, before...); !found {
			break
		}
		if code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16); err == nil && len(after) > 4 && after[4] == '_' {
			plain, s = append(plain, string(rune(code))...), after[5:]
		} else {
			plain, s = append(plain, "_x"...), after
		}
	}
	if s = strings.TrimSpace(strings.ReplaceAll(string(plain), "\r\n", "\n")); s == "" {
		return ""
	}
	return string(cell.AppendText(nil, s))
}

func sharedStrings(part []byte) (all []string) {
	for s := newScanner(part); s.next(); {
		if s.is("si") && s.opens {
			all = append(all, s.richText())
		}
	}
	return all
}

// A grid is the cells of a sheet.
type grid struct {
	// rows are those that hold something, in order.
	rows   []row
	merges []area
	cells  int
	// These count what a reader should be told of, and name the first cell of each kind.
	hiddenRows, unsaved, errors int
	firstUnsaved, firstError    string
	// zeroIsUnsaved is set if a formula's 0 is taken for no result. calculated is set once a formula has another.
	zeroIsUnsaved, calculated bool
}

type row struct {
	// number counts from 1, as Excel does.
	number int
	// cells are JSON, or "" if empty. The last is not empty.
	cells []string
}

// An area is a range of cells, with all four sides included.
type area struct{ top, left, bottom, right int }

// maxCells bounds the cells up to the last of each row, of which a small file can have billions.
const maxCells = 40_000_000

// position reads a reference such as B7 as a row from 1 and a column from 0.
func position(ref []byte) (number, column int) {
	for _, c := range ref[:min(len(ref), len("$XFD$1048576"))] {
		if letter := c &^ 0x20; letter >= 'A' && letter <= 'Z' {
			column = column*26 + int(letter-'A') + 1
		} else if c >= '0' && c <= '9' {
			number = number*10 + int(c-'0')
		}
	}
	return number, column - 1
}

func reference(number, column int) string {
	letters := ""
	for column++; column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters + strconv.Itoa(number)
}

// scan reads a sheet. XlsxWriter saves 0 for each formula, so a workbook that awaits calculation has to show another
// result before its zeros are believed.
func (w *Workbook) scan(part []byte) (*grid, error) {
	g, err := w.scanInto(&grid{zeroIsUnsaved: w.uncalculated}, part)
	if err == nil && g.zeroIsUnsaved && g.calculated && g.unsaved > 0 {
		return w.scanInto(&grid{}, part)
	}
	return g, err
}

func (w *Workbook) scanInto(g *grid, part []byte) (*grid, error) {
	number, column, hidden := 0, -1, false
	for s := newScanner(part); s.next(); {
		switch {
		case !s.opens:
		case s.is("row"):
			given, _ := position(s.attribute("r"))
			number, column, hidden = cmp.Or(given, number+1), -1, isTrue(string(s.attribute("hidden")))
		case s.is("c"):
			if _, given := position(s.attribute("r")); given >= 0 {
				column = given
			} else {
				column++
			}
			value, err := w.value(s, g, number, column)
			if err == nil && value != "" {
				if err = g.put(number, column, value); hidden {
					g.hiddenRows, hidden = g.hiddenRows+1, false
				}
			}
			if err != nil {
				return nil, err
			}
		case s.is("mergeCell"):
			from, to, _ := bytes.Cut(s.attribute("ref"), []byte(":"))
			var a area
			a.top, a.left = position(from)
			if a.bottom, a.right = position(to); a.left >= 0 && a.right >= a.left && a.bottom >= a.top {
				g.merges = append(g.merges, a)
			}
		}
	}
	return g, nil
}

func (g *grid) put(number, column int, value string) error {
	if column >= dataset.MaxColumns {
		return dataset.LimitError(fmt.Sprintf("it has a value in %s, and the limit is %d columns", reference(number, column), dataset.MaxColumns))
	}
	if n := len(g.rows); n == 0 {
		g.rows = append(g.rows, row{number: number})
	} else if g.rows[n-1].number != number {
		g.rows = append(g.rows, row{number, make([]string, 0, min(len(g.rows[n-1].cells), 64))})
	}
	return g.set(&g.rows[len(g.rows)-1], column, value)
}

func (g *grid) set(r *row, column int, value string) error {
	if more := column + 1 - len(r.cells); more > 0 {
		if g.cells += more; g.cells > maxCells {
			return dataset.LimitError(fmt.Sprintf("the sheet has more than %d cells, which is the limit", maxCells))
		}
		r.cells = append(r.cells, make([]string, more)...)
	}
	r.cells[column] = value
	return nil
}

// value reads the cell that has just opened, and returns it as JSON or "".
func (w *Workbook) value(s *scanner, g *grid, number, column int) (string, error) {
	kind := s.attribute("t")
	var format style
	if i, _ := strconv.Atoi(string(s.attribute("s"))); i >= 0 && i < len(w.styles) {
		format = w.styles[i]
	}
	var saved, inline string
	var formula bool
	for (!s.closes || !s.is("c")) && s.next() {
		switch {
		case s.is("v") && !s.opens:
			saved = strings.TrimSpace(string(s.text))
		case s.is("is") && s.opens:
			inline = s.richText()
		case s.is("f"):
			formula = true
		}
	}
	if formula && saved == "0" && g.zeroIsUnsaved {
		saved, kind = "", nil
	}
	if g.calculated = g.calculated || formula && saved != ""; inline != "" {
		return inline, nil
	} else if saved == "" {
		if formula && string(kind) != "str" {
			if g.unsaved++; g.unsaved == 1 {
				g.firstUnsaved = reference(number, column)
			}
			return cell.Null, nil
		}
		return "", nil
	}
	switch string(kind) {
	case "s":
		i, err := strconv.Atoi(saved)
		if err != nil || i < 0 || i >= len(w.shared) {
			return "", fmt.Errorf("the workbook is damaged: %s refers to a text that it does not have", reference(number, column))
		}
		return w.shared[i], nil
	case "b":
		return strconv.FormatBool(isTrue(saved)), nil
	case "e":
		if g.errors++; g.errors == 1 {
			g.firstError = saved + " in " + reference(number, column)
		}
		return cell.Null, nil
	case "", "n":
		return w.number(saved, format), nil
	}
	return text(saved), nil
}
