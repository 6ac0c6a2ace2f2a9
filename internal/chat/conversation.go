package chat

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// conversationRecord is the kind of the store's records that hold a [conversation].
const conversationRecord = "conversation"

// briefingBudget bounds the instructions, with all that extensions add to them.
const briefingBudget = 100_000

// A conversation is stored as its JSON.
type conversation struct {
	// Key is what the session knows it by. It exists before the agent has given an ID, so that what the
	// user types while the agent starts belongs to it.
	Key   string `json:"key"`
	Agent string `json:"agent"`
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`
	// Used is when its last turn began, or 0 if it has had none.
	Used int64 `json:"used,omitempty"`
	// Entered orders the conversations. The highest is the present one.
	Entered int `json:"entered"`
	// Settings are set again when the agent is launched again, so that a crash does not end plan mode.
	Settings map[string]string `json:"settings,omitempty"`
}

func (v *conversation) listing() acp.Conversation {
	return acp.Conversation{ID: v.ID, Title: v.Title, UpdatedAt: v.Used}
}

// A sitting is the state of a conversation from when it is opened until it is left.
type sitting struct {
	transcript
	// hearing is set once the agent has been asked to open it. left is the id of the one before.
	hearing bool
	left    string
	// briefed is set once the agent has Easel's instructions.
	briefed bool
	turn    *turn
	// idleSince is when its last turn ended.
	idleSince time.Time
	settings  []acp.Setting
	commands  []acp.Command
	usage     *acp.Usage
	// remarks are context from hooks that waits for the next prompt.
	remarks []extension.HookText
	// allowed are the tools of Easel's that the user has agreed to for good.
	allowed map[string]bool
}

func newSitting() *sitting {
	return &sitting{transcript: newTranscript(), allowed: map[string]bool{}}
}

func (c *Chat) loadConversation(data []byte) error {
	v := new(conversation)
	if err := json.Unmarshal(data, v); err != nil {
		return err
	}
	c.conversations = append(c.conversations, v)
	if c.conversation == nil || v.Entered > c.conversation.Entered {
		c.conversation = v
	}
	return nil
}

func (c *Chat) save(v *conversation) error {
	return c.cfg.Store.Commit(store.Record{Kind: conversationRecord, ID: v.Key, Data: jsonx.Marshal(v)})
}

// fresh returns a conversation that has had no turn. If the present one has had none, it takes its place,
// and with it the messages that wait.
func (c *Chat) fresh(spec acp.Spec) *conversation {
	if now := c.conversation; now != nil && now.Used == 0 {
		return &conversation{Key: now.Key, Agent: spec.ID}
	}
	return &conversation{Key: rand.Text(), Agent: spec.ID}
}

// enter leaves the present conversation, and has the supervisor open another or the same. The caller holds c.mu.
func (c *Chat) enter(spec acp.Spec, v *conversation, relaunch bool) error {
	before := c.conversation
	other := before != nil && before.Key != v.Key
	if before != nil {
		v.Entered = before.Entered + 1
	}
	if err := c.save(v); err != nil {
		return err
	}
	if err := c.session.SetConversation(v.Key); err != nil {
		return err
	}
	relaunch = relaunch || c.view.Status != idle
	c.withdraw()
	c.leave()
	c.conversations = append(slices.DeleteFunc(c.conversations, func(old *conversation) bool { return old.Key == v.Key }), v)
	c.spec, c.conversation = spec, v
	if before != nil && !relaunch {
		c.left = before.ID
	}
	if other {
		c.host.Extensions.Regreet()
		c.record(session.Entry{Kind: kindConversation, Data: jsonx.Marshal(object{"agent": spec.Name, "resumed": v.Used != 0, "title": v.Title})})
	}
	if v.Used == 0 {
		v.ID = "" // agents do not keep a conversation that has had no turn
	} else if c.history = shownAlready; other {
		c.history = toShow
	}
	c.view.Status, c.view.Failure = starting, nil
	c.session.SetAgentName(spec.Name)
	c.session.SetTurn(session.Busy)
	c.publish()

	o := order{spec: spec, relaunch: relaunch}
	o.ctx, c.withdraw = context.WithCancel(c.ctx)
	select {
	case skipped := <-c.orders:
		o.relaunch = o.relaunch || skipped.relaunch
	default:
	}
	c.orders <- o
	return nil
}

// leave ends the sitting. The caller holds c.mu.
func (c *Chat) leave() {
	c.settle(true)
	c.agent, c.sitting = nil, newSitting()
	c.session.SetTurn(session.Away)
}

// open has the agent open the present conversation. If it has lost an earlier one, a new one begins.
func (c *Chat) open(ctx context.Context, a *acp.Agent) error {
	opening, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	o := acp.Opening{ToolsURL: c.toolsURL, Token: c.cfg.Store.Info().Tokens.Caller}
	if a.TakesInstructions() {
		c.host.Ready(opening)
		o.Instructions = c.cfg.Briefing.Opening(opening, c.host, briefingBudget)
	}
	var left string
	if err := c.during(ctx, func() { o.ID, left, c.hearing = c.conversation.ID, c.left, true }); err != nil {
		return err
	}
	if left != "" && left != o.ID {
		a.Leave(opening, left)
	}
	id, settings, err := a.Open(opening, o)
	if _, fatal := errors.AsType[*acp.Failure](err); err != nil && o.ID != "" && !fatal && opening.Err() == nil {
		return cmp.Or(c.during(ctx, func() {
			c.notify(session.Warning, "", fmt.Sprintf("%s could not resume the conversation (%v), so this is a new one.", a.Name, err))
			err = c.enter(c.spec, c.fresh(c.spec), false)
		}), err, context.Canceled)
	}
	if err != nil {
		return err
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
			if err := c.Set(opening, s.ID, value); err != nil && ctx.Err() == nil {
				c.notify(session.Warning, "", err.Error())
			}
		}
	}
	return nil
}

// NewConversation begins a conversation with the same agent.
func (c *Chat) NewConversation() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.view.Status == choosing {
		return errNoAgent()
	}
	return c.enter(c.spec, c.fresh(c.spec), false)
}

// Resume takes up one of [Chat.Conversations].
func (c *Chat) Resume(ctx context.Context, id string) error {
	list, err := c.Conversations(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(list, func(v acp.Conversation) bool { return v.ID == id })
	if i < 0 {
		return fault.New("conversation_not_found", "The agent has no conversation %q in this project.", id)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	v := &conversation{Key: rand.Text(), Agent: c.spec.ID, ID: id, Title: list[i].Title, Used: max(1, list[i].UpdatedAt)}
	if i := slices.IndexFunc(c.conversations, func(old *conversation) bool { return old.Agent == v.Agent && old.ID == id }); i >= 0 {
		v = c.conversations[i]
	}
	if v == c.conversation {
		return nil
	}
	return c.enter(c.spec, v, false)
}

// Conversations returns those that the agent lists and those that this session has had with it, latest first.
func (c *Chat) Conversations(ctx context.Context) ([]acp.Conversation, error) {
	c.mu.Lock()
	a, list := c.agent, []acp.Conversation{}
	for _, v := range c.conversations {
		if v.Agent == c.spec.ID && v.Used != 0 {
			list = append(list, v.listing())
		}
	}
	c.mu.Unlock()
	if a == nil {
		return nil, errNoAgent()
	}
	listed, err := a.Conversations(ctx)
	if err != nil {
		return nil, fault.New(codeAgentRefused, "%s could not list its conversations: %v", a.Name, err)
	}
	for _, v := range listed {
		if v.Title = titleOf(v.Title); !slices.ContainsFunc(list, func(known acp.Conversation) bool { return known.ID == v.ID }) {
			list = append(list, v)
		}
	}
	slices.SortStableFunc(list, func(a, b acp.Conversation) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return list, nil
}

// use notes that a turn begins, and names the conversation after its first prompt. The caller holds c.mu.
func (c *Chat) use(prompt string) error {
	v := c.conversation
	v.Used, v.Title = time.Now().UnixMilli(), cmp.Or(v.Title, titleOf(prompt))
	return c.save(v)
}

func titleOf(prompt string) string {
	return fmt.Sprintf("%.100s", strings.Join(strings.Fields(usersWords(prompt)), " "))
}
