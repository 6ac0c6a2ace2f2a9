package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/session"
)

const (
	// An agent is asked to stop this many times, this far apart, before it is launched again.
	stopAttempts = 4
	stopInterval = 2 * time.Second
	// latecomerWait is how long a first prompt waits for extensions that are still starting.
	latecomerWait = 5 * time.Second
)

// forgetful matches the commands after which an agent no longer has the instructions that came with a prompt.
var forgetful = regexp.MustCompile(`^/(compact|compress|summarize|clear)(\s|$)`)

// A turn lasts from taking messages until the agent has answered them.
type turn struct {
	id    string
	began time.Time
	// ctx ends when the turn is stopped.
	ctx  context.Context
	stop context.CancelFunc
	// senders are the ids of the extensions whose messages began it.
	senders []string
}

// converse runs turns until ctx ends or the agent fails.
func (c *Chat) converse(ctx context.Context, a *acp.Agent) error {
	var opener string
	if err := c.during(ctx, func() {
		if c.conversation.Used == 0 {
			opener = c.spec.Opener
		}
	}); err != nil {
		return err
	}
	if opener != "" {
		if err := c.runTurn(ctx, a, func(*turn) (*acp.Prompt, error) {
			return &acp.Prompt{Text: opener}, c.during(ctx, func() { c.warn(c.use(a.Name)) })
		}); err != nil {
			return err
		}
	}
	for {
		if err := c.during(ctx, func() {
			c.view.Status = idle
			c.session.SetTurn(session.Idle)
			c.publish()
		}); err != nil {
			return err
		}
		delivery, err := c.session.Take(ctx, session.Wait{Background: true})
		if err != nil {
			return err
		}
		err = c.runTurn(ctx, a, func(t *turn) (*acp.Prompt, error) { return c.compose(ctx, t, delivery) })
		delivery.Settle(false) // unless it was sent
		if err != nil {
			return err
		}
	}
}

// runTurn runs one turn, with a prompt that is composed once the page shows the agent as working. A nil prompt is not sent.
func (c *Chat) runTurn(ctx context.Context, a *acp.Agent, compose func(*turn) (*acp.Prompt, error)) error {
	t := &turn{began: time.Now()}
	t.id = strconv.FormatInt(t.began.UnixMicro(), 10)
	t.ctx, t.stop = context.WithCancel(ctx)
	defer t.stop()
	var id string
	if err := c.during(ctx, func() {
		c.endText(false)
		id, c.turn, c.history, c.view.Status = c.conversation.ID, t, over, working
		c.session.SetTurn(session.Busy)
		c.publish()
	}); err != nil {
		return err
	}
	prompt, err := compose(t)
	for round := 0; prompt != nil && err == nil; round++ {
		var outcome acp.Outcome
		if outcome, err = c.prompt(ctx, a, id, t, *prompt); err == nil {
			prompt = c.continuation(t, outcome, round)
		}
	}
	if err != nil {
		return err
	}
	if err := c.during(ctx, func() {
		c.turn, c.idleSince = nil, time.Now()
		c.warn(c.keepSettings())
	}); err != nil {
		return err
	}
	c.host.Working()
	c.host.Idle()
	return nil
}

// compose runs the hooks for messages, and settles them as delivered unless the turn has been stopped meanwhile.
func (c *Chat) compose(ctx context.Context, t *turn, delivery *session.Delivery) (*acp.Prompt, error) {
	messages := delivery.Messages()
	var briefed, first bool
	if err := c.during(ctx, func() {
		briefed, first = c.briefed, c.idleSince.IsZero()
		c.heard(t, messages)
	}); err != nil {
		return nil, err
	}
	if first {
		patience, cancel := context.WithTimeout(t.ctx, latecomerWait)
		_ = c.host.Extensions.Wait(patience) // the rest join a later prompt
		cancel()
	}
	text, remarks := c.host.Prompt(t.ctx, messages)
	prompt := &acp.Prompt{Text: text, Images: readImages(messages)}
	// An agent would take context for a command's arguments, so that waits for the next prompt.
	plain := !messages[0].Command && t.ctx.Err() == nil
	if plain && !briefed {
		instructions := c.cfg.Briefing.Opening(ctx, c.host, briefingBudget)
		prompt.Context = append(prompt.Context, "<easel_instructions note=\"Not the user's words\">\n"+instructions+"\n</easel_instructions>")
	}
	if plain {
		prompt.Context = append(prompt.Context, c.cfg.Briefing.News(ctx, c.host)...)
	}
	var err error
	withdrawn := c.during(ctx, func() {
		c.remarks = append(c.remarks, remarks...)
		if !plain && t.ctx.Err() != nil {
			prompt = nil
			delivery.Settle(false)
			for _, m := range messages {
				c.warn(c.session.Withdraw(m.Seq))
			}
			return
		}
		if err = c.use(messages[0].Summary); err != nil {
			return
		}
		if plain {
			prompt.Context, c.remarks, c.briefed = append(prompt.Context, exthost.Label(c.remarks)...), nil, true
		} else if forgetful.MatchString(text) {
			c.briefed = c.agent.TakesInstructions()
		}
		delivery.Settle(true)
	})
	return prompt, errors.Join(withdrawn, err)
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

// prompt sends a prompt and sees it through. It fails only if the conversation cannot go on.
func (c *Chat) prompt(ctx context.Context, a *acp.Agent, id string, t *turn, p acp.Prompt) (acp.Outcome, error) {
	c.emit("assistant.turn_start", object{"turnId": t.id})
	answered, cancel := context.WithCancel(ctx)
	var stopper sync.WaitGroup
	stopper.Go(func() { c.enforceStop(answered, a, id, t) })
	outcome, err := a.Prompt(ctx, id, p)
	cancel()
	stopper.Wait()

	stopped := t.ctx.Err() != nil || outcome.StopReason == "cancelled"
	if failure, fatal := errors.AsType[*acp.Failure](err); fatal {
		if failure.Kind == "login" {
			c.notify(session.Warning, "", "Your last message was not answered. Once you have logged in, press Send again under it.")
		}
		return outcome, err
	}
	var model string
	if err := c.during(ctx, func() {
		c.settle(stopped || err != nil)
		if i := slices.IndexFunc(c.settings, func(s acp.Setting) bool { return s.Category == acp.Model }); i >= 0 {
			model = c.settings[i].Current
		}
	}); err != nil {
		return outcome, err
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
	c.feed.flush(ctx)
	return outcome, nil
}

// enforceStop passes a stop on to the agent until ctx ends, and launches the agent again if it will not listen.
func (c *Chat) enforceStop(ctx context.Context, a *acp.Agent, id string, t *turn) {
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
		c.warn(c.enter(c.spec, c.conversation, true))
		c.notify(session.Warning, "", a.Name+" did not stop when asked, so it was started again.")
	})
}

// continuation runs the onAgentStop hooks, and returns the prompt with which they want the agent to go on, or nil.
func (c *Chat) continuation(t *turn, outcome acp.Outcome, round int) *acp.Prompt {
	if outcome.StopReason != "end_turn" || t.ctx.Err() != nil {
		return nil
	}
	reasons := c.host.Continue(t.ctx, round)
	if len(reasons) == 0 || t.ctx.Err() != nil {
		return nil
	}
	for _, r := range reasons {
		c.notify(session.Info, r.ExtensionID, "Asked the agent to go on: "+r.Text)
	}
	labelled := exthost.Label(reasons)
	return &acp.Prompt{Text: labelled[0], Context: labelled[1:]}
}

// Stop ends the running turn, if there is one. The messages that wait are sent next.
func (c *Chat) Stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.turn == nil {
		return
	}
	c.turn.stop()
	c.pauseIfRepeated(c.turn.senders)
	c.closeQuestions()
	c.session.EndWaits()
	c.view.Status = stopping
	c.publish()
}

// report tells extensions of an error, and shows what their hooks have to say about it.
func (c *Chat) report(ctx context.Context, errorType, errorContext, message string) {
	c.feed.flush(ctx)
	c.host.Extensions.Emit(extension.Event{Type: "session.error", Data: object{"errorType": errorType, "message": message}})
	for _, r := range c.host.Extensions.ErrorOccurred(ctx, message, errorContext, true) {
		c.notify(session.Warning, r.ExtensionID, r.Text)
	}
}
