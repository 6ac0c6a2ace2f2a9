// Package tour is the script behind `easel demo`. It stands where an agent would, and does nothing that
// an agent could not: it calls Easel's tools through an MCP client, and reads the messages that come back.
package tour

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Name is what the page calls the tour, where it would name the agent.
const Name = "Scripted tour"

// A tour remembers what the user has seen.
type tour struct {
	tools   *mcp.ClientSession
	visited map[string]bool
	replies int
}

// Run gives the tour through the tools behind a transport, until ctx ends.
func Run(ctx context.Context, transport mcp.Transport) error {
	tools, err := mcp.NewClient(&mcp.Implementation{Name: "easel-tour", Title: Name}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer tools.Close()
	t := &tour{tools: tools, visited: map[string]bool{}}
	for err = t.begin(ctx); err == nil; {
		var text string
		if text, err = t.call(ctx, "wait_for_user", ui{}); err == nil && !strings.HasPrefix(text, "No message came") {
			err = t.hear(ctx, text)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// A message is one thing that the user did.
type message struct {
	// action is empty for typed text.
	action  string
	payload json.RawMessage
	text    string
}

var clicked = regexp.MustCompile(`(?m)^\[canvas: ([^\]]+)\] (.*)\n\{.*\}$`)

// hear answers each message in what the tour was sent.
func (t *tour) hear(ctx context.Context, text string) error {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		m := message{text: text}
		switch at := clicked.FindStringSubmatchIndex(text); {
		case at == nil:
		case at[0] > 0:
			m.text = strings.TrimSpace(text[:at[0]])
		default:
			m = message{action: text[at[2]:at[3]], payload: json.RawMessage(text[at[4]:at[5]]), text: text[:at[1]]}
		}
		if err := t.answer(ctx, m); err != nil {
			return err
		}
		text = text[len(m.text):]
	}
	return nil
}

// call returns the text of a tool's result.
func (t *tour) call(ctx context.Context, tool string, args ui) (string, error) {
	result, err := t.tools.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return "", fmt.Errorf("call %s: %w", tool, err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "", fmt.Errorf("call %s: %s", tool, text)
	}
	return text, nil
}

func (t *tour) draw(ctx context.Context, id, title string, component ui) error {
	_, err := t.call(ctx, "render_ui", ui{"surface_id": id, "title": title, "component": component})
	return err
}

// say adds to the timeline.
func (t *tour) say(ctx context.Context, children ...ui) error {
	t.replies++
	id := fmt.Sprint("reply-", t.replies%100)
	_, err := t.call(ctx, "render_ui", ui{"surface_id": id, "target": "inline", "component": stack(children...)})
	return err
}
