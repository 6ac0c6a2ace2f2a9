package surface

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
)

var formKind = kind{
	record: record{name: "form", finish: finishForm, fields: []field{
		actionField,
		{name: "fields", shape: listOf(recordOf(&fieldRecord)), required: true, aliases: "inputs"},
		{name: "submit_label", shape: textShape, fallback: "Submit", aliases: "submit submit_text button_label"},
		contextField,
	}},
	identity: by("action", "context"),
	telltale: "fields",
	reshape:  reshapeForm,
	state:    3,
	act:      actOnForm,
	meaning:  meaningOfForm,
	asks:     func(Target) bool { return true },
	draft:    draftOfForm,
	notes:    "The message holds each answer under its field's name.",
	example: `{"type":"form","action":"deploy","fields":[{"name":"env","label":"Where?","type":"radio","options":["staging","live"],` +
		`"required":true}]}`,
}

var fieldRecord = record{name: "Field", shorthand: "name", finish: finishField, fields: []field{
	{name: "name", shape: textShape, derived: true, aliases: "key id"},
	{name: "label", shape: textShape, derived: true, aliases: "title text"},
	{name: "type", derived: true, aliases: "input_type kind", shape: oneOf(
		"text string input email url tel", "number integer int float numeric", "textarea multiline",
		"select dropdown enum choice", "multiselect checkboxes", "radio radiogroup",
		"checkbox boolean bool toggle switch", "date",
	)},
	{name: "options", shape: optionsShape, aliases: "choices enum values items", doc: "for select, multiselect and radio"},
	{name: "required", shape: boolShape},
	{name: "default", shape: defaultShape, aliases: "default_value value initial checked"},
	{name: "placeholder", shape: textShape, quiet: true},
	{name: "help", shape: textShape, aliases: "help_text hint description"},
	{name: "min", shape: boundShape, aliases: "minimum min_length", quiet: true},
	{name: "max", shape: boundShape, aliases: "maximum max_length", doc: "of a number, date, text's length or count of choices", quiet: true},
}}

var optionRecord = record{name: "Option", shorthand: "value", finish: finishOption, fields: []field{
	{name: "value", shape: scalarShape, derived: true, aliases: "key id"},
	{name: "label", shape: textShape, derived: true, aliases: "text name title"},
}}

// reshapeForm takes fields that are the members of an object, as the properties of a JSON Schema are.
func reshapeForm(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	fields, _ := takeMember(&rest, "fields")
	if !fields.value.IsObject() {
		return given
	}
	var items []string
	for _, m := range membersOf(fields.value) {
		if !m.value.IsObject() {
			return given // it is one field
		}
		var field jsonx.Object
		if !m.value.Get("name").Exists() {
			field = field.With("name", m.name)
		}
		for _, own := range membersOf(m.value) {
			field = field.With(own.name, json.RawMessage(own.value.Raw))
		}
		items = append(items, string(jsonx.Marshal(field)))
	}
	r.repair(join(at, "fields"), "read an object as a list of fields with its names")
	return append(rest, listMember("fields", items))
}

// What a default, a bound or an option's value may be depends on the rest of its field, so these
// shapes pass it on as it came, and finishField reads it.
var (
	defaultShape = shape{typescript: "string | boolean | string[]", read: passOn}
	boundShape   = shape{typescript: "string", read: passOnScalar}
	scalarShape  = shape{typescript: "string", read: passOnScalar}
	optionsShape = func() shape {
		s := namedListOf(&optionRecord)
		s.hint, s.detail = "[string or {value, label}]", ""
		return s
	}()
)

func passOn(_ *reader, _ string, v gjson.Result) any { return v }

func passOnScalar(r *reader, at string, v gjson.Result) any {
	if !isScalar(v) {
		r.refuse(at, "must be a string or a number, not %s", clip(v.Raw))
		return nil
	}
	return v
}

func finishForm(r *reader, at string, o object) {
	if len(o.list("fields")) == 0 {
		r.refuse(join(at, "fields"), "needs at least one field; to ask for a click alone, use a button")
	}
	r.unique(join(at, "fields"), o.list("fields"), "name")
}

func finishOption(r *reader, at string, o object) {
	if v, ok := o["value"].(gjson.Result); ok {
		o["value"] = scalarText(v)
		if v.Type != gjson.String {
			o["literal"] = true // the answer is this number or boolean, not a string
		}
	}
	labelBy("value")(r, at, o)
}

func finishField(r *reader, at string, o object) {
	// A blank name would be no key for the answer, and a blank label no name for the input.
	for _, name := range []string{"name", "label"} {
		if strings.TrimSpace(o.text(name)) == "" {
			delete(o, name)
		}
	}
	labelBy("name")(r, at, o)
	options := o.list("options")
	if len(options) == 0 {
		delete(o, "options")
	}
	switch typ := o.text("type"); {
	case typ == "" && len(options) == 0:
		o["type"] = "text"
	case typ == "" || typ == "text" && len(options) > 0:
		r.repair(at, "read a field with options as a select")
		o["type"] = "select"
	case typ == "checkbox" && len(options) > 0:
		r.repair(at, "read a checkbox with options as a multiselect")
		o["type"] = "multiselect"
	case hasOptions(typ) && len(options) == 0:
		r.refuse(at, `%s needs "options" ([string or {value, label}])`, typ)
		return
	case !hasOptions(typ) && len(options) > 0:
		r.refuse(at, `%s takes no "options"; use select, multiselect or radio`, typ)
		return
	}
	r.unique(join(at, "options"), options, "value")
	finishBounds(r, at, o)
	if v, ok := o["default"].(gjson.Result); ok {
		o["default"] = readDefault(r, join(at, "default"), o, v)
		if o["default"] == nil {
			delete(o, "default")
		}
	}
}

func hasOptions(typ string) bool { return typ == "select" || typ == "multiselect" || typ == "radio" }

func finishBounds(r *reader, at string, o object) {
	typ := o.text("type")
	for _, name := range []string{"min", "max"} {
		v, ok := o[name].(gjson.Result)
		delete(o, name)
		switch {
		case !ok:
		case typ == "number" || typ == "date":
			o[name] = readTyped(r, join(at, name), typ, v)
		case typ == "text" || typ == "textarea" || typ == "multiselect":
			if n, err := strconv.ParseUint(scalarText(v), 10, 31); err == nil {
				o[name] = strconv.FormatUint(n, 10)
			} else {
				r.refuse(join(at, name), "must be a count, not %s", clip(v.Raw))
			}
		default:
			r.repair(at, "ignored %q, which a %s does not have", name, typ)
		}
	}
	if low, high := o.text("min"), o.text("max"); low != "" && high != "" && compareAs(typ, low, high) > 0 {
		r.refuse(at, "min %s is above max %s, so no answer could be sent", clip(low), clip(high))
	}
}

func readDefault(r *reader, at string, o object, v gjson.Result) any {
	switch typ := o.text("type"); typ {
	case "checkbox":
		return readBool(r, at, v)
	case "multiselect":
		chosen := []any{}
		r.each(at, v, func(i int, item gjson.Result) {
			chosen = append(chosen, readChoice(r, index(at, i), o.list("options"), item))
		})
		return chosen
	case "select", "radio":
		return readChoice(r, at, o.list("options"), v)
	case "number", "date":
		return readTyped(r, at, typ, v)
	default:
		return readText(r, at, v)
	}
}

// readChoice finds an option by its value, or else by its label or another letter case.
func readChoice(r *reader, at string, options []object, v gjson.Result) any {
	text := scalarText(v)
	if slices.ContainsFunc(options, func(o object) bool { return o["value"] == text }) {
		return text
	}
	var values []string
	for _, o := range options {
		if strings.EqualFold(o.text("value"), text) || strings.EqualFold(o.text("label"), text) {
			r.repair(at, "read %q as the option %q", clip(text), clip(o.text("value")))
			return o["value"]
		}
		values = append(values, o.text("value"))
	}
	r.refuse(at, "%s is not among the options: %s", clip(v.Raw), excerpt.Start(strings.Join(values, ", "), 200))
	return nil
}

// readTyped reads a number or a date as the text that its input shows.
func readTyped(r *reader, at, typ string, v gjson.Result) any {
	text := scalarText(v)
	if typ == "number" {
		number, ok := canonicalNumber(text)
		if !ok {
			r.refuse(at, "must be a number, not %s", clip(v.Raw))
			return nil
		}
		return number
	}
	// Only spellings with one reading: 01/02/2027 has two.
	for _, layout := range []string{
		time.DateOnly, "2006-1-2", "2006/1/2", time.RFC3339, "2006-01-02T15:04:05", time.DateTime,
		"January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006",
	} {
		if date, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			if date.Format(time.DateOnly) != text {
				r.repair(at, "read %q as %s", text, date.Format(time.DateOnly))
			}
			return date.Format(time.DateOnly)
		}
	}
	r.refuse(at, "must be a date as YYYY-MM-DD, not %s", clip(v.Raw))
	return nil
}

var typedNumber = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:(\.\d+)|\.)?([eE][-+]?\d{1,3})?$`)

// canonicalNumber makes a JSON number of one that a person typed, such as "+007" or ".5", with every digit kept.
func canonicalNumber(text string) (string, bool) {
	text = strings.TrimSpace(text)
	m := typedNumber.FindStringSubmatch(text)
	if m == nil || !strings.ContainsAny(strings.TrimSuffix(text, m[4]), "0123456789") {
		return "", false
	}
	if m[2] == "" {
		m[2] = "0"
	}
	return m[1] + m[2] + m[3] + m[4], true
}
