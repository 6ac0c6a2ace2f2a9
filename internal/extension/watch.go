package extension

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/node"
)

// Together these end a process within two seconds of the user's taking back their consent.
const (
	watchEvery  = 500 * time.Millisecond
	revokeGrace = 500 * time.Millisecond
	// saveTime is how long an entry file may be missing while an editor or git replaces it.
	saveTime = 100 * time.Millisecond
)

// revoke gives any process only a moment to exit, also one that is being replaced. The caller holds m.mu, and goes
// on to halt or load the extension.
func (e *extension) revoke() {
	close(e.revoked)
	e.revoked = make(chan struct{})
}

// stopIfRevoked cuts short the time that the process gets to exit, unless it has been stopped by then.
func (r *run) stopIfRevoked(process *node.Process, stopped <-chan struct{}) {
	select {
	case <-r.revoked:
		process.Stop(revokeGrace)
	case <-stopped:
	}
}

// drop ends an extension that is no longer on the disk. The caller holds m.mu.
func (e *extension) drop() {
	e.revoke()
	e.halt(Failed, "its folder is gone")
	if e.found.Source == discover.Project {
		e.m.departed[e.found.Dir] = true
		e.m.watch()
	}
}

// watched reports whether the extension has a process to stop or code that may change, or waits for a decision that a terminal may bring.
func (e *extension) watched() bool {
	return e.run != nil || e.status == Untrusted || e.status == Disabled && e.lastDone != nil || e.status != Disabled && e.tracked()
}

// watch follows the disk for as long as some extension is watched. The caller holds m.mu.
func (m *Manager) watch() {
	if m.watching || m.closed {
		return
	}
	m.watching = true
	m.workers.Go(func() {
		stop := make(chan struct{})
		defer close(stop)
		m.workers.Go(func() { m.watchCode(stop) })
		var seen string
		for again := true; again; {
			select {
			case <-m.ctx.Done():
				return
			case <-time.After(watchEvery):
			}
			m.dropDeleted()
			if version := m.store.Version(); version != seen {
				seen = version
				m.applyWithdrawals()
			}
			// The rest may have to read code, and stopping must not wait for that.
			if m.deciding.TryLock() {
				m.workers.Go(func() {
					defer m.deciding.Unlock()
					m.applyNews()
				})
			}
			m.mu.Lock()
			again = len(m.departed) > 0 || slices.ContainsFunc(m.extensions, (*extension).watched)
			m.watching = again
			m.mu.Unlock()
		}
	})
}

// Refresh applies what was decided in other processes, and what has become of the extensions' code.
func (m *Manager) Refresh() {
	m.dropDeleted()
	m.followCode()
	m.deciding.Lock()
	defer m.deciding.Unlock()
	m.applyNews()
}

// applyNews applies the trust store if it has changed. The caller holds m.deciding.
func (m *Manager) applyNews() {
	if len(m.findings()) == 0 {
		return
	}
	if version := m.store.Version(); version != m.applied && m.applyDecisions("") == nil {
		m.applied = version
	}
}

// applyWithdrawals applies to running extensions what the user has taken back, which holds for any code.
func (m *Manager) applyWithdrawals() {
	found := m.findings()
	consents, err := m.store.Load()
	if err != nil {
		return // examining an extension reports it
	}
	for e, before := range found {
		stored := consents.For(before.Dir)
		m.update(func() {
			now := e.found
			now.stored, now.consent = now.stored.Within(stored), now.consent.Within(now.covered(stored))
			// A finding that has changed meanwhile may be newer than what was loaded.
			if e.run != nil && reflect.DeepEqual(e.found.stored, before.stored) && !reflect.DeepEqual(now.consent, e.found.consent) {
				e.follow(now)
			}
		})
	}
}

func (m *Manager) findings() map[*extension]finding {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := map[*extension]finding{}
	for _, e := range m.extensions {
		found[e] = e.found
	}
	return found
}

func (m *Manager) dropDeleted() {
	if m.cfg.Only != "" {
		return
	}
	found := m.findings()
	missing := func() (gone []*extension) {
		for e, f := range found {
			if _, err := os.Stat(cmp.Or(f.Entry, f.Dir)); errors.Is(err, fs.ErrNotExist) {
				gone = append(gone, e)
			}
		}
		return gone
	}
	if len(missing()) == 0 {
		return
	}
	time.Sleep(saveTime)
	gone := missing()
	m.update(func() {
		for _, e := range gone {
			e.drop()
		}
		m.extensions = slices.DeleteFunc(slices.Clone(m.extensions), func(e *extension) bool { return slices.Contains(gone, e) })
	})
}

// applyDecisions examines each extension about which the trust store has news, and the one with the id, and
// starts or stops it accordingly. The caller holds m.deciding.
func (m *Manager) applyDecisions(id string) error {
	consents, err := m.store.Load()
	if err != nil {
		return err
	}
	for e, before := range m.findings() {
		if before.ID == id || before.unreadable != nil || !reflect.DeepEqual(before.stored, consents.For(before.Dir)) {
			now := m.examine(before.Folder)
			m.update(func() { e.follow(now) })
		}
	}
	return nil
}

// follow takes a new finding, and changes as little as that calls for. The caller holds m.mu.
func (e *extension) follow(now finding) {
	before := e.found
	e.found = now
	regranted := slices.ContainsFunc(e.wants.Env, func(name string) bool { return before.consent.Env[name] != now.consent.Env[name] })
	// What is allowed to new code is not for a process that runs the old, unless the new is an edit of it.
	replaced := before.digest != "" && now.digest != "" && before.digest != now.digest && !now.followsEdits
	switch status, _ := e.obstacle(); {
	case status != "":
		e.revoke()
		e.load(false)
	case e.status == Untrusted, (e.status == Idle || e.status == Failed) && replaced:
		e.load(false)
	case e.status == Disabled:
		e.load(true)
	case e.run == nil:
	case replaced, regranted && e.run.held == nil: // variables are handed over in the join
		e.revoke()
		e.load(true)
	case e.run.held != nil:
		e.run.admit()
	}
}
