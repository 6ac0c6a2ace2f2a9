package surface

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// The children of a form are its options' previews, and an option has the index of its own. So a preview is keyed,
// read from files, updated and exported as any other component is.
var formKind = kind{
	record: record{name: "form", finish: finishForm, fields: []field{
		actionField,
		{name: "fields", shape: listOf(recordOf(&fieldRecord)), required: true, aliases: "inputs questions"},
		{name: "submit_label", shape: textShape, fallback: "Submit", aliases: "submit submit_text button_label"},
		contextField,
	}},
	identity: by("action"),
	likeness: by("context"),
	telltale: "fields",
	reshape:  reshapeForm,
	holder:   "fields",
	state:    3,
	act:      actOnForm,
	meaning:  meaningOfForm,
	asks:     func(Target) bool { return true },
	draft:    draftOfForm,
	needs:    assetsOfForm,
	notes: "The message holds each answer under its field's name: for a rank, its options' values in the user's order; for code, " +
		"the text, which starts as its default; for a file, a list of absolute paths; for a datetime, RFC 3339 in the user's zone. " +
		"Up to four previews stand side by side until one has the focus. With other, the answer may be any text. " +
		"A field that when hides is neither required nor sent; a list there means any of its values.",
	example: `{"type":"form","action":"deploy","fields":[{"name":"env","label":"Where?","type":"radio","required":true,"other":true,` +
		`"options":["staging",{"value":"live","description":"Customers see it"}]},{"name":"why","label":"Why?","when":{"env":"live"}}]}`,
}

// reshapeForm takes fields that are the members of an object, as the properties of a JSON Schema are, or that lie in steps.
func reshapeForm(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	fields, ok := takeMember(&rest, "fields")
	if !ok {
		return reshapeSteps(r, at, given)
	}
	if !fields.value.IsObject() {
		return given
	}
	var items []string
	for _, m := range membersOf(fields.value) {
		if !m.value.IsObject() {
			return given // it is one field
		}
		items = append(items, withMember(m.value, "name", m.name))
	}
	r.repair(join(at, "fields"), "read an object as a list of fields with its names")
	return append(rest, listMember("fields", items))
}

func reshapeSteps(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	steps, ok := takeMember(&rest, "steps pages")
	if !ok {
		return given
	}
	var items []string
	for _, step := range steps.value.Array() {
		title := step.Get("[step_title,title,label,name].0").Str
		if title == "" || !step.Get("fields.0").IsObject() {
			return given
		}
		for i, f := range step.Get("fields").Array() {
			if i == 0 {
				f.Raw = withMember(f, "step_title", title)
			}
			items = append(items, f.Raw)
		}
	}
	r.repair(join(at, steps.name), `read steps as fields, of which the first of each has a "step_title"`)
	return append(rest, listMember("fields", items))
}

// withMember returns the JSON of an object with one more member, unless it has that already.
func withMember(v gjson.Result, name, value string) string {
	var o jsonx.Object
	if !v.Get(name).Exists() {
		o = o.With(name, value)
	}
	for _, own := range membersOf(v) {
		o = o.With(own.name, json.RawMessage(own.value.Raw))
	}
	return string(jsonx.Marshal(o))
}

func finishForm(r *reader, at string, o object) {
	if context := o["context"]; context != nil {
		o["about"] = digest(context) // by which the page tells that it has changed, since JavaScript rounds long numbers
	}
	if _, unchanged := o["fields"].(json.RawMessage); unchanged {
		return
	}
	at = join(at, "fields")
	fields := o.list("fields")
	if len(fields) == 0 && !r.alone {
		r.refuse(at, "needs at least one field; to ask for a click alone, use a button")
	}
	if r.unique(at, fields, "name") {
		finishConditions(r, at, fields)
	}
	step := ""
	for i, f := range fields {
		if title := f.text("step_title"); title != "" && title == step {
			r.repair(index(at, i), "read fields with the same step_title as one step")
			delete(f, "step_title")
		} else if title != "" {
			step = title
		}
		for j, option := range f.list("options") {
			if preview, ok := option["preview"].(*Node); ok {
				checkPreview(r, join(index(join(index(at, i), "options"), j), "preview"), preview)
				option["preview"], o["children"] = len(o.children()), append(o.children(), preview)
			}
		}
	}
}

func checkPreview(r *reader, at string, preview *Node) {
	for n := range preview.all {
		if n.Type() == "form" {
			r.refuse(at, `cannot hold a form; to ask more about one option, add fields with "when"`)
		}
		if n.Type() == "preview" && r.alone {
			r.refuse(at, "cannot show a server here")
		}
		if _, named := n.File(); named && r.alone {
			r.refuse(at, "cannot name a file here")
		}
	}
}

func assetsOfForm(n *Node) []Asset {
	if n.fields["fields"].Get(`#(type=="code")`).Exists() {
		return []Asset{Editor}
	}
	return nil
}
