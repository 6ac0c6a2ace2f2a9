package surface

var filtersKind = kind{
	record: record{name: "filters", finish: finishFilters, fields: []field{
		{name: "fields", shape: hinted(columnNamesShape, "[column key]"), required: true, aliases: "columns keys filters by"},
	}},
	doc:        "controls that filter this surface's tables, charts and metrics",
	synonyms:   map[string]object{"filter": nil, "facets": nil, "filterbar": nil},
	state:      2,
	incidental: "fields",
	notes: "Each field gets the control that suits its column: choices with counts, a range, dates or text. " +
		`They apply to all that has the column. read_ui and messages from the surface list the active ones as "filters".`,
	example: `{"type":"filters","fields":["state","started"]}`,
}

func finishFilters(r *reader, at string, o object) {
	if o["fields"] == nil {
		r.refuse(at, `filters needs "fields", the keys of the columns to filter by`)
	}
}

// FilterFields returns the keys of the columns that all of t's filters components offer.
func (t Tree) FilterFields() (keys []string) {
	for n := range t.root.all {
		keys = append(keys, n.FilterFields()...)
	}
	return keys
}

// FilterFields returns the keys of the columns that a filters component offers.
func (n *Node) FilterFields() (keys []string) {
	if n.kind.name == "filters" {
		for _, key := range n.fields["fields"].ForEach {
			keys = append(keys, key.Str)
		}
	}
	return keys
}
