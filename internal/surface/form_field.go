package surface

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
)

var fieldRecord = record{name: "Field", shorthand: "name", finish: finishField, fields: []field{
	{name: "name", shape: textShape, derived: true, aliases: "key id"},
	{name: "label", shape: textShape, derived: true, aliases: "title text question"},
	{name: "type", derived: true, aliases: "input_type kind", shape: oneOf(
		"text string input email url tel", "number integer int float numeric", "textarea multiline",
		"select dropdown enum choice", "multiselect checkboxes", "radio radiogroup",
		"checkbox boolean bool toggle switch", "date", "time", "datetime datetime-local timestamp",
		"slider range", "rank ranking order reorder sortable", "code editor code_editor",
		"file files upload file_upload attachment image",
	)},
	{name: "options", shape: optionsShape, aliases: "choices enum values items"},
	{name: "other", shape: boolShape, aliases: "allow_other allow_custom"},
	{name: "required", shape: boolShape},
	{name: "default", shape: defaultShape, aliases: "default_value value initial checked"},
	{name: "placeholder", shape: textShape, quiet: true},
	{name: "help", shape: textShape, aliases: "help_text hint description"},
	{name: "min", shape: boundShape, aliases: "minimum min_length min_items", quiet: true},
	{
		name: "max", shape: boundShape, aliases: "maximum max_length max_items max_files", quiet: true,
		doc: "of a number, slider, date or time, a text's length, or the count of choices or files",
	},
	{name: "step", shape: boundShape, aliases: "increment multiple_of", doc: "of a slider or number", quiet: true},
	{name: "language", shape: textShape, aliases: "lang syntax", doc: "of code", quiet: true},
	{name: "format", shape: textFormatShape, doc: "of a text", quiet: true},
	{name: "secret", shape: boolShape, unlisted: true},
	{name: "step_title", shape: textShape, aliases: "page_title", doc: "begins a step"},
	{name: "when", shape: whenShape, aliases: "show_if show_when visible_if visible_when depends_on condition if"},
}}

var optionRecord = record{name: "Option", shorthand: "value", finish: finishOption, fields: []field{
	{name: "value", shape: scalarShape, derived: true, aliases: "key id"},
	{name: "label", shape: textShape, derived: true, aliases: "text name title"},
	{name: "description", shape: textShape, aliases: "help hint subtitle detail desc"},
	{name: "preview", shape: shape{typescript: "number", read: readChild}},
}}

// What a default, a bound or an option's value may be depends on the rest of its field, so these
// shapes pass it on as it came, and finishField reads it.
var (
	defaultShape = shape{typescript: "string | boolean | string[]", read: passOn}
	boundShape   = shape{typescript: "string", read: passOnScalar}
	scalarShape  = shape{typescript: "string", read: passOnScalar}
	optionsShape = func() shape {
		s := namedListOf(&optionRecord)
		s.hint, s.detail = "[string or {value, label, description?, preview?: component}]", ""
		return s
	}()
	// A JSON Schema has many more formats, and models copy those.
	textFormatShape = shape{typescript: `"email" | "url"`, hint: "email|url", read: func(r *reader, at string, v gjson.Result) any {
		if !among(v.Str, "email url uri") {
			r.repair(at, "ignored the format %s; there are email and url", clip(v.Raw))
			return nil
		}
		return oneOf("email", "url uri").read(r, at, v)
	}}
)

// takenBy has the types that take each of the settings which not all do.
var takenBy = []struct{ name, types string }{
	{"other", "select radio multiselect"},
	{"min", "text textarea code number slider date time datetime multiselect file"},
	{"max", "text textarea code number slider date time datetime multiselect file"},
	{"step", "number slider"},
	{"language", "code"},
	{"format", "text"},
	{"secret", "text"},
}

func passOn(_ *reader, _ string, v gjson.Result) any { return v }

func passOnScalar(r *reader, at string, v gjson.Result) any {
	if !isScalar(v) {
		r.refuse(at, "must be a string or a number, not %s", clip(v.Raw))
		return nil
	}
	return v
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
	for _, name := range []string{"name", "label", "step_title"} {
		if strings.TrimSpace(o.text(name)) == "" {
			delete(o, name)
		}
	}
	labelBy("name")(r, at, o)
	if o["secret"] == true && !r.alone {
		r.refuse(join(at, "secret"), "is not offered, since answers are stored and go to the model; ask the user to put it in a file")
	}
	before := r.faultCount
	if finishType(r, at, o); r.faultCount > before {
		return
	}
	if v, ok := o["step"].(gjson.Result); ok && !among(o.text("type"), "number slider") && o["step_title"] == nil {
		if _, number := canonicalNumber(scalarText(v)); !number {
			r.repair(at, `read "step" as "step_title"`)
			o["step_title"] = scalarText(v)
			delete(o, "step")
		}
	}
	for _, setting := range takenBy {
		if given := o[setting.name]; given != nil && !among(o.text("type"), setting.types) {
			if given != false {
				r.repair(at, "ignored %q, which a %s does not have", setting.name, o.text("type"))
			}
			delete(o, setting.name)
		}
	}
	finishOptions(r, at, o)
	finishBounds(r, at, o)
	if v, ok := o["default"].(gjson.Result); ok {
		if o["default"] = readDefault(r, at, o, v); o["default"] == nil {
			delete(o, "default")
		}
	}
	if o["type"] == "slider" && r.faultCount == before {
		finishSlider(r, at, o)
	}
}

// finishType makes the type agree with the rest of the field.
func finishType(r *reader, at string, o object) {
	offers := len(o.list("options")) > 0
	if !offers {
		delete(o, "options")
	}
	switch typ := o.text("type"); {
	case (typ == "" || typ == "textarea") && !offers && o["language"] != nil:
		r.repair(at, "read a field with a language as code")
		o["type"] = "code"
	case typ == "" && !offers:
		o["type"] = "text"
	case typ == "" || typ == "text" && offers:
		r.repair(at, "read a field with options as a select")
		o["type"] = "select"
	case typ == "checkbox" && offers:
		r.repair(at, "read a checkbox with options as a multiselect")
		o["type"] = "multiselect"
	case hasOptions(typ) && !offers:
		r.refuse(at, `%s needs "options" ([string or {value, label}])`, typ)
	case !hasOptions(typ) && offers:
		r.refuse(at, `%s takes no "options"; use select, multiselect, radio or rank`, typ)
	}
}

func hasOptions(typ string) bool { return among(typ, "select multiselect radio rank") }

func finishOptions(r *reader, at string, o object) {
	options := o.list("options")
	r.unique(join(at, "options"), options, "value")
	isOther := func(option object) bool { return among(strings.TrimRight(option.text("label"), ".…:"), "other") }
	if i := slices.IndexFunc(options, isOther); i >= 0 && len(options) > 1 && o["other"] == true {
		r.repair(at, `left out the option %q, which "other" adds`, options[i].text("label"))
		o["options"] = slices.Delete(options, i, i+1)
	}
}

func finishBounds(r *reader, at string, o object) {
	typ := o.text("type")
	if typ == "slider" {
		for name, usual := range map[string]string{"min": "0", "max": "100"} {
			if o[name] == nil {
				o[name] = gjson.Parse(usual)
			}
		}
	}
	for _, name := range []string{"min", "max", "step"} {
		v, ok := o[name].(gjson.Result)
		delete(o, name)
		switch {
		case !ok:
		case name == "step" && v.Str == "any":
			r.repair(at, `read the step "any" as none`)
		case isTyped(typ):
			o[name] = readTyped(r, join(at, name), typ, v)
		default:
			if n, err := strconv.ParseUint(scalarText(v), 10, 31); err == nil {
				o[name] = strconv.FormatUint(n, 10)
			} else {
				r.refuse(join(at, name), "must be a count, not %s", clip(v.Raw))
			}
		}
	}
	if step := o.text("step"); step != "" && exact(step).Sign() <= 0 {
		r.refuse(join(at, "step"), "must be above 0")
	}
	if low, high := o.text("min"), o.text("max"); low != "" && high != "" && compareAs(typ, low, high) > 0 {
		r.refuse(at, "min %s is above max %s, so no answer could be sent", clip(low), clip(high))
	}
}

func readDefault(r *reader, at string, o object, v gjson.Result) any {
	if o["type"] == "code" {
		return readCode(r, at, o, v)
	}
	at = join(at, "default")
	switch typ := o.text("type"); {
	case typ == "checkbox":
		return readBool(r, at, v)
	case typ == "multiselect" || typ == "rank":
		chosen := []any{}
		r.each(at, v, func(i int, item gjson.Result) {
			if value := readChoice(r, index(at, i), o.list("options"), item); !slices.Contains(chosen, value) {
				chosen = append(chosen, value)
			}
		})
		return chosen
	case hasOptions(typ):
		return readChoice(r, at, o.list("options"), v)
	case typ == "file":
		r.repair(at, "ignored it, since only the user can attach a file")
		return nil
	case isTyped(typ):
		return readTyped(r, at, typ, v)
	default:
		return readText(r, at, v)
	}
}

// readCode reads the text that a code field starts with.
func readCode(r *reader, at string, o object, v gjson.Result) any {
	if v.Type == gjson.JSON && among(o.text("language"), "json") {
		r.repair(join(at, "default"), "read a JSON value as its text")
		return strings.TrimSpace(v.Get("@pretty").Raw)
	}
	if o["default"] = readText(r, join(at, "default"), v); !among(o.text("language"), "markdown md") {
		if language := r.unfence(at, o, "default"); language != "" && o["language"] == nil {
			o["language"] = language
		}
	}
	return o["default"]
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
