package mcpapp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/easel/easel/internal/excerpt"
)

// What MCP Apps calls itself among a client's capabilities, and the type of its documents.
const (
	Extension = "io.modelcontextprotocol/ui"
	MIMEType  = "text/html;profile=mcp-app"
)

// A Tool is one as its server lists it.
type Tool struct{ gjson.Result }

// Name returns what it is called by.
func (t Tool) Name() string { return t.Get("name").Str }

// Title returns what people call it.
func (t Tool) Title() string {
	return excerpt.Start(cmp.Or(t.Get("title").Str, t.Get("annotations.title").Str, t.Name()), 80)
}

// Resource returns the address of its app, or "".
func (t Tool) Resource() string {
	return cmp.Or(t.Get("_meta.ui.resourceUri").Str, t.Get(`_meta.ui/resourceUri`).Str)
}

// ForModel reports whether the model may call it.
func (t Tool) ForModel() bool { return t.visibleTo("model") }

// ForApp reports whether its server's apps may call it.
func (t Tool) ForApp() bool { return t.visibleTo("app") }

func (t Tool) visibleTo(caller string) bool {
	visibility := t.Get("_meta.ui.visibility")
	return visibility.Type == gjson.Null || slices.ContainsFunc(visibility.Array(), func(v gjson.Result) bool { return v.Str == caller })
}

// KeepTools returns JSON with only some of the tools that it has at a path.
func KeepTools(data []byte, path string, keep func(Tool) bool) []byte {
	all := gjson.GetBytes(data, path).Array()
	var kept []string
	for _, tool := range all {
		if keep(Tool{tool}) {
			kept = append(kept, tool.Raw)
		}
	}
	if len(kept) == len(all) {
		return data
	}
	edited, _ := sjson.SetRawBytes(data, path, []byte("["+strings.Join(kept, ",")+"]")) // the path is there
	return edited
}

// needsConsent reports whether the user must agree before an app that was opened by a tool calls this one. The agent would have
// asked about any tool that the model can call, and an app's call goes past it.
func (t Tool) needsConsent(opener Tool) bool {
	switch {
	case !t.ForModel() || t.Get("annotations.readOnlyHint").Type == gjson.True:
		return false
	case t.Name() == opener.Name():
		return t.Get("annotations.destructiveHint").Type == gjson.True
	}
	return true
}
