// Package jsonx writes JSON as a model should read it: compact, with markup unescaped, members in
// their order and every digit of every number.
package jsonx

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Marshal encodes v, which must be a value that encoding/json can always encode.
func Marshal(v any) json.RawMessage { return appendValue(nil, v) }

// appendValue spares an encoder for names and words, which are most of what Easel writes.
func appendValue(out []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		if !strings.ContainsFunc(v, func(c rune) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }) {
			return append(append(append(slices.Grow(out, len(v)+2), '"'), v...), '"')
		}
	case Object:
		out = append(slices.Grow(out, 32*len(v)), '{')
		for i, m := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(append(appendValue(out, m.Name), ':'), m.Value)
		}
		return append(out, '}')
	}
	buf := bytes.NewBuffer(out)
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(fmt.Sprintf("jsonx: encode %T: %v", v, err))
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// Compact writes a valid JSON text again without spaces or needless escapes.
func Compact(text string) json.RawMessage {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
		case '"':
			s := gjson.Parse(text[i:])
			out = appendValue(out, s.Str)
			i += len(s.Raw) - 1
		default:
			out = append(out, text[i])
		}
	}
	return out
}

// Depth returns how deeply the arrays and objects in text nest. The text need not be valid.
func Depth[T string | []byte](text T) int {
	depth, deepest := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth--
		}
	}
	return deepest
}

// An Object is a JSON object whose members keep their order.
type Object []Member

// A Member is one name and value of an [Object].
type Member struct {
	Name  string
	Value any
}

// With returns o with one more member.
func (o Object) With(name string, value any) Object {
	return append(o, Member{name, value})
}

// Unless returns o with one more member, unless its value is empty.
func (o Object) Unless(name, value string) Object {
	if value == "" {
		return o
	}
	return o.With(name, value)
}

// Members returns the members of v, which must encode as an object.
func Members(v any) Object {
	o := Object{}
	for name, value := range gjson.ParseBytes(Marshal(v)).ForEach {
		o = o.With(name.Str, json.RawMessage(value.Raw))
	}
	return o
}

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) { return Marshal(o), nil }
