package extension

// Regreet makes the onSessionStart hooks run again, for a conversation that does not have their context.
func (m *Manager) Regreet() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.extensions {
		e.greeted = false
	}
}
