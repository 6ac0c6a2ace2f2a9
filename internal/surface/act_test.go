package surface

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
)

// actOn returns an act on the root of the tree, with the given input from the page.
func actOn(t *testing.T, tree Tree, input string) Act {
	t.Helper()
	node := gjson.Parse(tree.String())
	act := Act{Key: node.Get("key").Str, Sig: node.Get("sig").Str}
	if err := json.Unmarshal([]byte(input), &act); err != nil {
		t.Fatal(err)
	}
	return act
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ component, input, want string }{{
		`{"type":"button","label":"Formal","action":"choose_tone","context":{"tone": "formal"}}`,
		`{"action":"other","context":"1"}`,
		`[canvas: choose_tone] "Formal"
{"surface_id":"s","button_label":"Formal","context":{"tone":"formal"}}`,
	}, {
		`{"type":"button","label":"<a>\n\"b\"","action":"go","context":{"z":9007199254740993,"a":"\u003c"}}`, `{}`,
		`[canvas: go] "<a>\n\"b\""
{"surface_id":"s","button_label":"<a>\n\"b\"","context":{"z":9007199254740993,"a":"<"}}`,
	}, {
		formWith(`"z",{"name":"n","type":"number"},{"name":"empty","type":"number"},{"name":"c","type":"checkbox"},
			{"name":"m","type":"multiselect","options":["x",2]},{"name":"r","type":"radio","options":[true]},{"name":"d","type":"date"}`),
		`{"values":{"extra":"1","d":"2027-01-08","r":"true","m":["2","x"],"empty":"","n":"+009007199254740993.10","z":"007 <\n"}}`,
		`[canvas: a] {"z":"007 <\n","n":9007199254740993.10,"empty":null,"c":false,"m":["x",2],"r":true,"d":"2027-01-08"}
{"surface_id":"s"}`,
	}, {
		`{"type":"html","html":"x"}`, `{"action":"refresh","context":"{\n\"range\": \"30d\"}"}`,
		`[canvas: refresh] {"range":"30d"}
{"surface_id":"s","source":"html"}`,
	}} {
		tree, _ := draw(t, c.component, Tree{})
		m, err := tree.Act("s", actOn(t, tree, c.input))
		if got := m.Headline + "\n" + string(m.Envelope); err != nil || got != c.want {
			t.Errorf("got %s, %v\nwant %s", got, err, c.want)
		}
	}
}

func TestBadAnswers(t *testing.T) {
	for _, c := range [][3]string{
		{`"required":true`, `" "`, "n is required"},
		{`"type":"checkbox","required":true`, `false`, "n is required"},
		{`"type":"multiselect","options":["a"],"required":true`, `[]`, "n is required"},
		{`"type":"number"`, `"1,5"`, "must be a number"},
		{`"type":"number","max":9007199254740992`, `"9007199254740993"`, "at most 9007199254740992"},
		{`"type":"date"`, `"2027-02-30"`, "must be a date"},
		{`"type":"date","min":"2027-01-08"`, `"2027-01-07"`, "at least 2027-01-08"},
		{`"min":3`, `"大小"`, "at least 3 characters"},
		{`"type":"select","options":["a"]`, `"b"`, "not among its options"},
		{`"type":"multiselect","options":["a","b"],"max":1`, `["a","b"]`, "at most 1 choices"},
	} {
		tree, _ := draw(t, formWith(`{"name":"n",`+c[0]+`}`), Tree{})
		_, err := tree.Act("s", actOn(t, tree, `{"values":{"n":`+c[1]+`}}`))
		wantFault(t, err, CodeFormInvalid, c[2])
	}
	tree, _ := draw(t, `{"html":"x"}`, Tree{})
	for _, input := range []string{`{"action":"a\nb"}`, `{}`, `{"action":"a","context":"{"}`} {
		_, err := tree.Act("s", actOn(t, tree, input))
		wantFault(t, err, fault.InvalidArgument, "html action")
	}
}

func TestClickCountsOnlyOnAnUnchangedControl(t *testing.T) {
	const button = `{"type":"button","id":"b","label":"Pay 5","action":"pay","context":1}`
	seen, _ := draw(t, button, Tree{})
	click := actOn(t, seen, `{}`)

	moved, _ := draw(t, `["new",`+strings.Replace(button, "{", `{"variant":"danger",`, 1)+`]`, seen)
	if _, err := moved.Act("s", click); err != nil {
		t.Errorf("moved and restyled: %v", err)
	}
	for from, to := range map[string]string{"Pay 5": "Pay 500", "pay": "refund", ":1": ":2", "{": `{"disabled":true,`} {
		changed, _ := draw(t, strings.Replace(button, from, to, 1), seen)
		_, err := changed.Act("s", click)
		wantFault(t, err, CodeControlChanged)
	}
}

func TestSameWording(t *testing.T) {
	const question = `["Delete staging?",{"type":"progress","value":1,"label":"1 of 9"},{"type":"metric","label":"Rows","value":5},
		{"type":"table","rows":[{"db":"a"}]},{"type":"button","label":"Yes","action":"yes"}]`
	before, _ := draw(t, question, Tree{})
	for _, c := range []struct {
		from, to string
		same     bool
	}{
		{"", "", true},
		{`1,"label":"1 of 9"`, `50,"label":"5 of 9"`, true},
		{`"value":5`, `"value":6,"delta":"+1"`, true},
		{`"Yes",`, `"Yes","variant":"danger",`, true},
		{`["Delete`, `[{"type":"divider"},{"type":"progress","value":0},"Delete`, true},
		{"staging", "production", false},
		{"Rows", "Backups", false},
		{`"db":"a"`, `"db":"b"`, false},
		{`"yes"`, `"yes","context":1`, false},
		{`"yes"}`, `"yes"},{"type":"button","label":"No","action":"no"}`, false},
	} {
		after, _ := draw(t, strings.Replace(question, c.from, c.to, 1), before)
		if got := before.SameWording(after); got != c.same {
			t.Errorf("from %s to %s: same wording is %t", c.from, c.to, got)
		}
	}
}
