package dataset

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/easel/easel/internal/lazy"
)

var signedNumber = lazy.Regexp(`^[-+]\p{Sc}?\.?\d[\d.,]*(?:e[-+]?\d+)?%?$`)

// inert puts an apostrophe before a cell that a spreadsheet would run as a formula. Signs alone, such as "-", are none.
func inert(cell string) string {
	start := strings.TrimLeftFunc(cell, unicode.IsSpace)
	if start == "" || isDigit(start[0]) || isLetter(start[0]) || strings.IndexAny(start, "=+-@＝＋－＠") != 0 ||
		strings.Trim(start, "-+ ") == "" || signedNumber().MatchString(cell) {
		return cell
	}
	return "'" + cell
}

// Export returns a function that writes the rows that a query picks now, under a header, with cells as typed
// and a delimiter between them. The function may run while the table changes.
func (t *Table) Export(q Query, header []string, delimiter rune) func(io.Writer) error {
	order, count := t.Window(q, 0, len(t.rows))
	if !q.Narrows() {
		order = append(order, t.aside.footer...)
		if t.aside.units {
			order = slices.Insert(order, 0, 0)
		}
		count = len(order)
	}
	rows, syntax, all := t.rows, t.syntax, make([]string, len(t.columns))
	return func(w io.Writer) error {
		out := csv.NewWriter(w)
		out.Comma, out.UseCRLF = delimiter, delimiter == ','
		record := slices.Clone(header)
		for i := 0; ; i++ {
			for j, cell := range record {
				record[j] = inert(cell)
			}
			if err := out.Write(record); err != nil || i == count {
				out.Flush()
				return out.Error()
			}
			syntax.split(rows[order[i]], all)
			record = appendChosen(record[:0], all, q.Columns)
		}
	}
}
