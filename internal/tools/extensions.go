package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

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
		Name: "extensions_manage", Title: "Manage extensions", run: withArgs(manageExtensions),
		Description: "Work on extensions, which add canvases, tools and hooks. list: each one's status. inspect: one's log, " +
			"to see why it failed. " +
			"guide: how to write one; read it first. scaffold: write a new one's files, to edit and then load with extensions_reload. " +
			"If the location is not obvious from the request, ask the user: it decides who gets the extension and whether it is committed.",
		Schema: `{"type":"object","required":["operation"],"properties":{
			"operation":{"type":"string","enum":["list","inspect","scaffold","guide"]},
			"name":{"type":"string","description":"For inspect and scaffold"},
			"kind":{"type":"string","enum":["basic","canvas"],"description":"For scaffold; basic (one tool) by default"},
			"location":{"type":"string","enum":["project","user","session"],"description":"Required for scaffold. project: committed, for the team. user: this user's, in every project. session: thrown away with this session"}}}`,
	}, {
		Name: "extensions_reload", Title: "Reload extensions", run: withArgs(reloadExtensions),
		Description: "Find new extensions and restart running ones, after their files have changed. Open canvases come back by themselves.",
		Schema:      `{"type":"object","properties":{"name":{"type":"string","description":"Only this extension"}}}`,
	}, {
		Name: callExtensionToolName, Title: "Call an extension's tool", run: withArgs(callExtensionTool),
		Description: "Call an extension's tool that is not in your own list of tools, as after a reload.",
		Schema: `{"type":"object","required":["name"],"properties":{
			"name":{"type":"string"},"arguments":{"type":"object","additionalProperties":true}}}`,
	}}
}

func manageExtensions(_ context.Context, c *call, args struct{ Operation, Name, Kind, Location string }) (result, error) {
	switch strings.ToLower(args.Operation) {
	case "list":
		return result{fields: jsonx.Object{}.With("extensions", c.Host.Extensions.List())}, nil
	case "inspect":
		details, err := c.Host.Extensions.Inspect(args.Name)
		return result{fields: jsonx.Members(details)}, err
	case "guide":
		return result{fields: jsonx.Object{}.With("guide", scaffold.Guide)}, nil
	case "scaffold":
		folder, err := c.Host.Scaffold(args.Location, args.Name, strings.ToLower(args.Kind))
		return result{fields: jsonx.Object{}.With("id", folder.ID).With("path", folder.Entry).
			With("next", "Edit the files in its folder, then call extensions_reload.")}, err
	default:
		return result{}, fault.New(fault.InvalidArgument, "operation must be list, inspect, scaffold or guide, not %q.", args.Operation)
	}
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
	return Definition{Name: name, run: func(ctx context.Context, c *call) (result, error) {
		return callExtensionTool(ctx, c, extensionCall{name, c.args})
	}}
}
