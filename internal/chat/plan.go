package chat

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

// A proposal is a plan that a call asks to have approved. It is zero for any other call.
type proposal struct {
	text string
	// file is set if the agent named one in place of the text.
	file string
}

// proposal does not read the file, if there is one.
func (t *tool) proposal(agentID string) proposal {
	if text := gjson.GetBytes(t.Input, "plan").Str; t.Kind == "switch_mode" && strings.TrimSpace(text) != "" {
		return proposal{text: text}
	}
	// The model words the titles of other calls, so they must not pass for this one: they have a kind, or details.
	agent, _ := agents.Lookup(agentID) // any other agent has no such title
	file, titled := strings.CutPrefix(t.Title, agent.Plans.Title)
	if agent.Plans.Title == "" || !titled || t.Kind != "other" || len(t.Content) > 0 || len(t.Input) > 0 || filepath.Ext(file) != ".md" {
		return proposal{}
	}
	return proposal{file: file}
}

// reviewPlan puts a question's plan up for review, until it is answered there or in the chat. The caller must call end.
func (c *Chat) reviewPlan(ctx context.Context, q *question) (end func()) {
	asked, err := c.askAboutPlan(ctx, q)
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
		err := asked.Close()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.warn(err)
	})
	return func() {
		cancel()
		waiting.Wait()
	}
}

func (c *Chat) askAboutPlan(ctx context.Context, q *question) (_ *verdict.Question, err error) {
	if q.plan.file != "" {
		if q.plan.text, err = verdict.ReadPlan(q.plan.file, c.cfg.Home); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	q.Tool.Content, q.Tool.Input = []acp.Content{{Type: "text", Text: q.plan.text}}, ""
	plan := verdict.Plan{Conversation: c.conversation.Key, Text: q.plan.text}
	c.mu.Unlock()
	return c.cfg.Verdicts.AskAboutPlan(ctx, plan)
}

// answerPlan answers a question with a verdict. The protocol has no room for comments, so they go as the next prompt.
func (c *Chat) answerPlan(q *question, v verdict.Verdict) session.Outcome {
	if v.Approves() && q.plan.file != "" {
		if now, err := verdict.ReadPlan(q.plan.file, c.cfg.Home); err != nil || now != q.plan.text {
			c.notify(session.Warning, "", "The plan's file has changed since it was shown, so your approval does not count. "+
				"Reject it in the chat, and ask to see it again.")
			return turn.NotSent
		}
	}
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
