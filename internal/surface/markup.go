package surface

import (
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// withoutMarkup returns the words of markdown, for a place that shows only plain text.
func withoutMarkup(markdown string) string {
	var out strings.Builder
	source := []byte(markdown)
	root := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		if n.Type() == ast.TypeBlock {
			out.WriteByte('\n')
		}
		switch n := n.(type) {
		case *ast.Text:
			if n.IsRaw() {
				out.Write(n.Value(source))
			} else {
				out.WriteString(html.UnescapeString(string(util.UnescapePunctuations(n.Value(source)))))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.AutoLink:
			out.Write(n.Label(source))
		case *ast.RawHTML: // such as the <T> of List<T>
			out.Write(n.Segments.Value(source))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			out.Write(n.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	return out.String()
}
