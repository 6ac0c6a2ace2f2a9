package surface

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var tableKind = kind{
	record: record{name: "table", finish: finishTable, fields: withData(
		titleField,
		field{
			name: "row_actions", shape: listOf(recordOf(&rowActionRecord)), aliases: "actions row_action buttons", doc: "send {rows}", private: true,
		},
		field{name: "selectable", shape: boolShape, aliases: "select selection multiselect checkboxes", private: true},
		field{name: "sort", shape: recordOf(&sortRecord), aliases: "sort_by order_by default_sort"},
		limitField,
		columnsField,
	)},
	identity: tableIdentity,
	telltale: "rows",
	state:    3,
	grows:    "rows",
	act:      actOnTable,
	meaning:  tableMeaning,
	path:     "source",
	data:     dataOf,
	notes: "The user can sort, filter and download it. With selectable, a row action also takes all the ticked rows. " +
		"Changes to editable columns come back together as {edits}; no file is written. limit keeps the first rows by sort. " +
		sourceNotes,
	example: `{"type":"table","columns":["job",{"key":"secs","label":"Seconds"}],"rows":[{"job":"lint","secs":41}],` +
		`"row_actions":[{"label":"Rerun","action":"rerun"}]}`,
}

var columnRecord = record{name: "Column", shorthand: "key", finish: labelBy("key"), fields: []field{
	{name: "key", shape: textShape, derived: true, aliases: "field name id accessor data_index"},
	{name: "label", shape: textShape, derived: true, aliases: "header title text"},
	{name: "format", shape: formatShape, aliases: "type render"},
	{name: "colors", shape: colorsShape, aliases: "colours color_map badge_colors", quiet: true},
	{name: "editable", shape: boolShape, aliases: "edit", quiet: true},
	{name: "nested", shape: boolShape, quiet: true, doc: "set by Easel"},
}}

var sortRecord = record{name: "Sort", shorthand: "key", fields: []field{
	{name: "key", shape: textShape, required: true, aliases: "column field by"},
	{
		name: "descending", shape: shape{typescript: "boolean", hint: "bool", read: readDescending},
		fallback: false, aliases: "desc direction order dir",
	},
}}

var (
	columnsShape = namedListOf(&columnRecord)
	// Rows can be read only once the columns are known, so finishTable does that.
	rowsShape = shape{
		hint: "[{<key>: value}]",
		read: passOn,
	}
)

var (
	formatShape = shape{typescript: `"number" | "badge" | "link"`, hint: "number|badge|link", read: readFormat}
	colorsShape = shape{hint: "{<value>: color as badge}", typescript: "Record<string, " + colorField.shape.typescript + ">", read: readColors}
)

// readFormat refuses nothing, since a cell in a format that is not known is still shown.
func readFormat(r *reader, at string, v gjson.Result) any {
	for _, words := range []string{"number numeric integer int float decimal currency percent", "badge status tag chip", "link url href"} {
		if format, _, _ := strings.Cut(words, " "); among(v.Str, words) {
			if v.Str != format {
				r.repair(at, "read %q as %q", clip(v.Str), format)
			}
			return format
		}
	}
	if !among(v.Str, "text string") {
		r.repair(at, "showed the format %s as text; the formats are number, badge and link", clip(v.Raw))
	}
	return nil
}

// readColors reads the badge colour of each value.
func readColors(r *reader, at string, v gjson.Result) any {
	if v, _ = r.decoded(at, v); !v.IsObject() {
		r.refuse(at, `must give each value a color, as in {"slow":"error"}, not %s`, clip(v.Raw))
		return nil
	}
	colors := map[string]any{}
	for _, m := range membersOf(v) {
		if color := colorField.shape.read(r, join(at, clip(m.name)), m.value); color != nil {
			colors[m.name] = color
		}
	}
	return colors
}

func finishTable(r *reader, at string, o object) {
	if len(o.list("row_actions")) == 0 {
		delete(o, "row_actions")
	}
	for _, c := range o.list("columns") {
		if c["colors"] != nil && c["format"] == nil {
			c["format"] = "badge"
		}
	}
	finishData(r, at, o)
	if sort, ok := o["sort"].(object); ok && len(o.list("columns")) > 0 &&
		!slices.ContainsFunc(o.list("columns"), func(c object) bool { return c["key"] == sort["key"] }) {
		r.refuse(join(at, "sort"), "%q is not the key of one of the table's columns", clip(sort.text("key")))
	}
}

// readDescending also takes the name of a direction.
func readDescending(r *reader, at string, v gjson.Result) any {
	if among(v.Str, "asc ascending desc descending") {
		return among(v.Str, "desc descending")
	}
	return readBool(r, at, v)
}

func tableIdentity(n *Node) (keys []any) {
	if source := n.text("source"); source != "" {
		return []any{"source", source}
	}
	for _, c := range n.fields["columns"].ForEach {
		keys = append(keys, c.Get("key").Str)
	}
	return keys
}

func tableMeaning(n *Node) []any {
	meaning := by("source", "sql", "sources", "sheet", "table", dirField, "row_actions", "selectable")(n)
	for _, c := range dataOf(n).Columns {
		if c.Editable {
			meaning = append(meaning, c.Key)
		}
	}
	return meaning
}

var limitField = field{name: "limit", shape: shape{typescript: "number", hint: "number", read: readLimit}, aliases: "max_rows head"}

// readLimit reads a count. Models that must fill in every field write 0 for none.
func readLimit(r *reader, at string, v gjson.Result) any {
	n, ok := readNumber(r, at, v).(float64)
	if ok && (n < 0 || n != math.Trunc(n)) {
		r.refuse(at, "must be a whole number above 0, not %s", clip(v.Raw))
	}
	if n < 1 {
		return nil
	}
	return min(n, math.MaxInt32)
}
