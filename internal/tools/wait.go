package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

const (
	waitToolName     = "wait_for_user"
	progressInterval = 5 * time.Second
	// Waiting is the status of a call that waits for the user. More follows it when there is more to say.
	Waiting = "Waiting for the user in the browser."
)

func waitTool(mode turn.Mode) Definition {
	advice := "If none come in time, call it again for as long as you need the answer."
	if mode.Wakes() {
		advice = "Prefer to end your turn, since a message then starts the next."
	}
	return Definition{
		Name: waitToolName, Title: "Wait for the user", Display: true, ReadOnly: true, Prominent: true, run: waitForUser,
		Description: "Wait for the user to click, submit or type on the Easel page, and return their messages. " +
			"It returns at once if some are pending. " + advice,
		Schema: `{"type":"object","properties":{
			"timeout_seconds":{"type":"number","description":"0 only checks. By default, the longest that this client allows"}}}`,
	}
}

func waitForUser(ctx context.Context, c *call) (result, error) {
	var args struct {
		Seconds json.Number `json:"timeout_seconds"` // which also takes a number in quotes
	}
	if err := json.Unmarshal(c.args, &args); err != nil {
		return result{}, fault.New(fault.InvalidArgument, "timeout_seconds must be a number, or be left out.")
	}
	timeout := c.Agent.MaxWait
	if seconds, err := args.Seconds.Float64(); err == nil && seconds < timeout.Seconds() {
		timeout = time.Duration(max(seconds, 0) * float64(time.Second))
	}
	text, err := c.wait(ctx, session.Wait{}, timeout)
	return result{text: text}, err
}

// wait returns the user's messages, or a sentence that says why there are none.
func (c *call) wait(ctx context.Context, w session.Wait, timeout time.Duration) (string, error) {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer c.reportProgress(waiting, timeout)()
	w.Audience, w.Budget = c.Audience, c.Agent.ResultBudget
	if timeout > 0 && c.Audience == session.Agent {
		c.Turn.Idle()
	}
	var err error
	switch c.delivery, err = c.Turn.Next(waiting, w); {
	case errors.Is(err, context.DeadlineExceeded):
		advice := "call wait_for_user again if you still need their answer"
		if c.Audience == session.Agent && c.Turn.Mode().Wakes() {
			advice = "end your turn, and their answer will start the next"
		}
		return fmt.Sprintf("No message came from the user in %g seconds; %s.", timeout.Seconds(), advice) + c.heldNote(), nil
	case errors.Is(err, session.ErrSuperseded):
		return "No message came before the turn ended or a newer wait took over.", nil
	case err != nil:
		return "", err
	}
	c.delivery.Prepare(ctx)
	return c.delivery.Text, nil
}

// reportProgress says that the call is waiting until stop is called, since some clients give up on a silent call.
func (c *call) reportProgress(ctx context.Context, total time.Duration) (stop func()) {
	if c.Progress == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter safe.Group
	reporter.Go(func() {
		tick := time.NewTicker(progressInterval)
		defer tick.Stop()
		for elapsed := time.Duration(0); ctx.Err() == nil; elapsed += progressInterval {
			c.Progress(ctx, elapsed, total, c.status(ctx))
			select {
			case <-tick.C:
			case <-ctx.Done():
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}

// status says what a call waits for. A script prints it, which is how its user learns where to go.
func (c *call) status(ctx context.Context) string {
	if c.Audience == session.Shell {
		learning, cancel := context.WithTimeout(ctx, progressInterval)
		defer cancel()
		if d, needed := c.Page.Directions(learning); needed {
			return d.String()
		}
	}
	return Waiting + c.heldNote()
}

// heldNote tells a caller who is still waiting that there are answers which it will not get unaided.
func (c *call) heldNote() string {
	if c.Session.Backlog(c.Audience).Held == 0 {
		return ""
	}
	return " Some messages are held on the page, until the user presses Send or Discard there."
}
