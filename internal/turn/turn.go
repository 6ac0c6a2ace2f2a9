// Package turn is the only way to the agent.
//
// A front asks a [Dispatcher] for the next [Delivery], writes it, and reports one of three outcomes. All that
// must happen once for each message happens here: the extensions' hooks and their user.message event, their
// attachments, the brake on one that sends in a loop, and the mark on a message that may be a repeat. Whatever
// was not sent, be it a message or the context that went with it, goes with a later delivery.
package turn

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/session"
)

// Config configures a [Dispatcher].
type Config struct {
	Session *session.Session
	Host    *exthost.Host
	Mode    Mode
	// Resumed is set if the session was stored before this process opened it.
	Resumed bool
	// Sample has the model of the MCP client answer a prompt, if the client offers that.
	Sample func(ctx context.Context, prompt string) (string, error)
}

// A Driver is a front that runs the agent itself, and so can do more for extensions.
type Driver interface {
	// Stop ends the agent's turn.
	Stop()
	// History returns the conversation so far.
	History() []extension.Event
	// AgentState returns the agent's mode, model and plan.
	AgentState() extension.AgentState
	// Aside has the agent answer a prompt outside the conversation, and passes on the answer's pieces as they come.
	Aside(ctx context.Context, prompt string, chunk func(string)) (string, error)
}

// A Dispatcher takes one session's messages to its agent. It is safe for concurrent use.
type Dispatcher struct {
	Session *session.Session
	Host    *exthost.Host
	// Driver is nil unless a front sets it, which it must do before the host starts.
	Driver Driver

	cfg Config

	mu   sync.Mutex
	mode Mode
	told briefing
	// notes is context that waits for a delivery to go with.
	notes []note
	// unsent has what the hooks made of the last messages that were not sent, so that they do not run again.
	unsent []hooked
	// idleSince is when the agent ran out of work, and zero while it has some.
	idleSince time.Time
	// continued counts the turns in a row that onAgentStop hooks have asked for.
	continued int
	brakes    map[string]*brake
}

// New returns a dispatcher, and makes it the way by which the host's extensions reach the agent.
func New(cfg Config) *Dispatcher {
	d := &Dispatcher{
		Session: cfg.Session, Host: cfg.Host, cfg: cfg, mode: cfg.Mode, told: plainBriefing(cfg.Mode), brakes: map[string]*brake{},
	}
	cfg.Host.SetAgent(d)
	d.publishPaused()
	return d
}

// Greet runs the onSessionStart hooks that have not run yet. Their context goes with the next delivery.
func (d *Dispatcher) Greet(ctx context.Context, prompt string) {
	source := "new"
	if d.cfg.Resumed {
		source = "resume"
	}
	d.queue(anyDelivery, Label(d.Host.Extensions.SessionStart(ctx, source, prompt)))
}

// Working notes that the agent is doing something, so that its next pause counts as going idle.
func (d *Dispatcher) Working() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.idleSince = time.Time{}
}

// Idle tells the extensions that the agent has nothing left to do, unless they know that already.
func (d *Dispatcher) Idle() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.idleSince.IsZero() && d.Session.Backlog(session.Agent).Waiting == 0 {
		d.idleSince = time.Now()
		d.Host.Extensions.Emit(extension.Event{Type: "session.idle", Data: object{"mode": "interactive"}, Ephemeral: true})
	}
}

// maxContinued bounds the turns that onAgentStop hooks add to one of the user's.
const maxContinued = 8

// EndTurn notes the end of the agent's turn. If that was not cut short, the onAgentStop hooks run, and each
// reason that they give for going on becomes a message.
func (d *Dispatcher) EndTurn(ctx context.Context, completed bool) {
	defer d.Idle()
	d.mu.Lock()
	round := d.continued
	d.continued = 0
	d.mu.Unlock()
	if !completed {
		return
	}
	reasons := d.Host.Extensions.AgentStop(ctx, round > 0)
	if len(reasons) == 0 || ctx.Err() != nil {
		return
	}
	if round >= maxContinued {
		text := fmt.Sprintf("It has kept the agent going %d times, so the turn ends here.", round)
		d.Session.Notify(session.Notice{Level: session.Warning, From: reasons[0].ExtensionID, Text: text})
		return
	}
	d.mu.Lock()
	d.continued = round + 1
	d.mu.Unlock()
	for _, r := range reasons {
		name := r.ExtensionID[strings.LastIndex(r.ExtensionID, ":")+1:]
		if _, err := d.enqueue(session.Sent{Origin: session.OriginHook, From: name, Summary: r.Text, Body: label(r)}); err != nil {
			d.Host.Extensions.Note(r.ExtensionID, "the agent was not asked to go on: "+err.Error())
		}
	}
}

type object = map[string]any
