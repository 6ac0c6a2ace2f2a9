package surface

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

// reshapeChart takes the layouts of Chart.js, Plotly, ECharts and Recharts.
func reshapeChart(r *reader, at string, given []member) []member {
	nameHeatmapColumns(r, at, given)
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

// nameHeatmapColumns takes the heatmap of other libraries, whose y names its rows and which has another field for the colour.
func nameHeatmapColumns(r *reader, at string, given []member) {
	find := func(names string) int {
		return slices.IndexFunc(given, func(m member) bool { return among(m.name, names) && m.value.Type == gjson.String })
	}
	kind, y, colour := find("kind"), find("y"), find("value z color fill")
	if kind >= 0 && among(given[kind].value.Str, "heatmap") && y >= 0 && colour >= 0 && find("series") < 0 {
		r.repair(at, `read "y" as "series", the rows of the heatmap, and %q as "y"`, given[colour].name)
		given[y].name, given[colour].name = "series", "y"
	}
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
