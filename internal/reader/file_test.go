package reader_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/reader"
)

func TestParquetValuesAreExact(t *testing.T) {
	type user struct {
		Name string `parquet:"name"`
	}
	type row struct {
		ID    int64     `parquet:"id"`
		Big   uint64    `parquet:"big"`
		Price int64     `parquet:"price,decimal(2:18)"`
		Ratio float32   `parquet:"ratio"`
		Day   int32     `parquet:"day,date"`
		At    time.Time `parquet:"at,timestamp(microsecond)"`
		Zip   string    `parquet:"zip,zstd"`
		User  *user     `parquet:"user,optional"`
		Tags  []string  `parquet:"tags,list"`
	}
	p, at := newProject(t), time.Date(2026, 1, 31, 9, 5, 0, 123456000, time.UTC)
	p.check(parquet.WriteFile(filepath.Join(p.dir, "a.parquet"), []row{
		{1<<53 + 1, math.MaxUint64, 1230, 0.1, 20484, at, "02134", &user{`Zoë "Z"`}, []string{"a", "b"}},
		{-1, 1, -5, 2, -1, at.Add(time.Hour), "10001", nil, nil},
	}, parquet.MaxRowsPerRowGroup(1)))
	p.gzip("a.parquet")
	for _, name := range []string{"a.parquet", "a.parquet.gz"} {
		p.same([]string{
			"id:number|big:number|price:number|ratio:number|day:date|at:date|zip:text|user.name:text|tags:text",
			`9007199254740993|18446744073709551615|12.30|0.1|2026-01-31|2026-01-31T09:05:00.123456Z|02134|Zoë "Z"|["a","b"]`,
			"-1|1|-0.05|2|1969-12-31|2026-01-31T10:05:00.123456Z|10001||[]",
		}, lines(p.read(file(reader.File{Path: name}))))
	}
	p.same(`9007199254740993|02134|b`, rows(p.read(over(`SELECT id, zip, tags->>1 FROM data WHERE "user.name" LIKE 'Z%'`, "a.parquet"))))

	whole := p.content("a.parquet")
	p.save("half.parquet", whole[:len(whole)/2])
	p.refuses(file(reader.File{Path: "half.parquet"}), files.CodeFileUnreadable, "half.parquet", "cut short")
	p.save("damaged.parquet", whole[:4]+strings.Repeat("\xff", 200)+whole[204:])
	p.refuses(file(reader.File{Path: "damaged.parquet"}), files.CodeFileUnreadable, "damaged")
}

// workbook saves sheets, each a name and its XML. Style 1 is a date, 2 a date with a time, 3 elapsed time and 4 a code.
func (p project) workbook(name, properties string, sheets ...[2]string) {
	parts := map[string]string{
		"xl/sharedStrings.xml": `<sst><si><t>item</t></si><si><r><t>R&amp;</t></r><r><t>D</t></r><rPh><t>no</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd\ hh:mm"/><numFmt numFmtId="165" ` +
			`formatCode="00000"/></numFmts><cellXfs><xf numFmtId="3"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="46"/>` +
			`<xf numFmtId="165"/></cellXfs></styleSheet>`,
	}
	var index, links string
	for i, sheet := range sheets {
		index += fmt.Sprintf(`<sheet name=%q r:id="s%d"/>`, sheet[0], i)
		links += fmt.Sprintf(`<Relationship Id="s%d" Type="x/worksheet" Target="s%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/s%d.xml", i)] = "<worksheet>" + sheet[1] + "</worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="r">` + properties + "<sheets>" + index + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for part, text := range parts {
		w, err := archive.Create(part)
		p.check(err)
		_, err = w.Write([]byte(text))
		p.check(err)
	}
	p.check(archive.Close())
	p.save(name, out.String())
}

// sheet writes rows whose cells are parted by |. A cell is XML, a number with perhaps its style after @, or text.
func sheet(rows ...string) string {
	var xml strings.Builder
	for _, row := range rows {
		xml.WriteString("<row>")
		for cell := range strings.SplitSeq(row, "|") {
			number, style, _ := strings.Cut(cell, "@")
			switch {
			case strings.HasPrefix(cell, "<"):
				xml.WriteString(cell)
			case strings.Trim(number, "0123456789.") == "":
				fmt.Fprintf(&xml, `<c s=%q><v>%s</v></c>`, style, number)
			default:
				xml.WriteString(`<c t="inlineStr"><is><t>` + cell + "</t></is></c>")
			}
		}
		xml.WriteString("</row>")
	}
	return "<sheetData>" + xml.String() + "</sheetData>"
}

func TestWorkbooks(t *testing.T) {
	p := newProject(t)
	orders := sheet("Orders in January", "", `<c t="s"><v>0</v></c>|cost|day|at|took|zip|paid`,
		`<c t="s"><v>1</v></c>|1234.567|46053@1|46053.375@2|10.625@3|2134@4|<c t="b"><v>1</v></c>`,
		`pens|<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>|46054@1|46054@2|0.5@3|10001@4|<c t="e"><v>#N/A</v></c>`,
		"", "Prices are net.")
	merged := sheet("team|Q1|", "|won|lost", "red|1|2", "|3|4") + `<mergeCells><mergeCell ref="B1:C1"/><mergeCell ref="A3:A4"/></mergeCells>`
	p.workbook("a.xlsx", "", [2]string{"Blank", ""}, [2]string{"Cover", sheet("Sales", "For the board")},
		[2]string{"Orders", orders}, [2]string{"By team", merged})

	table := p.read(file(reader.File{Path: "a.xlsx"}))
	p.same("R&D|1234.567|2026-01-31|2026-01-31 09:00:00|255:00:00|02134|true / "+
		"pens|0.3|2026-02-01|2026-02-01 00:00:00|12:00:00|10001|", rows(table))
	p.tells(table, `sheets "Cover", "Orders", "By team"`, "Took line 3", "#N/A in G5", "Prices are net.")
	p.same([]string{"team:text|Q1 won:number|Q1 lost:number", "red|1|2", "red|3|4"},
		lines(p.read(file(reader.File{Path: "a.xlsx", Sheet: "by team"}))))
	p.same("4|2", rows(p.read(over(`SELECT sum("Q1 won"), (SELECT count(*) FROM data) FROM "By team"`, "a.xlsx"))))
	p.refuses(file(reader.File{Path: "a.xlsx", Sheet: "Sales"}), files.CodeFileUnreadable, `no sheet "Sales"`, `"By team"`)

	p.workbook("mac.xlsx", `<workbookPr date1904="1"/>`, [2]string{"S", sheet("day|took", "44591@1|10.625@3")})
	p.same("2026-01-31|255:00:00", rows(p.read(file(reader.File{Path: "mac.xlsx"}))))
	p.workbook("wide.xlsx", "", [2]string{"S", sheet(`<c r="XFD1"><v>1</v></c>`)})
	p.refuses(file(reader.File{Path: "wide.xlsx"}), fault.LimitExceeded, "XFD1")
}

// XlsxWriter saves 0 as the result of each formula, unless it is given one.
func TestAFormulaThatWasNeverCalculatedIsNotZero(t *testing.T) {
	p := newProject(t)
	read := func(second string) *dataset.Table {
		p.workbook("a.xlsx", `<calcPr fullCalcOnLoad="1"/>`,
			[2]string{"S", sheet("n|twice", "0|<c><f>A2*2</f><v>0</v></c>", "4|<c><f>A3*2</f><v>"+second+"</v></c>")})
		return p.read(file(reader.File{Path: "a.xlsx"}))
	}
	table := read("0")
	p.same("0| / 4|", rows(table))
	p.tells(table, "saved without a result are empty: 2, from B2")
	p.same("0|0 / 4|8", rows(read("8")))
}

func TestAZipBombIsRefusedUnopened(t *testing.T) {
	p := newProject(t)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 3 << 30})
	p.check(err)
	p.check(archive.Close())
	p.save("a.xlsx", out.String())
	p.refuses(file(reader.File{Path: "a.xlsx"}), fault.LimitExceeded, "unpacks to more than 500 MB")
}

func TestDatabases(t *testing.T) {
	p := newProject(t)
	p.check(p.database("app.db", `PRAGMA journal_mode = wal; CREATE TABLE runs(id INTEGER, day DATE, ok BOOLEAN, cost REAL, raw BLOB);
		INSERT INTO runs VALUES (9223372036854775807, '2026-01-31', 1, 0.1 + 0.2, x'00ff'), (2, '2026-02-01T09:00+01:00', 0, NULL, NULL);
		CREATE VIEW good AS SELECT id, "yes" AS word FROM runs WHERE ok;
		CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('disk full'), ('all well')`).Close())
	p.gzip("app.db")
	for _, name := range []string{"app.db", "app.db.gz"} {
		p.same([]string{
			"id:number|day:date|ok:text|cost:number|raw:text", "9223372036854775807|2026-01-31|true|0.30000000000000004|0x00ff",
			"2|2026-02-01T09:00+01:00|false||",
		}, lines(p.read(file(reader.File{Path: name, Table: "RUNS"}))))
	}
	p.same("9223372036854775807|yes", rows(p.read(file(reader.File{Path: "app.db", Table: "good"}))))
	p.same("disk full", rows(p.read(over("SELECT body FROM notes WHERE notes MATCH 'disk'", "app.db"))))
	p.refuses(file(reader.File{Path: "app.db"}), files.CodeFileUnreadable, `set "table"`, "notes(body); runs(id, day, ok, cost, raw)")
	p.refuses(file(reader.File{Path: "app.db", Table: "run"}), files.CodeFileUnreadable, `no table "run"`, "runs(id")
	entries, err := os.ReadDir(p.dir)
	p.check(err)
	p.same(2, len(entries))

	p.save("damaged.db", p.content("app.db")[:100]+strings.Repeat("\xff", 8092))
	p.refuses(file(reader.File{Path: "damaged.db"}), files.CodeFileUnreadable, "damaged.db", "malformed")
}

// Each commit keeps the sum at zero, and the writer never waits: a lock of the reader's would fail it.
func TestALiveDatabaseIsReadAsOfOneCommitAndNeverHeldUp(t *testing.T) {
	for _, mode := range []string{"wal", "delete", "persist"} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t)
			db := p.database("live.db", "PRAGMA journal_mode = "+mode+`; PRAGMA wal_autocheckpoint = 20; PRAGMA synchronous = normal;
				CREATE TABLE t(n, pad); CREATE TABLE commits(n); INSERT INTO commits VALUES (0);
				WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c LIMIT 200) INSERT INTO t SELECT 0, zeroblob(3000) FROM c`)
			var writing sync.WaitGroup
			stop, committed := make(chan struct{}), make(chan int)
			defer writing.Wait()
			defer close(stop)
			writing.Go(func() {
				for i := 1; ; i++ {
					if _, err := db.Exec(fmt.Sprintf(`BEGIN IMMEDIATE; UPDATE t SET n = n + 1 WHERE rowid = %d; UPDATE commits SET n = n + 1;
						UPDATE t SET n = n - 1 WHERE rowid = %d; COMMIT`, 1+i%100, 200-i%100)); err != nil {
						t.Error(err)
					}
					select {
					case <-stop:
						return
					case committed <- i:
					case <-time.After(time.Millisecond):
					}
				}
			})
			for range 5 {
				statement := fmt.Sprintf("SELECT sum(n), sum(abs(n)) / 2 - (SELECT n FROM commits), (SELECT n >= %d FROM commits) FROM t", <-committed)
				p.same("0|0|1", rows(p.read(over(statement, "live.db"))))
			}
		})
	}
}

func TestReadingALiveDatabaseChangesNoByte(t *testing.T) {
	p := newProject(t)
	db := p.database("live.db", "PRAGMA journal_mode = wal; CREATE TABLE t(n); INSERT INTO t VALUES (1)")
	tx, err := db.Begin()
	p.check(err)
	defer func() { p.check(tx.Rollback()) }()
	_, err = tx.Exec("PRAGMA cache_size = 2; INSERT INTO t VALUES (zeroblob(200000))")
	p.check(err)
	all := func() string { return p.content("live.db") + p.content("live.db-wal") + p.content("live.db-shm") }
	before := all()
	p.check(os.Symlink("live.db", filepath.Join(p.dir, "link.db")))
	p.same("1", rows(p.read(file(reader.File{Path: "link.db"}))))
	p.same(true, before == all())
}
