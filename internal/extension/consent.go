package extension

import (
	"slices"
	"time"

	"github.com/easel/easel/internal/extension/discover"
)

// trustPoll is how often the trust store is read while some extension is untrusted.
const trustPoll = time.Second

// Access is what an extension gets only with the user's consent.
type Access struct {
	// Env names withheld variables. The extension's join waits until the user has decided on each.
	Env []string `json:"env,omitempty"`
	// Permissions is the right to answer or skip permission requests. The extension runs without it meanwhile.
	Permissions bool `json:"permissions,omitempty"`
}

// access splits what the extension wants, and has not been granted, by whether the user was asked.
func (e *extension) access() (asks, denied Access) {
	consent := e.found.consent
	for _, name := range e.wants.Env {
		if granted, decided := consent.Env[name]; !decided {
			asks.Env = append(asks.Env, name)
		} else if !granted {
			denied.Env = append(denied.Env, name)
		}
	}
	asks.Permissions = e.wants.Permissions && consent.Permissions == nil
	denied.Permissions = e.wants.Permissions && consent.Permissions != nil && !*consent.Permissions
	return asks, denied
}

func (e *extension) grantedEnv() map[string]string {
	_, withheld := e.m.environment()
	granted := map[string]string{}
	for _, name := range e.wants.Env {
		if e.found.consent.Env[name] {
			granted[name] = withheld[name]
		}
	}
	return granted
}

func (e *extension) mayPermit() bool {
	return e.found.consent.Permissions != nil && *e.found.consent.Permissions
}

// tryPermit reports whether the extension may decide on a permission. If not, the user is asked
// whether it may in future.
func (r *run) tryPermit() bool {
	e := r.ext
	r.m.mu.Lock()
	may, asked := e.mayPermit(), e.wants.Permissions
	r.m.mu.Unlock()
	if !may {
		e.log.Printf("its decision on a permission was ignored: the user has not let it answer permission requests")
		if !asked {
			r.update(func() { e.wants.Permissions = true })
		}
	}
	return may
}

// Trust records the user's consent to run the named project extensions, and starts them. Like the
// other methods that record a decision, it does not wait for a process: see [Manager.Wait].
func (m *Manager) Trust(names ...string) error {
	return m.decide(names, func(c *discover.Consent) { c.Trusted = true }, func(e *extension, _ discover.Consent) {
		if e.status == Untrusted {
			e.load(false)
		}
	})
}

// Disable stops an extension, in this session and later ones.
func (m *Manager) Disable(name string) error {
	return m.decide([]string{name}, func(c *discover.Consent) { c.Disabled = true }, func(e *extension, _ discover.Consent) {
		e.halt(Disabled, "")
	})
}

// Enable undoes [Manager.Disable]. It does not trust.
func (m *Manager) Enable(name string) error {
	return m.decide([]string{name}, func(c *discover.Consent) { c.Disabled = false }, func(e *extension, _ discover.Consent) {
		if e.suspended = false; e.status == Disabled {
			e.load(true)
		}
	})
}

// Grant records that the user agreed to access, which is what they were shown of [Info.Asks] or [Info.Denied].
func (m *Manager) Grant(name string, access Access) error { return m.answer(name, access, true) }

// Deny records that the user refused access, or took it back. The extension runs without it.
func (m *Manager) Deny(name string, access Access) error { return m.answer(name, access, false) }

func (m *Manager) answer(name string, access Access, granted bool) error {
	return m.decide([]string{name}, func(c *discover.Consent) {
		if access.Permissions {
			c.Permissions = &granted
		}
		if c.Env == nil {
			c.Env = map[string]bool{}
		}
		for _, variable := range access.Env {
			c.Env[variable] = granted
		}
	}, func(e *extension, before discover.Consent) {
		switch changed := func(name string) bool { return before.Env[name] != e.found.consent.Env[name] }; {
		case e.run == nil:
		case e.run.held != nil:
			e.run.admit()
		case slices.ContainsFunc(e.wants.Env, changed): // variables are handed over in the join
			e.load(true)
		}
	})
}

// decide stores a change to the consent for some extensions, and then applies it to each under m.mu.
func (m *Manager) decide(names []string, change func(*discover.Consent), apply func(e *extension, before discover.Consent)) error {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	var chosen []*extension
	var dirs []string
	for _, name := range names {
		m.mu.Lock()
		e, err := m.find(name)
		if err == nil {
			chosen, dirs = append(chosen, e), append(dirs, e.found.Dir)
		}
		m.mu.Unlock()
		if err != nil {
			return err
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	if err := m.store.Update(change, dirs...); err != nil {
		return err
	}
	consents, err := m.store.Load()
	if err != nil {
		return err
	}
	m.update(func() {
		for i, e := range chosen {
			before := e.found.consent
			e.found.consent = consents.For(dirs[i])
			apply(e, before)
		}
	})
	return nil
}

// suspend disables or enables an extension at another's request. That lasts for this session only,
// and overrides nothing that the user decided.
func (m *Manager) suspend(id string, suspended bool) (e *extension, err error) {
	m.update(func() {
		if e, err = m.find(id); err == nil && e.suspended != suspended {
			e.suspended = suspended
			e.load(true)
		}
	})
	return e, err
}

// watchTrust lets "easel ext trust" reach a session that is already running. The caller holds m.mu.
func (m *Manager) watchTrust() {
	if m.watching || m.closed {
		return
	}
	m.watching = true
	m.workers.Go(func() {
		for again := true; again; {
			select {
			case <-m.ctx.Done():
				return
			case <-time.After(trustPoll):
				again = m.noticeTrust()
			}
		}
	})
}

// noticeTrust loads the extensions that have been trusted elsewhere, and reports whether any are left.
func (m *Manager) noticeTrust() (waiting bool) {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	consents, _ := m.store.Load() // an unreadable store trusts nothing
	m.update(func() {
		for _, e := range m.extensions {
			if consent := consents.For(e.found.Dir); e.status == Untrusted && consent.Trusted {
				e.found.consent = consent
				e.load(false)
			}
			waiting = waiting || e.status == Untrusted
		}
		m.watching = waiting
	})
	return waiting
}
