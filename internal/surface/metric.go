package surface

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

var metricKind = kind{
	record: record{name: "metric", finish: finishMetric, fields: append([]field{
		{name: "label", shape: textShape, required: true, aliases: "title name heading"},
		{name: "value", shape: figureShape, aliases: "content text number", rival: "rows source sql sources y aggregate"},
		{name: "unit", shape: textShape, aliases: "units suffix", quiet: true},
		{name: "delta", shape: figureShape, aliases: "change diff trend"},
		{name: "color", shape: hinted(colorField.shape, "as badge"), fallback: "default", aliases: colorField.aliases + " delta_color"},
		{name: "progress", shape: numberShape, aliases: "percent"},
		{name: "caption", shape: textShape, aliases: "description subtitle help hint note detail"},
	}, figureFields()...)},
	synonyms:   map[string]object{"stat": nil, "kpi": nil, "statistic": nil, "metriccard": nil, "statcard": nil},
	incidental: "value unit delta color progress caption rows columns",
	grows:      "rows",
	path:       "source",
	data:       dataOfMetric,
	notes: "The value is shown as written. In its place, the aggregate of y over rows or a source follows the file and the " +
		"surface's filters; count needs no y. The color is that of the delta, or of the value if there is none. " + sourceNotes,
	example: `{"type":"metric","label":"Median run","value":11.4,"unit":"min","delta":"+78%","color":"error"}`,
}

// figureFields let a metric take its figure from rows, in place of a value.
func figureFields() []field {
	aggregate := aggregateField
	aggregate.shape = hinted(aggregate.shape, "as chart")
	fields := withData(field{name: "y", shape: columnNameShape, aliases: "column field"}, aggregate)
	for i := range fields {
		f := &fields[i]
		f.rival, f.fallback, f.quiet = f.rival+" value", nil, f.quiet || f.name == "rows"
	}
	return fields
}

var figureShape = shape{typescript: "string", read: readFigure}

// readFigure reads a number, which keeps its digits, or any text.
func readFigure(r *reader, at string, v gjson.Result) any {
	if v.Type == gjson.Number {
		return v.Raw
	}
	return readText(r, at, v)
}

func finishMetric(r *reader, at string, o object) {
	r.clamp(at, o, "progress", 0, 100)
	hasRows := hasSource(o) || o["rows"] != nil
	namesColumn := filepath.Ext(o.text("source")) != "" && !strings.ContainsAny(o.text("value"), "0123456789")
	switch {
	case o["value"] == nil && !hasRows:
		r.refuse(at, `metric needs "value", or else "source" or "rows" with "y" and "aggregate"`)
		return
	case o["value"] == nil:
	case hasRows && (o["y"] != nil || o["aggregate"] != nil || o["sql"] != nil || namesColumn):
		r.refuse(at, `has both "value", which is shown as written, and rows to take a figure of; to name their column, send "y"`)
		return
	default:
		for _, f := range figureFields() {
			if o[f.name] != nil {
				r.repair(at, `ignored %q, since "value" is shown as written`, f.name)
				delete(o, f.name)
			}
		}
		return
	}
	if o["y"] == nil && o["aggregate"] != nil && o["aggregate"] != "count" {
		r.refuse(at, `metric needs "y", the column to take the %s of`, o["aggregate"])
	}
	if rows, _ := o["rows"].(gjson.Result); rows.IsArray() && !rows.Get("0").Exists() && o["columns"] == nil && o["y"] != nil {
		o["columns"] = []object{{"key": o["y"], "label": o["y"]}} // the rows are yet to be appended
	}
	finishData(r, at, o)
}

func dataOfMetric(n *Node) Data {
	if n.fields["value"].Exists() {
		return Data{}
	}
	d := dataOf(n)
	d.Title, d.Metric = n.text("label"), &Metric{n.text("y"), n.text("aggregate")}
	return d
}
