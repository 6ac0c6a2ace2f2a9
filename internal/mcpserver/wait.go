package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
)

const (
	waitToolName     = "wait_for_user"
	progressInterval = 5 * time.Second
)

func waitTool() tool {
	return tool{
		name: waitToolName, title: "Wait for the user", display: true, readOnly: true, prominent: true, run: waitForUser,
		description: "Wait for the user to click, submit or type on the Easel page, and return their messages. " +
			"It returns at once if some are pending. " + Waiting.waiting(),
		schema: `{"type":"object","properties":{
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
	timeout := c.client.maxWait
	if seconds, err := args.Seconds.Float64(); err == nil && seconds < timeout.Seconds() {
		timeout = time.Duration(max(seconds, 0) * float64(time.Second))
	}
	text, err := c.wait(ctx, session.Wait{}, timeout)
	return result{text: text}, err
}

// wait returns the user's messages, or a sentence that says why there are none.
func (c *call) wait(ctx context.Context, w session.Wait, timeout time.Duration) (string, error) {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	var progress sync.WaitGroup
	defer progress.Wait()
	defer cancel()
	if token := c.req.Params.GetProgressToken(); token != nil {
		progress.Go(func() { c.reportProgress(waiting, token, timeout) })
	}

	w.Audience, w.Budget = c.audience, c.client.resultBudget
	if timeout > 0 && c.audience == session.Agent {
		c.host.Idle()
	}
	delivery, err := c.session.Take(waiting, w)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && (c.mode == Bridged || c.mode == Chat) && c.audience == session.Agent:
		return fmt.Sprintf("No message came from the user in %g seconds; end your turn, and their answer will start the next.", timeout.Seconds()), nil
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("No message came from the user in %g seconds; call wait_for_user again if you still need their answer.", timeout.Seconds()), nil
	case errors.Is(err, session.ErrSuperseded):
		return "No message came before the turn ended or a newer wait took over.", nil
	case err != nil:
		return "", err
	}
	if c.delivery = delivery; c.audience == session.Shell {
		return delivery.Text(), nil
	}
	text, remarks := c.host.Prompt(ctx, delivery.Messages())
	c.remarks = append(c.remarks, remarks...)
	return text, nil
}

// reportProgress keeps clients that time a call out only when it is silent from doing so.
func (c *call) reportProgress(ctx context.Context, token any, total time.Duration) {
	tick := time.NewTicker(progressInterval)
	defer tick.Stop()
	for elapsed := time.Duration(0); ctx.Err() == nil; elapsed += progressInterval {
		// If the client is gone, the call's context says so.
		_ = c.req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: elapsed.Seconds(), Total: total.Seconds(), Message: "Waiting for the user in the browser",
		})
		select {
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}
