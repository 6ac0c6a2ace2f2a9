package chat

import (
	"cmp"
	"slices"

	"github.com/easel/easel/internal/acp"
)

// The statuses of a chat.
const (
	choosing = "choosing"
	starting = "starting"
	idle     = "idle"
	working  = "working"
	stopping = "stopping"
	failed   = "failed"
)

// The kinds of entry that a chat adds to the timeline.
const (
	kindReply        = "reply"
	kindThought      = "thought"
	kindTool         = "tool"
	kindPlan         = "plan"
	kindPermission   = "permission"
	kindConversation = "conversation"
)

// A view is the chat as the page sees it. ui/src/chat/wire.ts describes the fields.
type view struct {
	Status       string            `json:"status"`
	Agents       []acp.Choice      `json:"agents"`
	Agent        string            `json:"agent,omitempty"`
	Failure      *acp.Failure      `json:"failure,omitempty"`
	Since        int64             `json:"since,omitempty"`
	Conversation *acp.Conversation `json:"conversation,omitempty"`
	Resumable    bool              `json:"resumable,omitempty"`
	Settings     []acp.Setting     `json:"settings"`
	Commands     []acp.Command     `json:"commands"`
	Usage        *acp.Usage        `json:"usage,omitempty"`
	Paused       []pausedExtension `json:"paused"`
}

type pausedExtension struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// publish sends pages the view, with what derives from the rest of the chat. The caller holds c.mu.
func (c *Chat) publish() {
	v := c.view
	v.Agent, v.Resumable, v.Usage = c.spec.ID, c.agent != nil && c.agent.Resumes(), c.usage
	v.Settings, v.Commands, v.Paused = append([]acp.Setting{}, c.settings...), c.allCommands(), []pausedExtension{}
	if c.turn != nil {
		v.Since = c.turn.began.UnixMilli()
	}
	if c.agent != nil {
		v.Conversation = new(c.conversation.listing())
	}
	for id, l := range c.loops {
		if l.paused {
			v.Paused = append(v.Paused, pausedExtension{id, l.name})
		}
	}
	slices.SortFunc(v.Paused, func(a, b pausedExtension) int { return cmp.Compare(a.ID, b.ID) })
	c.session.Publish("chat", v)
}

// allCommands returns the agent's slash commands, and the extensions' whose names are free.
func (c *Chat) allCommands() []acp.Command {
	all := append([]acp.Command{}, c.commands...)
	for _, command := range c.host.Extensions.Commands() {
		if !slices.ContainsFunc(c.commands, func(own acp.Command) bool { return own.Name == command.Name }) {
			all = append(all, acp.Command{Name: command.Name, Description: command.Description, Extension: command.ExtensionID})
		}
	}
	return all
}

// CommandsChanged implements [exthost.Chat].
func (c *Chat) CommandsChanged() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.publish()
}
