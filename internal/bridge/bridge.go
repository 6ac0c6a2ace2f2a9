// Package bridge connects an agent that stays in its terminal to its own `easel mcp`, so that a click
// starts a turn and extensions hear what the agent does.
//
// The agent's side is a plugin or a set of command hooks. Either runs `easel bridge AGENT` for each
// [Event], which finds the [Server] that the same agent process started and prints its [Answer]. With no
// server there, or one that does not respond, the answer is empty and the agent goes on as if nothing
// were installed.
//
// A message is taken from the inbox only while the agent is idle, and counts as delivered only once the
// agent has accepted it.
package bridge

import (
	"encoding/json"

	"github.com/easel/easel/internal/verdict"
)

// The types of an [Event]. Installed bridges outlive the Easel that wrote them, so these never change.
const (
	// Start asks for Easel's instructions, for an agent that drops those of an MCP server.
	Start = "start"
	// Prompt is a user message on its way to the model. It starts a turn.
	Prompt = "prompt"
	// TurnStart is a turn that starts, with or without a prompt.
	TurnStart = "turn_start"
	ToolStart = "tool_start"
	ToolEnd   = "tool_end"
	// TurnEnd has the agent's reply.
	TurnEnd = "turn_end"
	// Leave says that the conversation is closed.
	Leave = "leave"
	// Next waits for a message to submit, and Report says what became of it.
	Next   = "next"
	Report = "settle"
	// Plan puts the plan in its text up for review, and waits for the verdict.
	Plan = "plan"
	// PlanEnd ends that wait, for an agent that leaves its hook running when its own dialog is answered.
	PlanEnd = "plan_end"
)

// An Event is what a bridge reports or asks. js/easel/client.mjs has the same fields.
type Event struct {
	Type string `json:"type"`
	// Conversation is the agent's id for it.
	Conversation string `json:"conversation,omitempty"`
	// Text is the prompt, the tool's result, the reply, or why a message was refused.
	Text      string          `json:"text,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// ID is that of the tool call, or of the message that is reported on.
	ID string `json:"id,omitempty"`
	// Failed marks a tool's error, an interrupted turn, or a message that was not submitted.
	Failed bool `json:"failed,omitempty"`
	// Subagent marks a tool call that says nothing about the main conversation's turn.
	Subagent bool `json:"subagent,omitempty"`
}

// An Answer is what the bridge should do. The zero Answer means that no Easel is there.
type Answer struct {
	Present bool `json:"present,omitempty"`
	// Watched is set if an extension wants to hear of tool calls.
	Watched bool `json:"watched,omitempty"`
	// Text is the prompt or the result as hooks have rewritten it, or a message to submit.
	Text string `json:"text,omitempty"`
	// ID and Conversation go with a message.
	ID           string `json:"id,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Context is for the model, and must not pass for the user's words.
	Context string `json:"context,omitempty"`
	// Verdict is the user's on a plan, if they gave one.
	Verdict *verdict.Verdict `json:"verdict,omitempty"`
	// Deny is why the tool must not run.
	Deny string `json:"deny,omitempty"`
	// Arguments replace those of the tool call.
	Arguments json.RawMessage `json:"arguments,omitempty"`
}
