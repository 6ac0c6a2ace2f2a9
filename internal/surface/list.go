package surface

import "github.com/tidwall/gjson"

var listKind = kind{
	record: record{name: "list", fields: []field{
		{name: "items", shape: listOf(itemShape), required: true, aliases: "children content", doc: "markdown"},
		{name: "ordered", shape: boolShape, aliases: "numbered"},
	}},
	grows:   "items",
	needs:   func(n *Node) []Asset { return AssetsIn(n.fields["items"]) },
	example: `{"type":"list","ordered":true,"items":["Back up the database","Run **all** migrations"]}`,
}

var itemShape = shape{typescript: "string", read: readItem}

// readItem also takes an object that only wraps its text, such as a text component.
func readItem(r *reader, at string, v gjson.Result) any {
	if v.IsObject() {
		given := membersOf(v)
		takeMember(&given, "type")
		if len(given) != 1 || !among(given[0].name, "content text label title value") {
			r.refuse(at, "must be a string of markdown, not %s; for richer items use a stack or a table", clip(v.Raw))
			return nil
		}
		r.repair(at, "read an object as its text")
		v = given[0].value
	}
	r.checkEmbeddedSVG(at, v.Str)
	return readText(r, at, v)
}
