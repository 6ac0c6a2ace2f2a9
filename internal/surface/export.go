package surface

import (
	"encoding/json"
	"regexp"
	"slices"
)

// An Asset is a heavy part of the page, which an export includes only if one of its components needs it.
type Asset string

// The assets. The libraries go by the names of their files.
const (
	Charts      Asset = "echarts"
	Diagrams    Asset = "mermaid"
	Highlighter Asset = "hljs"
	Frame       Asset = "frame"
)

var labelledFence = regexp.MustCompile("(```|~~~) *\\w")

// AssetFor returns the asset that a text in markdown needs, or "".
func AssetFor(markdown string) Asset {
	if labelledFence.MatchString(markdown) {
		return Highlighter
	}
	return ""
}

// Asset returns the asset that the component needs, or "".
func (n *Node) Asset() Asset {
	if n.kind.needs == nil {
		return ""
	}
	return n.kind.needs(n)
}

// Public returns the component's fields without its children, and without those that the user never saw
// and so must not pass on in an export.
func (n *Node) Public() map[string]json.RawMessage {
	public := map[string]json.RawMessage{}
	for name, value := range n.fields {
		if name != dirField && !slices.ContainsFunc(n.kind.fields, func(f field) bool { return f.name == name && f.private }) {
			public[name] = json.RawMessage(value.Raw)
		}
	}
	if n.rows != nil {
		public["rows"] = json.RawMessage(n.rows.String())
	}
	return public
}
