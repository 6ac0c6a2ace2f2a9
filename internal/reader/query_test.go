package reader_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/reader"
	"github.com/easel/easel/internal/reader/query"
)

const sales = `id,region,amount,at,zip,paid,"unit price"
1,north,"$1,200.50",2026-01-31T09:00:00Z,02134,true,3
2,south,$3,2026-02-01T00:00:00Z,10001,false,4.5
3,north,pending,2026-02-02T23:30:00-02:00,02134,TRUE,
4,north,$6.10,,94110,false,1
`

func TestAQuerySeesValuesAndNotTheirSpelling(t *testing.T) {
	p := newProject(t)
	p.save("sales.csv", sales)
	p.save("regions.json", `[{"region":"north","lead":{"name":"Al"}},{"region":"south","lead":{"name":"Bo"}}]`)
	p.database("app.db", "CREATE TABLE targets(region, n, seen); INSERT INTO targets VALUES ('north', 7, '2026-01-31T09:00:00Z')")
	for _, c := range [][2]string{
		{"SELECT region, sum(amount), avg(amount) FROM data GROUP BY 1 ORDER BY 2; -- done", "south|3|3 / north|1206.6|603.3"},
		{`SELECT "unit price" / 2 FROM data WHERE id = '1'`, "1.5"},
		{"SELECT count(*) FROM data", "4"},
		{"SELECT zip FROM data WHERE zip = '02134' AND paid AND paid = 'true' LIMIT 1", "02134"},
		{"SELECT paid, at FROM data WHERE at > '2026-01-31T10:00:00Z' ORDER BY at DESC", "true|2026-02-03 01:30:00 / false|2026-02-01 00:00:00"},
		{"SELECT id FROM data WHERE at = datetime('2026-02-01')", "2"},
		{`SELECT "lead.name", count(*) FROM data JOIN r USING (region) GROUP BY 1`, "Al|3 / Bo|1"},
		{"SELECT lead->>'name', n FROM r JOIN targets t ON t.region = r.region", "Al|7"},
		{"SELECT (SELECT n FROM app), (SELECT n FROM app.targets), ';'", "7|7|;"},
		{"SELECT count(*) FROM data, targets WHERE seen = '2026-01-31T09:00:00Z' AND at = '2026-01-31T09:00:00Z'", "1"},
		{"SELECT count(*), paid, 'TRUE' FROM data WHERE paid IN ('true', 'False') AND id < 3 AND paid != 'false'", "1|true|TRUE"},
		{"SELECT * FROM r", "north|Al / south|Bo"},
	} {
		p.same(c[1], rows(p.read(over(c[0], "sales.csv", "r=regions.json", "app=app.db"))))
	}
	p.tells(p.read(over("SELECT max(amount) FROM data", "sales.csv")), `"pending", are NULL`)
	p.save("days.csv", "day\n01/02/2026\n")
	p.same("date_order", p.read(over("SELECT day FROM data", "days.csv")).Summary().Ambiguities[0].Option)
}

func TestNumbersThatSQLiteCannotHoldKeepTheirDigitsAndTheirOrder(t *testing.T) {
	p := newProject(t)
	p.save("a.csv", `mean,month,agent,hash,ts,took
12.3333333333333333,01,007,18446744073709551615,1767225600,2s
9.5,10,7,9,1769904000,500ms
100.6666666666666667,09,10,18446744073709551614,999999999,1m 4s
`)
	for statement, want := range map[string]string{
		"SELECT mean FROM data ORDER BY mean":                                     "9.5 / 12.3333333333333333 / 100.6666666666666667",
		"SELECT m FROM (SELECT mean AS m FROM data) WHERE coalesce(m, 0) > 20":    "100.6666666666666667",
		"SELECT month FROM data WHERE month = 1 OR month > 9.5 OR month LIKE '9'": "01 / 10",
		"SELECT agent FROM data GROUP BY 1 ORDER BY 1":                            "007 / 7 / 10",
		"SELECT hash FROM data ORDER BY hash DESC":                                "18446744073709551615 / 18446744073709551614 / 9",
		"SELECT date_trunc('month', ts) FROM data ORDER BY ts":                    "2001-09-01 / 2026-01-01 / 2026-02-01",
	} {
		p.same(want, rows(p.read(over(statement, "a.csv"))))
	}
	table := p.read(over("SELECT sum(took), max(month) FROM data", "a.csv"))
	p.same("66.5|10", rows(table))
	p.tells(table, "The numbers of data.took are in s.", `data.month is text, so that "01" keeps its digits`)

	p.save("close.csv", "n\n0.1\n0.10000000000000000001\n")
	p.tells(p.read(over("SELECT n FROM data", "close.csv")), "are rounded")
}

func TestTimesInAQuery(t *testing.T) {
	p := newProject(t)
	p.save("a.csv", "day,time,lap,at\n2026-01-31,09:05:00,00:01:30,2026-01-31T09:05:00.123456789+01:00\n2026-01-31,13:00:00,00:02:00,\n")
	p.same("2026-01-31 13:00:00|120", rows(p.read(over("SELECT day || ' ' || time, lap FROM data WHERE time > '12:00'", "a.csv"))))
	p.same("2026-01-31 08:05:00.123456789", rows(p.read(over("SELECT max(at) FROM data", "a.csv"))))
}

func TestAMistakeHasItsPlaceAndTheColumns(t *testing.T) {
	p := newProject(t)
	p.save("sales.csv", sales)
	for statement, want := range map[string]string{
		"SELECT id,\n  d.regoin FROM data d":      `line 2, column 5, "regoin FROM data d": no such column: d.regoin`,
		`SELECT "typo" FROM data`:                 "column 8",
		"SELECT id, id, FROM data":                `column 16, "FROM data": near "FROM": syntax error`,
		"SELECT * FROM sales":                     "column 15",
		"SELECT id FROM data WHERE":               "column 26: it ends too soon",
		"SELECT mediun(id) FROM data":             "median",
		"SELECT at::date FROM data":               "CAST(x AS type)",
		"SELECT CAST(at AS DATE) FROM data":       "write date(x)",
		"SELECT percentile(id, 0.9) FROM data":    "quantile(x, 0.9)",
		"SELECT date_trunc(at, 'day') FROM data":  "its last argument is a time",
		"SELECT year(45292)":                      "a spreadsheet's days",
		"SELECT 1 FROM data WHERE zip REGEXP '('": "missing closing )",
	} {
		p.refuses(over(statement, "sales.csv"), query.CodeInvalid, want, `Tables: data(id, region, amount, at, zip, paid, "unit price").`)
	}
}

func TestAQueryReachesOnlyItsFiles(t *testing.T) {
	p := newProject(t)
	p.check(p.database("app.db", "CREATE TABLE t(n); INSERT INTO t VALUES (1)").Close())
	p.check(p.database("other.db", "CREATE TABLE hidden(n)").Close())
	p.save(".env", "KEY=1\n")
	before, other := p.content("app.db"), filepath.Join(p.dir, "other.db")
	for _, statement := range []string{
		"DELETE FROM t", "WITH x AS (SELECT 1) DELETE FROM t RETURNING n", "SELECT 1; DROP TABLE t", "PRAGMA query_only = 0",
		"ATTACH '" + other + "' AS o", "SELECT 1; ATTACH '" + other + "' AS o", "VACUUM INTO '" + other + "2'", "SELECT * FROM hidden",
		"SELECT load_extension('x')", "SELECT readfile('.env')", "SELECT * FROM pragma_database_list", "SELECT 1) SELECT 2 --", "SELECT 1\x00",
	} {
		p.refuses(over(statement, "app.db"), query.CodeInvalid, "t(n)")
	}
	entries, err := os.ReadDir(p.dir)
	p.check(err)
	p.same(3, len(entries))
	p.same(true, before == p.content("app.db"))

	p.refuses(over("SELECT 1", "e=.env"), files.CodeFileNotAllowed, ".env")
	outside := newProject(t)
	outside.save("a.csv", "a\n1\n")
	p.refuses(over("SELECT * FROM data", filepath.Join(outside.dir, "a.csv")), files.CodeFileNotAllowed, "outside")
	p.check(os.Symlink(".env", filepath.Join(p.dir, "app.db-wal")))
	p.refuses(file(reader.File{Path: "app.db"}), files.CodeFileNotAllowed, "app.db-wal")
}

func TestLimits(t *testing.T) {
	const endless = "WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c) "
	p := newProject(t)
	p.refuses(reader.Job{SQL: endless + "SELECT i FROM c WHERE i < 3", Time: 300 * time.Millisecond}, fault.LimitExceeded, "0.3 seconds")
	p.refuses(reader.Job{SQL: endless + "SELECT printf('%.*c', 1000000, 'x') || i FROM c ORDER BY 1", Memory: 200 << 20},
		fault.LimitExceeded, "200 MiB")
	p.refuses(reader.Job{SQL: "SELECT zeroblob(2000000000)"}, fault.LimitExceeded, "too big")
}
