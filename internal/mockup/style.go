package mockup

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/lazy"
)

// style returns the CSS of a file in a folder, with the files that it names in it.
func (b *bundler) style(folder, text string) string {
	var out strings.Builder
	var importing bool
	var functions []string // those that are open
	for lexer := css.NewLexer(parse.NewInputString(text)); ; {
		kind, data := lexer.Next()
		token, address := string(data), ""
		switch kind {
		case css.ErrorToken:
			return out.String()
		case css.URLToken:
			_, inside, _ := strings.Cut(token, "(")
			address = unquote(strings.TrimSuffix(inside, ")"))
		case css.StringToken:
			if importing || len(functions) > 0 && strings.HasSuffix(functions[len(functions)-1], "image-set(") {
				address = unquote(token)
			}
		case css.FunctionToken, css.LeftParenthesisToken:
			functions = append(functions, strings.ToLower(token))
		case css.RightParenthesisToken:
			functions = functions[:max(0, len(functions)-1)]
		}
		if b.noteHost(address); files.PathIn(address) != "" {
			as := asMedia
			if importing {
				as = asStyle
			}
			token = `url("` + b.embed(folder, address, as) + `")` + strings.Repeat("\n", strings.Count(token, "\n"))
		}
		if kind != css.WhitespaceToken && kind != css.CommentToken {
			importing = strings.EqualFold(token, "@import")
		}
		out.WriteString(token)
	}
}

var escapedPunctuation = lazy.Regexp(`\\([^[:alnum:]])`)

func unquote(text string) string {
	return escapedPunctuation().ReplaceAllString(strings.Trim(strings.TrimSpace(text), `"'`), "$1")
}
