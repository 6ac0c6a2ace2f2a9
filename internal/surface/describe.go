package surface

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
)

// Index lists every component for a model, a line each, with the fields that most calls need.
func Index() string {
	var lines []string
	for _, k := range kinds {
		lines = append(lines, strings.TrimSpace("- "+k.name+" "+k.describe(false)+" "+k.doc))
	}
	return strings.Join(append(lines, sourceDoc), "\n")
}

// A Description is all that a model needs to know of one type of component.
type Description struct {
	Type    string          `json:"type"`
	Fields  string          `json:"fields"`
	Notes   string          `json:"notes,omitempty"`
	Example json.RawMessage `json:"example"`
}

var describeRecord = record{name: "describe_ui", fields: []field{
	{name: "components", shape: listOf(textShape), aliases: "component types type names"},
}}

// Describe reads describe_ui's arguments, which must be valid JSON, and describes the types that they name.
func Describe(arguments json.RawMessage) ([]Description, error) {
	r := &reader{kinds: kinds}
	names, _ := r.arguments(&describeRecord, arguments)["components"].([]any)
	var list []Description
	for i, name := range names {
		k := r.kindOf(index("components", i), &[]member{memberOf("type", name)}, object{})
		if k != nil && !slices.ContainsFunc(list, func(d Description) bool { return d.Type == k.name }) {
			notes := k.notes
			if k.doc != "" {
				notes = strings.TrimSpace(strings.ToUpper(k.doc[:1]) + k.doc[1:] + ". " + notes)
			}
			list = append(list, Description{k.name, k.describe(true), notes, json.RawMessage(k.example)})
		}
	}
	return list, r.err(fault.InvalidArgument)
}

// Types returns the names of the components.
func Types() []string { return kindNames(kinds) }

func kindNames(kinds []*kind) []string {
	var names []string
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// describe lists the record's fields: all of them, or else those that are not quiet.
func (rec *record) describe(all bool) string {
	var parts []string
	for _, f := range rec.fields {
		if f.unlisted || f.quiet && !all {
			continue
		}
		part, hint := f.name, f.shape.hint
		// Models are taught to send what finish could derive, since what they say is better than a guess.
		if !f.required && !f.derived && f.name != "children" {
			part += "?"
		}
		if all && hint != "" {
			hint = f.shape.detailed()
		}
		if hint != "" {
			part += ": " + hint
		}
		if fallback, ok := f.fallback.(string); ok && all {
			part += fmt.Sprintf(" = %q", fallback)
		}
		if f.doc != "" {
			part += fmt.Sprintf(" (%s)", f.doc)
		}
		parts = append(parts, part)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
