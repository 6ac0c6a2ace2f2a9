package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/scaffold"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

const callExtensionToolName = "call_extension_tool"

// codeToolFailed is the code of a failure that an extension's tool reported.
const codeToolFailed = "extension_tool_failed"

func extensionTools() []Definition {
	return []Definition{{
		Name: "extensions_read", Title: "Read extensions", Display: true, ReadOnly: true, run: withArgs(readExtensions),
		Description: "Extensions add canvases, tools and hooks. list: their statuses. inspect: one's log. guide: how to write one.",
		Schema: `{"type":"object","required":["operation"],"properties":{
			"operation":{"type":"string","enum":["list","inspect","guide"]},"name":{"type":"string"}}}`,
	}, {
		Name: "extensions_manage", Title: "Manage extensions", run: withArgs(manageExtensions),
		Description: "scaffold: write a new extension, to edit and then load with extensions_reload. First get the guide from " +
			"extensions_read, which has the other operations. Ask the user for the location unless it is obvious.",
		Schema: `{"type":"object","required":["operation"],"properties":{
			"operation":{"type":"string","enum":["list","inspect","scaffold","guide"]},
			"name":{"type":"string"},
			"kind":{"type":"string","enum":["basic","canvas"],"description":"Default: basic (one tool)"},
			"location":{"type":"string","enum":["project","user","session"],"description":"Required for scaffold. project: committed, for the team. user: this user's, in every project. session: thrown away with this session"}}}`,
	}, {
		Name: "extensions_reload", Title: "Reload extensions", run: withArgs(reloadExtensions),
		Description: "Find new extensions and restart running ones, after their files have changed. Open canvases come back by themselves.",
		Schema:      `{"type":"object","properties":{"name":{"type":"string","description":"Only this extension"}}}`,
	}, {
		Name: callExtensionToolName, Title: "Call an extension's tool", RunsCode: true, run: withArgs(callExtensionTool),
		Description: "Call an extension's tool that is not in your own list of tools, as after a reload.",
		Schema: `{"type":"object","required":["name"],"properties":{
			"name":{"type":"string"},"arguments":{"type":"object","additionalProperties":true}}}`,
	}}
}

type extensionQuery struct{ Operation, Name string }

func readExtensions(_ context.Context, c *call, args extensionQuery) (result, error) {
	c.Host.Extensions.Refresh()
	switch strings.ToLower(args.Operation) {
	case "list":
		return result{fields: jsonx.Object{}.With("extensions", c.Host.Extensions.List())}, nil
	case "inspect":
		details, err := c.Host.Extensions.Inspect(args.Name)
		return result{fields: jsonx.Members(details)}, err
	case "guide":
		return result{fields: jsonx.Object{}.With("guide", scaffold.Guide)}, nil
	default:
		return result{}, fault.New(fault.InvalidArgument,
			"operation must be list, inspect or guide, or scaffold in extensions_manage, not %q.", args.Operation)
	}
}

func manageExtensions(ctx context.Context, c *call, args struct{ Operation, Name, Kind, Location string }) (result, error) {
	if strings.ToLower(args.Operation) != "scaffold" {
		return readExtensions(ctx, c, extensionQuery{args.Operation, args.Name})
	}
	folder, err := c.Host.Scaffold(args.Location, args.Name, strings.ToLower(args.Kind))
	return result{fields: jsonx.Object{}.With("id", folder.ID).With("path", folder.Entry).
		With("next", "Edit the files in its folder, then call extensions_reload.")}, err
}

// advised adds to an error the tools that help with it. The layers below leave that out, since the user reads them too.
func advised(err error) *fault.Error {
	e := *fault.From(err)
	switch e.Code {
	case canvas.CodeNotFound:
		e.Message += "\nIf one is missing, check its extension with extensions_read (list)."
	case canvas.CodeProviderUnavailable, canvas.CodeTimeout, extension.CodeUnavailable, extension.CodeTimeout:
		e.Message += " See the log with extensions_read (inspect), or restart the extension with extensions_reload."
	}
	return &e
}

func reloadExtensions(ctx context.Context, c *call, args struct{ Name string }) (result, error) {
	m := c.Host.Extensions
	if err := m.Reload(ctx, args.Name); err != nil {
		return result{}, err
	}
	r := result{fields: jsonx.Object{}.With("extensions", m.List()).With("canvases", brief(c.Host.Canvases.Catalog()))}
	if tools := m.Tools(); len(tools) > 0 {
		r.fields = r.fields.With("tools", tools)
	}
	return r, nil
}

type extensionCall struct {
	Name      string
	Arguments json.RawMessage
}

func callExtensionTool(ctx context.Context, c *call, args extensionCall) (result, error) {
	out, err := c.Host.Extensions.CallTool(ctx, extension.ToolCall{ID: c.id, Name: args.Name, Arguments: orEmpty(unquoted(args.Arguments))})
	if err == nil && out.Failed() {
		err = failed(codeToolFailed, out)
	}
	return result{text: cmp.Or(out.Text, "(no output)"), binary: out.Binary}, err
}

func failed(code string, out extension.ToolResult) error {
	return fault.New(code, "%s", cmp.Or(out.Text, "It gave no reason but "+out.Type+"."))
}

// extensionTool returns an extension's tool as one of ours.
func extensionTool(name string) Definition {
	return Definition{Name: name, RunsCode: true, run: func(ctx context.Context, c *call) (result, error) {
		return callExtensionTool(ctx, c, extensionCall{name, c.args})
	}}
}
