package acp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"
)

// ServerName is the name under which the agent gets Easel's tools. It is not "easel", which the agent's own
// settings may use, and has no punctuation, which each agent rewrites in its own way.
const ServerName = "easelchat"

// An Opening says which conversation to open, and what it gets from Easel.
type Opening struct {
	// ID is the agent's id of an earlier conversation, or empty for a new one.
	ID string
	// ToolsURL answers MCP to the bearer of [Config.Token].
	ToolsURL string
	// Instructions are added to the system prompt. See [Agent.TakesInstructions].
	Instructions string
}

// TakesInstructions reports whether the agent lets Easel add to its system prompt.
func (a *Agent) TakesInstructions() bool { return a.can.SessionCapabilities.SystemPrompt != nil }

// Resumes reports whether the agent can open an earlier conversation.
func (a *Agent) Resumes() bool { return a.can.LoadSession || a.can.SessionCapabilities.Resume != nil }

// Open begins or resumes a conversation. The history of a resumed one may come as updates, also after Open returns.
func (a *Agent) Open(ctx context.Context, o Opening) (id string, settings []Setting, err error) {
	params := object{"cwd": a.cfg.Dir, "mcpServers": []object{{
		"type": "http", "name": ServerName, "url": o.ToolsURL,
		"headers": []sdk.HttpHeader{{Name: "Authorization", Value: a.authorization()}},
	}}}
	if o.Instructions != "" {
		params["systemPrompt"] = object{"mode": "append", "content": []sdk.ContentBlock{sdk.TextBlock(o.Instructions)}}
	}
	method := sdk.AgentMethodSessionNew
	switch {
	case o.ID == "":
	case a.can.LoadSession:
		method, params["sessionId"] = sdk.AgentMethodSessionLoad, o.ID
	case a.Resumes():
		method, params["sessionId"] = sdk.AgentMethodSessionResume, o.ID
	default:
		return "", nil, errors.New("it cannot resume a conversation")
	}
	raw, err := request[json.RawMessage](ctx, a, method, params)
	if err != nil {
		return "", nil, err
	}
	result := gjson.ParseBytes(raw)
	if id = o.ID; id == "" {
		id = result.Get("sessionId").Str
	}
	if id == "" {
		return "", nil, errors.New("its answer has no sessionId")
	}
	return id, readSettings(result), nil
}

// A Conversation is one of the agent's sessions.
type Conversation struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	UpdatedAt int64  `json:"updatedAt,omitempty"`
}

// Conversations returns the first page of those that the agent has in its folder, if it can list them.
func (a *Agent) Conversations(ctx context.Context) (list []Conversation, err error) {
	if a.can.SessionCapabilities.List == nil {
		return nil, nil
	}
	page, err := request[sdk.ListSessionsResponse](ctx, a, sdk.AgentMethodSessionList, object{"cwd": a.cfg.Dir})
	for _, s := range page.Sessions {
		c := Conversation{ID: string(s.SessionId), Title: text(s.Title)}
		if at, err := time.Parse(time.RFC3339, text(s.UpdatedAt)); err == nil {
			c.UpdatedAt = at.UnixMilli()
		}
		list = append(list, c)
	}
	return list, err
}

// A Prompt is what starts a turn.
type Prompt struct {
	Text string
	// Images are left out for an agent that takes none.
	Images []Image
	// Context follows the text, in blocks of its own.
	Context []string
}

// An Image is a picture file.
type Image struct {
	MIMEType string
	Data     []byte
}

// An Outcome is how a turn ended.
type Outcome struct {
	// StopReason is "end_turn", "cancelled", "max_tokens", "max_turn_requests" or "refusal".
	StopReason string
	Usage      *struct{ InputTokens, OutputTokens, CachedReadTokens, CachedWriteTokens int64 }
}

// Prompt runs a turn, and calls written once the whole prompt is in the agent's input.
// The agent can go on after any error but a [Failure].
func (a *Agent) Prompt(ctx context.Context, id string, p Prompt, written func()) (Outcome, error) {
	a.in.prompted.Store(id, written)
	blocks := []sdk.ContentBlock{sdk.TextBlock(p.Text)}
	if a.can.PromptCapabilities.Image {
		for _, image := range p.Images {
			blocks = append(blocks, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MIMEType))
		}
	}
	for _, block := range p.Context {
		blocks = append(blocks, sdk.TextBlock("\n\n"+block)) // some agents join blocks with nothing between them
	}
	return request[Outcome](ctx, a, sdk.AgentMethodSessionPrompt, object{"sessionId": id, "prompt": blocks})
}

// Cancel asks the agent to end its turn.
func (a *Agent) Cancel(ctx context.Context, id string) {
	defer context.AfterFunc(ctx, a.in.abandon)()
	_ = a.conn.SendNotification(ctx, sdk.AgentMethodSessionCancel, object{"sessionId": id}) // the turn fails as well
}
