package dialog

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// A Field is one property of the schema that an asker wants filled in.
type Field struct {
	Name, Label, Help string
	Options           []Option
	// Secret keeps what is typed out of sight, and out of the timeline.
	Secret bool
	// Other, if set, lets the user type an answer that is none of the options.
	Other *Other
	// Schema is the property as the asker wrote it.
	Schema gjson.Result

	// control is the type of the form's field, and is empty for a yes that goes without saying.
	control string
	// required is set if the answer must have this property, and blank if that may be empty.
	required, blank bool
	low, high       gjson.Result
}

// An Option is one choice of a [Field].
type Option struct {
	Value              json.RawMessage
	Label, Description string
	// Preview is markdown.
	Preview string
	// Schema is the option as the asker wrote it.
	Schema gjson.Result
}

// Other says where an answer goes that is none of a field's options.
type Other struct {
	// Name is the property that takes the text.
	Name string
	// Choice is then the field's own value, if it needs one.
	Choice json.RawMessage
}

// Fields reads the flat JSON Schema of an elicitation, as MCP, ACP and Copilot's SDK all write it.
func Fields(schema gjson.Result) ([]Field, error) {
	properties := schema.Get("properties")
	if !schema.IsObject() || properties.Type != gjson.Null && !properties.IsObject() {
		return nil, fault.New(fault.InvalidArgument, `requestedSchema must be {"type":"object","properties":{…}}.`)
	}
	var fields []Field
	for name, property := range properties.ForEach {
		if !properties.IsObject() {
			break
		}
		required := slices.ContainsFunc(schema.Get("required").Array(), func(v gjson.Result) bool { return v.Str == name.Str })
		property = withoutNull(property)
		f := Field{Name: name.Str, Label: property.Get("title").Str, Help: property.Get("description").Str, Schema: property, required: required}
		if err := f.readType(); err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	if len(fields) == 1 {
		fields[0].standAlone()
	}
	return fields, nil
}

// withoutNull flattens "anyOf: [T, null]", which is how Python's MCP servers write an optional T.
func withoutNull(property gjson.Result) gjson.Result {
	rest := slices.DeleteFunc(property.Get("anyOf").Array(), func(s gjson.Result) bool { return s.Get("type").Str == "null" })
	if len(rest) != 1 || !rest[0].IsObject() || rest[0].Get("const").Exists() {
		return property
	}
	flat := jsonx.Object{}
	for _, schema := range []gjson.Result{rest[0], property} {
		for name, value := range schema.ForEach {
			if schema.Raw != property.Raw || name.Str != "anyOf" {
				flat = flat.With(name.Str, json.RawMessage(value.Raw))
			}
		}
	}
	return gjson.ParseBytes(jsonx.Marshal(flat))
}

func (f *Field) readType() error {
	s := f.Schema
	// A list of types is how a schema says that the value may also be null.
	types := slices.DeleteFunc(s.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "null" })
	typ := "string"
	if len(types) > 0 {
		typ = types[0].Str
	}
	options, choice := readOptions(s)
	switch {
	case typ == "array":
		options, choice = readOptions(s.Get("items"))
		f.control, f.low, f.high = "multiselect", s.Get("minItems"), s.Get("maxItems")
		f.blank = f.low.Num < 1
		if !choice {
			return fault.New(fault.InvalidArgument, "The field %q is a list, so its items need an enum or an anyOf to choose from.", f.Name)
		}
	case choice && len(options) > maxCards:
		f.control = "select"
	case choice:
		f.control = "radio"
	case typ == "boolean":
		f.control, f.blank = "checkbox", true // false is an answer
	case typ == "number" || typ == "integer":
		f.control, f.low, f.high = "number", s.Get("minimum"), s.Get("maximum")
	case typ == "string":
		if f.control = map[string]string{"date": "date", "date-time": "datetime"}[s.Get("format").Str]; f.control == "" {
			f.control, f.low, f.high = "text", s.Get("minLength"), s.Get("maxLength")
		}
	default:
		return fault.New(fault.InvalidArgument,
			"The field %q has the type %q. A dialog takes strings, numbers, booleans and lists of choices.", f.Name, typ)
	}
	if choice && len(options) == 0 {
		return fault.New(fault.InvalidArgument, "The field %q has nothing to choose from.", f.Name)
	}
	f.Options = options
	return nil
}

// maxCards is how many options are shown side by side, which is as many as have a number key.
const maxCards = 9

// readOptions reports whether a schema is a choice, and returns its options.
func readOptions(s gjson.Result) (options []Option, choice bool) {
	if values := s.Get("enum"); values.IsArray() {
		labels := s.Get("enumNames").Array()
		for i, v := range values.Array() {
			o := Option{Value: json.RawMessage(v.Raw), Label: v.String()}
			if i < len(labels) {
				o.Label = cmp.Or(labels[i].Str, o.Label)
			}
			options = append(options, o)
		}
		return options, true
	}
	for _, list := range []gjson.Result{s.Get("oneOf"), s.Get("anyOf")} {
		choice = choice || list.IsArray()
		for _, o := range list.Array() {
			if v := o.Get("const"); v.Exists() {
				options = append(options, Option{
					Value: json.RawMessage(v.Raw), Label: cmp.Or(o.Get("title").Str, v.String()), Description: o.Get("description").Str, Schema: o,
				})
			}
		}
	}
	return options, choice
}

// standAlone words the only field of a question, which the message has asked for already. It knows the
// schemas behind confirm and input by their shape, since that is all that the official SDK sends.
func (f *Field) standAlone() {
	switch {
	case f.Name == "confirmed" && f.control == "checkbox" && f.Label+f.Help == "":
		f.control = ""
	case f.Name == "value" && f.control == "text":
		f.blank = f.low.Num < 1 && !f.Schema.Get("format").Exists()
		f.Label = cmp.Or(f.Label, "Your answer")
	case f.Options != nil:
		f.Label = cmp.Or(f.Label, "Your choice")
	}
}

// settings returns what the form needs to know of a field, apart from its name, options and default.
func (f *Field) settings() object {
	o := object{"type": f.control, "label": cmp.Or(f.Label, f.Name), "help": f.Help, "required": f.required && !f.blank}
	whole := slices.ContainsFunc(f.Schema.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "integer" })
	bound := func(name string, v gjson.Result, round func(float64) float64) {
		switch {
		case v.Type != gjson.Number:
		case whole && v.Num != round(v.Num): // steps count from the lower bound
			o[name] = round(v.Num)
		default:
			o[name] = json.RawMessage(v.Raw)
		}
	}
	bound("min", f.low, math.Ceil)
	bound("max", f.high, math.Floor)
	if whole && f.control == "number" {
		o["step"] = 1
	}
	if format := map[string]string{"email": "email", "uri": "url"}[f.Schema.Get("format").Str]; format != "" && f.control == "text" {
		o["format"] = format
	}
	if f.Secret && f.control == "text" {
		o["secret"] = true
	}
	if f.Other != nil {
		o["other"] = true
	}
	return o
}

type object = map[string]any
