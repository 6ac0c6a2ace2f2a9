package chat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// maxAsides bounds the side conversations that run at once, since each may be a process.
const maxAsides = 2

// asideRecord is the kind of the store's records that name a side conversation, to keep it out of the list of chats.
const asideRecord = "aside"

// Aside implements [turn.Driver]. It waits for an agent that is starting.
func (c *Chat) Aside(ctx context.Context, prompt string, chunk func(string)) (string, error) {
	select {
	case c.asides <- struct{}{}:
		defer func() { <-c.asides }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	c.mu.Lock()
	conn, spec := c.connection, c.spec
	c.mu.Unlock()
	if spec.Scripted() {
		return "", errors.New("the tour has no model")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(conn.alive, cancel)()
	if spec.ID != "" {
		select {
		case <-conn.opened:
		case <-ctx.Done():
		}
	}

	c.mu.Lock()
	a, model := conn.agent, c.current(acp.Model)
	c.mu.Unlock()
	if a == nil {
		return "", errors.New("no agent is running in the chat")
	}
	answer, err := a.Aside(ctx, acp.Aside{Prompt: prompt, Model: model, Chunk: chunk, Opened: func(id string) {
		_ = c.during(ctx, func() { // otherwise it gets no prompt, and agents do not keep such a one
			c.warn(c.cfg.Store.Commit(store.Record{Kind: asideRecord, ID: id, Data: jsonx.Marshal(id)}))
		})
	}})
	switch {
	case err != nil && conn.alive.Err() != nil:
		return "", fmt.Errorf("%s ended before it had answered", a.Name)
	case err != nil:
		return "", fmt.Errorf("%s could not answer in a side conversation: %w", a.Name, err)
	}
	return answer, nil
}

// current returns the value of the setting of a category, or "". The caller holds c.mu.
func (c *Chat) current(category string) string {
	if i := slices.IndexFunc(c.settings, func(s acp.Setting) bool { return s.Category == category }); i >= 0 {
		return c.settings[i].Current
	}
	return ""
}

// AgentState implements [turn.Driver].
func (c *Chat) AgentState() extension.AgentState {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := extension.AgentState{
		Known: true, Model: c.current(acp.Model), Effort: c.current(acp.Effort), Title: c.conversation.Title,
		Plan: lastPlan(c.session.Timeline()), Working: c.active != nil,
	}
	for _, s := range c.settings {
		switch name := acp.ModeName(s.Current); {
		case s.Category == acp.Model:
			for _, choice := range s.Choices {
				state.Models = append(state.Models, extension.Model{ID: choice.Value, Name: choice.Name})
			}
		case (s.Category == acp.Mode || s.Category == acp.Collaboration) && (name == "plan" || name == "autopilot"):
			state.Mode = name
		}
	}
	return state
}

// lastPlan returns the latest steps of the present conversation.
func lastPlan(timeline []session.Message) (steps []extension.Step) {
	for _, m := range slices.Backward(timeline) {
		if m.Kind == kindConversation {
			break
		}
		if m.Kind != kindPlan {
			continue
		}
		var plan acp.Plan
		_ = json.Unmarshal(m.Data, &plan) // it was made from one
		for _, step := range plan.Steps {
			if step.Status == acp.Completed {
				step.Status = "done"
			}
			steps = append(steps, extension.Step{Title: step.Text, Status: step.Status})
		}
		break
	}
	return steps
}
