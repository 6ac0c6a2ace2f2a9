package surface

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

func revise(t Tree, updates string) (Revision, error) {
	u, err := ParseUpdate([]byte(`{"surface_id":"s","updates":`+updates+`}`), "/project")
	if err != nil {
		return Revision{}, err
	}
	return u.Revise(t)
}

var nodeKey = regexp.MustCompile(`"key":"[\w-]+\.\d+"`)

// content decodes a tree without its keys, which depend on its history.
func content(t *testing.T, tree Tree) (v any) {
	t.Helper()
	if err := json.Unmarshal([]byte(nodeKey.ReplaceAllString(tree.String(), `"key":""`)), &v); err != nil {
		t.Fatalf("%s: %v", tree, err)
	}
	return v
}

func inStack(children ...string) string {
	return `{"type":"stack","id":"root","children":[` + strings.Join(children, ",") + `]}`
}

func TestUpdateEqualsDrawingAgain(t *testing.T) {
	const (
		bar   = `{"type":"progress","id":"p","value":10,"label":"Build"}`
		table = `{"type":"table","id":"t","columns":["a","b"],"rows":[{"a":1,"b":"<x>"}]}`
		words = `{"type":"text","content":"hi"}`
	)
	for _, c := range []struct{ name, before, updates, after string }{
		{"set", bar, `[{"id":"p","set":{"value":80}}]`, `{"type":"progress","id":"p","value":80,"label":"Build"}`},
		{"set with slips", bar, `{"id":"p","props":"{\"percent\":\"80%\",\"label\":null}"}`, `{"type":"progress","id":"p","value":80}`},
		{"fields beside the id", bar, `[{"id":"p","value":80}]`, `{"type":"progress","id":"p","value":80,"label":"Build"}`},
		{"another type", bar, `[{"id":"p","set":{"type":"card","children":["hi"]}}]`, `{"type":"card","id":"p","children":[` + words + `]}`},
		{"a container no more", inStack(bar), `[{"id":"root","set":{"type":"divider"}}]`, `{"type":"divider","id":"root"}`},
		{"a control's meaning", `{"type":"button","id":"b","label":"Go","action":"go","context":{"z":1,"a":10000000000000000001}}`,
			`[{"id":"b","set":{"label":"Stop"}}]`,
			`{"type":"button","id":"b","label":"Stop","action":"go","context":{"z":1,"a":10000000000000000001}}`},
		{"rows", table, `[{"id":"t","append":[{"b":2}]},{"id":"t","append":[]},{"id":"t","append":{"rows":[[3,4]]}}]`,
			`{"type":"table","id":"t","columns":["a","b"],"rows":[{"a":1,"b":"<x>"},{"b":2},{"a":3,"b":4}]}`},
		{
			"rows replaced and added to", table, `[{"id":"t","set":{"rows":[]},"append":[{"a":5}]}]`,
			`{"type":"table","id":"t","columns":["a","b"],"rows":[{"a":5}]}`,
		},
		{
			"cells follow their columns", table, `[{"id":"t","set":{"columns":["b","c","a"]}}]`,
			`{"type":"table","id":"t","columns":["b","c","a"],"rows":[{"a":1,"b":"<x>"}]}`,
		},
		{"a chart's rows", `{"type":"chart","id":"c","x":"n","y":"ms","rows":[]}`, `[{"id":"c","append":[{"ms":7,"n":1}]}]`,
			`{"type":"chart","id":"c","x":"n","y":"ms","rows":[{"n":1,"ms":7}]}`},
		{"a file in place of rows", `{"type":"chart","id":"c","x":"n","y":"ms","rows":[]}`, `[{"id":"c","set":{"source":"a.csv"}}]`,
			`{"type":"chart","id":"c","x":"n","y":"ms","columns":["n","ms"],"source":"a.csv"}`},
		{"text", `{"type":"text","id":"t","content":"a \"b"}`, `[{"id":"t","append":"\" c"},{"id":"t","append":["\n","{}"]}]`,
			`{"type":"text","id":"t","content":"a \"b\" c\n{}"}`},
		{"lines of text", `{"type":"text","id":"t","content":"a"}`, `[{"id":"t","append":["b",""," c\n","d"]},{"id":"t","append":"e"}]`,
			`{"type":"text","id":"t","content":"a\nb c\nde"}`},
		{"items", `{"type":"list","id":"l","items":["a"]}`, `[{"id":"l","append":"b"}]`, `{"type":"list","id":"l","items":["a","b"]}`},
		{"children", inStack(words), `[{"id":"root","append":["hi",` + bar + `]},{"id":"p","set":{"label":"Test"}}]`,
			inStack(words, words, `{"type":"progress","id":"p","value":10,"label":"Test"}`)},
		{"children replaced", inStack(bar, table), `[{"id":"root","set":{"children":[` + table + `,"hi"]}}]`, inStack(table, words)},
		{"tabs", `{"type":"tabs","id":"v","children":[{"label":"A","children":["hi"]}]}`,
			`[{"id":"v","append":[{"label":"B","children":["hi"]}]}]`,
			`{"type":"tabs","id":"v","children":[{"label":"A","children":["hi"]},{"label":"B","children":["hi"]}]}`},
		{
			"remove", `{"type":"columns","widths":[1,2],"children":[` + bar + `,` + words + `]}`,
			`[{"id":"p","remove":true}]`, `{"type":"columns","children":[` + words + `]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			before, _ := draw(t, c.before, Tree{})
			r, err := revise(before, c.updates)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := draw(t, c.after, before)
			if diff := cmp.Diff(content(t, want), content(t, r.Tree)); diff != "" {
				t.Errorf("(-drawn +updated):\n%s", diff)
			}
			var stored Patch
			if err := json.Unmarshal(jsonx.Marshal(r.Patch), &stored); err != nil {
				t.Fatal(err)
			}
			if replayed, err := before.Apply(stored); err != nil || replayed.String() != r.Tree.String() {
				t.Errorf("the patch gives %s, %v\nwant %s", replayed, err, r.Tree)
			}
			keys := map[string]bool{}
			for n := range r.Tree.root.all {
				if n.Key() == "" || keys[n.Key()] {
					t.Errorf("the key %q is missing or repeated in %s", n.Key(), r.Tree)
				}
				keys[n.Key()] = true
			}
		})
	}
}

func TestEmptyUpdateChangesNoComponent(t *testing.T) {
	for _, example := range documented(t) {
		tree, _ := draw(t, example, Tree{})
		id := gjson.Get(example, "id").Str
		if id == "" {
			id = "x"
			tree, _ = draw(t, `{"id":"x",`+strings.TrimSpace(example)[1:], Tree{})
		}
		if r, err := revise(tree, `[{"id":"`+id+`","set":{}}]`); err != nil || len(r.Patch)+len(r.Repairs) > 0 {
			t.Errorf("%s\ngave the patch %s, repairs %q, error %v", example, jsonx.Marshal(r.Patch), r.Repairs, err)
		}
	}
}

func TestUpdateIsRefusedWhole(t *testing.T) {
	tree, _ := draw(t, inStack(`{"type":"badge","id":"b","label":"x"}`, `{"type":"table","id":"t","columns":["a"],"rows":[]}`,
		`{"type":"chart","id":"f","source":"a.csv","x":"a"}`), Tree{})
	was := tree.String()
	for updates, mention := range map[string]string{
		`[]`:                                                      "is empty",
		`[{"id":"t","rows":[{"a":1}]}]`:                           `needs "set"`,
		`[{"id":"t","set":{"sort":"z"}}]`:                         "updates[0].set.sort",
		`[{"id":"b"}]`:                                            `needs "set"`,
		`[{"id":"no","remove":true}]`:                             `The ids are "root", "b", "t", "f"`,
		`[{"id":"root","remove":true}]`:                           "close_ui",
		`[{"id":"b","set":{},"remove":true}]`:                     "both",
		`[{"id":"b","set":{"color":"pink"}}]`:                     "updates[0].set.color",
		`[{"id":"b","set":{"label":null}}]`:                       `needs "label"`,
		`[{"id":"b","set":{"id":"c"}}]`:                           "cannot be changed",
		`[{"id":"b","set":[1]}]`:                                  "must be an object",
		`[{"id":"b","append":["x"]}]`:                             "no text, rows, items or children",
		`[{"id":"t","append":[{"z":1}]}]`:                         "no row has any column's key",
		`[{"id":"f","append":[{"z":1}]}]`:                         "append to the file",
		`[{"id":"root","append":[{"type":1}]}]`:                   "updates[0].append[0].type",
		`[{"id":"root","append":[{"type":"divider","id":"b"}]}]`:  "used twice",
		`[{"id":"b","remove":true},{"id":"b","set":{"label":1}}]`: "updates[1].id",
	} {
		_, err := revise(tree, updates)
		wantFault(t, err, CodeInvalid, mention)
	}
	half := `{"id":"t","append":` + repeat("[1]", MaxRows/2+1) + `}`
	grown, err := revise(tree, "["+half+"]")
	if err != nil {
		t.Fatal(err)
	}
	_, err = revise(grown.Tree, "["+half+"]")
	wantFault(t, err, fault.LimitExceeded, "200000 table rows")
	if tree.String() != was {
		t.Errorf("the tree became %s", tree)
	}
}

func TestOutlineFitsAndPutsTheUsersWorkFirst(t *testing.T) {
	filler := strings.Trim(repeat(`{"type":"text","content":"`+strings.Repeat("é", 200)+`"}`, 500), "[]")
	tree, _ := draw(t, inStack(filler, `{"type":"form","id":"f","action":"save","fields":["name","notes"]}`), Tree{})
	key := gjson.Get(tree.String(), "children.500.key").Str
	outline := tree.Outline(Drafts{
		{key, "name"}: []byte(`"Ada"`), {key, "notes"}: jsonx.Marshal(strings.Repeat(`"`, 8000)), {"gone.0", "x"}: []byte(`"old"`),
	}, 4000)
	got := string(jsonx.Marshal(outline))
	for _, want := range []string{`"stack #root"`, `" form #f action='save' fields=[name, notes]"`, `"values":{"name":"Ada","notes":"\"`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
	if len(got) > 4100 || outline.Omitted != 502-len(outline.Lines) || len(outline.Drafts) != 1 {
		t.Errorf("%d bytes, %d lines, %d omitted, %d drafts", len(got), len(outline.Lines), outline.Omitted, len(outline.Drafts))
	}
}

func FuzzUpdate(f *testing.F) {
	f.Add(`[{"id":"t","append":[{"a":1}]},{"id":"root","append":["hi"],"set":{"direction":"row"}}]`)
	f.Add(`[{"id":"t","set":{"type":"tabs","children":[{"label":"A","id":"a"}]}},{"id":"a","remove":true}]`)
	tree, _ := draw(f, inStack(`{"type":"table","id":"t","columns":["a"],"rows":[[1]]}`), Tree{})
	f.Fuzz(func(t *testing.T, updates string) {
		if !json.Valid([]byte(updates)) {
			return
		}
		r, err := revise(tree, updates)
		if err != nil {
			return
		}
		if replayed, err := tree.Apply(r.Patch); err != nil || replayed.String() != r.Tree.String() || !json.Valid([]byte(r.Tree.String())) {
			t.Errorf("updated to %s\nreplayed to %s, %v", r.Tree, replayed, err)
		}
	})
}
