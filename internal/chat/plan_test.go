package chat

import (
	"encoding/json"
	"testing"

	"github.com/easel/easel/internal/acp"
)

func TestOnlyARequestToApproveAPlanPassesForOne(t *testing.T) {
	const title = "Requesting plan approval for: /plans/party.md"
	input := json.RawMessage(`{"plan":"Book the pier."}`)
	for name, test := range map[string]struct {
		agent string
		call  acp.ToolCall
		want  proposal
	}{
		"a plan":                   {"any", acp.ToolCall{Kind: "switch_mode", Input: input}, proposal{text: "Book the pier."}},
		"a plan's file":            {"gemini", acp.ToolCall{Kind: "other", Title: title}, proposal{file: "/plans/party.md"}},
		"an argument of that name": {"any", acp.ToolCall{Kind: "execute", Input: input}, proposal{}},
		"a command of those words": {"gemini", acp.ToolCall{Kind: "execute", Title: title}, proposal{}},
		"a tool with details":      {"gemini", acp.ToolCall{Kind: "other", Title: title, Content: []acp.Content{{Type: "text"}}}, proposal{}},
		"another kind of file":     {"gemini", acp.ToolCall{Kind: "other", Title: title + "/../auth.json"}, proposal{}},
		"another agent's title":    {"claude", acp.ToolCall{Kind: "other", Title: title}, proposal{}},
	} {
		if got := (&tool{ToolCall: test.call}).proposal(test.agent); got != test.want {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}
