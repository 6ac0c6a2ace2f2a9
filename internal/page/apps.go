package page

import (
	"context"
	"encoding/json"

	"github.com/easel/easel/internal/mcpapp"
)

type (
	viewRef struct {
		View string `json:"view"`
	}
	appMessage struct {
		viewRef
		Text    string `json:"text"`
		Gesture bool   `json:"gesture,omitempty"`
	}
	appValue struct {
		viewRef
		Value json.RawMessage `json:"value"`
	}
)

// appRequests are what the page asks for an MCP App.
func appRequests() map[string]handler {
	return map[string]handler{
		"app_content": query(func(_ context.Context, r request, p viewRef) (mcpapp.Content, error) { return r.Apps.Content(p.View) }),
		"app_request": query(func(ctx context.Context, r request, p mcpapp.Asked) (json.RawMessage, error) {
			return r.Apps.Ask(ctx, p)
		}),
		"app_message": ordered(func(r request, p appMessage) error { return r.Apps.Say(r.ID, p.View, p.Text, p.Gesture) }),
		"app_context": ordered(func(r request, p appValue) error { return r.Apps.SetContext(p.View, p.Value) }),
		"app_state":   ordered(func(r request, p appValue) error { return r.Apps.SetState(p.View, p.Value) }),
		"app_revoke":  ordered(func(r request, p viewRef) error { return r.Apps.Revoke(p.View) }),
		"close_app":   ordered(func(r request, p viewRef) error { return r.Apps.CloseView(p.View) }),
	}
}
