package textfile

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/easel/easel/internal/files"
)

// maxMarkdownBytes is more than the page formats. It shows a longer text as it is written, with no links.
const maxMarkdownBytes = 2 << 20

// addresses are the paths of the files that a text names, each once and in order.
type addresses struct {
	links, pictures []string
}

func (t *TextFile) addresses() (found addresses) {
	if t.Format != markdown || len(t.Text) > maxMarkdownBytes {
		return found
	}
	linked, embedded := map[string]bool{"": true}, map[string]bool{"": true}
	eachAddress([]byte(t.Text), func(address string, isPicture bool) {
		if path := files.PathIn(address); isPicture && !embedded[path] {
			found.pictures, embedded[path] = append(found.pictures, path), true
		} else if !isPicture && !linked[path] {
			found.links, linked[path] = append(found.links, path), true
		}
	})
	return found
}

// eachAddress visits the links and pictures of markdown, and of the HTML in it. Code has none.
func eachAddress(source []byte, visit func(address string, isPicture bool)) {
	unescaped := func(destination []byte) string {
		return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(destination))))
	}
	root := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	).Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Link:
			visit(unescaped(n.Destination), false)
		case *ast.Image:
			visit(unescaped(n.Destination), true)
		case *ast.RawHTML:
			eachInHTML(n.Segments.Value(source), visit)
		case *ast.HTMLBlock:
			eachInHTML(n.Lines().Value(source), visit)
		}
		return ast.WalkContinue, nil
	})
}

func eachInHTML(markup []byte, visit func(address string, isPicture bool)) {
	for tokens := html.NewTokenizer(bytes.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		for _, a := range tag.Attr {
			switch tag.Data + " " + a.Key {
			case "a href":
				visit(a.Val, false)
			case "img src":
				visit(a.Val, true)
			case "source srcset": // a picture for one theme, of which the page takes the first size
				if words := strings.Fields(a.Val); len(words) > 0 {
					visit(words[0], true)
				}
			}
		}
	}
}
