package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/jsonx"
)

func canvasTools() []tool {
	const (
		canvasID    = `"canvasId":{"type":"string","description":"From the <canvases> catalog"}`
		extensionID = `"extensionId":{"type":"string","description":"Only if two extensions have that canvasId"}`
		instanceID  = `"instanceId":{"type":"string","description":"From open_canvas"}`
		input       = `"input":{"type":"object","additionalProperties":true,"description":"As its inputSchema asks"}`
	)
	return []tool{{
		name: "open_canvas", title: "Open a canvas", display: true, run: withArgs(openCanvas),
		description: "Open an extension's canvas as a tab on the user's page. Opening an instanceId again focuses and reloads it.",
		schema: `{"type":"object","required":["canvasId"],"properties":{` + canvasID + `,
			"instanceId":{"type":"string","description":"A slug of your choice for this tab; use two for two tabs of one canvas"},` +
			extensionID + `,` + input + `}}`,
	}, {
		name: "list_canvas_capabilities", title: "List canvases", display: true, readOnly: true, run: withArgs(listCapabilities),
		description: "Get a canvas's input schema and actions. With no canvasId, list all canvases and the open instances.",
		schema:      `{"type":"object","properties":{` + canvasID + `,` + extensionID + `}}`,
	}, {
		name: "invoke_canvas_action", title: "Run a canvas action", display: true, run: withArgs(invokeAction),
		description: "Run one of an open canvas's actions, which list_canvas_capabilities describes.",
		schema:      `{"type":"object","required":["instanceId","actionName"],"properties":{` + instanceID + `,"actionName":{"type":"string"},` + input + `}}`,
	}, {
		name: "close_canvas", title: "Close a canvas", display: true, run: withArgs(closeCanvas),
		description: "Close an open canvas's tab.",
		schema:      `{"type":"object","required":["instanceId"],"properties":{` + instanceID + `}}`,
	}}
}

func openCanvas(ctx context.Context, c *call, req canvas.OpenRequest) (result, error) {
	req.Input = unquoted(req.Input)
	opening, err := c.host.Open(ctx, req)
	if err != nil {
		return result{}, err
	}
	fields := jsonx.Object{}.With("instanceId", opening.InstanceID).
		Unless("url", opening.URL).With("title", opening.Title).Unless("status", opening.Status).With("reopen", opening.Reopen)
	link, err := c.link()
	return result{fields: fields.Unless("page", link)}, err
}

func listCapabilities(ctx context.Context, c *call, args struct{ CanvasID, ExtensionID string }) (result, error) {
	if args.CanvasID != "" {
		found, err := c.host.Lookup(ctx, args.CanvasID, args.ExtensionID)
		return result{fields: jsonx.Members(found)}, err
	}
	instances := []jsonx.Object{}
	for _, i := range c.host.Canvases.Instances() {
		instances = append(instances, jsonx.Object{}.With("instanceId", i.InstanceID).With("canvasId", i.CanvasID).With("extensionId", i.ExtensionID).
			With("title", i.Title).Unless("status", i.Status).With("state", i.State).Unless("problem", i.Problem))
	}
	catalog := slices.DeleteFunc(c.host.Canvases.Catalog(), func(cv canvas.Canvas) bool {
		return cv.ExtensionID != cmp.Or(args.ExtensionID, cv.ExtensionID)
	})
	return result{fields: jsonx.Object{}.With("canvases", brief(catalog)).With("instances", instances)}, nil
}

// brief returns a catalog without its schemas and actions.
func brief(catalog []canvas.Canvas) []jsonx.Object {
	list := []jsonx.Object{}
	for _, c := range catalog {
		list = append(list, jsonx.Object{}.With("canvasId", c.CanvasID).With("extensionId", c.ExtensionID).
			With("displayName", c.DisplayName).With("description", c.Description))
	}
	return list
}

func invokeAction(ctx context.Context, c *call, req canvas.InvokeRequest) (result, error) {
	req.Input = unquoted(req.Input)
	value, err := c.host.Canvases.Invoke(ctx, req)
	if err != nil {
		return result{}, err
	}
	// An action may answer as a tool does, and the model should not have to read its pictures as base64.
	var shaped extension.ToolResult
	if gjson.GetBytes(value, "textResultForLlm").Type == gjson.String && json.Unmarshal(value, &shaped) == nil {
		if shaped.Failed() {
			return result{}, failed(canvas.CodeHandlerError, shaped)
		}
		return result{fields: jsonx.Object{}.With("result", shaped.Text), binary: shaped.Binary}, nil
	}
	return result{fields: jsonx.Object{}.With("result", value)}, nil
}

func closeCanvas(ctx context.Context, c *call, args struct{ InstanceID string }) (result, error) {
	err := c.host.Canvases.Close(ctx, args.InstanceID)
	return result{fields: jsonx.Object{}.With("instanceId", args.InstanceID).With("closed", true)}, err
}
