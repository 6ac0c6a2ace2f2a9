package extension

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

// A model's API refuses a whole request for one tool that breaks its rules. These are Claude's, the strictest.
const maxListedName = 64 - len("mcp__easel__")

var (
	propertyKey = lazy.Regexp(`^[a-zA-Z0-9_.-]{1,64}$`)
	metaSchema  = sync.OnceValue(func() *jsonschema.Schema { return jsonschema.NewCompiler().MustCompile(jsonschema.Draft2020.String()) })
)

// Listed returns the tool as an agent may be shown it, and what had to change for that. A long name is
// shortened. A schema that would be refused keeps only its sound properties, and goes whole into the description.
func (t Tool) Listed() (listed Tool, changes []string) {
	if len(t.Name) > maxListedName {
		sum := sha256.Sum256([]byte(t.Name))
		t.Name = fmt.Sprintf("%s_%x", t.Name[:maxListedName-9], sum[:4])
		changes = append(changes, fmt.Sprintf("its name is over %d characters", maxListedName))
	}
	schema := gjson.ParseBytes(t.Parameters)
	flaw := schemaFlaw(schema)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if schema.Get(keyword).Exists() {
			flaw = "its parameters have " + keyword + " at the top level"
		}
	}
	if flaw == "" {
		return t, changes
	}
	sound := jsonx.Object{}
	for name, property := range schema.Get("properties").ForEach {
		// A reference would lead nowhere without the rest of the schema.
		if propertyKey().MatchString(name.Str) && schemaFlaw(property) == "" && !strings.Contains(property.Raw, `"$ref"`) {
			sound = sound.With(name.Str, json.RawMessage(property.Raw))
		}
	}
	t.Description = strings.TrimSpace(t.Description + "\nThe full schema of its arguments: " + string(t.Parameters))
	t.Parameters = jsonx.Marshal(jsonx.Object{}.With("type", "object").With("properties", sound).With("additionalProperties", true))
	return t, append(changes, flaw)
}

func schemaFlaw(schema gjson.Result) string {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(schema.Raw))
	if err != nil || metaSchema().Validate(value) != nil {
		return "its parameters are not a valid JSON Schema of draft 2020-12"
	}
	return keyFlaw(schema)
}

func keyFlaw(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return ""
	}
	for keyword, child := range value.ForEach {
		if keyword.Str != "properties" || !child.IsObject() {
			if flaw := keyFlaw(child); flaw != "" {
				return flaw
			}
			continue
		}
		for name, property := range child.ForEach {
			if !propertyKey().MatchString(name.Str) {
				return fmt.Sprintf(`the name of its parameter %.70q is not 1 to 64 letters, digits, "_", "." and "-"`, name.Str)
			}
			if flaw := keyFlaw(property); flaw != "" {
				return flaw
			}
		}
	}
	return ""
}
