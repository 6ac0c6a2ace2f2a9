package surface

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

var (
	columnNameShape  = shape{typescript: "string", read: readColumnName}
	columnNamesShape = shape{typescript: "string[]", hint: "string|[string]", read: readColumnNames}
)

// readColumnName also takes the object with which charting libraries name a column.
func readColumnName(r *reader, at string, v gjson.Result) any {
	if v.Type != gjson.JSON {
		return scalarText(v)
	}
	given := membersOf(v)
	for _, names := range []string{"key field data_key column", "name"} {
		if m, ok := takeMember(&given, names); ok && isScalar(m.value) {
			r.repair(at, "read an object as the column that it names")
			return scalarText(m.value)
		}
	}
	r.refuse(at, "must be the name of a column, not %s", clip(v.Raw))
	return nil
}

func readColumnNames(r *reader, at string, v gjson.Result) any {
	if v.Type == gjson.String && !looksEncoded(v.Str) {
		return []any{v.Str}
	}
	if names, _ := listOf(columnNameShape).read(r, at, v).([]any); len(names) > 0 {
		return names
	}
	return nil
}

// reshapeChart takes the layouts of Chart.js, Plotly, ECharts and Recharts.
func reshapeChart(r *reader, at string, given []member) []member {
	rest := slices.Clone(given)
	if data, ok := takeMember(&rest, "data"); ok && data.value.IsObject() && data.value.Get("labels").IsArray() {
		given = append(rest, membersOf(data.value)...)
	}
	rest = slices.Clone(given)
	if data, ok := takeMember(&rest, "data rows values"); ok && !slices.ContainsFunc(rest, isColumnChoice) {
		if rows := namedValues(data.value); rows != nil {
			r.repair(at, `made a row of each name and its value; send "rows", with "x" and "y" naming their keys`)
			return append(rest, memberOf("rows", rows))
		}
	}
	rest = slices.Clone(given)
	if lists, ok := takeMember(&rest, "series datasets"); ok && !slices.ContainsFunc(rest, isColumnChoice) {
		if rows := namedPoints(lists.value); rows != nil {
			r.repair(at, `made rows of the points; send "rows", with "x", "y" and "series" naming their keys`)
			return append(rest, memberOf("rows", rows), memberOf("x", "x"), memberOf("y", "y"), memberOf("series", "series"))
		}
	}
	rest = slices.Clone(given)
	labels, _ := takeMember(&rest, "labels categories x x_values")
	lists, _ := takeMember(&rest, "datasets series values y y_values data")
	if rows := zipRows(labels.value, lists.value); rows != nil {
		r.repair(at, `made rows of the lists of values; send "rows", with "x" and "y" naming their keys`)
		return append(rest, memberOf("rows", rows))
	}
	// A list of series is a list of y columns, whereas one name is the column that splits the rows.
	if i := slices.IndexFunc(given, func(m member) bool { return m.name == "series" && m.value.IsArray() }); i >= 0 {
		if slices.ContainsFunc(given, func(m member) bool { return m.name == "y" }) {
			return given
		}
		r.repair(at, `read a list of series as "y"`)
		given[i].name = "y"
	}
	return given
}

func isColumnChoice(m member) bool { return among(m.name, "x y") }

// namedValues returns a row for each member of an object of numbers, or nil if v is not one.
func namedValues(v gjson.Result) (rows []jsonx.Object) {
	if !v.IsObject() {
		return nil
	}
	for _, m := range membersOf(v) {
		if m.value.Type != gjson.Number {
			return nil
		}
		rows = append(rows, jsonx.Object{}.With("label", m.name).With("value", json.RawMessage(m.value.Raw)))
	}
	return rows
}

// namedPoints returns a row for each point of [{name, data: [{x, y} or [x, y]]}], or nil if v is not that.
func namedPoints(v gjson.Result) (rows []jsonx.Object) {
	for _, list := range v.Array() {
		given := membersOf(list)
		name, _ := takeMember(&given, "label name id")
		points, _ := takeMember(&given, "data points values")
		if !points.value.IsArray() {
			return nil
		}
		for _, point := range points.value.Array() {
			pair := point.Array()
			if point.IsObject() && len(membersOf(point)) == 2 {
				pair = []gjson.Result{point.Get("x"), point.Get("y")}
			}
			if len(pair) != 2 || !pair[0].Exists() || !pair[1].Exists() {
				return nil
			}
			rows = append(rows, jsonx.Object{}.
				With("x", json.RawMessage(pair[0].Raw)).With("y", json.RawMessage(pair[1].Raw)).With("series", name.value.String()))
		}
	}
	return rows
}

// zipRows returns a row for each label, given one list of values or several that each have a name.
// It returns nil if they are not such lists, or differ in length.
func zipRows(labels, lists gjson.Result) []jsonx.Object {
	if !labels.IsArray() || !lists.IsArray() {
		return nil
	}
	columns := []member{{"value", lists}}
	if lists.Get("0").IsObject() {
		columns = nil
		for _, list := range lists.Array() {
			given := membersOf(list)
			name, named := takeMember(&given, "label name")
			values, _ := takeMember(&given, "data values y")
			if !named {
				name = memberOf("name", "value")
			}
			columns = append(columns, member{name.value.String(), values.value})
		}
	}
	var rows []jsonx.Object
	for _, label := range labels.Array() {
		rows = append(rows, jsonx.Object{}.With("label", json.RawMessage(label.Raw)))
	}
	seen := map[string]bool{"label": true}
	for _, column := range columns {
		values := column.value.Array()
		if !column.value.IsArray() || len(values) != len(rows) || seen[column.name] {
			return nil
		}
		seen[column.name] = true
		for i, value := range values {
			rows[i] = rows[i].With(column.name, json.RawMessage(value.Raw))
		}
	}
	return rows
}

func finishChart(r *reader, at string, o object) {
	r.clamp(at, o, "height", 80, 2000)
	before := r.faultCount
	if rows, _ := o["rows"].(gjson.Result); rows.IsArray() && len(rows.Array()) == 0 && len(o.list("columns")) == 0 {
		o["columns"] = namedColumns(o) // the rows are yet to be appended
	}
	if finishData(r, at, o); r.faultCount > before || r.exceeded != nil {
		return
	}
	if o["source"] == nil {
		fitColumns(r, at, o)
	} else if o["x"] == nil {
		r.refuse(at, `chart needs "x", the column along its axis`)
	}
	if o["y"] == nil {
		if o["aggregate"] == nil {
			r.repair(at, `has no "y", so it counts the rows`)
		} else if o["aggregate"] != "count" {
			r.refuse(at, `chart needs "y", the column to take the %s of`, o["aggregate"])
		}
		o["y"], o["aggregate"] = []any{}, "count"
	}
}

// namedColumns returns the columns that a chart refers to.
func namedColumns(o object) (columns []object) {
	ys, _ := o["y"].([]any)
	for _, name := range slices.Concat([]any{o["x"], o["series"]}, ys) {
		if name != nil && !slices.ContainsFunc(columns, func(c object) bool { return c["key"] == name }) {
			columns = append(columns, object{"key": name, "label": name})
		}
	}
	return columns
}

// fitColumns checks a chart's x, y and series against its own rows, and picks those that were left out.
func fitColumns(r *reader, at string, o object) {
	var keys []string
	for _, c := range o.list("columns") {
		keys = append(keys, c.text("key"))
	}
	fit := func(field string, name any) any {
		if name == nil || slices.Contains(keys, name.(string)) {
			return name
		}
		i := slices.IndexFunc(keys, func(key string) bool { return fold(key) == fold(name.(string)) })
		if i < 0 {
			r.refuse(join(at, field), "%q is not a key of the rows, which have %s", clip(name.(string)), clipTo(strings.Join(keys, ", "), 200))
			return name
		}
		r.repair(join(at, field), "read %q as %q", clip(name.(string)), clip(keys[i]))
		return keys[i]
	}
	ys, _ := o["y"].([]any)
	for i, y := range ys {
		ys[i] = fit("y", y)
	}
	if o["series"] != nil {
		o["series"] = fit("series", o["series"])
	}
	free := func(key string) bool { return o["x"] != key && o["series"] != key && !slices.Contains(ys, any(key)) }
	rows, _ := o["rows"].(json.RawMessage)
	first := gjson.GetBytes(rows, "0").Array()
	var words, numbers []any
	if o["x"] != nil {
		o["x"] = fit("x", o["x"])
	}
	for i, key := range keys {
		switch {
		case !free(key):
		case i < len(first) && isNumeric(first[i]):
			numbers = append(numbers, key)
		default:
			words = append(words, key)
		}
	}
	if o["x"] == nil {
		candidates := slices.Concat(words, numbers)
		if len(candidates) == 0 {
			r.refuse(at, `chart needs "x", the key of the rows along its axis`)
			return
		}
		o["x"] = candidates[0]
		numbers = slices.DeleteFunc(numbers, func(key any) bool { return key == o["x"] })
		r.repair(at, `took %q for the missing "x"`, clip(o.text("x")))
	}
	if ys == nil && o["aggregate"] != "count" && len(numbers) > 0 {
		r.repair(at, `took the numeric keys for the missing "y"`)
		o["y"] = numbers
	}
}

// isNumeric reports whether a cell holds a number, which is a string if the page could not show its digits otherwise.
func isNumeric(cell gjson.Result) bool {
	return cell.Type == gjson.Number || gjson.Valid(cell.Str) && gjson.Parse(cell.Str).Type == gjson.Number
}

// A Point is the part of a chart that the user chose.
type Point struct {
	X      string  `json:"x"`
	Y      float64 `json:"y"`
	Series string  `json:"series"`
}

// chosenPoint words a click on a chart, for the timeline and for the agent.
func chosenPoint(chart members, p *Point) (summary string, details []Detail, err error) {
	if p == nil || chart["action"].Str == "" {
		return "", nil, fault.New(fault.InvalidArgument, "A chart sends a message only if it has an action, and a point was chosen.")
	}
	return clip(p.X), []Detail{{clip(p.Series), string(jsonx.Marshal(p.Y))}}, nil
}
