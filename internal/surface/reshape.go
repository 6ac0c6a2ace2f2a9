package surface

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// reshapeCard shows a card's own words, for which it has no field, above its children.
func reshapeCard(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	words, ok := takeMember(&rest, "description subtitle text")
	if !ok || words.value.Str == "" {
		return given
	}
	items := []string{`{"type":"text","content":` + words.value.Raw + "}"}
	children, ok := takeMember(&rest, childrenField.name)
	if !ok {
		children, ok = takeMember(&rest, childrenField.aliases)
	}
	if ok {
		r.each(join(at, "children"), children.value, func(_ int, child gjson.Result) { items = append(items, child.Raw) })
	}
	r.repair(at, "made %q a text, as children[0]", words.name)
	return append(rest, listMember("children", items))
}

// reshapeProgress takes a value that counts up to a total.
func reshapeProgress(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	total, _ := takeMember(&rest, "max total")
	value, _ := takeMember(&rest, "value current")
	if total.value.Num <= 0 || value.value.Type != gjson.Number {
		return given
	}
	r.repair(at, "read %s of %s as a percentage", clip(value.value.Raw), clip(total.value.Raw))
	return append(rest, member{"value", gjson.Parse(strconv.FormatFloat(100*value.value.Num/total.value.Num, 'f', 1, 64))})
}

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

// listMember returns a member whose value is a list of JSON texts.
func listMember(name string, items []string) member {
	return member{name, gjson.Parse("[" + strings.Join(items, ",") + "]")}
}
