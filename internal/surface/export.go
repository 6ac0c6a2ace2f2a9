package surface

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

// An Asset is a heavy part of the page, which an export includes only if one of its components needs it.
type Asset string

// The assets. The libraries go by the names of their files.
const (
	Charts      Asset = "echarts"
	Diagrams    Asset = "mermaid"
	Highlighter Asset = "hljs"
	Math        Asset = "katex"
	Editor      Asset = "codemirror"
	Frame       Asset = "frame"
)

// signs are what markdown must have for the page to ask for an asset. One that is not asked for only makes an export larger.
var signs = []struct {
	asset Asset
	*regexp.Regexp
}{
	{Highlighter, regexp.MustCompile("(```|~~~)[ \t]*\\w")},
	{Diagrams, regexp.MustCompile("(```|~~~)[ \t]*(?i:mermaid)")},
	{Math, regexp.MustCompile("(```|~~~)[ \t]*(?i:math)|\\$`|" + `\$\$|\$[^\s$](([^$]|\\\$)*\S)?\$(\W|$)`)},
}

// AssetsFor returns the assets that a text in markdown needs.
func AssetsFor(markdown string) (assets []Asset) {
	for _, sign := range signs {
		if sign.MatchString(markdown) {
			assets = append(assets, sign.asset)
		}
	}
	return assets
}

// AssetsIn returns the assets that the strings of a JSON value need, if they are markdown.
func AssetsIn(value gjson.Result) (assets []Asset) {
	if value.Type != gjson.JSON {
		return AssetsFor(value.Str)
	}
	for _, member := range value.ForEach {
		assets = append(assets, AssetsIn(member)...)
	}
	return assets
}

// Assets returns the assets that the component needs.
func (n *Node) Assets() []Asset {
	if n.kind.needs == nil {
		return nil
	}
	return n.kind.needs(n)
}

// Public returns the component's fields without its children, and without those that the user never saw
// and so must not pass on in an export.
func (n *Node) Public() map[string]json.RawMessage {
	public := map[string]json.RawMessage{}
	for name, value := range n.fields {
		if name != dirField && !slices.ContainsFunc(n.kind.fields, func(f field) bool { return f.name == name && f.private }) {
			public[name] = json.RawMessage(rawOf(value))
		}
	}
	if n.rows != nil {
		public["rows"] = json.RawMessage(n.rows.String())
	}
	return public
}
