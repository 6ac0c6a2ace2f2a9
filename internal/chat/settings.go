package chat

import (
	"context"
	"maps"
	"slices"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/fault"
)

const codeAgentRefused = "agent_refused"

// Set changes the mode, the model or another of the agent's settings.
func (c *Chat) Set(ctx context.Context, id, value string) error {
	c.mu.Lock()
	a, settings := c.agent, c.settings
	if a == nil {
		c.mu.Unlock()
		return errNoAgent()
	}
	conversation := c.conversation.ID
	c.mu.Unlock()

	i := slices.IndexFunc(settings, func(s acp.Setting) bool { return s.ID == id && s.Offers(value) })
	if i < 0 {
		return fault.New(fault.InvalidArgument, "%s does not offer %q for %q.", a.Name, value, id)
	}
	options, err := a.Set(ctx, conversation, settings[i], value)
	if err != nil {
		return fault.New(codeAgentRefused, "%s did not change its %s: %v", a.Name, settings[i].Name, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.agent != a {
		return nil
	}
	c.setCurrent(func(s acp.Setting) bool { return s.ID == id }, value)
	if len(options) > 0 {
		c.settings = acp.Merge(c.settings, options)
	}
	c.publish()
	return c.keepSettings()
}

// setCurrent replaces c.settings, which others may be reading. The caller holds c.mu.
func (c *Chat) setCurrent(which func(acp.Setting) bool, value string) {
	if i := slices.IndexFunc(c.settings, which); i >= 0 {
		c.settings = slices.Clone(c.settings)
		c.settings[i].Current = value
	}
}

// keepSettings stores the settings with the conversation. The caller holds c.mu.
func (c *Chat) keepSettings() error {
	now := map[string]string{}
	for _, s := range c.settings {
		now[s.ID] = s.Current
	}
	if maps.Equal(now, c.conversation.Settings) {
		return nil
	}
	c.conversation.Settings = now
	return c.save()
}
