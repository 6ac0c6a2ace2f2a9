package surface

import (
	"strings"

	"github.com/easel/easel/internal/lazy"
)

// MaxDiagramBytes is the longest text that Mermaid lays out.
const MaxDiagramBytes = 50_000

var diagramKind = kind{
	record: record{name: "diagram", finish: finishDiagram, fields: []field{
		{
			name: "mermaid", shape: textShape, required: true, doc: "text, not a file",
			aliases: "content text code source definition diagram chart",
		},
		titleField,
	}},
	synonyms: map[string]object{"mermaid": nil, "flowchart": nil},
	telltale: "mermaid",
	needs:    always(Diagrams),
	example:  `{"type":"diagram","mermaid":"flowchart LR\n  api[API] --> db[(Database)]"}`,
}

var escapedDiagram = lazy.Regexp("^[`\\w -]+;?\\\\n")

// diagramFile matches a path. Mermaid text has white space or a semicolon after its first word.
var diagramFile = lazy.Regexp(`^[^\s;]+\.\w+$`)

func finishDiagram(r *reader, at string, o object) {
	r.unescapeBreaks(at, o, "mermaid", escapedDiagram())
	r.unfence(at, o, "mermaid")
	switch text := o.text("mermaid"); {
	case strings.TrimSpace(text) == "":
		r.refuse(join(at, "mermaid"), `must be Mermaid text, such as "flowchart LR\n  A --> B"`)
	case diagramFile().MatchString(text):
		r.refuse(join(at, "mermaid"), `must be Mermaid text, and %q is a file's name; send what is in it. `+
			`A text's "source" draws the mermaid fences of a markdown file`, clip(text))
	case len(text) > MaxDiagramBytes:
		r.exceed("%s.mermaid is %d bytes; the limit is %d. Split the diagram.", at, len(text), MaxDiagramBytes)
	}
}
