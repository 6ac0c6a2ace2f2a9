package exthost

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
)

// commands are the slash commands that are running.
type commands struct {
	// mu makes one step of seeing that a request is new and storing it.
	mu      sync.Mutex
	ctx     context.Context
	cancel  context.CancelFunc
	running safe.Group
}

// Say takes what the user typed. An extension's slash command is run, and anything else is a message for the
// agent. Either happens once for each request id.
func (h *Host) Say(request string, typed session.Typed) error {
	name, args := SplitCommand(typed.Text)
	if !slices.ContainsFunc(h.Extensions.Commands(), func(c extension.Command) bool { return c.Name == name }) {
		return h.cfg.Session.Say(request, typed)
	}
	c := &h.commands
	c.mu.Lock()
	defer c.mu.Unlock()
	if h.cfg.Session.Seen(request) {
		return nil
	}
	typed.Command, typed.Handled = true, true
	if err := h.cfg.Session.Say(request, typed); err != nil || c.ctx.Err() != nil {
		return err
	}
	c.running.Go(func() {
		if err := h.Extensions.RunCommand(c.ctx, name, args); err != nil && c.ctx.Err() == nil {
			h.cfg.Session.Notify(session.Notice{Level: session.Error, Text: err.Error()})
		}
	})
	return nil
}

// SplitCommand returns the word after a text's leading slash, or "", and the rest of the text.
func SplitCommand(text string) (name, args string) {
	if !strings.HasPrefix(text, "/") {
		return "", ""
	}
	word := strings.Fields(text)[0]
	return word[1:], strings.TrimSpace(text[len(word):])
}

func (c *commands) close() {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.running.Wait()
}

func (h *Host) publishCommands() {
	commandsChanged.Publish(h.cfg.Session, append([]extension.Command{}, h.Extensions.Commands()...))
}
