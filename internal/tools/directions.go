package tools

import (
	"context"

	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// Directions lead a user who has no tab to the page.
type Directions struct {
	// Link is the one that the agent may see.
	Link string
	// Forward is the command that makes the link work on another machine, unless it needs none.
	Forward string
	// Chosen is set if the user is at this machine, and has asked to open links themselves.
	Chosen bool
}

// String returns them as lines for a terminal.
func (d Directions) String() string {
	text := "No tab is open. The page is at " + d.Link
	if d.Forward != "" {
		text += "\nFrom another machine, first run: " + d.Forward
	}
	return text
}

// Note returns what a model is to do with them, given the fields "page" and "forward".
func (d Directions) Note() string {
	note := `No tab is open, and Easel cannot open one. Give the user the link in "page" now.`
	if d.Forward != "" {
		note += ` If they are on another machine, they first run "forward" there.`
	}
	return note
}

// direct adds directions to the first result that needs them, and reports whether it did. Only the agent can pass them on, so
// its call must then not wait. A call that is going to wait first learns whether a tab opens.
func (c *call) direct(ctx context.Context, r *result, waits bool) bool {
	if c.Audience != session.Agent || c.Turn.Mode() == turn.Chat || c.directed.Load() {
		return false
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !waits {
		cancel()
	}
	d, needed := c.Page.Directions(ctx)
	if !needed || c.directed.Swap(true) || d.Chosen && !waits {
		return false
	}
	note := d.Note()
	if waits {
		note += " Then call wait_for_user."
	}
	r.fields = r.fields.Unless("forward", d.Forward).With("note", note)
	return true
}
