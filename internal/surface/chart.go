package surface

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

var chartKind = kind{
	record: record{name: "chart", finish: finishChart, fields: withData(
		field{name: "kind", fallback: "line", aliases: "chart_type chart_kind variant mark", shape: oneOf(
			"line lines spline timeseries", "bar bars column horizontal_bar barh grouped_bar", "area",
			"scatter point points bubble", "pie donut doughnut", "histogram hist", "heatmap heat_map",
		)},
		titleField,
		field{name: "x", shape: columnNameShape, derived: true, aliases: "x_key x_field x_column x_axis label_key name_key category"},
		field{name: "y", shape: columnNamesShape, derived: true, aliases: "y_key y_keys y_field y_column y_axis value_key data_key value"},
		field{
			name: "series", shape: columnNameShape, aliases: "group_by group color_by split_by hue", doc: "a line for each value of this column",
		},
		aggregateField,
		field{name: "bucket", shape: bucketShape, aliases: "bin_width bin_size interval granularity time_unit"},
		field{name: "sort", shape: hinted(recordOf(&sortRecord), "as table"), aliases: "sort_by order_by"},
		limitField,
		field{name: "filter", shape: crossFilterShape, aliases: "cross_filter crossfilter brush", doc: "a click or drag filters the rest"},
		field{name: "stacked", shape: boolShape, aliases: "stack"},
		field{name: "x_label", shape: textShape, aliases: "x_title x_axis_label x_axis_title", quiet: true},
		field{name: "y_label", shape: textShape, aliases: "y_title y_axis_label y_axis_title unit", quiet: true},
		field{name: "height", shape: heightShape, quiet: true},
		field{name: "action", shape: nameShape, aliases: actionField.aliases, doc: "a click sends {x, y, series}"},
		field{name: "context", shape: jsonShape, quiet: true, private: true},
	)},
	identity: by("x", "y", "series"),
	synonyms: map[string]object{
		"plot": nil, "graph": nil, "linechart": nil, "barchart": {"kind": "bar"}, "areachart": {"kind": "area"},
		"scatterchart": {"kind": "scatter"}, "scatterplot": {"kind": "scatter"}, "piechart": {"kind": "pie"}, "pie": {"kind": "pie"},
		"histogram": {"kind": "histogram"}, "heatmap": {"kind": "heatmap"},
	},
	reshape:    reshapeChart,
	state:      3,
	grows:      "rows",
	incidental: "height rows",
	act:        actOnChart,
	meaning:    by("action", "context", "source", "sql", "sources", "sheet", "table", dirField, "x", "y", "series", "aggregate", "bucket"),
	path:       "source",
	data:       dataOfChart,
	needs:      always(Charts),
	notes: `aggregate combines the rows that share an x, or a bucket of it; count needs no y. For the top ten, send sort {"key":<y>,` +
		`"descending":true} and limit 10. A histogram counts x in bins. A heatmap has x across, series down, and y as the colour. ` +
		sourceNotes,
	example: `{"type":"chart","kind":"bar","x":"day","y":["passed","failed"],"stacked":true,"rows":[{"day":"Mon","passed":9,` +
		`"failed":1}]}`,
}

var aggregateField = field{
	name: "aggregate", aliases: "agg aggregation", shape: oneOf("sum total", "avg mean average", "min minimum", "max maximum", "count"),
}

var (
	bucketShape = shape{
		typescript: "string", hint: "minute..year|number", detail: "minute|hour|day|week|month|quarter|year|number", read: readBucket,
	}
	crossFilterShape = shape{typescript: "boolean", hint: "bool", read: readCrossFilter}
	columnNameShape  = shape{typescript: "string", read: readColumnName}
	columnNamesShape = shape{typescript: "string[]", hint: "string|[string]", read: readColumnNames}
)

// readBucket reads a period of time, or a width.
func readBucket(r *reader, at string, v gjson.Result) any {
	if width, err := strconv.ParseFloat(scalarText(v), 64); err == nil && width > 0 && !math.IsInf(width, 0) {
		return strconv.FormatFloat(width, 'f', -1, 64)
	} else if v.Raw == "0" {
		return nil
	}
	periods := oneOf("minute minutes min 1min", "hour hours hourly 1h", "day days daily date 1d", "week weeks weekly 1w",
		"month months monthly 1mo", "quarter quarters quarterly", "year years yearly annual 1y")
	if period := periods.read(&reader{}, at, v); period != nil {
		return period
	}
	r.refuse(at, "%s is not one of %s, or a width above 0", clip(v.Raw), strings.ReplaceAll(periods.hint, "|", ", "))
	return nil
}

func readCrossFilter(r *reader, at string, v gjson.Result) any {
	if readBool(&reader{}, at, v) != nil {
		return readBool(r, at, v)
	}
	if !isEmpty(v) {
		r.refuse(at, `is true or false, and lets the user filter by a click. To draw only the rows of %s, send "sql" with a WHERE, `+
			"or leave out the others", clip(v.Raw))
	}
	return nil
}

// readColumnName also takes the object with which charting libraries name a column.
func readColumnName(r *reader, at string, v gjson.Result) any {
	if v.Raw == `""` {
		return nil
	}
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
	if v.Raw == `""` {
		return nil
	}
	if v.Type == gjson.String && !looksEncoded(v.Str) {
		return []any{v.Str}
	}
	if names, _ := listOf(columnNameShape).read(r, at, v).([]any); len(names) > 0 {
		return names
	}
	return nil
}

func finishChart(r *reader, at string, o object) {
	r.clamp(at, o, "height", 80, 2000)
	before := r.faultCount
	placeColumns(r, at, o)
	if rows, _ := o["rows"].(gjson.Result); rows.IsArray() && len(rows.Array()) == 0 && len(o.list("columns")) == 0 {
		o["columns"] = namedColumns(o) // the rows are yet to be appended
	}
	if finishData(r, at, o); r.faultCount > before || r.exceeded != nil {
		return
	}
	if !hasSource(o) {
		fitColumns(r, at, o)
	} else if o["x"] == nil {
		r.refuse(at, `chart needs "x", the column along its axis`)
	}
	if o["y"] == nil {
		if o["aggregate"] == nil && o["kind"] != "histogram" {
			r.repair(at, `has no "y", so it counts the rows`)
		} else if o["aggregate"] != nil && o["aggregate"] != "count" {
			r.refuse(at, `chart needs "y", the column to take the %s of`, o["aggregate"])
		}
		o["y"], o["aggregate"] = []any{}, "count"
	}
}

// placeColumns moves the columns that other libraries name in other fields, and reads a sort that is only a direction.
func placeColumns(r *reader, at string, o object) {
	ys, _ := o["y"].([]any)
	switch {
	case len(ys) != 1:
	case o["kind"] == "histogram" && (o["x"] == nil || o["x"] == ys[0]) && (o["aggregate"] == nil || o["aggregate"] == "count"):
		o["x"] = ys[0]
		delete(o, "y")
	case o["kind"] == "heatmap" && o["series"] == nil && o["aggregate"] == "count":
		r.repair(at, `read "y" as "series", the rows of the heatmap`)
		o["series"] = ys[0]
		delete(o, "y")
	}
	sort, _ := o["sort"].(object)
	if key := sort.text("key"); among(key, "asc ascending desc descending") {
		r.repair(join(at, "sort"), `read %q as a sort by "y"`, key)
		sort["key"], sort["descending"] = "y", among(key, "desc descending")
	} else if key, minus := strings.CutPrefix(key, "-"); minus {
		sort["key"], sort["descending"] = key, true
	}
	if o["kind"] == "histogram" && (sort != nil || o["limit"] != nil) {
		r.refuse(at, `a histogram draws all its bins in order; to sort or limit them, set kind to "bar", with a "bucket"`)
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
			r.refuse(join(at, field), "%q is not a key of the rows, which have %s", clip(name.(string)),
				excerpt.Start(strings.Join(keys, ", "), 200))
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
		if o["kind"] == "histogram" {
			candidates = slices.Concat(numbers, words)
		}
		if len(candidates) == 0 {
			r.refuse(at, `chart needs "x", the key of the rows along its axis`)
			return
		}
		o["x"] = candidates[0]
		numbers = slices.DeleteFunc(numbers, func(key any) bool { return key == o["x"] })
		r.repair(at, `took %q for the missing "x"`, clip(o.text("x")))
	}
	if ys == nil && o["aggregate"] != "count" && o["kind"] != "histogram" && len(numbers) > 0 {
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

func actOnChart(n *Node, act Act) (answer, error) {
	p := act.Point
	if p == nil || n.text("action") == "" {
		return answer{}, fault.New(fault.InvalidArgument, "A chart sends a message only if it has an action, and a point was chosen.")
	}
	details := []Detail{{clip(p.Series), string(jsonx.Marshal(p.Y))}}
	return answer{Message{Origin: "chart", Summary: clip(p.X), Details: details}, n.fields, p, nil}, nil
}

func dataOfChart(n *Node) Data {
	d := dataOf(n)
	d.Chart = &Chart{
		Kind: n.text("kind"), X: n.text("x"), Series: n.text("series"), Aggregate: n.text("aggregate"), Bucket: n.text("bucket"),
		Sort: d.Sort.Key, Descending: d.Sort.Descending, Limit: d.Limit, Stacked: n.fields["stacked"].Bool(),
	}
	for _, y := range n.fields["y"].ForEach {
		d.Chart.Y = append(d.Chart.Y, y.Str)
	}
	return d
}
