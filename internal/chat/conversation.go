package chat

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// conversationRecord is the kind of the store's records that hold a [conversation].
const conversationRecord = "conversation"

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
	// Unread is set while only the agent has its history, as when it began in a terminal.
	Unread bool `json:"unread,omitempty"`
}

func (v *conversation) listing() acp.Conversation {
	return acp.Conversation{ID: v.ID, Title: v.Title, UpdatedAt: v.Used}
}

func (c *Chat) loadConversation(data []byte) error {
	v := new(conversation)
	if err := json.Unmarshal(data, v); err != nil {
		return err
	}
	c.conversations = append(c.conversations, v)
	if v.Entered >= c.conversation.Entered {
		c.conversation = v
	}
	return nil
}

func (c *Chat) save() error {
	return c.cfg.Store.Commit(store.Record{Kind: conversationRecord, ID: c.conversation.Key, Data: jsonx.Marshal(c.conversation)})
}

// fresh returns a conversation that has had no turn. If the present one has had none, it takes its place,
// and with it the messages that wait.
func (c *Chat) fresh() *conversation {
	if c.conversation.Used == 0 {
		return &conversation{Key: c.conversation.Key, Agent: c.spec.ID}
	}
	return &conversation{Key: rand.Text(), Agent: c.spec.ID}
}

// conversationFor returns the conversation that the session opens with: the wanted one, or else its last.
func (c *Chat) conversationFor(wanted *acp.Conversation) *conversation {
	switch {
	case wanted == nil && c.conversation.Agent == c.spec.ID:
		return c.conversation
	case wanted == nil:
		return c.fresh()
	}
	if i := slices.IndexFunc(c.conversations, func(v *conversation) bool { return v.Agent == c.spec.ID && v.ID == wanted.ID }); i >= 0 {
		return c.conversations[i]
	}
	// In a terminal, too, the session knew it by the agent's id.
	return &conversation{Key: wanted.ID, Agent: c.spec.ID, ID: wanted.ID, Title: wanted.Title, Used: max(1, wanted.UpdatedAt), Unread: true}
}

// enter makes a conversation the session's present one. The caller holds c.mu.
func (c *Chat) enter(v *conversation) error {
	before := c.conversation
	if err := c.session.SetConversation(v.Key); err != nil {
		return err
	}
	v.Entered, c.conversation = before.Entered+1, v
	c.conversations = append(slices.DeleteFunc(c.conversations, func(old *conversation) bool { return old.Key == v.Key }), v)
	if before.Key != v.Key && before.Used != 0 {
		c.host.Extensions.Regreet()
		c.record(session.Entry{
			Kind: kindConversation, Data: jsonx.Marshal(page.Boundary{Agent: c.spec.Name, Resumed: v.Used != 0, Title: v.Title}),
		})
	}
	return nil
}

// begin starts a new conversation with an agent. It has a session of its own, unless this one has had no turn.
func (c *Chat) begin(spec acp.Spec) error {
	c.mu.Lock()
	if c.conversation.Used != 0 || spec.Scripted() != c.spec.Scripted() {
		c.mu.Unlock()
		return c.cfg.Switch("", Options{Agents: c.cfg.Agents, Agent: spec.ID})
	}
	defer c.mu.Unlock()
	c.spec, c.commands, c.resumes = spec, nil, false
	return c.relaunchIn(c.fresh())
}

// relaunchIn goes to another conversation of this session. The caller holds c.mu.
func (c *Chat) relaunchIn(v *conversation) error {
	c.disconnect()
	defer c.launch()
	if err := c.enter(v); err != nil {
		return err
	}
	return c.save()
}

// NewConversation begins a conversation with the same agent.
func (c *Chat) NewConversation() error {
	c.mu.Lock()
	spec := c.spec
	c.mu.Unlock()
	if spec.ID == "" {
		return errNoAgent()
	}
	return c.begin(spec)
}

// Resume takes up one of [Chat.Conversations], in the session that it had.
func (c *Chat) Resume(ctx context.Context, id string) error {
	list, sessions, err := c.list(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(list, func(v acp.Conversation) bool { return v.ID == id })
	if i < 0 {
		return fault.New("conversation_not_found", "The agent has no conversation %q in this project.", id)
	}
	c.mu.Lock()
	if sessions[id] != c.cfg.Store.Info().Name {
		next := Options{Agents: c.cfg.Agents, Agent: c.spec.ID, Resume: &list[i]}
		c.mu.Unlock()
		return c.cfg.Switch(cmp.Or(sessions[id], c.cfg.Project.ByConversation(id)), next)
	}
	defer c.mu.Unlock()
	if v := c.conversationFor(&list[i]); v != c.conversation {
		return c.relaunchIn(v)
	}
	return nil
}

// Conversations returns those that the project's sessions have had with the agent and those that it lists,
// latest first.
func (c *Chat) Conversations(ctx context.Context) ([]acp.Conversation, error) {
	list, _, err := c.list(ctx)
	return list, err
}

// list returns the conversations and, by their ids, the names of the sessions that have them.
func (c *Chat) list(ctx context.Context) (list []acp.Conversation, sessions map[string]string, err error) {
	c.mu.Lock()
	a, agentID := c.agent, c.spec.ID
	c.mu.Unlock()
	stored, err := c.cfg.Project.List()
	if err != nil {
		return nil, nil, err
	}
	list, sessions = []acp.Conversation{}, map[string]string{}
	asides := map[string]bool{}
	for _, l := range stored {
		for _, r := range c.cfg.Project.Peek(l.Name, asideRecord) {
			asides[r.ID] = true
		}
		for _, v := range storedConversations(c.cfg.Project, l.Name) {
			if v.Agent == agentID && v.Used != 0 && sessions[v.ID] == "" {
				list, sessions[v.ID] = append(list, v.listing()), l.Name
			}
		}
	}
	if a != nil {
		listed, err := a.Conversations(ctx)
		if err != nil {
			return nil, nil, fault.New(codeAgentRefused, "%s could not list its conversations: %v", a.Name, err)
		}
		for _, v := range listed {
			if v.Title = titleOf(v.Title); sessions[v.ID] == "" && !asides[v.ID] {
				list = append(list, v)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b acp.Conversation) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return list, sessions, nil
}

func storedConversations(project store.Project, name string) (all []conversation) {
	for _, r := range project.Peek(name, conversationRecord) {
		var v conversation
		if json.Unmarshal(r.Data, &v) == nil { // opening the session says what is wrong with it
			all = append(all, v)
		}
	}
	return all
}

// Owner reports whether a stored session is a chat's, and returns the id of the agent that has had a turn in
// its present conversation, if one has.
func Owner(project store.Project, name string) (agentID string, isChat bool) {
	all := storedConversations(project, name)
	if len(all) == 0 {
		return "", false
	}
	if last := slices.MaxFunc(all, func(a, b conversation) int { return cmp.Compare(a.Entered, b.Entered) }); last.Used != 0 {
		return last.Agent, true
	}
	return "", true
}

// use notes that a turn begins, and names the conversation after its first prompt. The caller holds c.mu.
func (c *Chat) use(prompt string) error {
	v := c.conversation
	v.Used, v.Title = time.Now().UnixMilli(), cmp.Or(v.Title, titleOf(prompt))
	return c.save()
}

func titleOf(prompt string) string {
	return fmt.Sprintf("%.100s", strings.Join(strings.Fields(usersWords(prompt)), " "))
}
