package surface

import (
	"strings"

	"github.com/tidwall/gjson"
)

// maxLogBytes is how much content the logs of one surface may have, since all of it is stored and sent to every page.
const maxLogBytes = 16 << 20

var logKind = kind{
	record: record{name: "log", finish: finishLog, fields: []field{
		{name: "source", shape: textShape, rival: "content", aliases: "file path src file_path filename log_file"},
		// An export gets the lines as they are shown, and not what carriage returns and escape sequences hide.
		{
			name: "content", shape: shape{typescript: "string", read: readLogContent}, rival: "source", private: true,
			aliases: "text lines output log logs value body entries",
		},
		{name: "title", shape: textShape, aliases: titleField.aliases, quiet: true},
		{name: "height", shape: heightShape, aliases: "max_height", doc: "the most it takes, in px", quiet: true},
	}},
	doc: "follows a build or server",
	notes: "source is a file in UTF-8, which need not exist yet. Prefer it: redirect the command's output there. ANSI colours are shown. " +
		"update_ui's append adds to content: each item of a list is a line, and a lone string is added as it is.",
	example:    `{"type":"log","title":"Build","source":"build.log"}`,
	synonyms:   map[string]object{"logs": nil, "terminal": nil, "console": nil, "logviewer": nil, "output": nil, "tail": nil},
	identity:   by("source"),
	state:      1,
	grows:      "content",
	join:       joinLog,
	piece:      readText,
	incidental: "content height",
	path:       "source",
}

// joinLog takes a list's items as whole lines, and a lone string as it is.
func joinLog(before string, pieces []string, list bool) string {
	if !list {
		return strings.Join(pieces, "")
	}
	var out strings.Builder
	if len(pieces) > 0 && before != "" && !strings.HasSuffix(before, "\n") {
		out.WriteByte('\n')
	}
	for _, line := range pieces {
		out.WriteString(strings.TrimSuffix(line, "\n"))
		out.WriteByte('\n')
	}
	return out.String()
}

func readLogContent(r *reader, at string, v gjson.Result) any {
	var pieces []string
	for i, piece := range v.Array() {
		where := at
		if v.IsArray() {
			where = index(at, i)
		}
		if text, ok := readText(r, where, piece).(string); ok {
			pieces = append(pieces, text)
		}
	}
	return joinLog("", pieces, v.IsArray())
}

func finishLog(r *reader, at string, o object) {
	if o["source"] != nil && o.text("content") != "" {
		r.refuse(at, `has both "source" and "content"; send one`)
	}
	r.clamp(at, o, "height", 60, 4000)
}

// weighLogs refuses a tree whose logs have outgrown it.
func (r *reader) weighLogs(root *Node) {
	size := 0
	for n := range root.all {
		if n.kind.name == "log" {
			size += len(n.text("content"))
		}
	}
	if size > maxLogBytes {
		r.exceed(`The logs of a surface hold at most %d MiB of content. Write the output to a file and set the log's "source" to it, `+
			`or set "content" to "" to start again.`, maxLogBytes>>20)
	}
}
