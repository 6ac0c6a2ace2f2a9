package surface

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func callWith(component string) []byte {
	return []byte(`{"surface_id":"s","component":` + component + `}`)
}

func draw(t testing.TB, component string, previous Tree) (Tree, []string) {
	t.Helper()
	d, err := Parse(callWith(component), "/project")
	if err != nil {
		t.Fatalf("%s: %v", component, err)
	}
	return d.Tree(previous), d.Repairs
}

func wantFault(t *testing.T, err error, code string, mentions ...string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code {
		t.Fatalf("got error %v, want %s with %q", err, code, mentions)
	}
	for _, m := range mentions {
		if !strings.Contains(err.Error(), m) {
			t.Errorf("%q does not mention %q", err, m)
		}
	}
}

// wantRepaired checks that a slip draws the same as the clean component, and that only the slip is reported.
func wantRepaired(t *testing.T, slip, clean string) {
	t.Helper()
	got, repairs := draw(t, slip, Tree{})
	want, none := draw(t, clean, Tree{})
	if got.String() != want.String() || len(repairs) == 0 || len(none) > 0 {
		t.Errorf("%s\n got %s, repairs %q\nwant %s, repairs %q", slip, got, repairs, want, none)
	}
}

func repeat(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func formWith(field string) string { return `{"type":"form","action":"a","fields":[` + field + `]}` }

func TestSlips(t *testing.T) {
	for _, c := range gjson.Parse(readFile(t, "testdata/slips.json")).Array() {
		t.Run(c.Get("name").Str, func(t *testing.T) {
			d, err := Parse([]byte(c.Get("arguments").Raw), "/project")
			if code := c.Get("error").Str; code != "" {
				for _, m := range c.Get("mentions").Array() {
					wantFault(t, err, code, m.Str)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			tree := d.Tree(Tree{}).String()
			for _, s := range append(c.Get("shows").Array(), c.Get("stores").Array()...) {
				if !strings.Contains(tree, s.Str) {
					t.Errorf("%s does not show %s", tree, s.Raw)
				}
			}
		})
	}
}

// documented returns the components in the reference's examples.
func documented(t testing.TB) (examples []string) {
	for _, m := range regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(readFile(t, "../../docs/components.md"), -1) {
		examples = append(examples, m[1])
	}
	return examples
}

func TestReferenceCoversEveryFieldWithCleanExamples(t *testing.T) {
	shown := map[string]bool{}
	for _, example := range documented(t) {
		tree, repairs := draw(t, example, Tree{})
		if len(repairs) > 0 || !json.Valid([]byte(example)) {
			t.Errorf("%s needs repairs: %q", example, repairs)
		}
		shown[gjson.Get(tree.String(), "type").Str] = true
	}
	doc := readFile(t, "../../docs/components.md")
	for _, k := range kinds {
		_, section, _ := strings.Cut(doc, "\n### "+k.name+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		if !shown[k.name] {
			t.Errorf("%s has no example", k.name)
		}
		fields := k.fields
		if k.name == "form" {
			fields = slices.Concat(fields, fieldRecord.fields)
		}
		for _, f := range fields {
			if !f.unlisted && !strings.Contains(section, "`"+f.name+"`") {
				t.Errorf("%s.%s is not described", k.name, f.name)
			}
		}
	}
}

// Each kind of slip is made in every field of every example that can have it.
func TestSlipsThroughout(t *testing.T) {
	for _, example := range documented(t) {
		k := kinds[slices.Index(Types(), gjson.Get(example, "type").Str)]
		slipThroughout(t, example, k.fields, func(s string) string { return s })
		wantRepaired(t, string(jsonx.Marshal(example)), example)
		wantRepaired(t, strings.Replace(example, `"`+k.name+`"`, `"`+strings.ToUpper(k.name)+`"`, 1), example)
		wantRepaired(t, "["+example+"]", `{"type":"stack","children":[`+example+`]}`)
		wantRepaired(t, `{"type":"card","children":`+example+`}`, `{"type":"card","children":[`+example+`]}`)
		for _, f := range gjson.Get(example, "fields").Array() {
			if f.IsObject() {
				slipThroughout(t, f.Raw, fieldRecord.fields, formWith)
			}
		}
	}
}

func slipThroughout(t *testing.T, clean string, fields []field, wrap func(string) string) {
	t.Helper()
	var given map[string]json.RawMessage
	if err := json.Unmarshal([]byte(clean), &given); err != nil {
		t.Fatal(err)
	}
	for _, f := range fields {
		with := func(name string, value []byte) string {
			changed := maps.Clone(given)
			delete(changed, f.name)
			changed[name] = value
			return wrap(string(jsonx.Marshal(changed)))
		}
		value, ok := given[f.name]
		if !ok {
			want, _ := draw(t, wrap(clean), Tree{})
			for _, blank := range []string{`null`, `""`} {
				if got, _ := draw(t, with(f.name, []byte(blank)), Tree{}); got.String() != want.String() {
					t.Errorf("%s: %s is not as if left out:\n got %s\nwant %s", f.name, blank, got, want)
				}
			}
			continue
		}
		for _, name := range append(strings.Fields(f.aliases), strings.ToUpper(f.name)) {
			wantRepaired(t, with(name, value), wrap(clean))
		}
		switch {
		case strings.HasPrefix(f.shape.typescript, `"`):
			wantRepaired(t, with(f.name, []byte(strings.ToUpper(string(value)))), wrap(clean))
		case value[0] != '"' && f.shape.hint != "" && f.shape.typescript != "string":
			wantRepaired(t, with(f.name, jsonx.Marshal(string(value))), wrap(clean))
		}
	}
}

func TestRepairs(t *testing.T) {
	const hi, table = `{"type":"text","content":"hi"}`, `{"type":"table","columns":["a","b"],"rows":[{"a":1,"b":2}]}`
	for slip, clean := range map[string]string{
		`{"content":"hi"}`:                                 hi,
		`{"type":"text","props":{"content":"hi"}}`:         hi,
		`{"type":"text","props":"{\"content\":\"hi\"}"}`:   hi,
		`{"type":"text","content":"hi","style":"bold"}`:    hi,
		`"{\"type\":\"text\",\"content\":\"hi\",}"`:        hi,
		`"{\"type\":\"text\",\"content\":\"hi\"}}"`:        hi,
		"\"```json\\n{\\\"content\\\":\\\"hi\\\"}\\n```\"": hi,
		`{"type":"row","children":["hi",null]}`:            `{"type":"stack","direction":"horizontal","children":[` + hi + `]}`,
		`{"type":"text","content":"A.\\nB"}`:               `{"type":"text","content":"A.\nB"}`,
		`{"type":"badge","label":1.50,"color":"green"}`:    `{"type":"badge","label":"1.50","color":"success"}`,
		`{"type":"progress","value":"140%"}`:               `{"type":"progress","value":100}`,
		`{"type":"html","html":"x","height":"100vh"}`:      `{"type":"html","html":"x"}`,
		`{"type":"list","items":{"text":"a"}}`:             `{"type":"list","items":["a"]}`,

		`{"type":"columns","widths":[1,2],"children":[` + hi + `]}`:       `{"type":"columns","children":[` + hi + `]}`,
		`{"type":"table","columns":{"a":"a","b":"b"},"rows":[[1,2]]}`:     table,
		`{"type":"table","columns":["a","b"],"rows":{"A":1,"b":2,"c":3}}`: table,
		formWith(`{"name":"","label":"n"}`):                               formWith(`{"name":"n","label":""}`),
		formWith(`{"name":"n","options":{"p":"Prod"},"default":"prod"}`): formWith(`{"name":"n","type":"select",` +
			`"options":[{"value":"p","label":"Prod"}],"default":"p"}`),
		formWith(`{"name":"n","type":"date","default":"January 8, 2027"}`): formWith(`{"name":"n","type":"date","default":"2027-01-08"}`),

		`{"type":"progress","value":3,"max":10}`:               `{"type":"progress","value":30}`,
		`{"type":"progress","current":1,"total":3}`:            `{"type":"progress","value":33.3}`,
		`{"type":"card","description":"hi"}`:                   `{"type":"card","children":[` + hi + `]}`,
		`{"type":"card","subtitle":"hi","body":` + table + `}`: `{"type":"card","children":[` + hi + `,` + table + `]}`,

		`{"type":"form","action":"a","fields":{"n":{"type":"number"},"m":{}}}`: formWith(`{"name":"n","type":"number"},{"name":"m"}`),
		`{"type":"form","action":"a","fields":{"name":"n"}}`:                   formWith(`{"name":"n"}`),
	} {
		wantRepaired(t, slip, clean)
	}
}

func TestRefusals(t *testing.T) {
	for component, mention := range map[string]string{
		`null`:          `needs "component"`,
		`{"label":"x"}`: `needs "type"`,
		`{"type":"button","label":" ","action":"a"}`:             "component.label",
		`{"type":"button","label":"x","action":"a\u2028b"}`:      "component.action",
		`{"type":"badge","label":"x","color":"mauve"}`:           "default, success, warning, error, info",
		`{"type":"progress","value":"NaN"}`:                      "must be a number",
		`{"type":"divider","children":[{"type":"divider"}]}`:     "cannot hold components",
		`[{"type":"divider","id":"a"},{"content":"x","id":"a"}]`: `component.children[1].id: "a" is used twice`,
		`{"type":"table","columns":["a"],"rows":[[1,2]]}`:        "component.rows[0]",
		`{"type":"table","columns":["a","a"]}`:                   "used twice",
		`{"type":"table","rows":[]}`:                             `needs "columns"`,
		`{"type":"progress","value":1e999,"max":1e999}`:          "must be a number",
		formWith(``): "at least one field",
		formWith(`{"name":"n","type":"number","min":10,"max":9}`):     "above max",
		formWith(`{"name":"n","type":"date","default":"01/02/2027"}`): "YYYY-MM-DD",
		formWith(`{"name":"n","options":["a"],"default":"b"}`):        "not among the options: a",
		repeat("0", 11): "component.children[7]: must be a component such as {\"type\":\"text\",\"content\":\"...\"}, not 0\nand 3 more",
	} {
		_, err := Parse(callWith(component), "/project")
		wantFault(t, err, CodeInvalid, mention)
	}
}

func TestCellsKeepTheirDigitsAndAreValidUTF8(t *testing.T) {
	row := "[0,false,null,1.5,1.50,9007199254740993,1e3,[1,\"a\"],{\"k\": 1},\"caf\xe9\"]"
	tree, _ := draw(t, `{"type":"table","columns":[0,1,2,3,4,5,6,7,8,9],"rows":[`+row+`]}`, Tree{})
	want := `[[0,false,null,1.5,"1.50","9007199254740993","1e3","1, a","{\"k\":1}","caf` + "\uFFFD" + `"]]`
	if got := gjson.Get(tree.String(), "rows").Raw; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		limit int
		build func(n int) string
	}{
		"32 levels": {MaxDepth, func(n int) string {
			return strings.Repeat(`{"type":"card","children":[`, n-1) + `{"type":"divider"}` + strings.Repeat("]}", n-1)
		}},
		"context nests": {MaxDepth, func(n int) string {
			return `{"type":"button","label":"x","action":"a","context":` + strings.Repeat("[", n) + strings.Repeat("]", n) + `}`
		}},
		"10000 components": {MaxComponents, func(n int) string { return repeat(`{"type":"divider"}`, n-1) }},
		"200000 table rows": {MaxRows, func(n int) string {
			return `[{"rows":[{"a":1}]},{"columns":["a"],"rows":` + repeat("1", n-1) + `}]`
		}},
		"100 html components": {htmlKind.most, func(n int) string { return repeat(`{"html":"x"}`, n) }},
		"20000 list items": {maxListItems, func(n int) string {
			return `[{"type":"list","items":["a"]},{"type":"list","items":` + repeat(`"a"`, n-1) + `}]`
		}},
		"1 MiB of headings": {maxLabelBytes, func(n int) string { return `{"type":"caption","content":"` + strings.Repeat("x", n) + `"}` }},
		"50000 elements": {maxSVGElements, func(n int) string {
			return `{"type":"image","src":"<svg>` + strings.Repeat("<g/>", n-1) + `</svg>"}`
		}},
		"SVG image at component.src": {maxSVGElements, func(n int) string {
			return `{"type":"image","src":"data:image/svg+xml,%3Csvg width='100%'>` + strings.Repeat("%3Cg/>", n-1) + `%3C/svg>"}`
		}},
		"2 MiB": {MaxHTMLBytes, func(n int) string { return `{"html":"` + strings.Repeat("x", n) + `"}` }},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Parse(callWith(c.build(c.limit)), "/project"); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			_, err := Parse(callWith(c.build(c.limit+1)), "/project")
			wantFault(t, err, fault.LimitExceeded, name)
		})
	}
	t.Run("cells over all tables", func(t *testing.T) {
		var columns []string
		for i := range 100 {
			columns = append(columns, fmt.Sprint(i))
		}
		full := `{"columns":[` + strings.Join(columns, ",") + `],"rows":` + repeat("{}", maxCells/100) + `}`
		_, err := Parse(callWith(`[{"rows":[{"a":1}]},`+full+`]`), "/project")
		wantFault(t, err, fault.LimitExceeded, "table cells")
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range gjson.Parse(readFile(f, "testdata/slips.json")).Array() {
		f.Add([]byte(c.Get("arguments").Raw))
	}
	for _, example := range documented(f) {
		f.Add(callWith(example))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		if !json.Valid(arguments) {
			return
		}
		d, err := Parse(arguments, "/project")
		if err != nil {
			if code := fault.From(err).Code; code != CodeInvalid && code != fault.LimitExceeded {
				t.Fatalf("code %s: %v", code, err)
			}
			return
		}
		tree := d.Tree(Tree{})
		if !json.Valid([]byte(tree.String())) || !utf8.ValidString(tree.String()) {
			t.Fatalf("the page could not read %q", tree)
		}
		keysOf(t, tree)
	})
}

func BenchmarkCard50(b *testing.B) {
	benchmarkRedraw(b, `{"type":"card","children":`+repeat(`{"type":"text","content":"Build `+
		`passed"},{"type":"button","label":"Run","action":"run","context":{"id":1}}`, 25)+`}`)
}

func BenchmarkTable10000(b *testing.B) {
	benchmarkRedraw(b, `{"type":"table","columns":["pkg","secs","ok","owner"],"rows":`+repeat(`{"pkg":"internal/ledger",`+
		`"secs":184.2,"ok":true,"owner":"payments"}`, 10_000)+`}`)
}

func benchmarkRedraw(b *testing.B, component string) {
	previous, _ := draw(b, component, Tree{})
	b.SetBytes(int64(len(component)))
	b.ReportAllocs()
	for b.Loop() {
		draw(b, component, previous)
	}
}
