package page

import (
	"context"

	"github.com/easel/easel/internal/acp"
)

// A Chat is the front that runs the agent. The methods that change the agent or the conversation end a running
// turn and return at once; how it goes shows in [ChatState].
type Chat interface {
	// Say takes what the user typed. It takes effect once for each request id.
	Say(request string, p Prompt) error
	Stop()
	// Answer gives the user's answer to the permission prompt with this seq.
	Answer(seq int64, option string) error
	Set(ctx context.Context, setting, value string) error
	FindAgents()
	Choose(agent string) error
	Restart() error
	NewConversation() error
	// Conversations returns those that can be resumed, latest first.
	Conversations(context.Context) ([]acp.Conversation, error)
	Resume(ctx context.Context, conversation string) error
}

// A Prompt is typed text, which may be a slash command, and may be empty if there are images.
type Prompt struct {
	Text   string        `json:"text"`
	Images []PastedImage `json:"images,omitempty"`
}

// A PastedImage is a picture from the page.
type PastedImage struct {
	Name string `json:"name"`
	// Data is a PNG, JPEG, GIF or WebP file in base64.
	Data string `json:"data"`
	// Thumbnail is a small copy for the timeline, as a data URL.
	Thumbnail string `json:"thumbnail,omitempty"`
}

type (
	permissionAnswer struct {
		entryRef
		Option string `json:"option"`
	}
	settingChange struct {
		Setting string `json:"setting"`
		Value   string `json:"value"`
	}
	agentRef struct {
		Agent string `json:"agent"`
	}
	conversationRef struct {
		Conversation string `json:"conversation"`
	}
)

func chatRequests() map[string]handler {
	all := map[string]handler{
		"prompt":            ordered(func(r request, p Prompt) error { return r.Chat.Say(r.ID, p) }),
		"stop":              report(func(r request, _ struct{}) { r.Chat.Stop() }),
		"find_agents":       report(func(r request, _ struct{}) { r.Chat.FindAgents() }).forOwner(),
		"answer_permission": ordered(func(r request, p permissionAnswer) error { return r.Chat.Answer(p.Seq, p.Option) }).forOwner(),
		"choose_agent":      ordered(func(r request, p agentRef) error { return r.Chat.Choose(p.Agent) }).forOwner(),
		"new_conversation":  ordered(func(r request, _ struct{}) error { return r.Chat.NewConversation() }).forOwner(),
		"restart_agent":     ordered(func(r request, _ struct{}) error { return r.Chat.Restart() }).forOwner(),
		"set_setting": command(func(ctx context.Context, r request, p settingChange) error {
			return r.Chat.Set(ctx, p.Setting, p.Value)
		}).forOwner(),
		"list_conversations": query(func(ctx context.Context, r request, _ struct{}) ([]acp.Conversation, error) {
			return r.Chat.Conversations(ctx)
		}).forOwner(),
		"resume_conversation": command(func(ctx context.Context, r request, p conversationRef) error {
			return r.Chat.Resume(ctx, p.Conversation)
		}).forOwner(),
	}
	for name, h := range all {
		h.needsChat = true
		all[name] = h
	}
	return all
}
