package bridge

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

// maxEventBytes bounds an event, whose largest part is a tool's arguments or result.
const maxEventBytes = 32 << 20

// Config configures a [Server].
type Config struct {
	Agent agents.Agent
	Owner Owner
	// Home is Easel's state folder, and Dir the working folder.
	Home, Dir string
	// Turn returns the way to the agent in a conversation's session, or for "" in the present one.
	Turn func(conversation string) (*turn.Dispatcher, error)
	// Verdicts returns the way to ask for one in the present session.
	Verdicts func() *verdict.Service

	// Hold is how long a turn is held open for an answer; by default [HoldTime].
	Hold time.Duration
	// Patience is how long a plugin may stay silent before it counts as gone; by default 20 seconds.
	Patience time.Duration
}

// A Server is Easel's end of one agent's bridge. It is safe for concurrent use.
type Server struct {
	cfg          Config
	token        string
	http         *http.Server
	ctx          context.Context
	stop         context.CancelFunc
	removeBeacon func() error
	active       safe.Group

	mu sync.Mutex
	// epoch is cancelled and replaced when the conversation or the agent's state changes, which ends the waits
	// for a message.
	epoch    context.Context
	endEpoch context.CancelFunc
	// turn is that of the conversation's session, and nil until one is known.
	turn         *turn.Dispatcher
	conversation string
	heard, busy  bool
	// stalled is set from when the agent refuses a message, or leaves, until its next prompt.
	stalled bool
	// paused is set if the last turn was interrupted, in an agent that then waits for its user.
	paused bool
	// shown is the state that the session was last given.
	shown session.AgentState
	// mark has the revision of each surface when the user last spoke.
	mark map[string]int
	// said is the reply so far of a turn that is being held open.
	said   string
	offers offers
	// endPlan ends the review of the latest plan, if that still waits.
	endPlan context.CancelFunc
}

// Listen starts a server, on a port of its own so that the page need not be served for it. The caller
// must call [Server.Close].
func Listen(cfg Config) (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the bridge: %w", err)
	}
	s := &Server{cfg: cfg, token: rand.Text(), shown: session.Away, endPlan: func() {}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.epoch, s.endEpoch = context.WithCancel(s.ctx)
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return s.ctx },
	}
	b := beacon{Port: listener.Addr().(*net.TCPAddr).Port, Token: s.token, Dir: cfg.Dir}
	if s.removeBeacon, err = b.publish(cfg.Home, beaconPrefix(cfg.Agent, cfg.Owner)); err != nil {
		s.stop()
		return nil, errors.Join(fmt.Errorf("start the bridge: %w", err), listener.Close())
	}
	s.active.Go(func() { _ = s.http.Serve(listener) }) // if it fails, the bridge is never heard, which the agent is told
	if cfg.Agent.Bridge.Route == agents.ByQueue {
		s.active.Go(s.runQueue)
	}
	return s, nil
}

// Close stops the server, and returns when its requests have ended. Closing twice is harmless.
func (s *Server) Close() error {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	err := errors.Join(s.removeBeacon(), s.http.Close())
	s.active.Wait()
	return err
}

// Called notes a tool call, from the conversation that the call names, if any. It reports whether the bridge
// is working.
func (s *Server) Called(conversation string) (working bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Hooks cannot tell Codex's threads apart until one names itself here, in the middle of a turn.
	if conversation != "" && conversation != s.conversation && s.join(conversation) == nil {
		s.setBusy(true)
	}
	return s.heard && !s.stalled
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
		http.Error(w, "this needs the bridge's token", http.StatusUnauthorized)
		return
	}
	var e Event
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxEventBytes)).Decode(&e); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	status := s.admit(e, r.URL.Query().Has(claimParameter))
	w.WriteHeader(status)
	if status != http.StatusOK {
		return
	}
	defer s.active.Done()
	// The client waits only briefly for the header, and then for as long as hooks or the user take.
	_ = http.NewResponseController(w).Flush()
	// After a failure the answer is empty, and the agent goes on.
	answer, _ := safe.Call(func() (Answer, error) { return s.handle(r.Context(), e) })
	_, _ = w.Write(jsonx.Marshal(answer)) // an offer that is lost here expires
}

// admit decides whether an event is for this server, and if so counts it as active.
func (s *Server) admit(e Event, claimed bool) (status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return http.StatusGone
	}
	s.heard = true
	s.renew()
	// One Codex process runs many threads, each with an Easel of its own.
	if s.cfg.Agent.Bridge.Route == agents.ByQueue && e.Conversation != s.conversation {
		if s.conversation != "" {
			return http.StatusGone
		} else if !claimed {
			return statusUnclaimed
		}
	}
	// A conversation that has been left may still report how its calls and its turn ended.
	if e.Conversation != "" && e.Conversation != s.conversation && !e.Subagent &&
		(s.conversation == "" || e.Type != ToolEnd && e.Type != TurnEnd) {
		if s.join(e.Conversation) != nil {
			return http.StatusInternalServerError
		}
	}
	s.show()
	s.active.Add(1)
	return http.StatusOK
}

// The methods below need the mutex.

func (s *Server) join(conversation string) error {
	d, err := s.cfg.Turn(conversation)
	if err != nil {
		return err
	}
	d.Session.SetAgentName(s.cfg.Agent.Name)
	s.turn, s.conversation, s.mark = d, conversation, d.Session.Revisions()
	s.busy, s.paused, s.shown = false, false, session.Away
	s.nextEpoch()
	return nil
}

func (s *Server) setBusy(busy bool) {
	if busy != s.busy {
		s.busy = busy
		s.nextEpoch()
	}
	s.show()
}

func (s *Server) nextEpoch() {
	s.endEpoch()
	s.epoch, s.endEpoch = context.WithCancel(s.ctx)
}

// wakeable reports whether a message would start a turn now.
func (s *Server) wakeable() bool {
	return s.turn != nil && s.heard && !s.busy && !s.stalled && !s.paused && s.cfg.Agent.Bridge.Route != agents.ByHolding &&
		s.cfg.Agent.Bridge.Stays(s.cfg.Owner.Args)
}

// show tells the page what would become of a message.
func (s *Server) show() {
	state := session.Away
	if s.wakeable() {
		state = session.Idle
	} else if s.busy && s.heard {
		state = session.Busy
	}
	if s.turn != nil && state != s.shown {
		s.shown = state
		s.turn.Session.SetTurn(state)
	}
}
