package surface

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// maxCells bounds rows times columns, over all tables. Sparse rows would otherwise let a small call fill the memory.
const maxCells = 10_000_000

var (
	columnsShape = namedListOf(&columnRecord)
	// Rows can be read only once the columns are known, so finishTable does that.
	rowsShape = shape{
		hint:       "[{<key>: value}]",
		typescript: "(string | number | boolean | null)[][]",
		read:       passOn,
	}
)

var (
	formatShape = shape{typescript: `"number" | "badge" | "link"`, hint: "number|badge|link", read: readFormat}
	colorsShape = shape{typescript: "Record<string, " + colorField.shape.typescript + ">", read: readColors}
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

func tableIdentity(o object) (keys []any) {
	if o["source"] != nil {
		return []any{"source", o["source"]}
	}
	for _, c := range o.list("columns") {
		keys = append(keys, c["key"])
	}
	return keys
}

// finishRows lays out the rows that came with a component.
func finishRows(r *reader, at string, o object) {
	var rows []gjson.Result
	if v, ok := o["rows"].(gjson.Result); ok {
		rows = make([]gjson.Result, 0, min(strings.Count(v.Raw, "},"), MaxRows)+1)
		r.each(join(at, "rows"), v, func(i int, row gjson.Result) {
			if r.rows++; r.rows > MaxRows {
				r.exceed("A surface holds at most %d table rows.", MaxRows)
			}
			if row.Type == gjson.String {
				row, _ = r.decoded(index(join(at, "rows"), i), row)
			}
			rows = append(rows, row)
		})
	}
	if len(o.list("columns")) == 0 {
		o["columns"] = inferColumns(rows)
		if len(o.list("columns")) == 0 {
			r.refuse(at, `%s needs "rows" ([{<key>: value}]) or "source" (a file's path); with no rows yet, it needs "columns"`, o["type"])
			return
		}
		if o["type"] == "table" {
			r.repair(at, "took the columns from the rows' keys")
		}
	}
	columns := o.list("columns")
	if r.cells += len(rows) * len(columns); r.cells > maxCells {
		r.exceed("A surface holds at most %d table cells; %s has %d rows of %d columns.", maxCells, at, len(rows), len(columns))
	}
	if r.exceeded != nil || !r.unique(join(at, "columns"), columns, "key") {
		return
	}
	g := newGrid(r, join(at, "rows"), columns)
	o["rows"] = g.encode(rows)
	g.report()
}

// unique refuses a list in which two objects have one value for the named field.
func (r *reader) unique(at string, list []object, name string) bool {
	seen := make(map[string]bool, len(list))
	for i, o := range list {
		if seen[o.text(name)] {
			r.refuse(join(index(at, i), name), "%q is used twice; each must have its own", clip(o.text(name)))
			return false
		}
		seen[o.text(name)] = true
	}
	return true
}

func inferColumns(rows []gjson.Result) []object {
	var columns []object
	seen := map[string]bool{}
	for _, row := range rows {
		if !row.IsObject() {
			continue
		}
		row.ForEach(func(key, _ gjson.Result) bool {
			if !seen[key.Str] {
				seen[key.Str] = true
				columns = append(columns, object{"key": key.Str, "label": key.Str})
			}
			return true
		})
	}
	return columns
}

// A grid lays rows out under their columns.
type grid struct {
	r       *reader
	at      string
	columns []object
	exact   map[string]int // by key
	near    map[string]int // by folded key or label
	filled  []bool         // the columns that some row has
	hidden  []string       // some keys that no column shows
	arrays  bool
}

func newGrid(r *reader, at string, columns []object) *grid {
	g := &grid{r: r, at: at, columns: columns, exact: map[string]int{}, near: map[string]int{}, filled: make([]bool, len(columns))}
	for i, c := range columns {
		g.exact[c.text("key")] = i
		g.near[fold(c.text("label"))] = i
	}
	for i, c := range columns {
		g.near[fold(c.text("key"))] = i
	}
	return g
}

func (g *grid) encode(rows []gjson.Result) json.RawMessage {
	size := len(rows)
	for _, row := range rows {
		size += len(row.Raw)
	}
	out := append(make([]byte, 0, size), '[')
	cells := make([]gjson.Result, len(g.columns))
	for i, row := range rows {
		clear(cells)
		g.place(i, row, cells)
		if i > 0 {
			out = append(out, ',')
		}
		for j, cell := range cells {
			out = append(out, "[,"[min(j, 1)])
			out = appendCell(out, cell)
			g.filled[j] = g.filled[j] || cell.Exists()
		}
		out = append(out, ']')
	}
	return append(out, ']')
}

func (g *grid) place(i int, row gjson.Result, cells []gjson.Result) {
	if !row.IsObject() {
		values := row.Array() // a lone value is a list of one
		if len(values) > len(cells) || !row.IsArray() && len(cells) > 1 {
			g.r.refuse(index(g.at, i), "%s does not fit the %d columns; send an object with the keys %s", clip(row.Raw), len(cells), g.keys(false))
		}
		g.arrays = true
		copy(cells, values)
		return
	}
	var strays []member
	row.ForEach(func(key, value gjson.Result) bool {
		if j, ok := g.exact[key.Str]; ok {
			cells[j] = value
		} else {
			strays = append(strays, member{key.Str, value})
		}
		return true
	})
	for _, m := range strays {
		if j, ok := g.near[fold(m.name)]; ok && !cells[j].Exists() {
			cells[j] = m.value
			if !g.filled[j] {
				g.r.repair(g.at, "read the key %q as the column %q", clip(m.name), clip(g.columns[j].text("key")))
			}
		} else if len(g.hidden) < maxListed && !slices.Contains(g.hidden, m.name) {
			g.hidden = append(g.hidden, m.name)
		}
	}
}

// report tells the agent where the rows and the columns did not meet.
func (g *grid) report() {
	hidden := clipTo(strings.Join(g.hidden, ", "), 200)
	someFilled := slices.Contains(g.filled, true)
	if !someFilled && len(g.hidden) > 0 {
		g.r.refuse(g.at, "no row has any column's key: the columns are %s, and the rows have %s", g.keys(false), hidden)
		return
	}
	if g.arrays {
		g.r.repair(g.at, "read lists as cells in the columns' order")
	}
	if len(g.hidden) > 0 {
		g.r.repair(g.at, "not shown, for want of a column: %s", hidden)
	}
	if someFilled && slices.Contains(g.filled, false) {
		g.r.repair(g.at, "no row has a value for %s", g.keys(true))
	}
}

func (g *grid) keys(emptyOnly bool) string {
	var keys []string
	for i, c := range g.columns {
		if !emptyOnly || !g.filled[i] {
			keys = append(keys, c.text("key"))
		}
	}
	return clipTo(strings.Join(keys, ", "), 200)
}

func appendCell(out []byte, v gjson.Result) []byte {
	switch {
	case v.Type == gjson.Null:
		return append(out, "null"...)
	case v.Type == gjson.JSON:
		return append(out, jsonx.Marshal(plainText(v))...)
	case v.Type == gjson.Number && !survivesJavaScript(v):
		return strconv.AppendQuote(out, v.Raw)
	default:
		return append(out, v.Raw...)
	}
}

// survivesJavaScript reports whether the page would show the number with the digits it was written with.
func survivesJavaScript(v gjson.Result) bool {
	var buf [32]byte
	return len(v.Raw) <= 15 && v.Raw != "-0" && !strings.Contains(v.Raw, "0.000000") &&
		string(strconv.AppendFloat(buf[:0], v.Num, 'f', -1, 64)) == v.Raw
}

// plainText shows any value to a person: a flat list joined by commas, and other structures as JSON.
func plainText(v gjson.Result) string {
	if v.Type != gjson.JSON {
		return scalarText(v)
	}
	if items := v.Array(); v.IsArray() && !slices.ContainsFunc(items, func(v gjson.Result) bool { return !isScalar(v) }) {
		words := make([]string, len(items))
		for i, item := range items {
			words[i] = scalarText(item)
		}
		return strings.Join(words, ", ")
	}
	return string(jsonx.Compact(v.Raw))
}
