package chat

import (
	"context"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
)

// Elicit puts the agent's own question to the user. It is cancelled with the agent's process and, unless it is
// a lasting one, with the turn.
func (l listener) Elicit(ctx context.Context, e acp.Elicitation) (dialog.Result, error) {
	c := l.Chat
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.conn.alive, cancel)()

	c.mu.Lock()
	if e.Conversation == "" {
		e.Conversation = c.conversation.ID
	}
	if !l.about(e.Conversation) || c.state.Status == page.Stopping {
		c.mu.Unlock()
		return dialog.Result{Action: dialog.Cancel}, nil
	}
	c.responded()
	c.endText(false)
	if !e.Lasting {
		c.dialogs = append(c.dialogs, cancel)
	}
	asker := dialog.Asker{Name: c.agentName()}
	c.mu.Unlock()

	result, err := dialog.Result{}, e.Err
	if err == nil {
		result, err = c.host.Dialogs.Ask(ctx, asker, e.Question)
	}
	if err != nil {
		c.notify(session.Warning, "", asker.Name+" asked a question that could not be shown. "+err.Error())
	}
	return result, err
}

// agentName returns what the agent calls itself, or until it has said, what Easel calls it. The caller holds c.mu.
func (c *Chat) agentName() string {
	if c.agent != nil {
		return c.agent.Name
	}
	return c.spec.Name
}

// cancelDialogs ends the questions of the turn. The caller holds c.mu.
func (c *Chat) cancelDialogs() {
	for _, cancel := range c.dialogs {
		cancel()
	}
	c.dialogs = nil
}
