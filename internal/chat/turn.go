package chat

import (
	"context"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

const (
	// An agent is asked to stop this many times, this far apart, before it is launched again.
	stopAttempts = 4
	stopInterval = 2 * time.Second
	// latecomerWait is how long a first prompt waits for extensions that are still starting.
	latecomerWait = 5 * time.Second
	// instructionsBudget bounds the instructions, with all that extensions add to them.
	instructionsBudget = 100_000
)

// An activeTurn lasts from taking messages until the agent has answered them.
type activeTurn struct {
	id    string
	began time.Time
	// ctx ends when the turn is stopped.
	ctx      context.Context
	stop     context.CancelFunc
	delivery *turn.Delivery
	// written is set once the agent's process has been given the prompt.
	written atomic.Bool
}

// converse runs turns until ctx ends or the agent fails.
func (c *Chat) converse(ctx context.Context, a *acp.Agent) error {
	for {
		var delivery *turn.Delivery
		err := c.during(ctx, func() {
			if c.spec.Opener != "" && c.conversation.Used == 0 {
				delivery = c.turn.Typed(c.spec.Opener)
				return
			}
			c.state.Status = page.Idle
			c.session.SetTurn(session.Idle)
			c.publish()
		})
		if err == nil && delivery == nil {
			delivery, err = c.turn.Next(ctx, session.Wait{Background: true, Budget: turn.PromptBudget})
		}
		if err == nil {
			err = c.runTurn(ctx, a, delivery)
		}
		if err != nil {
			return err
		}
	}
}

// runTurn prompts the agent with a delivery, and sees the turn through. It fails only if the conversation
// cannot go on.
func (c *Chat) runTurn(ctx context.Context, a *acp.Agent, delivery *turn.Delivery) error {
	defer delivery.Done(turn.NotSent) // unless it was
	t := &activeTurn{began: time.Now(), delivery: delivery}
	t.id = strconv.FormatInt(t.began.UnixMicro(), 10)
	t.ctx, t.stop = context.WithCancel(ctx)
	defer t.stop()
	var briefed, first bool
	if err := c.during(ctx, func() {
		c.endText(false)
		briefed, first = c.briefed, !c.prompted
		c.active, c.replaying, c.prompted, c.state.Status = t, false, true, page.Working
		c.session.SetTurn(session.Busy)
		c.publish()
	}); err != nil {
		return err
	}
	if first {
		patience, cancel := context.WithTimeout(t.ctx, latecomerWait)
		_ = c.host.Extensions.Wait(patience) // the rest join a later prompt
		cancel()
	}

	var completed bool
	if prompt := c.compose(t, briefed); t.ctx.Err() == nil {
		var err error
		if completed, err = c.prompt(ctx, a, t, prompt); err != nil {
			return err
		}
	} else if err := c.during(ctx, func() { c.withdraw(delivery) }); err != nil {
		return err
	}
	c.turn.Working()
	c.turn.EndTurn(t.ctx, completed)
	return c.during(ctx, func() {
		c.active = nil
		c.warn(c.keepSettings())
	})
}

// withdraw takes back the messages of a turn that was stopped before they were sent. The caller holds c.mu.
func (c *Chat) withdraw(delivery *turn.Delivery) {
	delivery.Done(turn.NotSent)
	for _, m := range delivery.Messages {
		c.warn(c.session.Withdraw(m.Seq))
	}
}

// enforceStop passes a stop on to the agent until ctx ends, and launches the agent again if it will not listen.
func (c *Chat) enforceStop(ctx context.Context, a *acp.Agent, id string, t *activeTurn) {
	select {
	case <-t.ctx.Done():
	case <-ctx.Done():
	}
	for range stopAttempts {
		if ctx.Err() != nil {
			return
		}
		patience, cancel := context.WithTimeout(ctx, stopInterval)
		a.Cancel(patience, id)
		<-patience.Done()
		cancel()
	}
	_ = c.during(ctx, func() { // otherwise it has stopped after all
		c.launch()
		c.notify(session.Warning, "", a.Name+" did not stop when asked, so it was started again.")
	})
}

// Stop ends the running turn, if there is one. The messages that wait are sent next.
func (c *Chat) Stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.active == nil {
		return
	}
	c.active.stop()
	c.active.delivery.Stopped()
	c.closeQuestions()
	c.cancelDialogs()
	c.session.EndWaits()
	c.state.Status = page.Stopping
	c.publish()
}

// report tells extensions of an error, and shows what their hooks have to say about it.
func (c *Chat) report(ctx context.Context, errorType, errorContext, message string) {
	c.jobs.flush(ctx)
	c.host.Extensions.Emit(extension.Event{Type: "session.error", Data: object{"errorType": errorType, "message": message}})
	for _, r := range c.host.Extensions.ErrorOccurred(ctx, message, errorContext, true) {
		c.notify(session.Warning, r.ExtensionID, r.Text)
	}
}
