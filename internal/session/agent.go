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

func (s *Session) updateAgent() {
	status := AgentStatus{Name: s.agent.Name, State: Away}
	if slices.ContainsFunc(s.waiters, func(w *waiter) bool { return w.Audience == Agent }) {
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
