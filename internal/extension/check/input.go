package check

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/schema"
)

// suggestedInput returns the input that a schema's author has written into it, or nil. It makes nothing
// up: an invented path or id would send the extension somewhere that its author never chose.
func suggestedInput(raw json.RawMessage) json.RawMessage {
	root := gjson.ParseBytes(raw)
	if whole := suggestion(root); whole != nil {
		return whole
	}
	properties, input := root.Get("properties").Map(), jsonx.Object{}
	for _, name := range root.Get("required").Array() {
		if value := suggestion(properties[name.Str]); value != nil {
			input = input.With(name.Str, value)
		}
	}
	if len(input) == 0 {
		return nil
	}
	return jsonx.Marshal(input)
}

func suggestion(of gjson.Result) json.RawMessage {
	for _, path := range []string{"examples.0", "default", "const", "enum.0"} {
		if value := of.Get(path); value.Exists() {
			return json.RawMessage(value.Raw)
		}
	}
	return nil
}

// badInput returns an input that a schema refuses, or nil if it finds none.
func badInput(raw json.RawMessage) json.RawMessage {
	compiled, err := schema.Compile(raw)
	if err != nil {
		return nil
	}
	values := []json.RawMessage{[]byte(`{}`), []byte(`-0.5`), []byte(`""`), []byte(`[]`), []byte(`true`)}
	var candidates []json.RawMessage
	for name := range gjson.GetBytes(raw, "properties").ForEach {
		for _, value := range values {
			candidates = append(candidates, jsonx.Marshal(jsonx.Object{}.With(name.Str, value)))
		}
	}
	for _, candidate := range append(candidates, values...) {
		if _, violations := compiled.Validate(candidate); violations != nil {
			return candidate
		}
	}
	return nil
}
