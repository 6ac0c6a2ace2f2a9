package chat

import (
	"cmp"
	"slices"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/page"
)

// The kinds of entry that a chat adds to the timeline.
const (
	kindReply        = "reply"
	kindThought      = "thought"
	kindTool         = "tool"
	kindPlan         = "plan"
	kindConversation = "conversation"
)

// publish sends pages the chat's state, with what derives from the rest of it. The caller holds c.mu.
func (c *Chat) publish() {
	v := c.state
	v.Agent, v.Kept, v.Usage = c.spec.ID, c.resumes && c.conversation.Used != 0, c.usage
	v.Settings, v.Commands = append([]acp.Setting{}, c.settings...), c.allCommands()
	if c.active != nil {
		v.Since = c.active.began.UnixMilli()
	}
	if c.agent != nil && c.prompted && c.active == nil && !c.connected {
		known, _ := agents.Lookup(c.spec.ID) // another has no advice of its own
		v.NoCanvas = c.spec.Name + " has not connected to Easel's tools, so it cannot draw. " +
			cmp.Or(known.TrustAdvice, "Check that its settings allow MCP servers.") + " Then restart it."
	}
	if c.conversation.ID != "" {
		v.Conversation = new(c.conversation.listing())
	}
	page.ChatChanged.Publish(c.session, v)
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

// CommandsChanged says that the extensions' slash commands are new.
func (c *Chat) CommandsChanged() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.publish()
}

// Connected notes that the agent has reached Easel's tools.
func (c *Chat) Connected() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.connected {
		c.connected = true
		c.publish()
	}
}
