package surface

import (
	"fmt"
	"strings"
)

// Describe lists every component and its fields for a model, a line each.
func Describe() string {
	var lines []string
	for _, k := range kinds {
		line := "- " + k.name + " " + k.describe()
		if k.doc != "" {
			line += " " + k.doc
		}
		lines = append(lines, line)
	}
	return strings.Join(append(lines, sourceDoc), "\n")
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

func (rec *record) describe() string {
	var parts []string
	for _, f := range rec.fields {
		if f.quiet {
			continue
		}
		part := f.name
		// Models are taught to send what finish could derive, since what they say is better than a guess.
		if !f.required && !f.derived && f.name != "children" {
			part += "?"
		}
		if f.shape.hint != "" {
			part += ": " + f.shape.hint
		}
		if f.doc != "" {
			part += fmt.Sprintf(" (%s)", f.doc)
		}
		parts = append(parts, part)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
