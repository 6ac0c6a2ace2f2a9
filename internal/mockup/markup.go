package mockup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/lazy"
)

// page returns markup with its files in it. What names no file stays byte for byte, and every line keeps its number.
func (b *bundler) page(markup string) string {
	var out strings.Builder
	var open html.Token // the tag before this token
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		kind := tokens.Next()
		raw := string(tokens.Raw())
		before := open
		open = html.Token{}
		switch {
		case kind == html.ErrorToken:
			return b.imports.tag() + out.String() + raw
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			open = tokens.Token()
			if attributes := b.attributes(open); !slices.Equal(attributes, open.Attr) {
				raw = writeTag(open, attributes, strings.Count(raw, "\n"))
			}
		case kind == html.TextToken && before.Data == "style":
			raw = b.style(b.root, raw)
		case kind == html.TextToken && before.Data == "script" && attribute(before, "type") == "importmap":
			b.adopt(raw)
		case kind == html.TextToken && before.Data == "script" && isJavaScript(before):
			raw = b.script(b.root, raw)
		}
		out.WriteString(raw)
	}
}

// attributes returns those that a tag has in the finished page.
func (b *bundler) attributes(tag html.Token) (all []html.Attribute) {
	local := files.PathIn(attribute(tag, "src")+attribute(tag, "href")) != ""
	for _, a := range tag.Attr {
		switch tag.Data + " " + a.Key {
		case "img src", "source src", "video src", "video poster", "audio src", "track src", "input src", "image href", "image xlink:href":
			a.Val = b.embed(b.root, a.Val, asMedia)
		case "img srcset", "source srcset":
			a.Val = b.sourceSet(a.Val)
		case "link href":
			if slices.Contains(strings.Fields(attribute(tag, "rel")), "stylesheet") {
				a.Val = b.embed(b.root, a.Val, asStyle)
			} else if local {
				continue // an icon or a hint, which a frame has no use for
			} else if strings.Contains(attribute(tag, "rel"), "preload") {
				b.noteHost(a.Val)
			}
		case "script src":
			if local && attribute(tag, "type") == "module" {
				a.Val = textURL("text/javascript", `import "`+b.embed(b.root, a.Val, asModule)+`"`)
			} else {
				a.Val = b.embed(b.root, a.Val, asScript)
			}
		case "script type":
			if attribute(tag, "type") == "importmap" {
				a.Val = "application/json" // the page's one map has its entries
			}
		case "script integrity", "link integrity":
			if local {
				continue // the file changes as it is embedded
			}
		case "use href", "use xlink:href":
			if files.PathIn(a.Val) != "" {
				b.problem(a.Val, "In the sandbox, <use> takes only what is in the same document.")
				continue
			}
		case tag.Data + " style":
			a.Val = b.style(b.root, a.Val)
		}
		all = append(all, a)
	}
	return all
}

// candidate is an address in a srcset, and what follows it up to the next. An address may hold commas, but not end in one.
var candidate = lazy.Regexp(`([^\s,](?:\S*[^\s,])?)([^,]*)`)

func (b *bundler) sourceSet(set string) string {
	return candidate().ReplaceAllStringFunc(set, func(one string) string {
		parts := candidate().FindStringSubmatch(one)
		return b.embed(b.root, parts[1], asMedia) + parts[2]
	})
}

// attribute returns a value in lower case.
func attribute(tag html.Token, name string) string {
	if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return strings.ToLower(strings.TrimSpace(tag.Attr[i].Val))
	}
	return ""
}

func isJavaScript(script html.Token) bool {
	return slices.Contains([]string{"", "module", "text/javascript", "application/javascript"}, attribute(script, "type"))
}

// writeTag spells a tag with other attributes, and with the line breaks that it had.
func writeTag(tag html.Token, attributes []html.Attribute, breaks int) string {
	var out strings.Builder
	out.WriteString("<" + tag.Data)
	for _, a := range attributes {
		out.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
	}
	out.WriteString(strings.Repeat("\n", max(0, breaks-strings.Count(out.String(), "\n"))))
	if tag.Type == html.SelfClosingTagToken {
		out.WriteByte('/')
	}
	return out.String() + ">"
}
