package surface

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// sourceFields let a table or chart take its rows from a file. The options are named by the result that
// needs them, and so take no room in the index.
var sourceFields = []field{
	{name: "source", shape: textShape, rival: "rows", aliases: "file path src csv file_path filename"},
	{name: "delimiter", shape: shape{typescript: "string", read: readDelimiter}, aliases: "separator sep", quiet: true},
	{name: "header_row", shape: shape{typescript: "number", hint: "number", read: readHeaderRow}, quiet: true},
	{name: "decimal", shape: oneOf(". point dot period", ", comma"), aliases: "decimal_separator", quiet: true},
	{name: "date_order", shape: oneOf("dmy dayfirst dd/mm/yyyy", "mdy monthfirst mm/dd/yyyy", "ymd yearfirst"), quiet: true},
	{name: "encoding", shape: textShape, aliases: "charset", quiet: true},
}

// sourceDoc describes sourceFields, once for all the components that have them.
const sourceDoc = "source, where listed, is a file's path. Prefer it: it costs no tokens and follows the file. A table or chart reads " +
	"CSV, TSV, JSON or JSONL, in place of rows (and columns), and shows all of it: to filter or limit, write another file."

const sourceNotes = "With a source, the options from delimiter to encoding are found out, unless the result asks for one."

var columnsField = field{name: "columns", shape: columnsShape, fallback: []object{}, aliases: "headers cols"}

// withData returns a component's own fields, and those that give it rows: either source, or rows under
// columns. Its finish must call finishData.
func withData(own ...field) []field {
	if !slices.ContainsFunc(own, func(f field) bool { return f.name == columnsField.name }) {
		unlisted := columnsField
		unlisted.quiet = true
		own = append(own, unlisted)
	}
	return slices.Concat(own, []field{{name: "rows", shape: rowsShape, rival: "source", aliases: "data items records"}}, sourceFields)
}

// finishData completes the fields of withData. With rows, "columns" then lists every column that they have.
func finishData(r *reader, at string, o object) {
	rows, hasRows := o["rows"].(gjson.Result)
	if o["source"] == nil {
		for _, f := range sourceFields {
			if o[f.name] != nil {
				r.repair(at, "ignored %q, which is for a source", f.name)
				delete(o, f.name)
			}
		}
		finishRows(r, at, o)
		return
	}
	if hasRows && len(rows.Array()) > 0 {
		r.refuse(at, `has both "source" and "rows"; send one`)
	}
	delete(o, "rows")
	r.unique(join(at, "columns"), o.list("columns"), "key")
}

func readDelimiter(r *reader, at string, v gjson.Result) any {
	for name, delimiter := range map[string]string{`tab \t`: "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "} {
		if v.Str != "" && among(v.Str, name) {
			return delimiter
		}
	}
	if len(v.Str) != 1 || v.Str[0] >= utf8.RuneSelf || strings.ContainsAny(v.Str, "\"\r\n\x00") {
		r.refuse(at, `must be one ASCII character, such as ",", ";" or "\t", not %s`, clip(v.Raw))
		return nil
	}
	return v.Str
}

const maxHeaderRow = 1000

func readHeaderRow(r *reader, at string, v gjson.Result) any {
	n, ok := readNumber(r, at, v).(float64)
	if !ok {
		return nil
	}
	if n < 0 || n > maxHeaderRow || n != float64(int(n)) {
		r.refuse(at, "must be the header's line, from 1 to %d, or 0 if there is none; not %s", maxHeaderRow, clip(v.Raw))
		return nil
	}
	return n
}
