package session

import (
	"slices"
)

// An AgentState says what would become of a message now.
type AgentState string

// The states of an agent.
const (
	// Listening means that a message would reach the agent at once.
	Listening AgentState = "listening"
	// Away means that messages wait until the agent asks for them.
	Away AgentState = "away"
	// Busy means that the agent is in a turn, and gets messages when that ends.
	Busy AgentState = "busy"
	// Idle means that a message would start a turn.
	Idle AgentState = "idle"
)

// An AgentStatus is what the page says about the agent.
type AgentStatus struct {
	Name  string     `json:"name"`
	State AgentState `json:"state"`
	// Script is set while a command in a shell waits for an answer.
	Script bool `json:"script,omitempty"`
	// Absent is set if no agent reads the session, which is there only for a verdict.
	Absent bool `json:"absent,omitempty"`
}

// SetAgentName names the agent on the page.
func (s *Session) SetAgentName(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.agent
	status.Name = name
	s.setAgent(status)
}

// SetTurn says whether the agent is [Busy], [Idle] or [Away], for a front that can tell. Anything but
// busy ends the waits of the agent's tool calls, which can outlive their turn.
func (s *Session) SetTurn(state AgentState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turn = state
	s.endWaits(state != Busy)
}

// EndWaits ends the waits of the agent's tool calls, for a turn that is being stopped.
func (s *Session) EndWaits() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endWaits(true)
}

func (s *Session) endWaits(end bool) {
	for _, w := range s.waiters {
		w.superseded = w.superseded || end && w.listens()
	}
	s.updateAgent()
	s.wake()
}

func (w *waiter) listens() bool { return w.Audience == Agent && !w.Background && !w.superseded }

func (s *Session) updateAgent() {
	status := AgentStatus{Name: s.agent.Name, State: s.turn, Absent: s.agent.Absent}
	if slices.ContainsFunc(s.waiters, func(w *waiter) bool { return w.listens() || w.Audience == Submitter }) {
		status.State = Listening
	}
	status.Script = slices.ContainsFunc(s.waiters, func(w *waiter) bool { return w.Audience == Shell && !w.superseded })
	s.setAgent(status)
}

func (s *Session) setAgent(status AgentStatus) {
	if status != s.agent {
		s.agent = status
		s.publish(agentChanged.Event(status))
		s.wake()
	}
}
