package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A model reads these reports, so they stay short whatever the input's size.
const (
	maxViolations = 50
	maxSpelledOut = 8
	maxMessage    = 400
)

// A Violation is one way in which a value fails a schema, under the names that Ajv uses.
type Violation struct {
	InstancePath string `json:"instancePath"` // a JSON pointer, empty for the root
	Keyword      string `json:"keyword"`
	Message      string `json:"message"`
}

// Violations are the first fifty faults of one value, in the order of their paths.
type Violations []Violation

// String spells out the first few violations on one line.
func (vs Violations) String() string {
	var parts []string
	for _, v := range vs[:min(len(vs), maxSpelledOut)] {
		parts = append(parts, cmp.Or(v.InstancePath, "(root)")+": "+v.Message)
	}
	if len(vs) > maxSpelledOut {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, "; ")
}

func violations(failure *jsonschema.ValidationError) Violations {
	printer := message.NewPrinter(language.English)
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	var found Violations
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		switch e.ErrorKind.(type) {
		case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf: // these only hold their causes
		default:
			v := Violation{Keyword: keyword(e.ErrorKind), Message: shorten(e.ErrorKind.LocalizedString(printer))}
			for _, token := range e.InstanceLocation {
				v.InstancePath += "/" + escape.Replace(token)
			}
			found = append(found, v)
		}
		switch e.ErrorKind.(type) {
		case *kind.Contains, *kind.PropertyNames: // their causes would blame values that are allowed
		default:
			for _, cause := range e.Causes {
				visit(cause)
			}
		}
	}
	visit(failure)
	slices.SortStableFunc(found, func(a, b Violation) int { return cmp.Compare(a.InstancePath, b.InstancePath) })
	found = slices.Compact(found)
	return found[:min(len(found), maxViolations)]
}

func keyword(k jsonschema.ErrorKind) string {
	switch k.(type) {
	case *kind.Not:
		return "not"
	case *kind.FalseSchema:
		return "false schema"
	case *kind.Dependency:
		return "dependencies"
	}
	if path := k.KeywordPath(); len(path) > 0 {
		return path[0]
	}
	return "$ref" // a cycle of references
}

// shorten keeps both ends of a long message, which quotes the value first and the rule last.
func shorten(text string) string {
	if len(text) <= maxMessage {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s…%s", text[:maxMessage/2], text[len(text)-maxMessage/2:]), "")
}
