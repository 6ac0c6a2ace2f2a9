// Package tour is the script behind `easel demo`. It stands where an agent would, and does nothing that
// an agent could not: it is prompted over ACP, and calls Easel's tools through an MCP client.
package tour

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/lazy"
)

// Name is what the page calls the tour, where it would name the agent.
const Name = "Scripted tour"

// Opener is the prompt that begins the tour.
const Opener = "Show me around."

// wordTime is the pace at which the tour speaks.
const wordTime = 12 * time.Millisecond

// A tour is one conversation. It remembers what the user has seen.
type tour struct {
	Guide
	id   acp.SessionId
	conn *acp.Connection
	// server is the name under which it was given the tools.
	server  string
	tools   *mcp.ClientSession
	visited map[string]bool
	// runs is the dashboard's file, and profiled the count that its row action raises.
	runs     atomic.Pointer[runLog]
	profiled int
}

// A message is one thing that the user did.
type message struct {
	// action is empty for typed text.
	action, text string
	// answer is the JSON that follows the action.
	answer string
}

var clicked = lazy.Regexp(`(?m)^\[canvas: ([^\]]+)\] (.*)\n\{.*\}$`)

// hear answers each message in a prompt, and then offers what is next.
func (t *tour) hear(ctx context.Context, text string) error {
	if text == Opener {
		return t.begin(ctx)
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		m := message{text: text}
		switch at := clicked().FindStringSubmatchIndex(text); {
		case at == nil:
		case at[0] > 0:
			m.text = strings.TrimSpace(text[:at[0]])
		default:
			m = message{action: text[at[2]:at[3]], text: text[:at[1]], answer: text[at[4]:at[5]]}
		}
		err := t.answer(ctx, m)
		if refusal, ok := errors.AsType[toolError](err); ok && refusal.code == "surface_not_found" {
			err = t.say(ctx, "You closed that tab, and the tool said so. An agent could draw it again.")
		}
		if err != nil {
			return err
		}
		text = text[len(m.text):]
	}
	return t.offer(ctx, "What next?")
}

// update tells the client what the tour is doing.
func (t *tour) update(ctx context.Context, u acp.SessionUpdate) error {
	return t.conn.SendNotification(ctx, acp.ClientMethodSessionUpdate, acp.SessionNotification{SessionId: t.id, Update: u})
}

// say streams a paragraph of markdown.
func (t *tour) say(ctx context.Context, markdown string) error {
	const mostPieces = 80
	words := strings.SplitAfterN(markdown+"\n\n", " ", mostPieces)
	for _, word := range words {
		if err := errors.Join(t.update(ctx, acp.UpdateAgentMessageText(word)), pause(ctx, wordTime)); err != nil {
			return err
		}
	}
	return nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A toolError is a tool's own refusal.
type toolError struct{ code, message string }

func (e toolError) Error() string { return e.message }

// call uses a tool as an agent does, in sight of the user, and returns its result.
func (t *tour) call(ctx context.Context, tool string, args ui) (gjson.Result, error) {
	id := acp.ToolCallId(rand.Text())
	start := acp.StartToolCall(id, tool, acp.WithStartName("mcp__"+t.server+"__"+tool), acp.WithStartRawInput(args))
	if err := t.update(ctx, start); err != nil {
		return gjson.Result{}, err
	}
	result, err := t.tools.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return gjson.Result{}, fmt.Errorf("call %s: %w", tool, err)
	}
	text, status := result.Content[0].(*mcp.TextContent).Text, acp.ToolCallStatusCompleted
	if result.IsError {
		status, err = acp.ToolCallStatusFailed, toolError{gjson.Get(text, "code").Str, gjson.Get(text, "message").Str}
	}
	return gjson.Parse(text), errors.Join(err,
		t.update(ctx, acp.UpdateToolCall(id, acp.WithUpdateStatus(status), acp.WithUpdateRawOutput(text))))
}

// change updates components of a surface.
func (t *tour) change(ctx context.Context, id string, updates ...ui) error {
	_, err := t.call(ctx, "update_ui", ui{"surface_id": id, "updates": updates})
	return err
}

// draw shows a surface on the canvas.
func (t *tour) draw(ctx context.Context, id, title string, component ui) error {
	_, err := t.call(ctx, "render_ui", ui{"surface_id": id, "title": title, "component": component})
	return err
}
