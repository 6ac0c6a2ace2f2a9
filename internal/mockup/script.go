package mockup

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/easel/easel/internal/files"
)

// An importMap gives the browser each module by its name. A page has only one, so it takes over what the file's own has.
type importMap struct {
	Imports map[string]string `json:"imports"`
	Scopes  json.RawMessage   `json:"scopes,omitempty"`
	// local has the entries of the file's own that lead to files.
	local map[string]string
}

func (m importMap) tag() string {
	if len(m.Imports) == 0 && m.Scopes == nil {
		return ""
	}
	data, _ := json.Marshal(m) // it is all text, and the encoder escapes each <
	return `<script type="importmap">` + string(data) + "</script>"
}

// adopt takes the entries of the file's own import map.
func (b *bundler) adopt(text string) {
	var own importMap
	if err := json.Unmarshal([]byte(text), &own); err != nil {
		b.problem("importmap", "It is no valid import map: "+err.Error())
		return
	}
	b.imports.Scopes, b.imports.local = own.Scopes, map[string]string{}
	for name, address := range own.Imports {
		if files.PathIn(address) != "" {
			b.imports.local[name] = address
		} else {
			b.imports.Imports[name] = address
			b.noteHost(address)
		}
	}
}

// scriptURL embeds a script under its file's name, which its errors then give.
func (b *bundler) scriptURL(path, text string) string {
	return textURL("text/javascript", b.script(filepath.Dir(path), text)+"\n//# sourceURL="+url.PathEscape(filepath.Base(path)))
}

// script returns the code of a file in a folder, with the modules that it imports under their names in the import map.
func (b *bundler) script(folder, text string) string {
	if !strings.Contains(text, "import") && !strings.Contains(text, "export") {
		return text
	}
	input := parse.NewInputString(text)
	tree, err := js.Parse(input, js.Options{})
	if err != nil {
		return text // the browser reports the fault
	}
	found := specifiers{source: input.Bytes(), at: map[int]string{}}
	js.Walk(found, tree)
	var out strings.Builder
	done := 0
	for _, start := range slices.Sorted(maps.Keys(found.at)) {
		if name := b.module(folder, found.at[start]); name != "" {
			out.WriteString(text[done:start] + name)
			done = start + len(found.at[start])
		}
	}
	return out.String() + text[done:]
}

// module returns the name under which a specifier's file is embedded, or "" if it names none.
func (b *bundler) module(folder, specifier string) string {
	// Of the entries that fit, the longest counts.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(b.imports.local))) {
		if rest, ok := strings.CutPrefix(specifier, name); ok && (rest == "" || strings.HasSuffix(name, "/")) {
			return b.embed(b.root, b.imports.local[name]+rest, asModule)
		}
	}
	b.noteHost(specifier)
	// Any other specifier, such as "react", is the name of a package.
	if path := files.PathIn(specifier); !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "./") && !strings.HasPrefix(path, "../") {
		return ""
	}
	return b.embed(folder, specifier, asModule)
}

// specifiers collects what a script imports, by where it stands in the source.
type specifiers struct {
	source []byte
	at     map[int]string
}

func (s specifiers) Enter(n js.INode) js.IVisitor {
	switch n := n.(type) {
	case *js.ImportStmt:
		s.add(n.Module)
	case *js.ExportStmt:
		s.add(n.Module)
	case *js.CallExpr:
		if callee, ok := n.X.(*js.LiteralExpr); ok && callee.TokenType == js.ImportToken && len(n.Args.List) > 0 {
			if argument, ok := n.Args.List[0].Value.(*js.LiteralExpr); ok && argument.TokenType == js.StringToken {
				s.add(argument.Data)
			}
		}
	}
	return s
}

func (specifiers) Exit(js.INode) {}

// add finds the place of a quoted string. The parser gives no positions, but its strings are slices of the source.
func (s specifiers) add(quoted []byte) {
	for from := 0; len(quoted) > 2; from++ {
		i := bytes.Index(s.source[from:], quoted)
		if i < 0 {
			return
		}
		if from += i; &s.source[from] == &quoted[0] {
			s.at[from+1] = string(quoted[1 : len(quoted)-1])
			return
		}
	}
}
