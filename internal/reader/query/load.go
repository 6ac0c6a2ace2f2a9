package query

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"modernc.org/sqlite/vtab"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
)

// A Table is a file's rows, as a query names them.
type Table struct {
	Name    string
	Columns []dataset.Column
	// Load returns rows that have at least some of the columns, and where in them those are.
	Load func(columns []int) (rows *dataset.Table, places []int, err error)
}

// TableOf names rows that have been read already.
func TableOf(name string, t *dataset.Table) Table {
	return Table{name, t.Columns(), func(columns []int) (*dataset.Table, []int, error) { return t, columns, nil }}
}

// A loader copies the columns that a query reads into SQLite. A virtual table would spare the copy, but gets no automatic
// index, and so takes minutes to join.
type loader struct {
	Table
	columns []*column
	// joinsByName is set if the query may compare columns of which SQLite does not tell.
	joinsByName bool
}

// A column is one of SQLite's, with what its values have shown.
type column struct {
	name string
	// source is its position in the file.
	source int
	typ    dataset.Type
	// codes is set for numbers that must stay text, such as 007, and clock if a date has a time.
	fractions, codes, clock bool
	booleans, words         bool
	// stray is the first cell of a column of numbers that is not one.
	stray string
}

func newLoader(t Table, q *Query) *loader {
	l := &loader{Table: t, joinsByName: q.Mentions("using") || q.Mentions("natural")}
	taken := map[string]bool{}
	for i, c := range t.Columns {
		if c.Hidden && !q.Mentions(c.Name) {
			continue
		}
		name := c.Name
		for n := 2; taken[strings.ToLower(name)]; n++ { // to SQLite, "ID" is "id"
			name = fmt.Sprintf("%s (%d)", c.Name, n)
		}
		taken[strings.ToLower(name)] = true
		l.columns = append(l.columns, &column{name: name, source: i})
	}
	return l
}

func (l *loader) create(c *conn) error {
	if len(l.columns) == 0 {
		return fmt.Errorf("the file of table %s is empty so far, and has no columns", spell(l.Name))
	}
	var definitions []string
	for _, column := range l.columns {
		definitions = append(definitions, quote(column.name)+" "+column.declaration())
	}
	return c.exec("CREATE TEMP TABLE %s (%s)", quote(l.Name), strings.Join(definitions, ", "))
}

func (l *loader) fill(c *conn, read map[[2]string]bool, w *dataset.Warnings) error {
	var used []*column
	var sources []int
	key := strings.ToLower(l.Name)
	for i, column := range l.columns {
		// A statement that only counts rows reads the column "".
		if read[[2]string{key, column.name}] || l.joinsByName || i == 0 && (read[[2]string{key, ""}] || read[[2]string{key, "ROWID"}]) {
			used, sources = append(used, column), append(sources, column.source)
		}
	}
	if len(used) == 0 {
		return nil
	}
	rows, places, err := l.Load(sources)
	if err != nil {
		return err
	}
	described := rows.Columns()
	var names, fed []string
	for i, column := range used {
		column.typ = described[places[i]].Type
		names, fed = append(names, quote(column.name)), append(fed, "c"+strconv.Itoa(i))
	}
	for values := range rows.Records(places) {
		for i, v := range values {
			used[i].observe(v)
		}
	}
	l.warn(rows, used, w)

	next, stop := iter.Pull(rows.Records(places))
	defer stop()
	*c.feed = feed{schema: "CREATE TABLE x(" + strings.Join(fed, ",") + ")", columns: used, next: next}
	if err := c.exec("DROP TABLE temp.%s", quote(l.Name)); err != nil {
		return err
	}
	if err := l.create(c); err != nil {
		return err
	}
	return c.exec("CREATE VIRTUAL TABLE temp.[the feed] USING %s; INSERT INTO temp.%s (%s) SELECT * FROM [the feed]; DROP TABLE [the feed]",
		feedModule, quote(l.Name), strings.Join(names, ","))
}

// warn passes on what was assumed about the file, apart from notes on single columns, which are about sorting and plotting.
func (l *loader) warn(rows *dataset.Table, used []*column, w *dataset.Warnings) {
	summary := rows.Summary()
	for _, a := range summary.Ambiguities {
		w.Ambiguities = append(w.Ambiguities, dataset.Ambiguity{Option: a.Option, Message: "In " + spell(l.Name) + ": " + a.Message})
	}
	for _, note := range summary.Notes {
		if !strings.HasPrefix(note, "Column ") && !strings.HasPrefix(note, "These are the first") {
			w.Notes = append(w.Notes, "In "+spell(l.Name)+": "+note)
		}
	}
	for _, column := range used {
		if column.stray != "" && !column.codes {
			w.Notes = append(w.Notes, fmt.Sprintf("Cells of %s.%s that are not numbers, such as %q, are NULL.",
				spell(l.Name), spell(column.name), excerpt.Start(column.stray, 40)))
		}
	}
}

func (c *column) observe(v any) {
	switch v := v.(type) {
	case float64:
		c.fractions = true
	case string:
		switch {
		case c.typ == dataset.Date:
			c.clock = c.clock || isISO(v) && len(v) > len("2026-01-31")
		case c.typ == dataset.Text:
			if c.words = c.words || !strings.EqualFold(v, "true") && !strings.EqualFold(v, "false"); !c.words {
				c.booleans = true
			}
		case strings.Trim(v, "-.0123456789") == "" && strings.Count(v, ".") < 2 && strings.LastIndexByte(v, '-') < 1:
			c.codes = true
		case c.stray == "":
			c.stray = v
		}
	}
}

func (c *column) isBoolean() bool { return c.booleans && !c.words }

// declaration gives a column the affinity by which '5' equals 5. One fraction makes all REAL, or 3/2 would be 1 beside 3.5/2.
func (c *column) declaration() string {
	switch {
	case c.isBoolean():
		return "BOOLEAN"
	case c.typ != dataset.Number || c.codes:
		return "TEXT"
	case c.fractions:
		return "REAL"
	}
	return "INTEGER"
}

// convert returns a value as SQLite is to have it.
func (c *column) convert(v any) any {
	s, ok := v.(string)
	switch {
	case !ok:
		return v
	case c.isBoolean():
		return len(s) == len("true")
	case c.typ == dataset.Number && !c.codes:
		return nil // as text, it would count as 0 in an average and be greater than every number
	case c.clock && isISO(s):
		// Times compare as text, so all are spelled as SQLite's own functions spell them.
		if len(s) == len("2026-01-31") {
			return s + " 00:00:00"
		}
		return s[:10] + " " + s[11:]
	}
	return v
}

func isISO(s string) bool {
	return len(s) >= 10 && s[4] == '-' && s[7] == '-' && (len(s) == 10 || len(s) >= 16 && (s[10] == 'T' || s[10] == ' ') && s[13] == ':')
}

func hasBoolean(tables []*loader, name token) bool {
	return slices.ContainsFunc(tables, func(l *loader) bool {
		return slices.ContainsFunc(l.columns, func(c *column) bool { return c.isBoolean() && name.names(c.name) })
	})
}

const feedModule = "feed"

// A feed is a virtual table that gives some rows once. Copying from it takes half the time of binding each value.
type feed struct {
	schema  string
	columns []*column
	next    func() ([]any, bool)
	row     []any
	more    bool
}

func (f *feed) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return f.Connect(ctx, args)
}

func (f *feed) Connect(ctx vtab.Context, _ []string) (vtab.Table, error) {
	return f, ctx.Declare(f.schema)
}

func (f *feed) Next() error {
	f.row, f.more = f.next()
	return nil
}

func (f *feed) Column(i int) (vtab.Value, error)       { return f.columns[i].convert(f.row[i]), nil }
func (f *feed) Filter(int, string, []vtab.Value) error { return f.Next() }
func (f *feed) Eof() bool                              { return !f.more } //nolint:revive // the interface has this name
func (f *feed) Open() (vtab.Cursor, error)             { return f, nil }
func (*feed) BestIndex(*vtab.IndexInfo) error          { return nil }
func (*feed) Rowid() (int64, error)                    { return 0, nil }
func (*feed) Close() error                             { return nil }
func (*feed) Disconnect() error                        { return nil }
func (*feed) Destroy() error                           { return nil }
