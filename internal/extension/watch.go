package extension

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"time"
)

// Together these end a process within two seconds of the user's taking back their consent.
const (
	watchEvery  = 500 * time.Millisecond
	revokeGrace = 500 * time.Millisecond
	// saveTime is how long an entry file may be missing while an editor or git replaces it.
	saveTime = 100 * time.Millisecond
)

var errRevoked = errors.New("the user stopped it")

// stopGrace returns how long the process of a run that has ended gets to exit.
func (r *run) stopGrace() time.Duration {
	if errors.Is(context.Cause(r.ctx), errRevoked) {
		return min(revokeGrace, r.m.cfg.StopGrace)
	}
	return r.m.cfg.StopGrace
}

// revoke gives any process only a moment to exit. The caller holds m.mu, and goes on to halt or load the extension.
func (e *extension) revoke() {
	if e.run != nil {
		e.run.cancel(errRevoked)
	}
}

// drop ends an extension that is no longer on the disk. The caller holds m.mu.
func (e *extension) drop() {
	e.revoke()
	e.halt(Failed, "its folder is gone")
}

// watched reports whether the extension has a process to stop, or waits for a decision that a terminal may bring.
func (e *extension) watched() bool {
	return e.run != nil || e.status == Untrusted || e.status == Disabled && e.lastDone != nil
}

// watch calls [Manager.Refresh] for as long as some extension is watched. The caller holds m.mu.
func (m *Manager) watch() {
	if m.watching || m.closed {
		return
	}
	m.watching = true
	m.workers.Go(func() {
		for again := true; again; {
			select {
			case <-m.ctx.Done():
				return
			case <-time.After(watchEvery):
			}
			m.Refresh()
			m.mu.Lock()
			again = slices.ContainsFunc(m.extensions, (*extension).watched)
			m.watching = again
			m.mu.Unlock()
		}
	})
}

// Refresh applies what was decided in other processes, and drops the extensions that were deleted.
func (m *Manager) Refresh() {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	found := m.findings()
	if len(found) == 0 {
		return
	}
	if m.cfg.Only == "" {
		m.dropDeleted(found)
	}
	if version := m.store.Version(); version != m.applied && m.applyDecisions("") == nil {
		m.applied = version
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

func (m *Manager) dropDeleted(found map[*extension]finding) {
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
		// The store has no news if the user goes back to the code that they trusted, and trusts it again.
		blocked := before.unreadable != nil || before.outdated()
		if before.ID == id || blocked || !reflect.DeepEqual(before.stored, consents.For(before.Dir)) {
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
	case e.status == Untrusted, e.status == Idle && replaced:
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
