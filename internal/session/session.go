// Package session holds what an agent and its user share: surfaces, the timeline, the inbox of messages
// for the agent, and one ordered stream of events for the page.
//
// Every change is committed to the store before it is applied, published or acknowledged, so a change
// that fails has no effect and one that succeeds survives a crash. One mutex orders the changes, and
// nothing waits for a page or an agent while holding it.
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"

	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

// An Audience is who drew a surface, and so who reads the messages that come from it.
type Audience string

// The audiences.
const (
	Agent Audience = ""
	Shell Audience = "shell"
	// Submitter is a command, hook or permission request that has put a surface up for one verdict.
	Submitter Audience = "submitter"
)

// A Session is safe for concurrent use.
type Session struct {
	store *store.Store
	// run stands for this process: it is the conversation of any caller that does not name its own.
	run string

	mu sync.Mutex
	// changed is closed and replaced to wake whoever is in await.
	changed chan struct{}
	// summarized is that of the latest [Summary], until it is closed.
	summarized   chan struct{}
	seq          int64
	conversation string
	agent        AgentStatus
	turn         AgentState
	surfaces     map[string]*drawing
	// closed has the last revision of each surface that is no longer open, without its tree.
	closed map[string]Surface
	views  map[string]surface.View
	// spokenAt has the revision of each surface when the user last gave the agent a prompt of their own.
	spokenAt map[string]int
	timeline timeline
	waiters  []*waiter
	topics   map[string][]byte
	pages    map[*Page]bool
}

// Open loads a session from its store. Messages that the last process left undelivered are held.
func Open(st *store.Store) (*Session, error) {
	run := rand.Text()
	s := &Session{
		store: st, run: run, conversation: run,
		changed:  make(chan struct{}),
		agent:    AgentStatus{State: Away, Absent: st.Info().ForReview()},
		turn:     Away,
		surfaces: map[string]*drawing{},
		closed:   map[string]Surface{},
		timeline: timeline{requests: map[string]bool{}},
		views:    map[string]surface.View{},
		topics:   map[string][]byte{},
		pages:    map[*Page]bool{},
	}
	// Each kind builds on those before it.
	return s, cmp.Or(
		st.Load(surfaceKind, s.loadSurface), st.Load(patchKind, s.loadPatch),
		st.Load(closedKind, s.loadClosed), st.Load(viewKind, s.loadView), st.Load(entryKind, s.loadEntry))
}

// Ended reports whether the session is only being read.
func (s *Session) Ended() bool { return s.store.ReadOnly() }

// SetConversation says which conversation the agent is in. What is waiting for another one is held.
func (s *Session) SetConversation(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id == s.conversation {
		return nil
	}
	if err := s.store.AddConversation(id); err != nil {
		return err
	}
	// Learning the id of a conversation that had none does not make it another.
	if s.conversation != s.run {
		held := s.hold(ReasonConversation, func(e *entry) bool { return e.State == Waiting && e.Audience == Agent })
		if err := s.save(held...); err != nil {
			return err
		}
		for _, d := range s.surfaces {
			if d.Conversation == s.run && d.Audience == Agent {
				d.Conversation = s.conversation
			}
		}
	}
	s.conversation = id
	return nil
}

// Place returns the next place among the tabs, for a tab that is kept outside the session. Given the
// place of a stored one, it keeps later places behind that.
func (s *Session) Place(stored int64) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seq = max(s.seq+1, stored)
	return s.seq
}

// conversationOf returns the conversation that an audience is in now.
func (s *Session) conversationOf(a Audience) string {
	if a != Agent {
		return s.run
	}
	return s.conversation
}

// await lets go of the mutex until something has changed or ctx ends.
func (s *Session) await(ctx context.Context) {
	changed := s.changed
	s.mu.Unlock()
	defer s.mu.Lock()
	select {
	case <-changed:
	case <-ctx.Done():
	}
}

func (s *Session) wake() {
	if s.summarized != nil {
		close(s.summarized)
		s.summarized = nil
	}
	close(s.changed)
	s.changed = make(chan struct{})
}
