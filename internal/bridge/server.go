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

	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

// maxEventBytes bounds an event, whose largest part is a tool's arguments or result.
const maxEventBytes = 32 << 20

// A Desk is the session that the agent works on.
type Desk interface {
	Session() *session.Session
	Host() *exthost.Host
	// Link serves the page, if it is not served yet.
	Link() (string, error)
}

// A Briefer tells the agent of Easel's instructions and canvases.
type Briefer interface {
	Instructions(context.Context, *exthost.Host) string
	Briefing() *exthost.Briefing
}

// Config configures a [Server].
type Config struct {
	Agent Agent
	Owner Owner
	// Home is Easel's state folder, and Dir the working folder.
	Home, Dir string
	// Desk returns the desk for a conversation, or for "" the present one.
	Desk    func(conversation string) (Desk, error)
	Briefer Briefer

	// Hold is how long a turn is held open for an answer; by default [HoldTime].
	Hold time.Duration
	// Patience is how long a plugin may stay silent before it counts as gone; by default 20 seconds.
	Patience time.Duration
}

// A Server is Easel's end of one agent's bridge. It is safe for concurrent use.
type Server struct {
	cfg   Config
	token string
	http  *http.Server
	ctx   context.Context
	stop  context.CancelFunc
	// unlight removes the beacon.
	unlight func() error
	active  sync.WaitGroup

	mu sync.Mutex
	// epoch ends, and is replaced, when a message may no longer be taken on the terms that held so far.
	epoch    context.Context
	endEpoch context.CancelFunc
	// desk is that of the conversation, and nil until one is known.
	desk         Desk
	conversation string
	heard, busy  bool
	// stalled is set from when the agent refuses a message, or leaves, until its next prompt.
	stalled bool
	// paused is set if the last turn was interrupted, in an agent that then waits for its user.
	paused bool
	// shown is the state that the session was last given.
	shown string
	// mark is what was drawn when the user last spoke.
	mark map[string]int
	// round counts the turns in a row that extensions have asked for, each at the end of the last.
	round int
	// said is the reply so far of a turn that is being held open.
	said   string
	offers offers
}

// Listen starts a server, on a port of its own so that the page need not be served for it. The caller
// must call [Server.Close].
func Listen(cfg Config) (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the bridge: %w", err)
	}
	s := &Server{cfg: cfg, token: rand.Text(), shown: session.Away}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.epoch, s.endEpoch = context.WithCancel(s.ctx)
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return s.ctx },
	}
	b := beacon{Port: listener.Addr().(*net.TCPAddr).Port, Token: s.token, Dir: cfg.Dir}
	if s.unlight, err = b.light(cfg.Home, beaconPrefix(cfg.Agent, cfg.Owner)); err != nil {
		s.stop()
		return nil, errors.Join(fmt.Errorf("start the bridge: %w", err), listener.Close())
	}
	s.active.Go(func() { _ = s.http.Serve(listener) }) // if it fails, the bridge is never heard, which the agent is told
	if cfg.Agent.route == byQueue {
		s.active.Go(s.feedQueue)
	}
	return s, nil
}

// Close stops the server, and returns when its requests have ended. Closing twice is harmless.
func (s *Server) Close() error {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	err := errors.Join(s.unlight(), s.http.Close())
	s.active.Wait()
	return err
}

// Called implements mcpserver.Bridge.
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
	if desk, err := s.cfg.Desk(""); err == nil {
		_, _ = w.Write(jsonx.Marshal(s.handle(r.Context(), desk, e))) // an offer that is lost here lapses
	}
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
	if s.cfg.Agent.route == byQueue && e.Conversation != s.conversation {
		if s.conversation != "" {
			return http.StatusGone
		} else if !claimed {
			return statusUnclaimed
		}
	}
	// A conversation that has been left may still report how its calls and its turn ended.
	if e.Conversation != "" && e.Conversation != s.conversation && !e.Subagent && (s.conversation == "" || e.Type != ToolEnd && e.Type != TurnEnd) {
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
	desk, err := s.cfg.Desk(conversation)
	if err != nil {
		return err
	}
	desk.Session().SetAgentName(s.cfg.Agent.Name)
	s.desk, s.conversation, s.mark = desk, conversation, desk.Session().Revisions()
	s.busy, s.paused = false, false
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
	return s.desk != nil && s.heard && !s.busy && !s.stalled && !s.paused && !s.cfg.Agent.Holds() && s.cfg.Agent.Stays(s.cfg.Owner.Args)
}

// show tells the page what would become of a message.
func (s *Server) show() {
	state := session.Away
	if s.wakeable() {
		state = session.Idle
	} else if s.busy && s.heard {
		state = session.Busy
	}
	if s.desk != nil && state != s.shown {
		s.shown = state
		s.desk.Session().SetTurn(state)
	}
}
