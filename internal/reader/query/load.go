package query

import (
	"fmt"
	"iter"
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
	query   *Query
	columns []*column
}

func newLoader(t Table, q *Query) *loader {
	l := &loader{Table: t, query: q}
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
	joinsByName := l.query.Mentions("using", "natural") // SQLite does not tell of the columns that those compare
	for i, column := range l.columns {
		// A statement that only counts rows reads the column "".
		if read[[2]string{key, column.name}] || joinsByName || i == 0 && (read[[2]string{key, ""}] || read[[2]string{key, "ROWID"}]) {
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
	var names, fed []string
	for i, column := range used {
		column.typ, column.unit = rows.RecordType(places[i])
		names, fed = append(names, quote(column.name)), append(fed, "c"+strconv.Itoa(i))
	}
	for values := range rows.Records(places) {
		for i, v := range values {
			used[i].observe(v)
		}
	}
	defer l.warn(rows, used, w)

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
	note := func(format string, args ...any) { w.Notes = append(w.Notes, fmt.Sprintf(format, args...)) }
	for _, c := range used {
		name := spell(l.Name) + "." + spell(c.name)
		switch {
		case c.isCode():
			if l.query.Mentions(c.name) && l.query.Mentions("min", "max", "coalesce", "ifnull", "iif", "case") {
				note("%s is text, so that %q keeps its digits. To compare a function's result with a number, CAST it.", name, c.spelled)
			}
		case c.stray != "":
			note("Cells of %s that are not numbers, such as %q, are NULL.", name, excerpt.Start(c.stray, 40))
		case c.rounded:
			note("Numbers in %s that differ only after their first 15 digits are rounded.", name)
		}
		if c.unit != "" {
			note("The numbers of %s are in %s.", name, c.unit)
		}
	}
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
