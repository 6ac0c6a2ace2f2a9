package surface

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

// encoded matches the start of a JSON object or list, and not "[link](url)", "[1] a note" or "{name}".
var encoded = lazy.Regexp("^\\s*(```\\w*\\s*)?" +
	`(\{\s*["'}]|\[\s*["'{\[]|\[[-+\d\s.,eE]*\]\s*$|\[\s*(true|false|null)\s*[,\]]|"[\[{]\s*(\\"|\{))`)

func looksEncoded(s string) bool { return encoded().MatchString(s) }

var codeFence = lazy.Regexp("^\\s*```\\w*|```\\s*$")

// maxEncodedDepth leaves room for the deepest components, which take two levels each, and their contexts.
const maxEncodedDepth = 4 * MaxDepth

// decoded returns the object or list that v spells out, if v is such a string, and otherwise v.
func (r *reader) decoded(at string, v gjson.Result) (gjson.Result, bool) {
	if v.Type != gjson.String || !looksEncoded(v.Str) {
		return v, true
	}
	text := v.Str
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		text = codeFence().ReplaceAllString(text, "")
	}
	if jsonx.Depth(text) > maxEncodedDepth {
		r.exceed("%s nests deeper than the limit of %d levels.", at, MaxDepth)
		return v, false
	}
	text, err := standardJSON(text)
	if err != nil {
		r.refuse(at, "is a string with broken or cut-off JSON in it (%v); send the value itself, whole", err)
		return v, false
	}
	r.repair(at, "parsed a JSON string; send the value itself")
	return r.decoded(at, gjson.Parse(text))
}

// standardJSON forgives surplus closing brackets, trailing commas and comments.
func standardJSON(text string) (string, error) {
	var value json.RawMessage
	dec := json.NewDecoder(strings.NewReader(text))
	if dec.Decode(&value) == nil && strings.Trim(text[dec.InputOffset():], "}] \t\r\n") == "" {
		return string(value), nil
	}
	standard, err := hujson.Standardize([]byte(text))
	return string(standard), err
}
