package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
)

const (
	// startTimeout bounds launching an agent and opening a conversation in it. After slowStart the user is told.
	startTimeout = 2 * time.Minute
	slowStart    = 5 * time.Second
	// replayQuiet is how long an agent must have sent no history before its replay counts as over.
	replayQuiet = 300 * time.Millisecond
)

// A connection is the state that lasts as long as one process of the agent.
type connection struct {
	// alive ends when the chat lets go of the process, and ended is closed once that and those before it are gone.
	alive     context.Context
	end       context.CancelFunc
	ended     <-chan struct{}
	markEnded func()
	previous  <-chan struct{}

	// agent is nil until the conversation is open, and opened is closed once it also has its settings.
	agent  *acp.Agent
	opened chan struct{}
	transcript
	// connected is set once the agent has reached Easel's tools, briefed once it has Easel's instructions, and
	// prompted once it has had a turn.
	connected, briefed, prompted bool
	active                       *activeTurn
	settings                     []acp.Setting
	usage                        *acp.Usage
	// allowed are the tools of Easel's that the user has agreed to for good.
	allowed map[string]bool
}

func newConnection(ctx context.Context, previous <-chan struct{}) *connection {
	ended := make(chan struct{})
	conn := &connection{
		ended: ended, markEnded: func() { close(ended) }, previous: previous, transcript: newTranscript(), allowed: map[string]bool{},
		opened: make(chan struct{}),
	}
	conn.alive, conn.end = context.WithCancel(ctx)
	return conn
}

// disconnect ends the agent's process, and whatever was live in the timeline. The caller holds c.mu.
func (c *Chat) disconnect() {
	c.end()
	c.endLive(true)
	c.agent, c.active, c.settings, c.usage = nil, nil, nil, nil
	c.session.SetTurn(session.Away)
}

// launch runs the agent in the present conversation, in place of the process that does. The caller holds c.mu.
func (c *Chat) launch() {
	c.disconnect()
	c.state.Status, c.state.Failure = page.Starting, nil
	c.session.SetAgentName(c.spec.Name)
	c.session.SetTurn(session.Busy)
	c.publish()
	if c.toolsURL == "" || c.ctx.Err() != nil {
		return
	}
	conn, spec := newConnection(c.ctx, c.ended), c.spec
	c.connection = conn
	c.workers.Go(func() {
		defer conn.markEnded()
		<-conn.previous
		if conn.alive.Err() == nil {
			_, err := safe.Call(func() (any, error) { return nil, c.run(conn, spec) })
			c.fail(conn.alive, err)
		}
	})
}

// run launches the agent, opens the conversation and runs its turns. It returns why that ended.
func (c *Chat) run(conn *connection, spec acp.Spec) error {
	a, err := acp.Launch(spec, acp.Config{
		Dir: c.cfg.Dir, Version: c.cfg.Version, Token: c.cfg.Store.Info().Tokens.Caller, Listener: listener{c, conn},
	})
	if err != nil {
		return err
	}
	defer a.Stop()
	if err := c.connect(conn.alive, a); err != nil {
		return err
	}
	close(conn.opened)

	running, cancel := context.WithCancel(conn.alive)
	var watcher safe.Group
	defer watcher.Wait()
	defer cancel()
	watcher.Go(func() {
		select {
		case <-a.Done():
			cancel()
		case <-running.Done():
		}
	})
	if err = c.converse(running, a); conn.alive.Err() == nil && errors.Is(err, context.Canceled) {
		return a.Crash()
	}
	return a.Refused("go on", err)
}

// connect greets the agent and opens the conversation, and tells the user if that takes long.
func (c *Chat) connect(ctx context.Context, a *acp.Agent) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	defer safe.AfterFunc(slowStart, func() {
		_ = c.during(ctx, func() { // otherwise there is nothing to say
			text := c.spec.Name + " has not answered yet. Easel waits for up to two minutes; Chats lets you choose another agent."
			if log := a.Log(); log != "" {
				text += " Its last output:\n" + clip(log, 600)
			}
			c.session.Notify(session.Notice{Level: session.Warning, Text: text, Ephemeral: true})
		})
	}).Stop()
	if err := a.Initialize(ctx); err != nil {
		return a.Refused("start", err)
	}
	if err := c.open(ctx, a); err != nil {
		return a.Refused("open a conversation", err)
	}
	return nil
}

// open has the agent open the present conversation. If it has lost an earlier one, a new one begins.
func (c *Chat) open(ctx context.Context, a *acp.Agent) error {
	var o acp.Opening
	if a.TakesInstructions() {
		c.host.Ready(ctx)
		o.Instructions = c.turn.Instructions(ctx, instructionsBudget)
	}
	if err := c.during(ctx, func() {
		if c.conversation.Used == 0 {
			c.conversation.ID = "" // agents do not keep a conversation that has had no turn
		}
		o.ToolsURL, o.ID, c.resumes = c.toolsURL, c.conversation.ID, a.Resumes()
		c.replaying, c.importing = o.ID != "", c.conversation.Unread
	}); err != nil {
		return err
	}
	id, settings, err := a.Open(ctx, o)
	if _, fatal := errors.AsType[*acp.Failure](err); err != nil && o.ID != "" && !fatal && ctx.Err() == nil {
		ended := c.during(ctx, func() {
			c.notify(session.Warning, "", fmt.Sprintf("%s could not resume the conversation (%v), so this is a new one.", a.Name, err))
			err = c.enter(c.fresh())
		})
		if err := cmp.Or(ended, err); err != nil {
			return err
		}
		return c.open(ctx, a)
	} else if err != nil {
		return err
	}
	if o.ID != "" {
		c.awaitReplay(ctx)
	}

	var wanted map[string]string
	if err := c.during(ctx, func() {
		wanted = c.conversation.Settings
		c.agent, c.conversation.ID, c.settings, c.briefed = a, id, settings, a.TakesInstructions()
		c.endText(false)
		c.session.SetAgentName(a.Name)
	}); err != nil {
		return err
	}
	for _, s := range settings {
		if value := wanted[s.ID]; value != s.Current && s.Offers(value) {
			if err := c.Set(ctx, s.ID, value); err != nil && ctx.Err() == nil {
				c.notify(session.Warning, "", err.Error())
			}
		}
	}
	return nil
}

// awaitReplay returns once the agent has stopped sending history. Some send it after they have answered, and
// during a turn it would pass for their reply.
func (c *Chat) awaitReplay(ctx context.Context) {
	for before, now := -1, 0; before != now; {
		select {
		case <-time.After(replayQuiet):
		case <-ctx.Done():
		}
		before = now
		_ = c.during(ctx, func() { now = c.replayed }) // otherwise the loop ends
	}
}

// fail shows why the agent is not running, unless the chat has let go of it.
func (c *Chat) fail(ctx context.Context, err error) {
	failure, ok := errors.AsType[*acp.Failure](err)
	if !ok {
		failure = &acp.Failure{Kind: "crashed", Cause: err.Error(), Next: "Start it again to go on."}
	}
	if c.during(ctx, func() {
		wasRunning := c.agent != nil
		c.disconnect()
		if wasRunning && failure.Kind != "login" {
			c.notify(session.Error, "", c.spec.Name+" stopped. "+failure.Cause)
		}
		c.state.Status, c.state.Failure = page.Failed, failure
		c.publish()
	}) == nil {
		c.report(c.ctx, failure.Kind, "system", "The agent is not running. "+failure.Cause)
	}
}

// during changes the chat, unless ctx has ended. A connection's context ends under c.mu, so a process that has
// been replaced changes nothing.
func (c *Chat) during(ctx context.Context, change func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	change()
	return nil
}
