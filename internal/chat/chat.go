// Package chat is the conversation beside the canvas: it runs the user's own agent, prompts it with the
// session's messages, and writes what it says and does into the timeline.
//
// A conversation owns its session, so going to another conversation means going to another session, with a
// [Chat] of its own. There is one turn at a time, since a prompt during a turn cancels some agents. Whatever
// becomes of the agent, the timeline and the messages that wait are kept.
package chat

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

// Options are what the user asks of a chat.
type Options struct {
	// Agents are those that can be chosen.
	Agents []acp.Spec
	// Agent is the id of the one to start. If it is empty, the page asks.
	Agent string
	// Resume is an earlier conversation with that agent. By default the session's last one goes on, or one begins.
	Resume *acp.Conversation
}

// Spec returns the agent to start, if there is one.
func (o Options) Spec() (acp.Spec, bool) {
	if i := slices.IndexFunc(o.Agents, func(s acp.Spec) bool { return s.ID == o.Agent }); i >= 0 {
		return o.Agents[i], true
	}
	return acp.Spec{}, false
}

// Config configures a [Chat].
type Config struct {
	Options
	Turn     *turn.Dispatcher
	Verdicts *verdict.Service
	Store    *store.Store
	Project  store.Project
	// Dir is where the agent works, and Home is Easel's state folder.
	Dir, Home string
	Version   string
	// Switch puts the named session, or for "" a new one, in the place of this one.
	Switch func(name string, next Options) error
}

// A Chat is safe for concurrent use.
type Chat struct {
	cfg     Config
	session *session.Session
	host    *exthost.Host
	turn    *turn.Dispatcher

	ctx     context.Context
	cancel  context.CancelFunc
	workers safe.Group
	jobs    queue
	// asides has a value for each side conversation that is running.
	asides chan struct{}

	mu sync.Mutex
	// toolsURL is empty until [Chat.Start].
	toolsURL string
	state    page.ChatState
	spec     acp.Spec
	// conversation is the present one. The session has several only if the user named it, or its agent lost one.
	conversation  *conversation
	conversations []*conversation
	// commands and resumes are what the agent last offered. They are kept while it is down.
	commands []acp.Command
	resumes  bool
	*connection
	// warned is the last failure to store that the user was told of.
	warned string
}

// New returns a chat that runs nothing until [Chat.Start]. The caller must call [Chat.Close].
func New(cfg Config) (*Chat, error) {
	c := &Chat{
		cfg: cfg, session: cfg.Turn.Session, host: cfg.Turn.Host, turn: cfg.Turn, jobs: queue{ready: make(chan struct{}, 1)},
		state: page.ChatState{Status: page.Choosing}, conversation: &conversation{Key: rand.Text()}, asides: make(chan struct{}, maxAsides),
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.connection = newConnection(c.ctx, nil)
	c.markEnded()
	if err := cfg.Store.Load(conversationRecord, c.loadConversation); err != nil {
		return nil, err
	}
	if spec, ok := cfg.Spec(); ok {
		c.spec, c.state.Status = spec, page.Starting
		if err := c.enter(c.conversationFor(cfg.Resume)); err != nil {
			return nil, err
		}
	}
	c.FindAgents()
	return c, nil
}

// Start launches the agent, if it is known which. The tools must be served at toolsURL.
func (c *Chat) Start(toolsURL string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.toolsURL = toolsURL
	c.workers.Go(func() { c.jobs.run(c.ctx) })
	if c.state.Status != page.Choosing {
		c.launch()
	}
	return c.save()
}

// Close ends the agent.
func (c *Chat) Close() {
	c.mu.Lock()
	c.cancel()
	c.disconnect()
	c.mu.Unlock()
	c.workers.Wait()
}

// FindAgents looks for installed agents.
func (c *Chat) FindAgents() {
	var found []acp.Choice
	for _, spec := range c.cfg.Agents {
		found = append(found, spec.Find())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state.Agents = found
	c.publish()
}

// Choose begins a new conversation with an agent, and remembers the pick if it is an installed one.
func (c *Chat) Choose(id string) error {
	spec, ok := Options{Agents: c.cfg.Agents, Agent: id}.Spec()
	if !ok {
		return fault.New(fault.InvalidArgument, "There is no agent %q. Reload the page.", id)
	}
	c.FindAgents()
	if err := c.begin(spec); err != nil || spec.Scripted() || id == acp.Custom || spec.Find().State == acp.Missing {
		return err
	}
	return rememberPick(c.cfg.Home, id)
}

// Restart launches the agent again, in the same conversation if it can.
func (c *Chat) Restart() error {
	c.FindAgents()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.state.Status == page.Choosing {
		return errNoAgent()
	}
	c.launch()
	return nil
}

func errNoAgent() error {
	return fault.New("agent_not_running", "No agent is running. Choose one, or wait until it has started.")
}
