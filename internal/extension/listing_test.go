package extension_test

import (
	"strings"
	"testing"

	"github.com/easel/easel/internal/extension"
)

func TestToolsAreListedAsModelsAcceptThem(t *testing.T) {
	const start, sound = `{"type":"object","properties":{"q":{"type":"string"}`, `},"additionalProperties":true}`
	for rest, flaw := range map[string]string{
		`,"properties":{"anyOf":[{"type":"null"}]}},"$schema":"http://json-schema.org/draft-07/schema#"}`: "",
		`},"oneOf":[{"required":["q"]}]}`:       "oneOf at the top level",
		`,"$a b":{}}}`:                          `"$a b"`,
		`,"deep":{"properties":{"a[]":{}}}}}`:   `"a[]"`,
		`,"n":{"type":"strng"}}}`:               "not a valid JSON Schema",
		`,"pair":{"items":[{"type":"null"}]}}}`: "not a valid JSON Schema",
	} {
		tool := extension.Tool{Name: "find", Description: "Finds.", Parameters: []byte(start + rest)}
		listed, changes := tool.Listed()
		if flaw == "" {
			equal(t, listed, tool)
			equal(t, changes, nil)
			continue
		}
		contains(t, strings.Join(changes, "; "), flaw)
		contains(t, listed.Description, "Finds.", start+rest)
		equal(t, string(listed.Parameters), start+sound)
	}
}
