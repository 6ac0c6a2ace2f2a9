// Package chat is the conversation beside the canvas: it runs the user's own agent, prompts it with the
// session's messages, and writes what it says and does into the timeline.
//
// There is one turn at a time, since a prompt during a turn cancels some agents. Whatever becomes of the
// agent, the timeline and the messages that wait are kept.
package chat

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

// startTimeout bounds launching an agent, and opening a conversation in it.
const startTimeout = 2 * time.Minute

// Options are what the user asks of a chat.
type Options struct {
	// Agents are those that can be chosen.
	Agents []acp.Spec
	// Agent is the id of the one to start. By default it is the user's last pick, if there is one.
	Agent string
}

// Config configures a [Chat].
type Config struct {
	Options
	Session  *session.Session
	Store    *store.Store
	Host     *exthost.Host
	Briefing *exthost.Briefing
	// Dir is where the agent works, and Home is Easel's state folder.
	Dir, Home string
	Version   string
}

// A Chat is safe for concurrent use.
type Chat struct {
	cfg      Config
	session  *session.Session
	host     *exthost.Host
	toolsURL string
	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	// orders holds the latest order that the supervisor has not taken up.
	orders chan order
	feed   feed

	mu   sync.Mutex
	view view
	spec acp.Spec
	// withdraw ends the work on the latest order.
	withdraw context.CancelFunc
	// agent is nil unless the conversation is open.
	agent *acp.Agent
	// conversation is the present one among conversations, and nil until an agent is chosen.
	conversation  *conversation
	conversations []*conversation
	*sitting
	loops map[string]*loop
	// warned is the last failure to store that the user was told of.
	warned string
}

// An order tells the supervisor which conversation to hold, until its context ends.
type order struct {
	ctx  context.Context
	spec acp.Spec
	// relaunch is set if the process that runs cannot be used again.
	relaunch bool
}

// New returns a chat that runs nothing until [Chat.Start], and makes it the host's front. The caller must call [Chat.Close].
func New(cfg Config) (*Chat, error) {
	c := &Chat{
		cfg: cfg, session: cfg.Session, host: cfg.Host, orders: make(chan order, 1), feed: feed{ready: make(chan struct{}, 1)},
		view: view{Status: choosing}, withdraw: func() {}, sitting: newSitting(), loops: map[string]*loop{},
	}
	if err := cfg.Store.Load(conversationRecord, c.loadConversation); err != nil {
		return nil, err
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.host.SetChat(c)
	c.FindAgents()
	return c, nil
}

// Start launches the agent, if it is known which. The tools must be served at toolsURL.
func (c *Chat) Start(toolsURL string) error {
	c.toolsURL = toolsURL
	c.workers.Go(c.supervise)
	c.workers.Go(func() { c.feed.run(c.ctx) })
	id := c.cfg.Agent
	if id == "" {
		id = rememberedPick(c.cfg.Home)
	}
	spec, ok := c.find(id)
	if !ok {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := c.conversation; last != nil && last.Agent == id {
		return c.enter(spec, last, true)
	}
	return c.enter(spec, c.fresh(spec), true)
}

// Close ends the agent.
func (c *Chat) Close() {
	c.mu.Lock()
	c.cancel()
	c.leave()
	c.mu.Unlock()
	c.workers.Wait()
}

func (c *Chat) find(id string) (acp.Spec, bool) {
	i := slices.IndexFunc(c.cfg.Agents, func(s acp.Spec) bool { return s.ID == id })
	if i < 0 {
		return acp.Spec{}, false
	}
	return c.cfg.Agents[i], true
}

// FindAgents looks for installed agents.
func (c *Chat) FindAgents() {
	var found []acp.Choice
	for _, spec := range c.cfg.Agents {
		found = append(found, spec.Find())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.view.Agents = found
	c.publish()
}

// Choose begins a new conversation with an agent, and remembers the pick if it is an installed one.
func (c *Chat) Choose(id string) error {
	spec, ok := c.find(id)
	if !ok {
		return fault.New(fault.InvalidArgument, "There is no agent %q. Reload the page.", id)
	}
	c.FindAgents()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.enter(spec, c.fresh(spec), true); err != nil {
		return err
	}
	if spec.Serve != nil || id == acp.Custom || spec.Find().State == acp.Missing {
		return nil
	}
	return rememberPick(c.cfg.Home, id)
}

// Restart launches the agent again, in the same conversation if it can.
func (c *Chat) Restart() error {
	c.FindAgents()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.view.Status == choosing {
		return errNoAgent()
	}
	return c.enter(c.spec, c.conversation, true)
}

func errNoAgent() error {
	return fault.New("agent_not_running", "No agent is running. Choose one, or wait until it has started.")
}

// supervise carries out one order after another, and owns the agent's process.
func (c *Chat) supervise() {
	var a *acp.Agent
	stop := func() {
		if a != nil {
			a.Stop()
			a = nil
		}
	}
	defer stop()
	for {
		var o order
		select {
		case o = <-c.orders:
		case <-c.ctx.Done():
			return
		}
		var err error
		if o.relaunch || a == nil {
			stop()
			starting, cancel := context.WithTimeout(o.ctx, startTimeout)
			a, err = acp.Start(starting, o.spec, acp.Config{Dir: c.cfg.Dir, Version: c.cfg.Version, Listener: listener{c}})
			cancel()
		}
		if err == nil {
			err = c.hold(o.ctx, a)
		}
		if o.ctx.Err() == nil {
			stop()
			c.fail(o.ctx, err)
		}
	}
}

// hold opens the conversation and runs its turns. It returns an [acp.Failure], unless ctx has ended.
func (c *Chat) hold(ctx context.Context, a *acp.Agent) error {
	if err := c.open(ctx, a); err != nil {
		return a.Refused("open a conversation", err)
	}
	alive, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer cancel()
	watcher.Go(func() {
		select {
		case <-a.Done():
			cancel()
		case <-alive.Done():
		}
	})
	err := c.converse(alive, a)
	if ctx.Err() == nil && errors.Is(err, context.Canceled) {
		return a.Crash()
	}
	return a.Refused("go on", err)
}

// fail shows why the agent is not running.
func (c *Chat) fail(ctx context.Context, err error) {
	failure, _ := errors.AsType[*acp.Failure](err)
	if c.during(ctx, func() {
		c.leave()
		c.view.Status, c.view.Failure = failed, failure
		c.publish()
	}) == nil {
		c.report(ctx, failure.Kind, "system", "The agent is not running. "+failure.Cause)
	}
}

// during changes the chat for an order, unless that has been withdrawn.
func (c *Chat) during(ctx context.Context, change func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() == nil {
		change()
		return nil
	}
	return ctx.Err()
}
