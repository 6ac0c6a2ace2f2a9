// Package dataset reads tables from files as people save them, follows those files as they change, and
// sorts, filters, plots and exports their rows.
//
// A row is kept as the text that it was written with, and a cell is shown as typed. Its column decides how it is read as
// a number or a date. Where that, or the file's layout, could be read in two ways, the [Summary] says so.
//
// The first query that needs a column turns it into a [vector] of values or a [dictionary] of codes. Those are kept, and
// extended when rows are appended, so every later filter, sort and sum is a scan of arrays on all cores. Nothing here is
// safe for concurrent use, except the function that [Table.Export] returns.
package dataset

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
)

// Limits. A file past one fails with a [LimitError].
const (
	MaxBytes   = 500_000_000
	MaxRows    = 20_000_000
	MaxColumns = 2000
)

// A LimitError says which limit a file is past.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Options say how to read a file. The zero value infers everything.
type Options struct {
	// Delimiter separates the cells. It is one byte.
	Delimiter string
	// HeaderRow is the line of the column names, from 1, or [NoHeader].
	HeaderRow int
	// Decimal is "." or ",".
	Decimal string
	// DateOrder is "dmy", "mdy" or "ymd".
	DateOrder string
	// Encoding is a name from the WHATWG Encoding Standard. A byte-order mark overrides it.
	Encoding string
}

// NoHeader is the [Options.HeaderRow] of a file that starts with its first row.
const NoHeader = -1

// A syntax takes a row's text apart. Several goroutines may use it at once.
type syntax interface {
	// cell returns one cell, which is empty if the row does not have it.
	cell(row string, column int) string
	// split sets each of the cells.
	split(row string, cells []string)
}

// A recorder is a syntax that knows better than its cells' text how a row goes into a message.
type recorder interface {
	// record returns a JSON object, or nil to have one made of the cells.
	record(row string) json.RawMessage
}

// A Table is rows under named columns.
type Table struct {
	opts    Options
	syntax  syntax
	columns []*column
	rows    []string
	// unfinished says what is held back at the end of the file, if anything is.
	unfinished string
	// strayQuote is set if a quote was taken as text because nothing closed it.
	strayQuote bool
	warnings   Warnings

	aside   aside
	digests []uint64
	hashes  []uint16
	// matches are extended when rows are appended, whereas views and plots are dropped.
	matches recent[*match]
	views   recent[*view]
	plots   recent[Plot]
}

// Inline returns a table with the named columns, for [Table.Append] to fill.
func Inline(names []string, opts Options) *Table {
	t := &Table{syntax: jsonRows{}, opts: opts}
	for _, name := range names {
		t.columns = append(t.columns, &column{name: name})
	}
	return t
}

// Append adds rows to an [Inline] table. They are a JSON array of arrays, each with a cell for every column.
func (t *Table) Append(rows string) {
	before := len(t.rows)
	for _, row := range gjson.Parse(rows).ForEach {
		t.rows = append(t.rows, row.Raw)
	}
	t.infer(before)
}

// Len returns the number of rows, apart from those of totals and units.
func (t *Table) Len() int { return len(t.rows) - t.aside.count() }

// Has reports whether there is a row at a position.
func (t *Table) Has(row int) bool { return row >= 0 && row < len(t.rows) }

// Weight returns the bytes that are kept beside the rows' text to answer queries.
func (t *Table) Weight() int64 {
	n := 8*cap(t.digests) + 2*cap(t.hashes) + len(t.matches.values)*len(t.rows)/8
	for _, c := range t.columns {
		for _, v := range c.vectors {
			n += 8 * cap(v.values)
		}
		if d := c.dictionary; d != nil {
			n += 4*cap(d.codes) + 16*cap(d.words) + 8*len(d.slots) + min(maxCopies, 32*len(d.words))
		}
	}
	for _, v := range t.views.values {
		n += 8*len(v.rows) + 4*cap(v.order)
	}
	return int64(n)
}

// Unfinished reports whether the file ends in a half-written row, which is not among the rows yet.
func (t *Table) Unfinished() bool { return t.unfinished != "" }

// A Column describes one column of a [Table].
type Column struct {
	Name string `json:"key"`
	Type Type   `json:"type"`
	// Widest is the start of the longest cell that was looked at, to size the column by.
	Widest string `json:"-"`
	// DecimalComma is set if its numbers are read with a decimal comma.
	DecimalComma bool `json:"-"`
	// Hidden is set if it is shown only when it is named.
	Hidden bool `json:"-"`
}

// Columns describes the columns. A file that is still empty has none.
func (t *Table) Columns() []Column {
	columns := make([]Column, len(t.columns))
	for i, c := range t.columns {
		columns[i] = Column{c.name, c.reading.typ, excerpt.Start(c.widest, 80), c.reading.decimal == ',', c.hidden}
	}
	return columns
}

// Index returns the position of the column with a name, or else of one that differs from it only in case,
// accents or spacing. The error lists the columns.
func (t *Table) Index(name string) (int, error) {
	if i := slices.IndexFunc(t.columns, func(c *column) bool { return c.name == name }); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(t.columns, func(c *column) bool { return loose(c.name) == loose(name) }); i >= 0 {
		return i, nil
	}
	return -1, fmt.Errorf(`there is no column %q; the columns are "%s"`,
		excerpt.Start(name, 60), excerpt.Start(strings.Join(t.names(), `", "`), 600))
}

// loose returns a name without its case, accents and spacing.
func loose(name string) string {
	return string(slices.DeleteFunc(appendFolded(nil, name), func(c byte) bool { return c == ' ' || c == '_' || c == '-' }))
}

func (t *Table) cell(row, column int) string { return t.syntax.cell(t.rows[row], column) }

func (t *Table) names() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

// Cells returns a row's cells in the given columns, as typed. The column -1 is empty.
func (t *Table) Cells(row int, columns []int) []string {
	all := make([]string, len(t.columns))
	t.syntax.split(t.rows[row], all)
	return appendChosen(nil, all, columns)
}

func appendChosen(dst, cells []string, columns []int) []string {
	for _, i := range columns {
		if i < 0 {
			dst = append(dst, "")
		} else {
			dst = append(dst, cells[i])
		}
	}
	return dst
}

// addColumn adds a column under a name that no other has.
func (t *Table) addColumn(name string) error {
	if len(t.columns) == MaxColumns {
		return LimitError(fmt.Sprintf("it has more than %d columns, which is the limit", MaxColumns))
	}
	if name == "" {
		name = fmt.Sprintf("column %d", len(t.columns)+1)
	}
	unique := name
	for n := 2; slices.ContainsFunc(t.columns, func(c *column) bool { return c.name == unique }); n++ {
		unique = fmt.Sprintf("%s (%d)", name, max(n, t.namesakes(name)+1))
	}
	t.columns = append(t.columns, &column{name: unique})
	return nil
}

// namesakes counts the columns that were given a name, with or without a number after it.
func (t *Table) namesakes(name string) (n int) {
	for _, c := range t.columns {
		if rest, ok := strings.CutPrefix(c.name, name); ok && (rest == "" || strings.HasPrefix(rest, " (")) {
			n++
		}
	}
	return n
}

func (t *Table) addRow(row string) error {
	if len(t.rows) == MaxRows {
		return LimitError(fmt.Sprintf("it has more than %d rows, which is the limit", MaxRows))
	}
	t.rows = append(t.rows, row)
	return nil
}

// A recent keeps the few values that were last used, so that several tables and charts can share a file.
type recent[V any] struct {
	keys   []string
	values []V
}

const maxRecent = 12

func (r *recent[V]) get(key string, create func() V) V {
	var value V
	i := slices.Index(r.keys, key)
	if i >= 0 {
		value = r.values[i]
	} else if value = create(); len(r.keys) == maxRecent {
		i = 0
	}
	if i >= 0 {
		r.keys, r.values = slices.Delete(r.keys, i, i+1), slices.Delete(r.values, i, i+1)
	}
	r.keys, r.values = append(r.keys, key), append(r.values, value)
	return value
}
