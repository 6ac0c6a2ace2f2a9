package surface

import "github.com/tidwall/gjson"

var metricKind = kind{
	record: record{name: "metric", finish: finishMetric, fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "title name heading"},
		{name: "value", shape: figureShape, aliases: "content text number"},
		{name: "y", shape: columnNameShape}, {name: "source", shape: textShape},
		{name: "unit", shape: textShape, aliases: "units suffix", quiet: true},
		{name: "delta", shape: figureShape, aliases: "change diff trend"},
		{name: "color", shape: hinted(colorField.shape, "as badge"), fallback: "default", aliases: colorField.aliases + " delta_color"},
		{name: "progress", shape: numberShape, aliases: "percent"},
		{name: "caption", shape: textShape, aliases: "description subtitle help hint note detail"},
	}},
	synonyms:   map[string]object{"stat": nil, "kpi": nil, "statistic": nil, "metriccard": nil, "statcard": nil},
	incidental: "value unit delta color progress caption",
	notes:      "The value is shown as written. The color is that of the delta, or of the value if there is none.",
	example:    `{"type":"metric","label":"Median run","value":11.4,"unit":"min","delta":"+78%","color":"error"}`,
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
}
