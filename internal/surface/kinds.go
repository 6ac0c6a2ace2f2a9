package surface

// A kind is one type of component.
type kind struct {
	record
	doc string
	// identity returns what, with the type, tells one node from another across draws.
	identity func(object) []any
	// control is set if the user can act on it.
	control bool
	// synonyms are other names that models use for the type, each with the fields it implies.
	synonyms map[string]object
	// telltale is a field that no other kind has, and so gives the type when that is left out.
	telltale string
	// reshape rearranges members that models lay out in another way altogether.
	reshape func(r *reader, at string, given []member) []member
}

// A record is an object with known fields.
type record struct {
	name   string
	fields []field
	// shorthand is the field that a bare string stands for, if any.
	shorthand string
	// finish checks and completes what depends on several fields.
	finish func(r *reader, at string, o object)
}

type field struct {
	name     string
	shape    shape
	required bool
	fallback any    // the value when it is left out
	derived  bool   // may be left out, and finish then fills it in
	aliases  string // other names that models use, separated by spaces
	doc      string
	quiet    bool // left out of the tool's description
}

var (
	idField       = field{name: "id", shape: nameShape}
	titleField    = field{name: "title", shape: textShape, aliases: "label heading header"}
	childrenField = field{name: "children", shape: childrenShape, fallback: []object{}, aliases: "child items components content body elements"}
	actionField   = field{name: "action", shape: nameShape, required: true, aliases: "action_name action_id on_click on_submit"}
	contextField  = field{name: "context", shape: jsonShape, aliases: "data payload", doc: "returned with the message"}
	colorField    = field{name: "color", fallback: "default", aliases: "colour variant status tone", shape: oneOf(
		"default neutral gray grey secondary", "success green ok good positive", "warning warn yellow orange amber",
		"error danger red critical bad negative", "info blue primary",
	)}
)

var kinds = []kind{{
	record:   record{name: "card", fields: []field{titleField, childrenField}, finish: finishContainer},
	doc:      "bordered panel",
	synonyms: map[string]object{"panel": nil, "section": nil},
	reshape:  reshapeCard,
}, {
	record: record{name: "stack", finish: finishContainer, fields: []field{
		childrenField,
		{name: "direction", shape: oneOf("vertical column col", "horizontal row"), fallback: "vertical", aliases: "orientation"},
	}},
	synonyms: map[string]object{
		"vstack": nil, "column": nil, "container": nil, "group": nil,
		"hstack": {"direction": "horizontal"}, "row": {"direction": "horizontal"},
	},
}, {
	record: record{name: "columns", finish: finishColumns, fields: []field{
		{name: "children", shape: childrenShape, fallback: []object{}, aliases: childrenField.aliases + " columns"},
		{name: "widths", shape: listOf(numberShape), aliases: "ratios ratio weights", doc: "relative"},
	}},
	doc: "side by side",
}, {
	record: record{name: "tabs", finish: finishContainer, fields: []field{
		{name: "children", shape: panesShape, fallback: []object{}, aliases: panesAliases},
	}},
	synonyms: map[string]object{"tabgroup": nil, "tabview": nil, "tabset": nil},
	telltale: "tabs",
	reshape:  reshapeTabs,
}, {
	record: record{name: "tab", finish: finishTab, fields: []field{
		{name: "label", shape: textShape, required: true, aliases: tabLabelAliases},
		{name: "children", shape: childrenShape, fallback: []object{}, aliases: childrenField.aliases + " component"},
	}},
	identity: by("label"),
}, {
	record: record{name: "text", finish: finishText, fields: []field{
		{name: "content", shape: textShape, required: true, aliases: "text value label markdown body code"},
		{name: "variant", fallback: "body", shape: oneOf(
			"body default normal paragraph markdown", "heading title header h1 h2", "subheading subtitle h3 h4",
			"caption small muted", "code mono monospace pre",
		)},
		{name: "language", shape: textShape, aliases: "lang syntax", doc: "highlights code"},
	}},
	doc:      "body is markdown",
	telltale: "content",
	synonyms: map[string]object{
		"markdown": nil, "paragraph": nil, "heading": {"variant": "heading"},
		"subheading": {"variant": "subheading"}, "caption": {"variant": "caption"}, "code": {"variant": "code"},
		"codeblock": {"variant": "code"},
	},
}, {
	record: record{name: "badge", fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "text content value title"},
		colorField,
	}},
	synonyms: map[string]object{"tag": nil, "chip": nil},
}, {
	record: record{name: "metric", finish: finishMetric, fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "title name heading"},
		{name: "value", shape: figureShape, required: true, aliases: "content text number"},
		{name: "unit", shape: textShape, aliases: "units suffix", quiet: true},
		{name: "delta", shape: figureShape, aliases: "change diff trend"},
		{name: "color", shape: hinted(colorField.shape, "as badge"), fallback: "default", aliases: colorField.aliases + " delta_color"},
		{name: "progress", shape: numberShape, aliases: "percent"},
		{name: "caption", shape: textShape, aliases: "description subtitle help hint note detail"},
	}},
	synonyms: map[string]object{"stat": nil, "kpi": nil, "statistic": nil, "metriccard": nil, "statcard": nil},
}, {
	record: record{name: "button", finish: finishButton, fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "text content title"},
		actionField,
		{name: "variant", fallback: "primary", shape: oneOf(
			"primary default", "secondary outline ghost", "danger destructive error",
		)},
		contextField,
		{name: "disabled", shape: boolShape},
	}},
	identity: by("action", "context"),
	control:  true,
}, {
	record: record{name: "table", finish: finishTable, fields: withData(
		titleField,
		field{name: "row_actions", shape: listOf(recordOf(&rowActionRecord)), aliases: "actions row_action buttons", doc: "send {rows}"},
		field{name: "selectable", shape: boolShape, aliases: "select selection multiselect checkboxes"},
		field{name: "sort", shape: recordOf(&sortRecord), aliases: "sort_by order_by default_sort"},
		columnsField,
	)},
	identity: tableIdentity,
	control:  true,
	telltale: "rows",
}, {
	record: record{name: "chart", finish: finishChart, fields: withData(
		field{name: "kind", fallback: "line", aliases: "chart_type chart_kind variant mark", shape: oneOf(
			"line lines spline timeseries", "bar bars column histogram horizontal_bar barh grouped_bar", "area", "scatter point points bubble", "pie donut doughnut",
		)},
		titleField,
		field{name: "x", shape: columnNameShape, derived: true, aliases: "x_key x_field x_column x_axis label_key name_key category"},
		field{name: "y", shape: columnNamesShape, derived: true, aliases: "y_key y_keys y_field y_column y_axis value_key data_key value"},
		field{name: "series", shape: columnNameShape, aliases: "group_by group color_by split_by hue", doc: "a line for each value of this column"},
		field{name: "aggregate", aliases: "agg aggregation", shape: oneOf("sum total", "avg mean average", "min minimum", "max maximum", "count")},
		field{name: "stacked", shape: boolShape, aliases: "stack"},
		field{name: "x_label", shape: textShape, aliases: "x_title x_axis_label x_axis_title", quiet: true},
		field{name: "y_label", shape: textShape, aliases: "y_title y_axis_label y_axis_title unit", quiet: true},
		field{name: "height", shape: heightShape, quiet: true},
		field{name: "action", shape: nameShape, aliases: actionField.aliases, doc: "a click sends {x, y, series}"},
		field{name: "context", shape: jsonShape, quiet: true},
	)},
	identity: by("x", "y", "series"),
	control:  true,
	synonyms: map[string]object{
		"plot": nil, "graph": nil, "linechart": nil, "barchart": {"kind": "bar"}, "areachart": {"kind": "area"},
		"scatterchart": {"kind": "scatter"}, "scatterplot": {"kind": "scatter"}, "piechart": {"kind": "pie"}, "pie": {"kind": "pie"},
	},
	reshape: reshapeChart,
}, {
	record: record{name: "form", finish: finishForm, fields: []field{
		actionField,
		{name: "fields", shape: listOf(recordOf(&fieldRecord)), required: true, aliases: "inputs"},
		{name: "submit_label", shape: textShape, fallback: "Submit", aliases: "submit submit_text button_label"},
		contextField,
	}},
	identity: by("action", "context"),
	control:  true,
	telltale: "fields",
	reshape:  reshapeForm,
}, {
	record: record{name: "list", fields: []field{
		{name: "items", shape: listOf(itemShape), required: true, aliases: "children content", doc: "markdown"},
		{name: "ordered", shape: boolShape, aliases: "numbered"},
	}},
}, {
	record: record{name: "progress", finish: finishProgress, fields: []field{
		{name: "value", shape: numberShape, required: true, aliases: "percent percentage progress", doc: "0-100"},
		{name: "label", shape: textShape, aliases: "text content title"},
	}},
	synonyms: map[string]object{"progressbar": nil},
	reshape:  reshapeProgress,
}, {
	record:   record{name: "divider"},
	synonyms: map[string]object{"separator": nil, "hr": nil},
}, {
	record: record{name: "image", finish: finishImage, fields: []field{
		{name: "src", shape: imageShape, required: true, aliases: "source path file url data data_url content", doc: "a file's path or a data URL"},
		{name: "alt", shape: textShape, aliases: "alt_text description"},
		{name: "caption", shape: textShape, aliases: "title label"},
		{name: "height", shape: heightShape, aliases: "max_height", quiet: true},
	}},
	identity: by("src"),
	synonyms: map[string]object{"img": nil, "picture": nil, "screenshot": nil},
}, {
	record: record{name: "diff", finish: finishDiff, fields: []field{
		{name: "diff", shape: textShape, aliases: "content text patch unified unified_diff code", doc: "unified"},
		{name: "old", shape: textShape, aliases: "before old_text old_content original"},
		{name: "new", shape: textShape, aliases: "after new_text new_content modified"},
		{name: "path", shape: textShape, aliases: "file filename file_path title"},
	}},
	synonyms: map[string]object{"patch": nil},
	telltale: "diff",
}, {
	record: record{name: "diagram", finish: finishDiagram, fields: []field{
		{name: "mermaid", shape: textShape, required: true, aliases: "content text code source definition diagram chart"},
		titleField,
	}},
	synonyms: map[string]object{"mermaid": nil, "flowchart": nil},
	telltale: "mermaid",
}, {
	record: record{name: "html", finish: finishHTML, fields: []field{
		{name: "html", shape: textShape, required: true, aliases: "content text code srcdoc"},
		{name: "height", shape: heightShape, doc: "px; omit to fit the content"},
	}},
	doc:      "a sandboxed page, for what the others cannot show",
	identity: by("html"),
	control:  true,
	telltale: "html",
}}

// by makes an identity of the named fields.
func by(names ...string) func(object) []any {
	return func(o object) (values []any) {
		for _, name := range names {
			values = append(values, o[name])
		}
		return values
	}
}

var columnRecord = record{name: "Column", shorthand: "key", finish: labelBy("key"), fields: []field{
	{name: "key", shape: textShape, derived: true, aliases: "field name id accessor data_index"},
	{name: "label", shape: textShape, derived: true, aliases: "header title text"},
	{name: "format", shape: formatShape, aliases: "type render"},
	{name: "colors", shape: colorsShape, aliases: "colours color_map badge_colors", quiet: true},
}}

var sortRecord = record{name: "Sort", shorthand: "key", fields: []field{
	{name: "key", shape: textShape, required: true, aliases: "column field by"},
	{name: "descending", shape: shape{typescript: "boolean", hint: "bool", read: readDescending}, fallback: false, aliases: "desc direction order dir"},
}}

var fieldRecord = record{name: "Field", shorthand: "name", finish: finishField, fields: []field{
	{name: "name", shape: textShape, derived: true, aliases: "key id"},
	{name: "label", shape: textShape, derived: true, aliases: "title text"},
	{name: "type", derived: true, aliases: "input_type kind", shape: oneOf(
		"text string input email url tel", "number integer int float numeric", "textarea multiline",
		"select dropdown enum choice", "multiselect checkboxes", "radio radiogroup",
		"checkbox boolean bool toggle switch", "date",
	)},
	{name: "options", shape: optionsShape, aliases: "choices enum values items", doc: "for select, multiselect and radio"},
	{name: "required", shape: boolShape},
	{name: "default", shape: defaultShape, aliases: "default_value value initial checked"},
	{name: "placeholder", shape: textShape},
	{name: "help", shape: textShape, aliases: "help_text hint description"},
	{name: "min", shape: boundShape, aliases: "minimum min_length"},
	{name: "max", shape: boundShape, aliases: "maximum max_length", doc: "of a number, date, text's length or count of choices"},
}}

var optionRecord = record{name: "Option", shorthand: "value", finish: finishOption, fields: []field{
	{name: "value", shape: scalarShape, derived: true, aliases: "key id"},
	{name: "label", shape: textShape, derived: true, aliases: "text name title"},
}}
