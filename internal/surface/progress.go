package surface

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

var progressKind = kind{
	record: record{name: "progress", finish: finishProgress, fields: []field{
		{name: "value", shape: numberShape, required: true, aliases: "percent percentage progress", doc: "0-100"},
		{name: "label", shape: textShape, aliases: "text content title"},
	}},
	synonyms:   map[string]object{"progressbar": nil},
	reshape:    reshapeProgress,
	incidental: "value label",
	notes:      "Give it an id, and move it with update_ui.",
	example:    `{"type":"progress","id":"build","value":40,"label":"Compiling"}`,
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

func finishProgress(r *reader, at string, o object) {
	r.clamp(at, o, "value", 0, 100)
}
