package dialog

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// A form asks for some fields. It knows them and their options by position, so that the asker gets back its own
// names and values, even those that a form would repair or refuse, such as an empty string.
type form struct {
	surface.Form
	fields []Field
	// mark begins each option's value, which no text typed under Other can then be mistaken for.
	mark string
}

func newForm(fields []Field, accept string) (f form, err error) {
	f = form{fields: fields, mark: rand.Text()[:8] + "-"}
	var drawn []object
	for i, field := range fields {
		if field.control != "" {
			drawn = append(drawn, f.describe(i))
		}
	}
	if f.Form, err = parse(accept, drawn...); err != nil {
		return f, fault.New(fault.InvalidArgument, "requestedSchema cannot be drawn as a form: %v", err)
	}
	return f, nil
}

func parse(accept string, fields ...object) (surface.Form, error) {
	submit := "Send answer"
	if len(fields) == 0 {
		submit, fields = "Confirm", []object{}
	}
	submit = cmp.Or(accept, submit)
	return surface.ParseForm(jsonx.Marshal(object{"type": "form", "action": "answer", "submit_label": submit, "fields": fields}))
}

func nameAt(i int) string { return "f" + strconv.Itoa(i) }

func (f form) describe(i int) object {
	field := f.fields[i]
	o := field.settings()
	o["name"] = nameAt(i)
	var options []object
	for j, option := range field.Options {
		drawn := object{"value": f.mark + strconv.Itoa(j), "label": cmp.Or(strings.TrimSpace(option.Label), "(blank)")}
		if option.Description != "" {
			drawn["description"] = option.Description
		}
		if option.Preview != "" {
			drawn["preview"] = object{"type": "text", "content": option.Preview}
		}
		options = append(options, drawn)
	}
	if options != nil {
		o["options"] = options
	}
	// A default is only a convenience, so one that does not fit costs nothing else. A secret one would be stored.
	if preset := field.Schema.Get("default"); preset.Type != gjson.Null && !field.Secret {
		o["default"] = f.preset(field, preset)
		if _, err := parse("", o); err != nil {
			delete(o, "default")
		}
	}
	return o
}

func (f form) preset(field Field, v gjson.Result) any {
	if field.Options == nil {
		return json.RawMessage(v.Raw)
	}
	chosen := []string{}
	for i, option := range field.Options {
		if slices.ContainsFunc(v.Array(), func(v gjson.Result) bool { return v.String() == gjson.ParseBytes(option.Value).String() }) {
			chosen = append(chosen, f.mark+strconv.Itoa(i))
		}
	}
	switch {
	case field.control == "multiselect":
		return chosen
	case len(chosen) > 0:
		return chosen[0]
	}
	return nil
}

// read checks what the page sent. It returns the answer for the asker, and the same as a person reads it.
func (f form) read(values map[string]json.RawMessage) (jsonx.Object, []surface.Detail, error) {
	typed, details, err := f.Answer(values, nil)
	if err != nil {
		return nil, nil, err
	}
	answers, content := gjson.ParseBytes(jsonx.Marshal(typed)).Map(), jsonx.Object{}
	for i, field := range f.fields {
		switch v := answers[nameAt(i)]; {
		case field.control == "":
			content = content.With(field.Name, true)
		case field.Options != nil:
			content = f.withChoices(content, field, v)
		case field.required || v.String() != "":
			content = content.With(field.Name, json.RawMessage(v.Raw))
		}
	}
	return content, details, nil
}

func (f form) withChoices(content jsonx.Object, field Field, answer gjson.Result) jsonx.Object {
	chosen := []json.RawMessage{}
	for _, v := range answer.Array() {
		position, marked := strings.CutPrefix(v.Str, f.mark)
		switch i, err := strconv.Atoi(position); {
		case marked && err == nil && i >= 0 && i < len(field.Options):
			chosen = append(chosen, field.Options[i].Value)
		case v.Str != "" && field.Other != nil:
			content = content.With(field.Other.Name, v.Str)
			if field.Other.Choice != nil {
				chosen = append(chosen, field.Other.Choice)
			}
		}
	}
	switch {
	case field.control == "multiselect" && (field.required || len(chosen) > 0):
		return content.With(field.Name, chosen)
	case len(chosen) > 0:
		return content.With(field.Name, chosen[0])
	}
	return content
}
