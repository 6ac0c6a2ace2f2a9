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
)

var kinds = []kind{{
	record:   record{name: "card", fields: []field{titleField, childrenField}, finish: finishContainer},
	doc:      "bordered panel",
	synonyms: map[string]object{"panel": nil, "section": nil},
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
	record: record{name: "text", finish: finishText, fields: []field{
		{name: "content", shape: textShape, required: true, aliases: "text value label markdown body code"},
		{name: "variant", fallback: "body", shape: oneOf(
			"body default normal paragraph markdown", "heading title header h1 h2", "subheading subtitle h3 h4",
			"caption small muted", "code mono monospace pre",
		)},
	}},
	doc:      "body is markdown",
	telltale: "content",
	synonyms: map[string]object{
		"markdown": nil, "paragraph": nil, "heading": {"variant": "heading"},
		"subheading": {"variant": "subheading"}, "caption": {"variant": "caption"}, "code": {"variant": "code"},
	},
}, {
	record: record{name: "badge", fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "text content value title"},
		{name: "color", fallback: "default", aliases: "colour variant status tone", shape: oneOf(
			"default neutral gray grey secondary", "success green ok", "warning warn yellow orange amber",
			"error danger red critical", "info blue primary",
		)},
	}},
	synonyms: map[string]object{"tag": nil, "chip": nil},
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
	identity: byAction,
	control:  true,
}, {
	record: record{name: "table", finish: finishTable, fields: []field{
		titleField,
		{name: "columns", shape: columnsShape, derived: true, aliases: "headers cols"},
		{name: "rows", shape: rowsShape, derived: true, aliases: "data items records"},
	}},
	doc: "the user can sort, filter and copy",
	identity: func(o object) (keys []any) {
		for _, c := range o.list("columns") {
			keys = append(keys, c["key"])
		}
		return keys
	},
	telltale: "rows",
}, {
	record: record{name: "form", finish: finishForm, fields: []field{
		actionField,
		{name: "fields", shape: listOf(recordOf(&fieldRecord)), required: true, aliases: "inputs"},
		{name: "submit_label", shape: textShape, fallback: "Submit", aliases: "submit submit_text button_label"},
		contextField,
	}},
	identity: byAction,
	control:  true,
	telltale: "fields",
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
}, {
	record:   record{name: "divider"},
	synonyms: map[string]object{"separator": nil, "hr": nil},
}, {
	record: record{name: "html", finish: finishHTML, fields: []field{
		{name: "html", shape: textShape, required: true, aliases: "content text code srcdoc"},
		{name: "height", shape: heightShape, doc: "px; omit to fit the content"},
	}},
	doc:      "a sandboxed page, for what the others cannot show",
	identity: func(o object) []any { return []any{o["html"]} },
	control:  true,
	telltale: "html",
}}

func byAction(o object) []any { return []any{o["action"], o["context"]} }

var columnRecord = record{name: "Column", shorthand: "key", finish: labelBy("key"), fields: []field{
	{name: "key", shape: textShape, derived: true, aliases: "field name id accessor data_index"},
	{name: "label", shape: textShape, derived: true, aliases: "header title text"},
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
