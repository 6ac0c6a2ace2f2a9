// Package schema checks input against the JSON Schemas that extensions declare.
//
// Every schema is read as draft 7, whatever its $schema says. Patterns are ECMAScript's, format is
// ignored, nothing is coerced or defaulted, and a reference never reads a file or the network.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	// location is the address that a schema's relative references resolve against.
	location = "easel:///schema.json"
	// matchTime bounds one pattern match. A match that takes longer counts as a mismatch.
	matchTime = 500 * time.Millisecond
)

// A Schema is a compiled schema, safe for concurrent use. A nil Schema accepts anything.
type Schema struct {
	compiled    *jsonschema.Schema
	takesObject bool
}

// Compile compiles a schema. An empty or null one gives a nil [Schema].
func Compile(raw json.RawMessage) (*Schema, error) {
	if len(raw) == 0 || string(raw) == "null" {
		return nil, nil
	}
	doc, err := decode(raw)
	if err != nil {
		return nil, fmt.Errorf("invalid schema: %w", err)
	}
	dropIgnored(doc)

	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft7)
	c.UseLoader(jsonschema.SchemeURLLoader{})
	c.UseRegexpEngine(compilePattern)
	if err := c.AddResource(location, doc); err != nil {
		return nil, fmt.Errorf("invalid schema: %w", err)
	}
	compiled, err := c.Compile(location)
	if err != nil {
		return nil, fmt.Errorf("invalid schema: %w", explain(err))
	}
	return &Schema{compiled: compiled, takesObject: takesObject(doc)}, nil
}

// Validate checks input, which is empty when the caller gave none. It returns the input to pass on:
// absent input becomes {} if the schema describes an object, and otherwise is checked as null and
// stays absent.
func (s *Schema) Validate(input json.RawMessage) (json.RawMessage, Violations) {
	if s == nil {
		return input, nil
	}
	if len(input) == 0 && s.takesObject {
		input = json.RawMessage("{}")
	}
	var value any
	if len(input) > 0 {
		var err error
		if value, err = decode(input); err != nil {
			return input, Violations{{Keyword: "type", Message: err.Error()}}
		}
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value)); ok {
		return input, violations(failure)
	}
	return input, nil
}

func decode(raw json.RawMessage) (any, error) {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(raw))
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	return value, checkNumbers(value)
}

// checkNumbers refuses numbers that JavaScript cannot hold. The validator expands each number into
// a fraction, which for 1e999999999 it cannot do.
func checkNumbers(value any) (err error) {
	switch value := value.(type) {
	case json.Number:
		f, rangeErr := value.Float64()
		digits, _, _ := strings.Cut(strings.ToLower(string(value)), "e")
		if rangeErr != nil || len(value) > 1000 || f == 0 && strings.ContainsAny(digits, "123456789") {
			return fmt.Errorf("the number %.40s is out of range", value)
		}
	case []any:
		for _, item := range value {
			err = cmp.Or(err, checkNumbers(item))
		}
	case map[string]any:
		for _, member := range value {
			err = cmp.Or(err, checkNumbers(member))
		}
	}
	return err
}

// dropIgnored removes the keywords that the validator would act on and we must not.
func dropIgnored(schema any) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			dropIgnored(item)
		}
	case map[string]any:
		for keyword, value := range schema {
			switch keyword {
			case "$schema", "format":
				delete(schema, keyword)
			case "const", "enum", "default", "examples": // data, not schemas
			case "properties", "patternProperties", "dependencies", "definitions", "$defs":
				named, _ := value.(map[string]any)
				for _, sub := range named {
					dropIgnored(sub)
				}
			default:
				dropIgnored(value)
			}
		}
	}
}

func takesObject(schema any) bool {
	root, _ := schema.(map[string]any)
	types, _ := root["type"].([]any)
	return root["type"] == "object" || slices.Contains(types, "object") || root["properties"] != nil
}

// explain words a compile error without the library's internal addresses.
func explain(err error) error {
	if e, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](e.Err); ok {
			return errors.New(violations(failure).String())
		}
	}
	if e, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("$ref %q points outside the schema", e.URL)
	}
	return errors.New(strings.ReplaceAll(err.Error(), location, ""))
}

type pattern struct{ *regexp2.Regexp }

func compilePattern(expr string) (jsonschema.Regexp, error) {
	re, err := regexp2.Compile(expr, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = matchTime
	return pattern{re}, nil
}

func (p pattern) MatchString(s string) bool {
	matched, err := p.Regexp.MatchString(s)
	return matched && err == nil
}
