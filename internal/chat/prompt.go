package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// forgetful matches the commands after which an agent no longer has the instructions that came with a prompt.
var forgetful = lazy.Regexp(`^/(compact|compress|summarize|clear)(\s|$)`)

// compose runs the hooks, and returns the prompt.
func (c *Chat) compose(t *activeTurn, briefed bool) (p acp.Prompt) {
	if !briefed && !t.delivery.Bare {
		instructions := c.turn.Instructions(t.ctx, instructionsBudget)
		p.Context = []string{"<easel_instructions note=\"Not the user's words\">\n" + instructions + "\n</easel_instructions>"}
	}
	t.delivery.Prepare(t.ctx)
	return acp.Prompt{Text: t.delivery.Text, Images: readImages(t.delivery.Messages), Context: append(p.Context, t.delivery.Context...)}
}

func readImages(messages []session.Message) (images []acp.Image) {
	for _, m := range messages {
		for _, path := range m.Files {
			// If it is gone, the agent finds that out from the path in the message.
			if data, err := os.ReadFile(path); err == nil {
				images = append(images, acp.Image{MIMEType: http.DetectContentType(data), Data: data})
			}
		}
	}
	return images
}

// responded notes that the agent has reacted to its prompt, and so has it for certain. The caller holds c.mu.
func (c *Chat) responded() {
	if c.active != nil && c.active.written.Load() {
		c.active.delivery.Done(turn.Delivered)
	}
}

// send writes a prompt and returns the agent's answer. It reports what became of the delivery.
func (c *Chat) send(ctx context.Context, a *acp.Agent, t *activeTurn, p acp.Prompt) (outcome acp.Outcome, err error) {
	var id string
	if ended := c.during(ctx, func() {
		id, err = c.conversation.ID, c.use(t.delivery.Messages[0].Summary)
		c.briefed = c.briefed || !t.delivery.Bare
		if t.delivery.Bare && forgetful().MatchString(p.Text) {
			c.briefed = a.TakesInstructions()
		}
	}); ended != nil || err != nil {
		return outcome, a.Refused("go on", cmp.Or(ended, err))
	}
	// Extensions hear of the message before anything that the agent does about it.
	writing, wrote := context.WithCancel(ctx)
	defer wrote()
	c.jobs.add(func() { <-writing.Done() })
	c.emit("assistant.turn_start", object{"turnId": t.id})

	answered, cancel := context.WithCancel(ctx)
	var stopper safe.Group
	defer stopper.Wait()
	defer cancel()
	stopper.Go(func() { c.enforceStop(answered, a, id, t) })
	outcome, err = a.Prompt(ctx, id, p, func() {
		t.delivery.Written()
		t.written.Store(true)
		wrote()
	})
	gone := ctx.Err() != nil
	select {
	case <-a.Done():
		gone = true
	default:
	}
	switch {
	case !t.written.Load():
	case gone && err != nil:
		t.delivery.Done(turn.Unknown)
	default:
		t.delivery.Done(turn.Delivered)
	}
	return outcome, err
}

// prompt sends a prompt, shows how the turn ended, and reports whether the agent completed it.
func (c *Chat) prompt(ctx context.Context, a *acp.Agent, t *activeTurn, p acp.Prompt) (completed bool, err error) {
	outcome, err := c.send(ctx, a, t, p)
	stopped := t.ctx.Err() != nil || outcome.StopReason == "cancelled"
	if failure, fatal := errors.AsType[*acp.Failure](err); fatal {
		if failure.Kind == "login" {
			c.notify(session.Warning, "", "Your last message was not answered. Once you have logged in, point at it and press Send again.")
		}
		return false, err
	}
	var model string
	if err := c.during(ctx, func() {
		c.endLive(stopped || err != nil)
		model = c.current(acp.Model)
	}); err != nil {
		return false, err
	}
	if u := outcome.Usage; u != nil {
		c.emit("assistant.usage", object{
			"model": model, "inputTokens": u.InputTokens, "outputTokens": u.OutputTokens,
			"cacheReadTokens": u.CachedReadTokens, "cacheWriteTokens": u.CachedWriteTokens, "duration": time.Since(t.began).Milliseconds(),
		})
	}
	switch {
	case stopped:
		c.notify(session.Info, "", "Stopped.")
		c.emit("abort", object{"reason": "user_initiated"})
	case err != nil:
		c.notify(session.Error, "", fmt.Sprintf("%s could not answer: %v", a.Name, err))
		c.report(ctx, "query", "model_call", err.Error())
	case outcome.StopReason == "max_tokens" || outcome.StopReason == "max_turn_requests":
		c.notify(session.Warning, "", a.Name+" reached its limit for one turn. Ask it to go on.")
	case outcome.StopReason == "refusal":
		c.notify(session.Warning, "", a.Name+" declined to go on.")
	}
	c.emit("assistant.turn_end", object{"turnId": t.id})
	c.jobs.flush(ctx)
	return !stopped && outcome.StopReason == "end_turn", nil
}
