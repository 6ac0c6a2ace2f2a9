package surface

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// A field's "when" has, for each field that it depends on, the answers to that which show it.
type condition map[string][]string

var whenShape = shape{typescript: "Record<string, string[]>", hint: "{name: value}", read: func(r *reader, at string, v gjson.Result) any {
	v, ok := r.decoded(at, v)
	if ok && !v.IsObject() {
		r.refuse(at, `must name a field and the answer that shows this one, as {"env":"live"} does, not %s`, clip(v.Raw))
	}
	if !v.IsObject() {
		return nil
	}
	return membersOf(v) // finishConditions reads them, once all fields are known
}}

func finishConditions(r *reader, at string, fields []object) {
	byName := make(map[string]object, len(fields))
	for _, f := range fields {
		byName[f.text("name")] = f
	}
	for i, f := range fields {
		given, _ := f["when"].([]member)
		if delete(f, "when"); len(given) > 0 {
			f["when"] = readCondition(r, join(index(at, i), "when"), given, byName)
		}
	}
	ends := map[string]bool{} // false while the search is within it
	var hasEnd func(name string) bool
	hasEnd = func(name string) bool {
		if _, seen := ends[name]; !seen {
			ends[name] = false
			when, _ := byName[name]["when"].(condition)
			ends[name] = !slices.ContainsFunc(slices.Collect(maps.Keys(when)), func(on string) bool { return !hasEnd(on) })
		}
		return ends[name]
	}
	if i := slices.IndexFunc(fields, func(f object) bool { return !hasEnd(f.text("name")) }); i >= 0 {
		r.refuse(join(index(at, i), "when"), "leads to a field that depends on itself, and so could never be shown")
	}
}

func readCondition(r *reader, at string, given []member, fields map[string]object) condition {
	rest := slices.Clone(given)
	name, named := takeMember(&rest, "field name")
	value, valued := takeMember(&rest, "value equals is in eq values")
	if named && valued && len(rest) == 0 && (fields[name.name] == nil || fields[value.name] == nil) {
		r.repair(at, "read {%s, %s} as {name: value}", name.name, value.name)
		given = []member{{name.value.Str, value.value}}
	}
	when := condition{}
	for _, m := range given {
		at, on := join(at, clip(m.name)), fields[m.name]
		if on == nil {
			r.refuse(at, `is not the name of one of the form's fields; write it as {"name of a field":"its answer"}`)
			continue
		}
		values := m.value.Array()
		if len(values) == 0 {
			r.refuse(at, "is empty, so the field could never be shown")
		}
		for _, v := range values {
			text, _ := readExpected(r, at, on, v).(string)
			when[m.name] = append(when[m.name], text)
		}
	}
	return when
}

// readExpected reads an answer that a field could be given.
func readExpected(r *reader, at string, on object, v gjson.Result) any {
	switch typ := on.text("type"); {
	case among(typ, "rank file datetime"):
		r.refuse(at, "is a %s, on which no field can depend", typ)
	case typ == "checkbox":
		return strconv.FormatBool(readBool(r, at, v) == true)
	case hasOptions(typ):
		return readChoice(r, at, on.list("options"), v)
	case isTyped(typ):
		return readTyped(r, at, typ, v)
	case v.IsBool():
		r.refuse(at, "is a %s, whose answer is never %s; give the text that shows this field", typ, v.Raw)
	default:
		return readText(r, at, v)
	}
	return nil
}

// shownFields returns the fields that the answers show. One that depends on a hidden field is hidden.
func shownFields(n *Node, answers members) []formField {
	var fields []formField
	byName, known := map[string]formField{}, map[string]bool{}
	for _, v := range n.fields["fields"].ForEach {
		fields = append(fields, v.Map())
		byName[v.Get("name").Str] = fields[len(fields)-1]
	}
	var shown func(name string) bool
	shown = func(name string) bool {
		if _, seen := known[name]; !seen {
			known[name] = false
			for on, expected := range byName[name]["when"].ForEach {
				if !shown(on.Str) || !byName[on.Str].holds(answers[on.Str], expected.Array()) {
					return false
				}
			}
			known[name] = true
		}
		return known[name]
	}
	return slices.DeleteFunc(fields, func(f formField) bool { return !shown(f["name"].Str) })
}

// holds reports whether the answer to a field, or one of its choices, is among those expected.
func (f formField) holds(answer gjson.Result, expected []gjson.Result) bool {
	return slices.ContainsFunc(expected, func(want gjson.Result) bool {
		switch f["type"].Str {
		case "checkbox":
			return answer.Bool() == want.Bool()
		case "number", "slider":
			number, ok := canonicalNumber(answer.String())
			return ok && compareAs("number", number, want.Str) == 0
		default:
			return slices.ContainsFunc(answer.Array(), func(v gjson.Result) bool { return v.String() == want.Str })
		}
	})
}
