package surface

import (
	"regexp"
	"strings"
)

// MaxDiagramBytes is the longest text that Mermaid lays out.
const MaxDiagramBytes = 50_000

var fenced = regexp.MustCompile("(?s)^\\s*```+([\\w+#.-]*)[ \t]*\r?\n(.*?)\r?\n```+\\s*$")

// unfence takes the text in the named field out of the markdown fence around it, and returns the fence's language.
func (r *reader) unfence(at string, o object, name string) (language string) {
	m := fenced.FindStringSubmatch(o.text(name))
	if m == nil || strings.Contains(m[2], "\n```") {
		return ""
	}
	r.repair(join(at, name), "removed the code fence")
	o[name] = m[2]
	return m[1]
}

// unescapeBreaks mends a text that must have several lines, and has a backslash and an n for each break.
func (r *reader) unescapeBreaks(at string, o object, name string, start *regexp.Regexp) {
	if text := o.text(name); !strings.Contains(text, "\n") && start.MatchString(text) {
		r.repair(join(at, name), `read a literal \n as a line break`)
		o[name] = strings.ReplaceAll(text, `\n`, "\n")
	}
}

// finishCode completes a text that has a language, or is code.
func finishCode(r *reader, at string, o object) {
	language := o.text("language")
	markdown := among(language, "markdown md")
	if o["variant"] == "body" && language != "" && !markdown {
		r.repair(at, `took a text with a language to be of the variant "code"`)
		o["variant"] = "code"
	}
	if o["variant"] != "code" {
		delete(o, "language")
		return
	}
	if !markdown {
		if named := r.unfence(at, o, "content"); language == "" {
			language = named
		}
	}
	if language != "" {
		o["language"] = strings.ToLower(strings.Trim(language, ". "))
	}
}

var (
	escapedDiff    = regexp.MustCompile(`@@.*\\n[-+ ]`)
	escapedDiagram = regexp.MustCompile("^[`\\w -]+;?\\\\n")
)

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

func finishDiagram(r *reader, at string, o object) {
	r.unescapeBreaks(at, o, "mermaid", escapedDiagram)
	r.unfence(at, o, "mermaid")
	switch text := o.text("mermaid"); {
	case strings.TrimSpace(text) == "":
		r.refuse(join(at, "mermaid"), `must be Mermaid text, such as "flowchart LR\n  A --> B"`)
	case len(text) > MaxDiagramBytes:
		r.exceed("%s.mermaid is %d bytes; the limit is %d. Split the diagram.", at, len(text), MaxDiagramBytes)
	}
}
