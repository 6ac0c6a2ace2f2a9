package tools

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

func canvasTools() []Definition {
	const (
		canvasID    = `"canvasId":{"type":"string","description":"From the <canvases> catalog"}`
		extensionID = `"extensionId":{"type":"string","description":"Only if two extensions have that canvasId"}`
		instanceID  = `"instanceId":{"type":"string","description":"From open_canvas"}`
		input       = `"input":{"type":"object","additionalProperties":true,"description":"As its inputSchema asks"}`
	)
	return []Definition{{
		Name: "open_canvas", Title: "Open a canvas", Display: true, RunsCode: true, run: withArgs(openCanvas),
		Description: "Open an extension's canvas as a tab on the user's page. Opening an instanceId again focuses and reloads it.",
		Schema: `{"type":"object","required":["canvasId"],"properties":{` + canvasID + `,
			"instanceId":{"type":"string","description":"A slug of your choice for this tab; use two for two tabs of one canvas"},` +
			extensionID + `,` + input + `}}`,
	}, {
		Name: "list_canvas_capabilities", Title: "List canvases", Display: true, ReadOnly: true, run: withArgs(listCapabilities),
		Description: "Get a canvas's input schema and actions. With no canvasId, list all canvases and the open instances.",
		Schema:      `{"type":"object","properties":{` + canvasID + `,` + extensionID + `}}`,
	}, {
		Name: "invoke_canvas_action", Title: "Run a canvas action", Display: true, RunsCode: true, run: withArgs(invokeAction),
		Description: "Run one of an open canvas's actions, which list_canvas_capabilities describes.",
		Schema: `{"type":"object","required":["instanceId","actionName"],"properties":{` + instanceID +
			`,"actionName":{"type":"string"},` + input + `}}`,
	}, {
		Name: "close_canvas", Title: "Close a canvas", Display: true, RunsCode: true, run: withArgs(closeCanvas),
		Description: "Close an open canvas's tab.",
		Schema:      `{"type":"object","required":["instanceId"],"properties":{` + instanceID + `}}`,
	}}
}

func openCanvas(ctx context.Context, c *call, req canvas.OpenRequest) (result, error) {
	req.Input = unquoted(req.Input)
	opening, err := c.Host.Open(ctx, req)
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
		found, err := c.Host.Lookup(ctx, args.CanvasID, args.ExtensionID)
		return result{fields: jsonx.Members(found)}, err
	}
	instances := []jsonx.Object{}
	for _, i := range c.Host.Canvases.Instances() {
		instances = append(instances, jsonx.Object{}.With("instanceId", i.InstanceID).With("canvasId", i.CanvasID).
			With("extensionId", i.ExtensionID).
			With("title", i.Title).Unless("status", i.Status).With("state", i.State).Unless("problem", i.Problem))
	}
	catalog := slices.DeleteFunc(c.Host.Canvases.Catalog(), func(cv canvas.Canvas) bool {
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
	value, err := c.Host.Invoke(ctx, req)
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
	err := c.Host.Canvases.Close(ctx, args.InstanceID)
	return result{fields: jsonx.Object{}.With("instanceId", args.InstanceID).With("closed", true)}, err
}
