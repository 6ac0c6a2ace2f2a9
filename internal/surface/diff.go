package surface

import "regexp"

var diffKind = kind{
	record: record{name: "diff", finish: finishDiff, fields: []field{
		{name: "diff", shape: textShape, aliases: "content text patch unified unified_diff code", doc: "unified", rival: "new"},
		{name: "old", shape: textShape, aliases: "before old_text old_content original", rival: "diff"},
		{name: "new", shape: textShape, aliases: "after new_text new_content modified", rival: "diff"},
		{name: "path", shape: textShape, aliases: "file filename file_path title"},
	}},
	synonyms: map[string]object{"patch": nil},
	telltale: "diff",
	needs:    always(Highlighter),
	example:  `{"type":"diff","path":"retry.go","old":"const tries = 3\n","new":"const tries = 5\n"}`,
}

var escapedDiff = regexp.MustCompile(`@@.*\\n[-+ ]`)

func finishDiff(r *reader, at string, o object) {
	compared := o["old"] != nil || o["new"] != nil
	switch {
	case o["diff"] == nil && !compared:
		r.refuse(at, `diff needs "diff" (unified text, as git diff prints it), or else "old" and "new"`)
	case o["diff"] != nil && compared:
		r.refuse(at, `has both "diff" and texts to compare; send one`)
	case !compared:
		r.unescapeBreaks(at, o, "diff", escapedDiff)
		r.unfence(at, o, "diff")
	}
}
