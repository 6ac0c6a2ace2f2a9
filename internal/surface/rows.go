package surface

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
)

// maxCells bounds rows times columns, over all tables. Sparse rows would otherwise let a small call fill the memory.
const maxCells = 10_000_000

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

func inferColumns(rows []gjson.Result) []object {
	var columns []object
	seen, parents := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		if !row.IsObject() {
			continue
		}
		descend(row, "", func(key string, value gjson.Result) (deeper bool) {
			if deeper = isRecord(key, value); !deeper && !seen[key] {
				columns = append(columns, object{"key": key, "label": key})
			}
			seen[key] = seen[key] || !deeper
			parents[key] = parents[key] || deeper
			return deeper
		})
	}
	// A parent that is null in some rows is shown by its keys alone.
	return slices.DeleteFunc(columns, func(c object) bool { return parents[c.text("key")] && !filled(rows, c.text("key")) })
}

// filled reports whether some row has a plain value under a dotted key.
func filled(rows []gjson.Result, wanted string) (found bool) {
	for _, row := range rows {
		descend(row, "", func(key string, value gjson.Result) bool {
			found = found || key == wanted && value.Type != gjson.Null && !value.IsObject()
			return isRecord(key, value)
		})
	}
	return found
}

// descend visits an object's members under their dotted keys, and the members of those for which visit returns true.
func descend(v gjson.Result, prefix string, visit func(key string, value gjson.Result) (deeper bool)) {
	v.ForEach(func(name, value gjson.Result) bool {
		if key := prefix + name.Str; visit(key, value) {
			descend(value, key+".", visit)
		}
		return true
	})
}

// isRecord reports whether a value is an object with members, and near enough to the top to give a column for each.
func isRecord(key string, value gjson.Result) bool {
	return value.IsObject() && strings.Contains(value.Raw, ":") && strings.Count(key, ".") < 4
}

// A grid lays rows out under their columns.
type grid struct {
	r       *reader
	at      string
	columns []object
	exact   map[string]int  // by key
	near    map[string]int  // by folded key or label
	parents map[string]bool // the starts of dotted keys
	entered map[string]bool // those under which some row has an object
	filled  []bool          // the columns that some row has
	hidden  []string        // some keys that no column shows
	arrays  bool
}

func newGrid(r *reader, at string, columns []object) *grid {
	g := &grid{r: r, at: at, columns: columns, exact: map[string]int{}, near: map[string]int{}, filled: make([]bool, len(columns))}
	g.parents, g.entered = map[string]bool{}, map[string]bool{}
	for i, c := range columns {
		for end, letter := range c.text("key") {
			if letter == '.' {
				g.parents[c.text("key")[:end]] = true
			}
		}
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
	descend(row, "", func(key string, value gjson.Result) bool {
		j, shown := g.exact[key]
		if shown {
			cells[j] = value
			if dot := strings.LastIndexByte(key, '.'); dot >= 0 && g.entered[key[:dot]] {
				g.columns[j]["nested"] = true
			}
		} else if !g.parents[key] {
			strays = append(strays, member{key, value})
		}
		if !value.IsObject() || !g.parents[key] {
			return false
		}
		g.entered[key] = true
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
	hidden := excerpt.Start(strings.Join(g.hidden, ", "), 200)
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
	return excerpt.Start(strings.Join(keys, ", "), 200)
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
