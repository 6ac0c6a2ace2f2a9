package cell

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dataset"
)

// The kinds of value that a column has had.
const (
	integers = 1 << iota
	fractions
	infinities
	structures // true and false as well
	times      // text that starts like a date or a clock, or is seconds
	texts
)

// A Table collects rows of JSON cells, and learns from them what each column holds.
type Table struct {
	// StrictText is set if the format has types of its own for numbers, and writers use them: "007" is then no number.
	StrictText bool

	builder *dataset.Builder
	kinds   []int
	row     []string
}

// NewTable starts a table. It fails with a [dataset.LimitError].
func NewTable(names []string, opts dataset.Options) (*Table, error) {
	fields := make([]dataset.Field, len(names))
	for i, name := range names {
		fields[i].Name = name
	}
	b, err := dataset.NewBuilder(fields, opts)
	return &Table{builder: b, kinds: make([]int, len(names)), row: make([]string, len(names))}, err
}

// Add adds a row with a cell for each column. It fails with a [dataset.LimitError].
func (t *Table) Add(cells []string) error {
	for i, c := range cells {
		switch c[0] {
		case 'n':
			c = ""
		case '"':
			if strings.IndexByte(c, '\\') < 0 {
				c = c[1 : len(c)-1]
			} else {
				c = gjson.Parse(c).Str
			}
			t.kinds[i] |= kindOfText(c)
		case 't', 'f', '[', '{':
			t.kinds[i] |= structures
		default:
			if t.kinds[i] |= integers; t.kinds[i]&fractions == 0 && strings.ContainsAny(c, ".e") {
				t.kinds[i] |= fractions
			}
		}
		t.row[i] = c
	}
	return t.builder.Add(t.row)
}

func kindOfText(s string) int {
	switch {
	case s == "":
		return 0
	case s == "Infinity" || s == "-Infinity":
		return infinities
	case len(s) >= len("2026-01") && s[4] == '-' && s[0] <= '9', len(s) >= len("09:05:00") && s[2] == ':':
		return times
	case s[0] <= '9' && strings.TrimLeft(s, "-.0123456789") == "s":
		return times
	}
	return texts
}

// Builder ends the table, but for its notes. Whole numbers are left to be told by their cells, since they may be Unix times.
func (t *Table) Builder() *dataset.Builder {
	for i, kinds := range t.kinds {
		switch {
		case kinds&^infinities == integers|fractions, kinds == integers|infinities:
			t.builder.Declare(i, dataset.Number, true)
		case kinds&texts != 0 && kinds&^(texts|times|infinities) == 0 && t.StrictText:
			t.builder.Declare(i, dataset.Text, false)
		default:
			t.builder.Declare(i, "", kinds&(texts|times) == 0)
		}
	}
	return t.builder
}
