package web

import (
	"context"
	"encoding/json"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
)

// hostRequests are what the page can ask of canvases and extensions.
func hostRequests(h *exthost.Host) map[string]handler {
	type instance struct{ InstanceID string }
	type named struct{ Extension string }
	type decision struct {
		Extension string
		Access    extension.Access
		Allow     bool
	}
	m := h.Extensions
	return map[string]handler{
		"open_canvas": handleSlow(func(ctx context.Context, req canvas.OpenRequest) (any, error) {
			opening, err := h.Open(ctx, req)
			return map[string]string{"instanceId": opening.InstanceID}, err
		}),
		"invoke_action": handleSlow(func(ctx context.Context, req canvas.InvokeRequest) (any, error) {
			return h.Canvases.Invoke(ctx, req)
		}),
		"close_canvas": handleSlow(func(ctx context.Context, p instance) (any, error) {
			return nil, h.Canvases.Close(ctx, p.InstanceID)
		}),
		"inspect_extension": handleSlow(func(_ context.Context, p named) (any, error) { return m.Inspect(p.Extension) }),
		"reload_extensions": handleSlow(func(ctx context.Context, p named) (any, error) {
			return nil, m.Reload(ctx, p.Extension)
		}).forOwner(),
		"call_extension_tool": handleSlow(func(ctx context.Context, p struct {
			Name      string
			Arguments json.RawMessage
		}) (any, error) {
			return m.CallTool(ctx, extension.ToolCall{Name: p.Name, Arguments: p.Arguments})
		}).forOwner(),
		"trust_extensions": handleSlow(func(_ context.Context, p struct{ Extensions []string }) (any, error) {
			return nil, m.Trust(p.Extensions...)
		}).forOwner(),
		"decide_access": handleSlow(func(_ context.Context, p decision) (any, error) {
			if p.Allow {
				return nil, m.Grant(p.Extension, p.Access)
			}
			return nil, m.Deny(p.Extension, p.Access)
		}).forOwner(),
		"disable_extension": handleSlow(func(_ context.Context, p named) (any, error) { return nil, m.Disable(p.Extension) }).forOwner(),
		"enable_extension":  handleSlow(func(_ context.Context, p named) (any, error) { return nil, m.Enable(p.Extension) }).forOwner(),
	}
}
