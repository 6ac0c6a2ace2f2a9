package web

import (
	"context"

	"github.com/easel/easel/internal/chat"
)

// chatRequests are what the page can ask of a chat, if there is one. ui/src/chat/wire.ts describes them.
func chatRequests(c *chat.Chat) map[string]handler {
	if c == nil {
		return nil
	}
	type params struct {
		Text, Option, Setting, Value, Extension, Agent, Conversation string

		Seq    int64
		Images []chat.PastedImage
	}
	return map[string]handler{
		"prompt": handle(func(r request, p params) error { return c.Say(r.ID, p.Text, p.Images) }),
		"stop": handle(func(request, params) error {
			c.Stop()
			return nil
		}),
		"find_agents": handle(func(request, params) error {
			c.FindAgents()
			return nil
		}).forOwner(),
		"answer_permission": handle(func(_ request, p params) error { return c.Answer(p.Seq, p.Option) }).forOwner(),
		"unpause_extension": handle(func(_ request, p params) error { return c.Unpause(p.Extension) }).forOwner(),
		"choose_agent":      handle(func(_ request, p params) error { return c.Choose(p.Agent) }).forOwner(),
		"new_conversation":  handle(func(request, params) error { return c.NewConversation() }).forOwner(),
		"restart_agent":     handle(func(request, params) error { return c.Restart() }).forOwner(),
		"set_setting": handleSlow(func(ctx context.Context, p params) (any, error) {
			return nil, c.Set(ctx, p.Setting, p.Value)
		}).forOwner(),
		"list_conversations": handleSlow(func(ctx context.Context, _ params) (any, error) {
			return c.Conversations(ctx)
		}).forOwner(),
		"resume_conversation": handleSlow(func(ctx context.Context, p params) (any, error) {
			return nil, c.Resume(ctx, p.Conversation)
		}).forOwner(),
	}
}
