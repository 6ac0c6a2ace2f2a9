package dataset_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	_ "modernc.org/sqlite"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/jsonx"
)

// An oracle has the same random rows in a table and in SQLite. There, amount is in cents, so that its answers are exact.
type oracle struct {
	*testing.T
	*rand.Rand
	table *dataset.Table
	db    *sql.DB
}

const (
	state = iota
	name
	amount
	qty
	at
)

var (
	oracleColumns = []string{"state", "name", "amount", "qty", "at"}
	states        = []string{"passed", "failed", "flaky", "skipped", ""}
	// Times lie on both sides of 1970, and of a leap day.
	firstTime = time.Date(1967, 11, 20, 0, 0, 0, 0, time.UTC)
)

func newOracle(t *testing.T, seed uint64) *oracle {
	db, err := sql.Open("sqlite", ":memory:")
	check(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec("CREATE TABLE t (state TEXT, name TEXT, amount INTEGER, qty INTEGER, at TEXT)")
	check(t, err)
	return &oracle{t, rand.New(rand.NewPCG(seed, 16)), dataset.Inline(oracleColumns, dataset.Options{}), db}
}

func pick[T any](o *oracle, from ...T) T { return from[o.IntN(len(from))] }

func (o *oracle) time() time.Time {
	return firstTime.Add(time.Duration(o.IntN(1500))*24*time.Hour + time.Duration(o.IntN(3)*o.IntN(43_200))*time.Second)
}

func (o *oracle) append(n int) {
	var typed, plain [][]any
	for range n {
		cents, count, when := o.IntN(100_000)-30_000, 1+o.IntN(40), o.time()
		word := string([]byte{'a' + byte(o.IntN(26)), 'a' + byte(o.IntN(26)), 'a' + byte(o.IntN(3)), 'x'})
		layout := pick(o, time.DateTime, "Jan 2, 2006 3:04:05 PM")
		cells := []any{pick(o, states...), word, fmt.Sprintf("%.2f", float64(cents)/100), count, when.Format(layout)}
		values := []any{cells[state], word, cents, count, when.Format(time.DateTime)}
		if gap := amount + o.IntN(30); gap <= at {
			cells[gap], values[gap] = pick(o, "", "n/a", "NULL"), nil
		}
		if cells[state] == "" {
			values[state] = nil
		}
		typed, plain = append(typed, cells), append(plain, values)
	}
	o.table.Append(string(jsonx.Marshal(typed)))
	_, err := o.db.Exec("INSERT INTO t SELECT value->>0, value->>1, value->>2, value->>3, value->>4 FROM json_each(?) ORDER BY key",
		string(jsonx.Marshal(plain)))
	check(o, err)
}

// ask returns SQLite's rows, with every number as a float.
func (o *oracle) ask(query string) (all [][]any) {
	rows, err := o.db.Query(query)
	if err != nil {
		o.Fatal(query, err)
	}
	defer rows.Close()
	names, _ := rows.Columns()
	for rows.Next() {
		row, into := make([]any, len(names)), make([]any, len(names))
		for i := range row {
			into[i] = &row[i]
		}
		check(o, rows.Scan(into...))
		for i, value := range row {
			if n, ok := value.(int64); ok {
				row[i] = float64(n)
			}
		}
		all = append(all, row)
	}
	check(o, rows.Err())
	return all
}

func (o *oracle) agree(query string, got [][]any, about ...any) {
	o.Helper()
	if diff := cmp.Diff(o.ask(query), got, cmpopts.EquateApprox(1e-13, 0), cmpopts.EquateEmpty()); diff != "" {
		o.Fatalf("%s\n%+v\n(-SQLite +ours)\n%.2000s", query, about, diff)
	}
}

// clauses returns some filters, and the condition that says the same.
func (o *oracle) clauses() (all []dataset.Clause, where string) {
	where = "1"
	for range o.IntN(3) {
		var c dataset.Clause
		var condition string
		switch cents, when := o.IntN(50_000)-20_000, o.time(); o.IntN(6) {
		case 0:
			c = dataset.Clause{Column: state, Values: []string{pick(o, states...), pick(o, states...)}}
			condition = fmt.Sprintf("coalesce(state, '') IN ('%s', '%s')", c.Values[0], c.Values[1])
		case 1:
			c = dataset.Clause{Column: name, Contains: string(rune('A' + o.IntN(26)))}
			condition = "name LIKE '%" + c.Contains + "%'"
		case 2:
			c = dataset.Clause{Column: amount, From: fmt.Sprint(float64(cents) / 100), Before: fmt.Sprint(float64(cents+30_000) / 100)}
			condition = fmt.Sprintf("amount >= %d AND amount < %d", cents, cents+30_000)
		case 3:
			c = dataset.Clause{Column: qty, From: "5", To: fmt.Sprint(5 + o.IntN(30))}
			condition = "qty BETWEEN 5 AND " + c.To
		case 4:
			c = dataset.Clause{Column: at, To: when.Format(time.DateOnly)}
			condition = "date(at) <= '" + c.To + "'"
		default:
			c = dataset.Clause{Column: at, From: when.Format("2006-01-02T15:04")}
			condition = "at >= datetime('" + c.From + "')"
		}
		c.Exclude = o.IntN(3) == 0
		all, where = append(all, c), fmt.Sprintf("%s AND coalesce(%s, 0) = %t", where, condition, !c.Exclude)
	}
	return all, where
}

func (o *oracle) checkWindow() {
	clauses, where := o.clauses()
	n, operator := o.IntN(40), pick(o, "<", "<=", "=", ">=", ">")
	box := pick(o, [2]string{"", "1"}, [2]string{"", "1"}, [2]string{"FLA", "state = 'flaky'"},
		[2]string{"-state:failed", "state IS NOT 'failed'"}, [2]string{fmt.Sprint("qty", operator, n), fmt.Sprint("qty", operator, n)})
	sort := &dataset.Sort{Column: o.IntN(len(oracleColumns)), Descending: o.IntN(2) == 0}
	q := dataset.Query{Columns: []int{state, amount}, Clauses: clauses, Filter: box[0], Sort: sort}
	start := pick(o, 0, 0, o.IntN(o.table.Len()))
	rows, count := o.table.Window(q, start, 40)
	var got [][]any
	for _, row := range rows {
		got = append(got, []any{float64(row + 1), float64(count)})
	}
	from := fmt.Sprintf("FROM t WHERE %s AND %s", where, box[1])
	o.agree(fmt.Sprintf("SELECT rowid, (SELECT count(*) %s) %[1]s ORDER BY %s %s NULLS LAST, rowid LIMIT 40 OFFSET %d",
		from, oracleColumns[sort.Column], direction(sort.Descending), start), got, q)
}

func direction(descending bool) string {
	return map[bool]string{false: "ASC", true: "DESC"}[descending]
}

func aggregateOf(aggregate string) string {
	if aggregate == "count" {
		return "count(amount)"
	}
	return aggregate + "(amount) / 100.0"
}

func (o *oracle) checkFigure(aggregate string) {
	clauses, where := o.clauses()
	f, err := o.table.Figure("amount", aggregate, clauses...)
	check(o, err)
	got := []any{nil, float64(f.Rows)}
	if f.Value != nil {
		got[0] = *f.Value
	}
	o.agree(fmt.Sprintf("SELECT %s, count(*) FROM t WHERE %s", aggregateOf(aggregate), where), [][]any{got}, clauses)
}

// xs are the ways to group: a column, its bucket, and the expression that gives the same place on the scale.
var xs = [][3]string{
	{"qty", "", "qty"},
	{"qty", "7", "qty / 7 * 7"},
	{"amount", "0.7", "floor(amount / 70.0) * 70 / 100"},
	{"amount", "250", "floor(amount / 25000.0) * 250"},
	{"at", "", "unixepoch(at) * 1000"},
	{"at", "minute", "unixepoch(strftime('%F %R', at)) * 1000"},
	{"at", "hour", "unixepoch(strftime('%F %H:00', at)) * 1000"},
	{"at", "day", "unixepoch(date(at)) * 1000"},
	{"at", "week", "unixepoch(date(at, '-6 days', 'weekday 1')) * 1000"},
	{"at", "month", "unixepoch(at, 'start of month') * 1000"},
	{"at", "quarter", "unixepoch(at, 'start of month', -((strftime('%m', at) - 1) % 3) || ' months') * 1000"},
	{"at", "year", "unixepoch(at, 'start of year') * 1000"},
}

// checkLine compares the first points of a line, as many as are never thinned.
func (o *oracle) checkLine(x [3]string, aggregate string) {
	clauses, where := o.clauses()
	chart := dataset.Chart{Kind: "line", X: x[0], Bucket: x[1], Y: []string{"amount"}, Aggregate: aggregate, Limit: 300}
	series := "'amount'"
	if o.IntN(2) == 0 {
		chart.Series, series = "state", "coalesce(state, '(blank)')"
	}
	plot, err := o.table.Plot(chart, clauses...)
	check(o, err)
	var got [][]any
	for _, name := range []string{"(blank)", "amount", "failed", "flaky", "passed", "skipped"} {
		for _, s := range plot.Series {
			for i := 0; s.Name == name && i < len(s.Points); i++ {
				got = append(got, []any{name, s.Points[i][0], s.Points[i][1]})
			}
		}
	}
	o.agree(fmt.Sprintf(`SELECT s, x, y FROM (SELECT %s s, %s x, %s y, dense_rank() OVER (ORDER BY %[2]s) n FROM t
		WHERE %[4]s AND %[5]s NOT NULL GROUP BY 1, 2) WHERE n <= 300 ORDER BY 1, 2`, series, x[2], aggregateOf(aggregate), where, x[0]),
		got, chart, clauses)
}

func (o *oracle) checkTop(aggregate string) {
	clauses, where := o.clauses()
	chart := dataset.Chart{Kind: "bar", X: "name", Y: []string{"amount"}, Aggregate: aggregate, Sort: "amount", Limit: 9}
	chart.Descending = o.IntN(2) == 0
	plot, err := o.table.Plot(chart, clauses...)
	check(o, err)
	o.agree(fmt.Sprintf(`WITH first AS MATERIALIZED (SELECT name, min(rowid) n FROM t GROUP BY 1)
		SELECT name, y FROM (SELECT name, %s y FROM t WHERE %s GROUP BY 1) JOIN first USING (name)
		ORDER BY round(y, 9) %s NULLS LAST, n LIMIT 9`, aggregateOf(aggregate), where, direction(chart.Descending)),
		plot.Listed(), chart, clauses)
}

func (o *oracle) checkDistribution() {
	clauses, where := o.clauses()
	d := o.table.Distribution(dataset.Query{Clauses: clauses}, amount, "")
	o.agree("SELECT count(*), count(*) - count(amount), count(DISTINCT amount) FROM t WHERE "+where,
		[][]any{{float64(d.Rows), float64(d.Missing), float64(d.Distinct)}}, clauses)
	counts, got := []string{"0"}, []any{0.0}
	for _, bin := range d.Bins {
		counts = append(counts, fmt.Sprintf("sum(amount / 100.0 >= %s AND amount / 100.0 < %s)", bin.From, bin.Before))
		got = append(got, float64(bin.Count))
	}
	o.agree(fmt.Sprintf("SELECT %s FROM t WHERE %s UNION ALL SELECT %s LIMIT 1", strings.Join(counts, ", "), where,
		strings.Repeat("0, ", len(d.Bins))+"0"), [][]any{got}, clauses)
}

// The rows come in batches, so that what was derived from the earlier ones must keep up.
func TestQueriesAgreeWithSQLite(t *testing.T) {
	aggregates := []string{"sum", "avg", "min", "max", "count"}
	for seed := range uint64(2) {
		o := newOracle(t, seed)
		for _, batch := range []int{40, 1, 300} {
			o.append(batch)
			for _, aggregate := range aggregates {
				for _, x := range xs {
					o.checkLine(x, aggregate)
				}
				for range 5 {
					o.checkWindow()
				}
				o.checkFigure(aggregate)
				o.checkTop(aggregate)
				o.checkDistribution()
			}
		}
	}
}

// This many rows are shared among cores, and a first page is found without sorting them all.
func TestQueriesOnManyRowsAgreeWithSQLite(t *testing.T) {
	o := newOracle(t, 7)
	o.append(100)
	o.checkTop("sum")
	o.append(34_000)
	for range 16 {
		o.checkWindow()
	}
	o.checkLine(xs[9], "avg")
	o.checkLine(xs[1], "min")
	o.checkTop("sum")
	o.checkFigure("sum")
}
