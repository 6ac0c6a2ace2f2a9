package extension

// ReadSlowly has the manager behave as if it were reading a great deal of code, until done is called.
func (m *Manager) ReadSlowly() (done func()) {
	m.deciding.Lock()
	return m.deciding.Unlock
}
