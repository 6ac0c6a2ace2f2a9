package surface

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// answerForm returns what the agent would read for the given values. Only /up/a.png has been uploaded.
func answerForm(t *testing.T, fields, values string) (string, error) {
	t.Helper()
	tree, _ := draw(t, formWith(fields), Tree{})
	act := actOn(t, tree, `{"values":`+values+`}`)
	act.Uploaded = func(path string) bool { return path == "/up/a.png" }
	m, err := tree.Act("s", act)
	return strings.TrimPrefix(m.Headline, "[canvas: a] "), err
}

func TestAnswerOfEachType(t *testing.T) {
	for _, c := range [][3]string{
		{`"type":"slider","max":1,"step":0.1`, `"0.3"`, `0.3`},
		{`"type":"slider","min":1,"max":9,"step":2`, `"7"`, `7`},
		{`"type":"rank","options":["a",2,"c"]`, `["c","2","a"]`, `["c",2,"a"]`},
		{`"type":"radio","options":["a"],"other":true`, `"my own"`, `"my own"`},
		{`"type":"multiselect","options":["a","b"],"other":true`, `["mine","b","a"]`, `["a","b","mine"]`},
		{`"type":"time","max":"5 PM"`, `"17:00"`, `"17:00"`},
		{`"type":"datetime","min":"2027-01-08T08:00Z"`, `"2027-01-08T09:30+01:00"`, `"2027-01-08T09:30:00+01:00"`},
		{`"type":"datetime","max":"2027-01-08"`, `"2027-01-08T23:30:00-05:00"`, `"2027-01-08T23:30:00-05:00"`},
		{`"type":"code"`, `"\ta\r\n"`, `"\ta\r\n"`},
		{`"type":"file"`, `["/up/a.png","/up/a.png"]`, `["/up/a.png"]`},
		{`"type":"file"`, `[]`, `[]`},
	} {
		if got, err := answerForm(t, `{"name":"n",`+c[0]+`}`, `{"n":`+c[1]+`}`); err != nil || got != `{"n":`+c[2]+`}` {
			t.Errorf("%s took %s as %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestAnswersThatAFieldCouldNotHaveGiven(t *testing.T) {
	for _, c := range [][3]string{
		{`"type":"slider"`, `"101"`, "at most 100"},
		{`"type":"slider"`, `""`, "must be a number"},
		{`"type":"slider","min":1,"step":2`, `"4"`, "steps of 2 from 1"},
		{`"type":"number","step":1`, `"1.5"`, "whole number"},
		{`"type":"rank","options":["a","b"]`, `["a"]`, "each of its options once"},
		{`"type":"rank","options":["a","b"]`, `["a","b","a"]`, "each of its options once"},
		{`"type":"radio","options":["a"],"other":true`, `" "`, "not among its options"},
		{`"type":"radio","options":["a","b"]`, `["a","b"]`, "takes one value"},
		{`"type":"multiselect","options":["a"],"other":true`, `["x","y"]`, "not among its options"},
		{`"type":"time"`, `"24:10"`, "must be a time"},
		{`"type":"datetime","min":"2027-01-08T09:00Z"`, `"2027-01-08T09:30:00+01:00"`, "at least"},
		{`"format":"email"`, `"Ann <a@example.com>"`, "email address"},
		{`"format":"url"`, `"example.com"`, "whole URL"},
		{`"type":"file"`, `["/project/notes.txt"]`, "not among this session's uploads"},
		{`"type":"file","required":true`, `[]`, "is required"},
	} {
		_, err := answerForm(t, `{"name":"n",`+c[0]+`}`, `{"n":`+c[1]+`}`)
		wantFault(t, err, CodeFormInvalid, c[2])
	}
}

const dependentFields = `{"name":"env","type":"radio","options":["test","live","eu"],"default":"live"},
	{"name":"sure","type":"checkbox","when":{"env":["live","eu"]}},{"name":"why","required":true,"when":{"sure":true}}`

func TestAHiddenFieldIsNeitherRequiredNorSent(t *testing.T) {
	for values, want := range map[string]string{
		`{"env":"test","sure":true,"why":"x"}`: `{"env":"test"}`,
		`{"env":"live"}`:                       `{"env":"live","sure":false}`,
		`{"env":"eu","sure":true,"why":"x"}`:   `{"env":"eu","sure":true,"why":"x"}`,
	} {
		if got, err := answerForm(t, dependentFields, values); err != nil || got != want {
			t.Errorf("%s gave %s, %v; want %s", values, got, err, want)
		}
	}
	_, err := answerForm(t, dependentFields, `{"env":"live","sure":true}`)
	wantFault(t, err, CodeFormInvalid, "why is required")

	tree, _ := draw(t, formWith(dependentFields), Tree{})
	for entered, want := range map[string]string{
		`{"sure":true,"why":"x"}`:              `{"sure":true,"why":"x"}`,
		`{"env":"test","sure":true,"why":"x"}`: `{"env":"test"}`,
	} {
		draft := jsonx.Marshal(draftOfForm(tree.root, gjson.Parse(entered).Map(), 1000))
		if got := gjson.GetBytes(draft, "values").Raw; got != want {
			t.Errorf("the draft %s is read as %s, want %s", entered, got, want)
		}
	}
}

func TestFormsThatCouldNotBeAnswered(t *testing.T) {
	for fields, want := range map[string]string{
		`{"name":"a","when":{"b":"x"}}`:                                                     "not the name of one of the form's fields",
		`{"name":"a","when":{"b":"x"}},{"name":"b","when":{"a":"x"}}`:                       "depends on itself",
		`{"name":"a","options":["x"]},{"name":"b","when":{"a":"y"}}`:                        "not among the options",
		`{"name":"a","type":"slider","max":5,"step":10}`:                                    "no room for a step",
		`{"name":"a","type":"rank"}`:                                                        `needs "options"`,
		`{"name":"a","secret":true}`:                                                        "is not offered",
		`{"name":"a","options":[{"value":"x","preview":` + formWith(`{"name":"b"}`) + `}]}`: "cannot hold a form",
	} {
		_, err := Parse(callWith(formWith(fields)), "")
		wantFault(t, err, CodeInvalid, want)
	}
}

func TestSlipsInForms(t *testing.T) {
	for slip, clean := range map[string]string{
		`{"name":"a","type":"code","default":"` + "```sql\\nend\\n```" + `"}`: `{"name":"a","type":"code","language":"sql","default":"end"}`,
		`{"name":"a","type":"radio","other":true,"options":["x","Other…"]}`:   `{"name":"a","type":"radio","other":true,"options":["x"]}`,
		`{"name":"a","type":"range","step":10,"default":14}`:                  `{"name":"a","type":"slider","step":10,"default":10}`,
		`"a",{"name":"b","show_if":{"field":"a","equals":"x"}}`:               `"a",{"name":"b","when":{"a":"x"}}`,
		`{"name":"a","step":"One"},{"name":"b","step":"One"}`:                 `{"name":"a","step_title":"One"},"b"`,
	} {
		wantRepaired(t, formWith(slip), formWith(clean))
	}
	wantRepaired(t, `{"type":"form","action":"a","steps":[{"title":"One","fields":[{"name":"a"},{"name":"b"}]}]}`,
		formWith(`{"name":"a","step_title":"One"},"b"`))
}

func TestAFormKeepsItsKeyWhenItsContextChanges(t *testing.T) {
	about := func(context string) string {
		return `{"type":"form","action":"a","fields":["why"],"context":` + context + `}`
	}
	before, _ := draw(t, inStack(about("1"), about("9007199254740992")), Tree{})
	after, _ := draw(t, inStack(about("9007199254740993"), about("1")), before)
	old, now := before.root.children, after.root.children
	if now[1].Key() != old[0].Key() || now[0].Key() != old[1].Key() || now[0].text("about") == old[1].text("about") {
		t.Errorf("%s became %s", before, after)
	}
	_, err := after.Act("s", Act{Key: old[1].Key(), Sig: old[1].text("sig")})
	wantFault(t, err, CodeControlChanged)
}

func TestPreviewsLastUntilTheFieldsAreSet(t *testing.T) {
	tree, _ := draw(t, `{"type":"form","id":"f","action":"a","fields":[{"name":"n","options":[
		{"value":"x","preview":{"type":"text","id":"p","content":"First"}}]}]}`, Tree{})
	for update, want := range map[string]string{
		`{"id":"f","set":{"context":2}}`:                                                         `["First"]`,
		`{"id":"p","set":{"content":"Second"}}`:                                                  `["Second"]`,
		`{"id":"f","set":{"fields":[{"name":"n","options":[{"value":"x","preview":"Third"}]}]}}`: `["Third"]`,
		`{"id":"f","set":{"fields":["n"]}}`:                                                      ``,
	} {
		r, err := revise(tree, "["+update+"]")
		if err != nil {
			t.Fatal(err)
		}
		stored, err := tree.Apply(r.Patch)
		if got := gjson.Get(stored.String(), "children.#.content").Raw; err != nil || got != want {
			t.Errorf("%s left the previews %s, %v; want %s", update, got, err, want)
		}
	}
	_, err := revise(tree, `[{"id":"p","remove":true}]`)
	wantFault(t, err, CodeInvalid, "is part of a form")
}

func TestAFormAloneHidesASecretFromItsDetails(t *testing.T) {
	form, err := ParseForm([]byte(formWith(`{"name":"pin","secret":true}`)))
	if err != nil {
		t.Fatal(err)
	}
	typed, details, err := form.Answer(map[string]json.RawMessage{"pin": []byte(`"1234"`)}, nil)
	if err != nil || string(jsonx.Marshal(typed)) != `{"pin":"1234"}` || strings.Contains(details[0].Value, "1234") {
		t.Errorf("got %v, %v, %v", typed, details, err)
	}
}
