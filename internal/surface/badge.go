package surface

var badgeKind = kind{
	record: record{name: "badge", fields: []field{
		{name: "label", shape: textShape, required: true, aliases: "text content value title"},
		colorField,
	}},
	synonyms: map[string]object{"tag": nil, "chip": nil},
	example:  `{"type":"badge","label":"3 flaky tests","color":"warning"}`,
}
