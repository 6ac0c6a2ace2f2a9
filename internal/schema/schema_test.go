package schema

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func mustCompile(t *testing.T, text string) *Schema {
	t.Helper()
	s, err := Compile(json.RawMessage(text))
	if err != nil {
		t.Fatalf("Compile(%s): %v", text, err)
	}
	return s
}

// Each case wants its violations as "path keyword", joined by commas.
var validations = []struct{ schema, input, want string }{
	{`null`, `[1]`, ""},
	{`false`, `1`, " false schema"},
	{`{"type":"object"}`, `null`, " type"},
	{`{"type":"integer"}`, `"1"`, " type"},
	{`{"type":"integer"}`, `1.0`, ""},
	{`{"maximum":9007199254740992}`, `9007199254740993`, " maximum"},
	{`{"required":["a"],"properties":{"a":{"default":1}}}`, `{}`, " required"},
	{`{"properties":{"a/b~":{"enum":[1]},"c":{"minLength":2}}}`, `{"c":"é","a/b~":2}`, "/a~1b~0 enum,/c minLength"},
	{`{"additionalProperties":false}`, `{"a":1}`, " additionalProperties"},
	{`{"items":[{"type":"string"}]}`, `[1,2]`, "/0 type"},
	{`{"dependencies":{"a":["b"]}}`, `{"a":1}`, " dependencies"},
	{`{"$defs":{"n":{"type":"number"}},"items":{"$ref":"#/$defs/n"}}`, `[""]`, "/0 type"},
	{`{"oneOf":[{"type":"string"},{"minimum":2}]}`, `1`, " oneOf, type, minimum"},
	{`{"not":{}}`, `1`, " not"},
	{`{"contains":{"const":1}}`, `[2,3]`, " contains"},
	{`{"$ref":"#"}`, `1`, " $ref"},

	// Patterns are JavaScript's.
	{`{"pattern":"^(?!tmp)\\w+$"}`, `"tmp1"`, " pattern"},
	{`{"pattern":"^(?!tmp)\\w+$"}`, `"a1"`, ""},
	{`{"pattern":"^[a-z]+$"}`, `"a\n"`, " pattern"},
	{`{"pattern":"^\\d$"}`, `"٣"`, " pattern"},
	{`{"pattern":"^\\p{L}+$"}`, `"é"`, ""},

	// Later drafts and formats are ignored, but not properties that share their names.
	{`{"$schema":"https://json-schema.org/draft/2020-12/schema","prefixItems":[false]}`, `[1]`, ""},
	{`{"unevaluatedProperties":false,"dependentRequired":{"a":["b"]}}`, `{"a":1}`, ""},
	{`{"type":"string","nullable":true}`, `null`, " type"},
	{`{"items":{"format":"email"}}`, `["no"]`, ""},
	{`{"properties":{"format":{"type":"string"}}}`, `{"format":1}`, "/format type"},
	{`{"const":{"format":"a"}}`, `{"format":"a"}`, ""},

	{`{}`, `{"a":`, " type"},
	{`{"minimum":1}`, `1e999999999`, " type"},
	{`{"minimum":1}`, `[1e-999999999]`, " type"},
	{`{"minimum":1}`, `0e999999999`, " minimum"},
}

func TestValidate(t *testing.T) {
	for _, tt := range validations {
		passed, violations := mustCompile(t, tt.schema).Validate(json.RawMessage(tt.input))
		var got []string
		for _, v := range violations {
			got = append(got, v.InstancePath+" "+v.Keyword)
		}
		if strings.Join(got, ",") != tt.want || string(passed) != tt.input {
			t.Errorf("%s against %s: passed on %s, with %q (%s); want %q", tt.input, tt.schema, passed, got, violations, tt.want)
		}
	}
}

func TestAbsentInput(t *testing.T) {
	for _, tt := range []struct {
		schema, passed string
		valid          bool
	}{
		{``, ``, true},
		{`{}`, ``, true},
		{`{"type":"object"}`, `{}`, true},
		{`{"type":["null","object"]}`, `{}`, true},
		{`{"properties":{},"required":["a"]}`, `{}`, false},
		{`{"type":"string"}`, ``, false},
	} {
		passed, violations := mustCompile(t, tt.schema).Validate(nil)
		if string(passed) != tt.passed || (violations == nil) != tt.valid {
			t.Errorf("%+v: passed on %q, with %q", tt, passed, violations)
		}
	}
}

func TestCompileNamesTheFault(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	fileURL := url.URL{Scheme: "file", Path: filepath.ToSlash(file)}
	for text, mention := range map[string]string{
		`{"type":`:                              "not JSON",
		`"object"`:                              "(root)",
		`{"properties":{"a":{"type":"strng"}}}`: "/properties/a/type",
		`{"exclusiveMinimum":true}`:             "/exclusiveMinimum",
		`{"pattern":"("}`:                       "/pattern",
		`{"$ref":"#/definitions/gone"}`:         "#/definitions/gone",
		`{"$ref":"` + fileURL.String() + `"}`:   "outside the schema",
		`{"maximum":1e999999999}`:               "out of range",
	} {
		_, err := Compile(json.RawMessage(text))
		if err == nil || !strings.Contains(err.Error(), mention) || strings.Contains(err.Error(), location) {
			t.Errorf("Compile(%s) = %v, want a mention of %q", text, err, mention)
		}
	}
}

func TestRunawayPatternIsAMismatch(t *testing.T) {
	input := `"` + strings.Repeat("a", 80) + `!"`
	if _, violations := mustCompile(t, `{"pattern":"^(a|aa)+\\1$"}`).Validate(json.RawMessage(input)); len(violations) != 1 {
		t.Errorf("violations = %q", violations)
	}
}

func TestReportsStayShort(t *testing.T) {
	long := `"` + strings.Repeat("é", 5000) + `"`
	input := "[" + strings.Repeat(long+",", 99) + long + "]"
	_, violations := mustCompile(t, `{"items":{"pattern":"^rule$"}}`).Validate(json.RawMessage(input))
	text := violations.String()
	if len(violations) != maxViolations || len(text) > 4000 || !strings.HasSuffix(text, "^rule$'; and more") {
		t.Errorf("%d violations, in %d bytes: %s", len(violations), len(text), text)
	}
}

// FuzzValidate checks that no schema or input panics, and that a refusal has a reason.
func FuzzValidate(f *testing.F) {
	for _, tt := range validations {
		f.Add(tt.schema, tt.input)
	}
	f.Fuzz(func(t *testing.T, text, input string) {
		s, err := Compile(json.RawMessage(text))
		if err != nil {
			return
		}
		_, violations := s.Validate(json.RawMessage(input))
		if violations == nil && s != nil && input != "" && !json.Valid([]byte(input)) {
			t.Errorf("%q passed", input)
		}
		for _, v := range violations {
			if v.Keyword == "" || v.Message == "" {
				t.Errorf("no reason in %+v", v)
			}
		}
	})
}
