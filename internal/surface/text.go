package surface

import (
	"slices"
	"strings"

	"github.com/easel/easel/internal/lazy"
)

const contentAliases = "text value label markdown body code"

var textKind = kind{
	record: record{name: "text", finish: finishText, fields: []field{
		{name: "content", shape: textShape, derived: true, rival: "source", aliases: contentAliases},
		{name: "source", shape: textShape, rival: "content", aliases: fileAliases, doc: "a markdown or code file, in place of content"},
		{name: "lines", shape: linesShape, rival: "content", aliases: "line range line_range", doc: `"40-80"`},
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
		"codeblock": {"variant": "code"}, "file": nil, "document": nil,
	},
	reshape: func(r *reader, at string, given []member) []member {
		return dropFileLabel(r, at, gatherLines(r, at, given), "content "+contentAliases)
	},
	identity: func(n *Node) []any {
		if n.text("source") == "" {
			return nil
		}
		return by("source")(n)
	},
	path:    "source",
	usesDir: func(n *Node) bool { return n.text("variant") == "body" && namesFile(n.text("content")) },
	notes: "A source is followed as it is edited; in a question, the user is offered Refresh. " +
		"Markdown shows with its pictures and links, and any other text as code with line " +
		`numbers; the variant "code" shows markdown as it is written. lines may also be "40", or "40-" for the rest. ` +
		"Markdown is GitHub's, with task lists, alerts, $ math and mermaid fences. update_ui's append adds to content: " +
		"each item of a list starts a line unless white space already parts it, and a lone string is added as it is.",
	grows:   "content",
	join:    joinText,
	needs:   needsForText,
	example: `{"type":"text","content":"**Two** packages got slower."}`,
}

// joinText starts a line for each item of a list, unless white space already parts it from what is before.
func joinText(before string, pieces []string, list bool) string {
	var out strings.Builder
	for _, piece := range pieces {
		if piece == "" {
			continue
		}
		if list && before != "" && !strings.ContainsAny(before[len(before)-1:]+piece[:1], " \t\r\n") {
			out.WriteByte('\n')
		}
		out.WriteString(piece)
		before = piece
	}
	return out.String()
}

// escapedBreak matches a backslash and an n where only a line break makes sense, and so not in C:\new.
var escapedBreak = lazy.Regexp(`\\n(\\n|[-*] |#+ |\d+\. )|[.!?]\\n[A-Z]`)

// address matches the start of a link's or a picture's address, and its scheme or "#" if it is no file's.
var address = lazy.Regexp(`(?i)(?:\]\(|\]:|\b(?:src|href)=)[\s<"']*([a-z][a-z\d+.-]*:|#)?`)

func namesFile(markdown string) bool {
	return slices.ContainsFunc(address().FindAllStringSubmatch(markdown, -1), func(m []string) bool { return m[1] == "" })
}

func finishText(r *reader, at string, o object) {
	if r.finishFile(at, o, "content") {
		finishTextFile(r, at, o)
		return
	}
	if o["lines"] != nil {
		r.refuse(join(at, "lines"), `picks lines of a "source"; send the file's path, or leave it out`)
	}
	finishCode(r, at, o)
	content := o.text("content")
	if o["variant"] == "body" {
		r.checkEmbeddedSVG(join(at, "content"), content)
	}
	if o["variant"] != "code" && strings.Contains(content, `\n`) && !strings.ContainsAny(content, "\n`") &&
		escapedBreak().MatchString(content) {
		r.repair(at, `read a literal \n as a line break`)
		o["content"] = strings.ReplaceAll(content, `\n`, "\n")
	}
}

func finishTextFile(r *reader, at string, o object) {
	if source := o.text("source"); o["lines"] == nil && linesInPath().MatchString(source) {
		r.repair(join(at, "source"), `read what follows the path as "lines"`)
		m := linesInPath().FindStringSubmatch(source)
		o["source"], o["lines"] = strings.TrimSuffix(source, m[0]), readLines(r, join(at, "lines"), memberOf("", m[1]).value)
	}
	if o["variant"] != "body" && o["variant"] != "code" {
		r.refuse(join(at, "variant"), `must be "body" or "code" with a source`)
	}
	if language := o.text("language"); language != "" {
		o["language"] = strings.ToLower(strings.Trim(language, ". "))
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

func needsForText(n *Node) []Asset {
	if n.fields["language"].Exists() {
		return []Asset{Highlighter}
	}
	return AssetsFor(n.text("content"))
}
