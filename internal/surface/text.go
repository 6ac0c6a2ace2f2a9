package surface

import (
	"regexp"
	"strings"
)

var textKind = kind{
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
	grows:   "content",
	join:    func(_ string, pieces []string, _ bool) string { return strings.Join(pieces, "") },
	needs:   needsForText,
	example: `{"type":"text","content":"**Two** packages got slower."}`,
}

// escapedBreak matches a backslash and an n where only a line break makes sense, and so not in C:\new.
var escapedBreak = regexp.MustCompile(`\\n(\\n|[-*] |#+ |\d+\. )|[.!?]\\n[A-Z]`)

func finishText(r *reader, at string, o object) {
	finishCode(r, at, o)
	content := o.text("content")
	if o["variant"] == "body" {
		r.checkEmbeddedSVG(join(at, "content"), content)
	}
	if o["variant"] != "code" && strings.Contains(content, `\n`) && !strings.ContainsAny(content, "\n`") && escapedBreak.MatchString(content) {
		r.repair(at, `read a literal \n as a line break`)
		o["content"] = strings.ReplaceAll(content, `\n`, "\n")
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
