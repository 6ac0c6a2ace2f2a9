package exthost

import (
	"context"

	"github.com/easel/easel/internal/extension"
)

// A Chat is a front that runs the agent itself, and so can do more for extensions than one that only serves tools.
type Chat interface {
	// Stop ends the agent's turn.
	Stop()
	// History returns the conversation so far.
	History() []extension.Event
	// Looping notes that an extension is about to send, and reports whether that must be held back.
	Looping(extensionID, name string) bool
	// CommandsChanged says that the extensions' slash commands are new.
	CommandsChanged()
	// Calling notes that the agent has called one of Easel's tools, before anything else happens for that call.
	Calling(ctx context.Context, tool string)
	// Authorize fails unless the user, or an extension in the user's name, agrees to a call.
	Authorize(context.Context, extension.ToolCall, extension.ToolCheck) error
}

// SetChat makes a chat the host's front. Call it before [Host.Start].
func (h *Host) SetChat(c Chat) { h.chat = c }

// Chat returns what [Host.SetChat] was given, or nil.
func (h *Host) Chat() Chat { return h.chat }
