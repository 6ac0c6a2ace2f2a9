package surface

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

var tabsKind = kind{
	record: record{name: "tabs", finish: finishContainer, fields: []field{
		{name: "children", shape: panesShape, fallback: []object{}, aliases: panesAliases},
	}},
	synonyms: map[string]object{"tabgroup": nil, "tabview": nil, "tabset": nil},
	telltale: "tabs",
	reshape:  reshapeTabs,
	state:    3,
	grows:    "children",
	example:  `{"type":"tabs","children":[{"type":"tab","label":"Summary","children":[{"type":"text","content":"All is well."}]}]}`,
}

var tabKind = kind{
	record: record{name: "tab", finish: finishTab, fields: []field{
		{name: "label", shape: textShape, required: true, aliases: tabLabelAliases},
		{name: "children", shape: childrenShape, fallback: []object{}, aliases: childrenField.aliases + " component"},
	}},
	identity: by("label"),
	grows:    "children",
	example:  `{"type":"tab","label":"Summary","children":[{"type":"text","content":"All is well."}]}`,
}

const (
	tabLabelAliases = "title name heading header"
	// paneTypes are the types that only group their children, and so can stand for a tab.
	paneTypes = "tab tab_panel tab_item pane page card panel section"
)

var panesShape = listOf(shape{typescript: "TabNode", hint: "tab", read: readPane})

// readPane reads a child of tabs. One that is some other component gets a tab of its own, named after it.
func readPane(r *reader, at string, v gjson.Result) any {
	v, ok := r.decoded(at, v)
	if !ok {
		return nil
	}
	given := membersOf(v)
	label, labelled := takeMember(&given, "label")
	if !labelled {
		label, labelled = takeMember(&given, tabLabelAliases)
	}
	if !v.IsObject() || !labelled {
		r.refuse(at, `must be {"type":"tab","label":"...","children":[...]}, not %s`, clip(v.Raw))
		return nil
	}
	typ, typed := takeMember(&given, "type")
	switch {
	case typed && !among(typ.value.Str, paneTypes):
		r.repair(at, "put a component in a tab of its own")
		given = []member{{"children", gjson.Parse("[" + v.Raw + "]")}}
		label.name = "label"
	case typed && typ.value.Str != "tab":
		r.repair(at, "read type %q as \"tab\"", clip(typ.value.Str))
	}
	return r.node(at, append(given, label, memberOf("type", "tab")))
}

// reshapeTabs takes labels that are listed beside the panes, or are the names of an object's members.
func reshapeTabs(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	labels, listed := takeMember(&rest, "labels titles tabs")
	listed = listed && labels.value.Get("0").Type == gjson.String
	if !listed {
		rest = slices.Clone(given)
	}
	panes, ok := takeMember(&rest, "children "+panesAliases)
	var named []member
	switch contents := panes.value.Array(); {
	case ok && listed && len(contents) == len(labels.value.Array()):
		for i, label := range labels.value.Array() {
			named = append(named, member{label.String(), contents[i]})
		}
	case ok && !listed && panes.value.IsObject():
		named = membersOf(panes.value)
		if slices.ContainsFunc(named, func(m member) bool { return m.value.Type != gjson.JSON }) {
			return given // it is one tab
		}
	default:
		return given
	}
	r.repair(at, "paired labels with contents; send children as [{type: \"tab\", label, children}]")
	tabs := make([]string, len(named))
	for i, m := range named {
		tabs[i] = `{"label":` + string(jsonx.Marshal(m.name)) + `,"children":` + m.value.Raw + "}"
	}
	return append(rest, listMember("children", tabs))
}

const panesAliases = "tabs items panes panels pages content"

func finishTab(r *reader, at string, o object) {
	if strings.TrimSpace(o.text("label")) == "" {
		r.refuse(join(at, "label"), "must name the tab")
	}
}
