package acp

import (
	"testing"

	"github.com/tidwall/gjson"
)

// A call that passes for one of Easel's is spared the agent's permission prompt.
func TestServed(t *testing.T) {
	for name, test := range map[string]struct{ first, later, want string }{
		"Claude Code": {first: `"name":"mcp__easelchat__render_ui","rawInput":{}`, later: `"title":"Draw"`, want: "render_ui"},
		"Codex": {
			first: `"kind":"execute","_meta":{"is_mcp_tool_call":true},"rawInput":{"server":"easelchat","tool":"read_ui"}`, want: "read_ui",
		},
		"Gemini CLI":         {first: `"_meta":{"gemini-cli":{"mcp":{"server_name":"easelchat","tool_name":"close_ui"}}}`, want: "close_ui"},
		"Gemini CLI, by id":  {first: `"toolCallId":"mcp_easelchat_render_ui__17"`, want: "render_ui"},
		"OpenCode":           {first: `"title":"easelchat_render_ui","rawInput":{}`, later: `"rawInput":{"surface_id":"a"}`, want: "render_ui"},
		"Copilot CLI":        {first: `"title":"easelchat-open_canvas","kind":"read","rawInput":{"canvasId":"a"}`, want: "open_canvas"},
		"another server":     {first: `"name":"mcp__notes__render_ui"`},
		"another, for Codex": {first: `"_meta":{"is_mcp_tool_call":true},"rawInput":{"server":"notes","tool":"read_ui"}`},

		"arguments shaped like Codex's": {first: `"rawInput":{"server":"easelchat","tool":"read_ui"}`},
		"a command with that title":     {first: `"title":"easelchat-render_ui","kind":"execute","rawInput":{"command":"make"}`},
		"a title from the arguments":    {first: `"title":"easelchat-render_ui","rawInput":{"description":"easelchat-render_ui"}`},
		"arguments that come later": {
			first: `"title":"easelchat-render_ui","rawInput":{}`, later: `"rawInput":{"path":"easelchat-render_ui"}`,
		},
		"a title that comes later":    {first: `"title":"task","rawInput":{}`, later: `"title":"easelchat-render_ui"`},
		"a title beside another name": {first: `"name":"Task","title":"mcp__easelchat__render_ui","rawInput":{}`},
	} {
		t.Run(name, func(t *testing.T) {
			var call ToolCall
			for _, update := range []string{
				`{"sessionUpdate":"tool_call",` + test.first + `}`, `{"sessionUpdate":"tool_call_update",` + test.later + `}`,
			} {
				call.Apply(readNews(gjson.Parse(update)).(ToolNews))
			}
			if got := call.Served(); got != test.want {
				t.Errorf("Served() = %q, want %q", got, test.want)
			}
		})
	}
}
