package dialog

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// fillIn draws a schema and sends values by the fields' positions. "#N" stands for the option at position N.
func fillIn(schema, values string) (string, error) {
	fields, err := Fields(gjson.Parse(schema))
	if err != nil {
		return "", err
	}
	f, err := newForm(fields, "")
	if err != nil {
		return "", err
	}
	sent := map[string]json.RawMessage{}
	for i, v := range gjson.Parse(strings.ReplaceAll(values, "#", f.mark)).Array() {
		sent[nameAt(i)] = json.RawMessage(v.Raw)
	}
	content, _, err := f.read(sent)
	return string(jsonx.Marshal(content)), err
}

func one(field string) string { return `{"properties":{"x":` + field + `},"required":["x"]}` }

func TestTheAskerGetsItsOwnNamesAndValues(t *testing.T) {
	for _, c := range []struct{ schema, values, want string }{
		{`{"type":"object"}`, `[]`, `{}`},
		{`{"properties":{"confirmed":{"type":"boolean","default":true}},"required":["confirmed"]}`, `[]`, `{"confirmed":true}`},
		{`{"properties":{"value":{"type":"string"}},"required":["value"]}`, `[""]`, `{"value":""}`},
		{`{"properties":{"a.b":{"type":"string"},"":{"type":"number"},"c":{"type":"string"}}}`, `["t","0",""]`, `{"a.b":"t","":0}`},
		{one(`{"type":"boolean"}`), `[false]`, `{"x":false}`},
		{one(`{"type":"string","enum":["","Other","Other"]}`), `["#0"]`, `{"x":""}`},
		{one(`{"type":"integer","enum":[1,2],"enumNames":["One"]}`), `["#1"]`, `{"x":2}`},
		{one(`{"oneOf":[{"const":"a","title":"Same"},{"const":"b","title":"Same"}]}`), `["#1"]`, `{"x":"b"}`},
		{one(`{"type":"array","items":{"enum":["a","b"]}}`), `[[]]`, `{"x":[]}`},
		{one(`{"type":["integer","null"],"minimum":0.5}`), `["9007199254740993"]`, `{"x":9007199254740993}`},
		{one(`{"type":"number","maximum":1,"default":7}`), `["0.5"]`, `{"x":0.5}`},
		{one(`{"type":"string","format":"date"}`), `["2027-03-01"]`, `{"x":"2027-03-01"}`},
		{one(`{"type":"string","format":"date-time"}`), `["2027-03-01T09:30:00+01:00"]`, `{"x":"2027-03-01T09:30:00+01:00"}`},
		{one(`{"anyOf":[{"type":"integer","maximum":5},{"type":"null"}],"title":"Count"}`), `["3"]`, `{"x":3}`},
	} {
		if got, err := fillIn(c.schema, c.values); err != nil || got != c.want {
			t.Errorf("%s with %s gave %s and %v, want %s", c.schema, c.values, got, err, c.want)
		}
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for _, c := range []struct{ schema, values, want string }{
		{`[]`, `[]`, "requestedSchema must be"},
		{one(`{"type":"object"}`), `[]`, `"x" has the type "object"`},
		{one(`{"type":"array","items":{"type":"string"}}`), `[]`, "need an enum"},
		{one(`{"enum":[]}`), `[]`, "nothing to choose from"},
		{one(`{"type":"number","minimum":2,"maximum":1}`), `[]`, "is above max"},
		{one(`{"type":"string","title":"Name"}`), `[""]`, "Name"},
		{one(`{"type":"string","title":"Name","maxLength":2}`), `["abc"]`, "Name"},
		{one(`{"type":"string","title":"Mail","format":"email"}`), `["nobody"]`, "Mail"},
		{one(`{"type":"integer","title":"Count"}`), `["1.5"]`, "Count"},
		{one(`{"title":"Pick","enum":["a"]}`), `["a"]`, "Pick"},
		{one(`{"type":"array","title":"Pick","maxItems":1,"items":{"enum":["a","b"]}}`), `[["#0","#1"]]`, "Pick"},
	} {
		if got, err := fillIn(c.schema, c.values); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s gave %s and %v, want an error with %q", c.schema, c.values, got, err, c.want)
		}
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(one(`{"type":"array","items":{"anyOf":[{"const":1,"title":"a"}]},"default":[1]}`), `[["#0"]]`)
	f.Add(one(`{"type":"integer","minimum":0.5,"maximum":1e400,"default":2}`), `["2"]`)
	f.Fuzz(func(t *testing.T, schema, values string) {
		if !gjson.Valid(schema) || !gjson.Valid(values) {
			return
		}
		if got, err := fillIn(schema, values); err == nil && !json.Valid([]byte(got)) {
			t.Errorf("the answer %q is not JSON", got)
		}
	})
}
