package session

import (
	"slices"

	"github.com/easel/easel/internal/jsonx"
)

// The states of an [AgentStatus].
const (
	// Listening means that a message would reach the agent at once.
	Listening = "listening"
	// Away means that messages wait until the agent asks for them.
	Away = "away"
	// Busy means that the agent is in a turn, and gets messages when that ends.
	Busy = "busy"
	// Idle means that a message would start a turn.
	Idle = "idle"
)

// An AgentStatus is what the page says about the agent.
type AgentStatus struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// SetAgentName names the agent on the page.
func (s *Session) SetAgentName(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setAgent(AgentStatus{Name: name, State: s.agent.State})
}

// SetTurn says whether the agent is [Busy], [Idle] or [Away], for a front that can tell. Anything but
// busy ends the waits of the agent's tool calls, which can outlive their turn.
func (s *Session) SetTurn(state string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn = state
	for _, w := range s.waiters {
		w.superseded = w.superseded || state != Busy && w.listens()
	}
	s.updateAgent()
	s.wake()
}

func (w *waiter) listens() bool { return w.Audience == Agent && !w.Background && !w.superseded }

func (s *Session) updateAgent() {
	status := AgentStatus{Name: s.agent.Name, State: s.turn}
	if slices.ContainsFunc(s.waiters, (*waiter).listens) {
		status.State = Listening
	}
	s.setAgent(status)
}

func (s *Session) setAgent(status AgentStatus) {
	if status != s.agent {
		s.agent = status
		s.publish(event("agent", jsonx.Marshal(status)))
	}
}
