package tables_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

func newBoard(t *testing.T, files map[string]string) *board {
	return &board{Project: easeltest.StartProject(t, files), t: t}
}

// render draws a component with the id "it", and returns the result.
func (b *board) render(fields string) gjson.Result {
	return gjson.Parse(b.Render(`{"id":"it",` + fields + "}").Text())
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	b := newBoard(t, nil)
	for _, c := range [][3]string{
		{"notes.csv", "note\nfast, cheap\nslow, dear\nfine, really\n", `[3,["note"],["text"]]`},
		{"hosts.csv", "host,ip\na,10.100.200.250\nb,192.168.100.101\nc,172.160.100.200\n", `[3,["host","ip"],["text","text"]]`},
		{"r.tsv", "mpg\tcyl\nAlto\t21\t6\nBrio\t22.8\t4\n", `[2,["row name","mpg","cyl"],["text","number","number"]]`},
		{"parts.tsv", "part\tqty\n\"5 inch\t2\nbolt\t3\nnut 6\"\t4\n", `[3,["part","qty"],["text","number"]]`},
		{"prs.json", `[{"n":1,"user":{"name":"a"}},{"n":2,"user":{"name":"b"}}]`, `[2,["n","user.name"],["number","text"]]`},
		{"cols.json", `{"city":["Bern","Oslo","Rome"],"n":[1,2,3]}`, `[3,["city","n"],["text","number"]]`},
		{"frame.json", `{"city":{"0":"Bern","1":"Oslo","2":"Rome"},"n":{"0":1,"1":2,"2":3}}`, `[3,["city","n"],["text","number"]]`},
		{
			"pods.txt", "NAME      READY   STATUS    RESTARTS\napi-7f9   1/1     Running   0\nweb-11c   0/1     Pending   3\n",
			`[2,["NAME","READY","STATUS","RESTARTS"],["text","text","text","number"]]`,
		},
		{"table.md", "| pkg | secs |\n|---|--:|\n| a | 1 |\n| b | 2 |\n", `[2,["pkg","secs"],["text","number"]]`},
		{"events.jsonl", "{\"a\":1},\n{\"a\":2},\n{\"a\":3}\n", `[3,["a"],["number"]]`},
	} {
		b.Write(c[0], c[1])
		b.want(b.render(`"type":"table","source":"`+c[0]+`"`), "sources.0.[rows,columns.#.key,columns.#.type]", c[2])
	}
}

func (b *board) database(script string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(b.Dir, "app.db"))
	easeltest.Check(b.t, err)
	b.t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(script)
	easeltest.Check(b.t, err)
	return db
}

func TestAQueryJoinsFormatsAndItsRowsKeepTheirValues(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(sales))
	easeltest.Check(t, errors.Join(err, w.Close()))
	b := newBoard(t, map[string]string{"sales.csv.gz": packed.String()})
	b.database("CREATE TABLE leads(region, lead); INSERT INTO leads VALUES ('east', 'Al'), ('west', 'Bo')")
	type goal struct {
		ID     int64  `parquet:"id"`
		Region string `parquet:"region"`
		Goal   int64  `parquet:"goal,decimal(2:18)"`
	}
	easeltest.Check(t, parquet.WriteFile(filepath.Join(b.Dir, "goals.parquet"), []goal{{1<<53 + 1, "east", 45050}, {2, "west", 30000}}))

	b.render(`"type":"chart","kind":"bar","x":"lead","y":"gap","sources":{"s":"sales.csv.gz","g":"goals.parquet","app":"app.db"},
		"sql":"SELECT lead, sum(amount) - goal AS gap FROM s JOIN g USING (region) JOIN leads USING (region) GROUP BY 1"`)
	b.want(b.read("it"), "rows", `[["Al",49.5],["Bo",-50]]`)
	b.render(`"type":"metric","label":"Median","source":"sales.csv.gz","sql":"SELECT median(amount) AS m FROM data","y":"m"`)
	b.want(b.read("it"), "rows", `[[175]]`)

	refusal := b.render(`"type":"table","source":"sales.csv.gz","sql":"SELECT amonut FROM data"`)
	b.wantText(refusal.Raw, `"query_invalid"`, "line 1, column 8", "data(day, region, amount, owner)")
	b.want(b.read("it"), "rows", `[[175]]`)

	drawn := b.render(`"type":"stack","children":[{"type":"table","id":"goals","source":"goals.parquet","selectable":true}]`)
	b.page = easeltest.Open(t, drawn.Get("page").Str)
	id := b.ask("rows", "goals", `"count":1`).Get("result.ids.0").Raw
	b.ask("act", "goals", `"rows":{"index":0,"ids":[`+id+`]}`)
	b.wantText(b.Call("wait_for_user", `{"timeout_seconds":5}`).Text(), `{"id":9007199254740993,"region":"east","goal":450.50}`)
}

func TestADatabaseAndAQueryAreFollowed(t *testing.T) {
	b := newBoard(t, map[string]string{"more.csv": "n\n10\n"})
	db := b.database("PRAGMA journal_mode = wal; CREATE TABLE runs(n); INSERT INTO runs VALUES (1)")
	drawn := b.render(`"type":"stack","children":[{"type":"table","id":"runs","source":"app.db"},
		{"type":"table","id":"sum","sources":["app.db","more.csv"],"sql":"SELECT (SELECT sum(n) FROM runs) + sum(n) FROM more"}]`)
	b.page = easeltest.Open(t, drawn.Get("page").Str)
	// shows asks as a page does: once, and again whenever it is told of a change.
	shows := func(id, path, want string) {
		for b.ask("rows", id, `"count":9`).Get("result."+path).Raw != want {
			b.page.Await("type", "versions")
		}
	}
	shows("runs", "rows", `[["1"]]`)
	shows("sum", "rows", `[["11"]]`)

	_, err := db.Exec("UPDATE runs SET n = 2")
	easeltest.Check(t, err)
	b.page.Await("type", "versions")
	shows("runs", "rows", `[["2"]]`)
	shows("sum", "rows", `[["12"]]`)

	b.Write("more.csv", "n\n10\n20\n")
	b.page.Await("type", "versions")
	shows("sum", "rows", `[["32"]]`)

	easeltest.Check(t, os.Remove(filepath.Join(b.Dir, "more.csv")))
	b.want(b.ask("rows", "sum", `"count":9`), "result.[state,rows]", `["gone",[["32"]]]`)
}
