package surface

import (
	"slices"

	"github.com/tidwall/gjson"
)

var cardKind = kind{
	record:   record{name: "card", fields: []field{titleField, childrenField}, finish: finishContainer},
	doc:      "bordered panel",
	synonyms: map[string]object{"panel": nil, "section": nil},
	reshape:  reshapeCard,
	state:    2,
	grows:    "children",
	example:  `{"type":"card","title":"Release 2.4","children":[{"type":"text","content":"All checks passed."}]}`,
}

var stackKind = kind{
	record: record{name: "stack", finish: finishContainer, fields: []field{
		childrenField,
		{name: "direction", shape: oneOf("vertical column col", "horizontal row"), fallback: "vertical", aliases: "orientation"},
	}},
	synonyms: map[string]object{
		"vstack": nil, "column": nil, "container": nil, "group": nil,
		"hstack": {"direction": "horizontal"}, "row": {"direction": "horizontal"},
	},
	state:      2,
	grows:      "children",
	incidental: "direction",
	example:    `{"type":"stack","direction":"horizontal","children":[{"type":"badge","label":"Live"},{"type":"badge","label":"v2"}]}`,
}

var columnsKind = kind{
	record: record{name: "columns", finish: finishColumns, fields: []field{
		{name: "children", shape: childrenShape, fallback: []object{}, aliases: childrenField.aliases + " columns"},
		{name: "widths", shape: listOf(numberShape), aliases: "ratios ratio weights", doc: "relative"},
	}},
	doc:        "side by side",
	state:      2,
	grows:      "children",
	incidental: "widths",
	example:    `{"type":"columns","widths":[1,2],"children":[{"type":"badge","label":"Live"},{"type":"text","content":"In 3 regions"}]}`,
}

var dividerKind = kind{
	record:   record{name: "divider"},
	synonyms: map[string]object{"separator": nil, "hr": nil},
	example:  `{"type":"divider"}`,
}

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

func finishContainer(r *reader, at string, o object) {
	if len(o.children()) == 0 {
		r.repair(at, "has no children; to fill it, append to it with update_ui or draw the surface again")
	}
}

func finishColumns(r *reader, at string, o object) {
	finishContainer(r, at, o)
	widths, _ := o["widths"].([]any)
	if len(widths) == 0 {
		delete(o, "widths")
		return
	}
	for i, w := range widths {
		if w.(float64) <= 0 {
			r.refuse(index(join(at, "widths"), i), "must be above 0")
		}
	}
	if n := len(o.children()); n != len(widths) {
		r.repair(at, "ignored %d widths for %d children; the columns are equal", len(widths), n)
		delete(o, "widths")
	}
}
