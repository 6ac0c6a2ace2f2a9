package chat

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

// plan returns the plan that a call asks to have approved, or "".
func (t *tool) plan() string {
	if text := gjson.GetBytes(t.Input, "plan").Str; t.Kind == "switch_mode" && strings.TrimSpace(text) != "" {
		return text
	}
	return ""
}

// reviewPlan puts a question's plan up for review, until it is answered there or in the chat. The caller must call end.
func (c *Chat) reviewPlan(ctx context.Context, q *question) (end func()) {
	c.mu.Lock()
	plan := verdict.Plan{Conversation: c.conversation.Key, Text: q.plan}
	c.mu.Unlock()
	asked, err := c.cfg.Verdicts.AskAboutPlan(ctx, plan)
	if err != nil {
		c.notify(session.Warning, "", "The plan could not be opened for review. "+fault.From(err).Message)
		return func() {}
	}
	q.Plan = asked.Surface()
	ctx, cancel := context.WithCancel(ctx)
	var waiting safe.Group
	waiting.Go(func() {
		// Without a verdict, the question stays open in the chat.
		_ = asked.Await(ctx, func(v verdict.Verdict) session.Outcome { return c.answerPlan(q, v) })
	})
	return func() {
		cancel()
		waiting.Wait()
		err := asked.Close()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.warn(err)
	}
}

// answerPlan answers a question with a verdict. The protocol has no room for comments, so they go as the next prompt.
func (c *Chat) answerPlan(q *question, v verdict.Verdict) session.Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	option := q.option(acp.RejectOnce)
	if v.Approves() {
		option = q.option(acp.AllowOnce) // which, of an agent's ways to go on, lets it do the least unasked
	}
	if q.concluded() {
		return turn.NotSent
	}
	q.Chosen = option.ID
	c.conclude(q)
	if v.Approves() && !v.Commented {
		return turn.Delivered
	}
	return turn.PassedOn
}
