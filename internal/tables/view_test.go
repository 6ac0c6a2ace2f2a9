package tables_test

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

const sales = `day,region,amount,owner
2026-01-05,east,100,al
2026-01-06,west,250,bo
2026-02-02,east,400,cy
2026-02-03,north,50,al
Total,,800,
`

const dashboard = `{"type":"stack","children":[
	{"type":"filters","id":"filters","fields":["region","amount","day"]},
	{"type":"metric","id":"sum","label":"Sales","source":"sales.csv","y":"amount","aggregate":"sum"},
	{"type":"chart","id":"regions","kind":"bar","source":"sales.csv","x":"region","y":"amount","filter":true},
	{"type":"chart","id":"months","source":"sales.csv","x":"day","bucket":"month","aggregate":"count","filter":true},
	{"type":"table","id":"rows","source":"sales.csv","selectable":true,"sort":{"key":"amount","descending":true},
		"columns":[{"key":"region","label":"Region"},"amount",{"key":"owner","editable":true}]},
	{"type":"table","id":"other","rows":[{"goal":1}]},
	{"type":"button","id":"go","label":"Go","action":"go"}]}`

// A board is a surface whose components are the children of its root, and a page that shows it.
type board struct {
	*easeltest.Project
	t     *testing.T
	page  *easeltest.Page
	drawn easeltest.Result
}

func draw(t *testing.T, component string) *board {
	b := &board{Project: easeltest.StartProject(t, map[string]string{"sales.csv": sales}), t: t}
	if b.drawn = b.Render(component); !b.drawn.Get("page").Exists() {
		t.Fatal(b.drawn.Text())
	}
	b.page = easeltest.Open(t, b.drawn.Get("page").Str)
	return b
}

func (b *board) node(id string) gjson.Result {
	return b.page.Snapshot.Get(`surfaces.0.root.children.#(id=="` + id + `")`)
}

// ask sends a request about a component. In its fields, $id stands for the key of the component with that id.
func (b *board) ask(request, id, fields string) gjson.Result {
	b.t.Helper()
	for _, child := range b.page.Snapshot.Get("surfaces.0.root.children").Array() {
		fields = strings.ReplaceAll(fields, `"$`+child.Get("id").Str+`"`, child.Get("key").Raw)
	}
	var message map[string]any
	easeltest.Check(b.t, json.Unmarshal([]byte("{"+fields+"}"), &message))
	n, name := b.node(id), rand.Text()
	maps.Copy(message, map[string]any{"type": request, "id": name, "surface": "s", "revision": 1})
	message["key"], message["sig"] = n.Get("key").Str, n.Get("sig").Str
	b.page.Send(message)
	return b.page.Await("id", name)
}

func (b *board) read(id string) gjson.Result {
	return gjson.Parse(b.Call("read_ui", `{"surface_id":"s","id":"`+id+`"}`).Text())
}

func (b *board) want(got gjson.Result, path, want string) {
	b.t.Helper()
	if got.Get(path).Raw != want {
		b.t.Errorf("%s is %s, want %s, in %s", path, got.Get(path).Raw, want, got.Raw)
	}
}

func (b *board) wantText(got string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.t.Errorf("want %s in %s", part, got)
		}
	}
}

const eastOnly = `"filters":[{"by":"$regions","column":"region","values":["east"]},{"by":"gone","column":"owner","values":["bo"]}]`

func TestAFilterReachesAllButTheChartThatSetIt(t *testing.T) {
	b := draw(t, dashboard)
	b.wantText(b.drawn.Get("notes").Raw, `chart \"regions\": Rows with the same region are added up`, `\"Total\" is a total`)
	b.want(b.read("sum"), "rows", `[[800]]`)
	b.want(b.ask("rows", "rows", `"count":9`), "result.[total,totals,numbers]", `[4,[["","800",""]],[1,2,3,4]]`)

	b.ask("set_view", "", `"view":{`+eastOnly+`,"tables":{"$rows":{"filter":"amount>=100","hidden":["owner"]}}}`)
	b.want(b.read("sum"), "rows", `[[500]]`)
	b.want(b.read("regions"), "[columns,rows]", `[["region","amount"],[["east",500],["west",250],["north",50]]]`)
	b.want(b.read("months"), "rows", `[["2026-01-01",1],["2026-02-01",1]]`)
	b.want(b.read("rows"), "[columns,rows,total]", `[["region","amount"],[["east","400"],["east","100"]],2]`)
	b.want(b.read("other"), "[rows,unfiltered]", `[[["1"]],["region"]]`)
	b.want(b.ask("facets", "filters", eastOnly), "result.#.[label,control,choices.#.count,min,max]",
		`[["Region","choices",[2,1,1]],["amount","range","50","400"],["day","dates","2026-01-05","2026-02-03"]]`)
	b.want(b.ask("distribution", "rows", eastOnly+`,"column":"amount"`), "result.[rows,median]", `[2,"250"]`)

	const told = `[{"column":"region","values":["east"]},{"table":"rows","filter":"amount>=100"}]`
	b.want(b.read(""), "filters", told)
	b.ask("act", "go", "")
	b.wantText(b.Call("wait_for_user", `{}`).Text(), `"filters":`+told)

	b.Write("sales.csv", strings.Replace(sales, "Total,,800,", "2026-03-01,east,7,bo", 1))
	b.want(b.read("sum"), "rows", `[[507]]`)
}

func TestRowsThatAFilterHidesAreNamedInTheirMessage(t *testing.T) {
	b := draw(t, dashboard)
	ids := b.ask("rows", "rows", `"count":2`).Get("result.ids")
	b.want(b.ask("ticked", "rows", eastOnly+`,"ids":`+ids.Raw), "result", `{"missing":[],"hidden":[`+ids.Get("1").Raw+`]}`)
	b.want(b.ask("row", "rows", `"row":`+ids.Get("1").Raw), "result.[number,cells]", `[2,["west","250","bo","2026-01-06"]]`)
	b.ask("set_view", "", `"view":{`+eastOnly+`}`)
	b.ask("act", "rows", `"rows":{"index":0,"ids":`+ids.Raw+`}`)
	b.wantText(b.Call("wait_for_user", `{}`).Text(), `"row_numbers":[1,2],"hidden_by_filter":[2]`)
}

func TestEditsGoBackAsOneMessage(t *testing.T) {
	b := draw(t, dashboard)
	ids := b.ask("rows", "rows", `"count":2`).Get("result.ids").Array()
	edit := func(row int, key, value string) string {
		return `{"id":` + ids[row].Raw + `,"key":"` + key + `","value":"` + value + `"}`
	}
	edits := "[" + edit(1, "owner", "di") + "," + edit(0, "owner", "al") + "]"
	const changed = `{"row":{"day":"2026-01-06","region":"west","amount":"250","owner":"bo"},"changes":{"owner":{"from":"bo","to":"di"}}}`
	b.ask("draft", "rows", `"field":"edits","value":`+edits)
	b.want(b.read(""), "edits.0.rows.1", changed)

	b.want(b.ask("act", "rows", `"edits":[`+edit(0, "amount", "1")+`]`), "error.code", `"invalid_argument"`)
	b.want(b.ask("act", "rows", `"edits":`+edits), "error", "")
	b.wantText(b.Call("wait_for_user", `{}`).Text(), `[canvas: edit_rows] {"edits":[`+changed+`]}`, `"row_numbers":[2]`)
	b.Write("sales.csv", strings.Replace(sales, "250", "251", 1))
	b.want(b.ask("act", "rows", `"edits":`+edits), "error.code", `"control_changed"`)
}

func TestAnExportFreezesFiltersAndCutsNoCell(t *testing.T) {
	b, long := draw(t, dashboard), strings.Repeat("x", 9000)
	b.Write("sales.csv", strings.Replace(sales, "cy", long, 1))
	b.ask("set_view", "", `"view":{`+eastOnly+`,"tables":{"$rows":{"filter":"eas amount>0"}}}`)
	html := b.ask("export", "", "").Get("result.html").Str
	b.wantText(html, `"rows":[["east","100","al"],["east","400","`+long+`"]]`, `"orders":[{"ranks":[0,0],"tails":[]},{"ranks":[0,1]`,
		`"filter":"eas"`, `"figure":{"value":500,`)
	if strings.Contains(html, `"250"`) {
		t.Error("the export has a row that was filtered out")
	}
}

func TestInlineRows(t *testing.T) {
	b := draw(t, `{"type":"stack","children":[
		{"type":"table","id":"top","limit":2,"sort":{"key":"n","descending":true},"selectable":true,
			"rows":[{"n":1,"user":null},{"n":9,"user":{"name":"a","team":{"id":7}}},{"n":5,"user":{"name":"b"}}]},
		{"type":"chart","id":"days","x":"d","y":"n","rows":[{"d":"01/02/2026","n":1}]},
		{"type":"chart","id":"settled","x":"d","y":"n","date_order":"dmy","rows":[{"d":"01/02/2026","n":1}]},
		{"type":"chart","id":"bins","kind":"histogram","y":"v","bucket":10,"rows":[{"v":1,"w":1},{"v":25,"w":1}]},
		{"type":"chart","id":"heat","kind":"heatmap","x":"a","y":"b","value":"v","rows":[{"a":"p","b":"q","v":3},{"a":"p","b":"r","v":4}]},
		{"type":"metric","id":"mean","label":"Mean","y":"v","aggregate":"avg","rows":[{"v":"1s"},{"v":"500ms"}]},
		{"type":"metric","id":"fixed","label":"Fixed","value":11.4,"data":[1,2]}]}`)
	b.wantText(b.drawn.Get("notes").Raw, "The first 2 of 3 rows, by falling n", `chart \"days\": \"01/02/2026\"`)
	b.want(b.read("top"), "[columns,rows,total]", `[["n","user.name","user.team.id"],[["9","a","7"],["5","b",""]],2]`)
	b.want(b.ask("series", "days", ""), "result.doubts.#", "1")
	b.want(b.read("settled"), "[rows,notes]", `[[["2026-02-01",1]]]`)
	b.want(b.read("bins"), "rows", `[["0",1],["10",0],["20",1]]`)
	b.want(b.read("heat"), "rows", `[["p",3,"q"],["p",4,"r"]]`)
	b.want(b.read("mean"), "[rows,unit]", `[[[0.75]],"s"]`)
	b.want(b.read("fixed"), "rows", `[[11.4]]`)

	b.ask("act", "top", `"rows":{"index":0,"ids":`+b.ask("rows", "top", `"count":1`).Get("result.ids").Raw+`}`)
	b.wantText(b.Call("wait_for_user", `{}`).Text(), `{"rows":[{"n":9,"user":{"name":"a","team":{"id":7}}}]}`)
	b.Call("update_ui", `{"surface_id":"s","updates":[{"id":"mean","append":[{"v":"3s"}]},
		{"id":"fixed","set":{"source":"sales.csv","y":"amount"}}]}`)
	b.want(b.read("mean"), "rows", `[[1.5]]`)
	b.want(b.read("fixed"), "rows", `[[800]]`)
	b.Call("update_ui", `{"surface_id":"s","updates":[{"id":"fixed","set":{"value":"done"}}]}`)
	b.want(b.read("fixed"), "rows", `[["done"]]`)
}

func TestWhatWouldChangeTheNumbersIsNeverDropped(t *testing.T) {
	b := draw(t, dashboard)
	const chart = `{"type":"chart","source":"sales.csv","x":"region","y":"amount",`
	for component, want := range map[string]string{
		chart + `"filter":"amount > 3"}`:                                         "with a WHERE",
		chart + `"where":"amount > 3"}`:                                          "would show something else",
		chart + `"kind":"radar"}`:                                                "is not one of",
		chart + `"limit":-1}`:                                                    "whole number",
		chart + `"bucket":"fortnight"}`:                                          "or a width",
		chart + `"bucket":"week"}`:                                               "needs numbers or dates",
		chart + `"sort":"owner"}`:                                                "is none of them",
		`{"type":"table","source":"sales.csv","filter":{"region":"east"}}`:       "would show something else",
		`{"type":"metric","label":"a","source":"sales.csv","value":"amount"}`:    "name their column",
		`{"type":"metric","label":"a","source":"sales.csv","y":"owner"}`:         "has no numbers",
		`{"type":"metric","label":"a","source":"sales.csv","aggregate":"max"}`:   "the column to take the max of",
		`[{"type":"filters","fields":["area"]},` + chart + `"aggregate":"sum"}]`: "would filter nothing",
	} {
		b.wantText(b.Render(component).Text(), want)
	}
}
