package extension

import (
	"maps"
	"slices"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
)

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

// Rights is what the user has allowed an extension, and can take back.
type Rights struct {
	Trusted bool `json:"trusted,omitempty"`
	// Edits is set while the trust follows edits to the code.
	Edits bool `json:"edits,omitempty"`
	// Outdated is set if the user trusted other code than is there now.
	Outdated bool   `json:"outdated,omitempty"`
	Granted  Access `json:"granted,omitzero"`
}

func (e *extension) rights() Rights {
	f := e.found
	rights := Rights{Trusted: f.consent.Trusted, Edits: f.followsEdits && f.consent.Trusted, Outdated: f.outdated()}
	for _, name := range slices.Sorted(maps.Keys(f.consent.Env)) {
		if f.consent.Env[name] {
			rights.Granted.Env = append(rights.Granted.Env, name)
		}
	}
	rights.Granted.Permissions = e.mayPermit()
	return rights
}

// Review returns what the user is shown before trusting an extension.
func (m *Manager) Review(name string) (discover.Review, error) {
	f, err := m.findingOf(name)
	if err != nil {
		return discover.Review{}, err
	}
	code, err := m.store.ReadCode(f.Dir)
	if err != nil {
		return discover.Review{}, err
	}
	return m.store.Review(code), nil
}

// Trust records the user's consent to run a project extension, if its code is still that of the review with
// the digest, and starts it. With edits, the trust is for any code, and like what is then granted, for this
// session alone. Like the other methods that record a decision, it does not wait for a process: see [Manager.Wait].
func (m *Manager) Trust(name, digest string, edits bool) error {
	return m.decide(name, func(f finding) error {
		code, err := m.store.ReadCode(f.Dir)
		if err != nil {
			return err
		}
		if code.Digest != digest {
			return fault.New(CodeChanged, "The code of %s has changed since it was shown, so it was not trusted. Look at it again.", f.Name)
		}
		delete(m.editing, f.Dir)
		if !edits {
			return m.store.Trust(code)
		}
		return m.store.Update(func(c *discover.Consent) {
			c.Decide(m.key, func(c *discover.Consent) { c.Trusted = true })
		}, f.Dir)
	})
}

// TrustEdits lets the stored trust in the extension in dir follow any change until the session ends.
func (m *Manager) TrustEdits(dir string) {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	m.editing[dir] = true
}

// Revoke takes back the trust in an extension, and all that it was granted.
func (m *Manager) Revoke(name string) error { return m.record(name, (*discover.Consent).Revoke) }

// Disable stops an extension, in this session and later ones.
func (m *Manager) Disable(name string) error {
	return m.record(name, func(c *discover.Consent) { c.Disabled = true })
}

// Enable undoes [Manager.Disable]. It does not trust.
func (m *Manager) Enable(name string) error {
	err := m.record(name, func(c *discover.Consent) { c.Disabled = false })
	if err == nil {
		_, err = m.suspend(name, false)
	}
	return err
}

// Grant records that the user agreed to access, which is what they were shown of [Info.Asks] or [Info.Denied].
func (m *Manager) Grant(name string, access Access) error { return m.answer(name, access, true) }

// Deny records that the user refused access, or took it back. The extension runs without it.
func (m *Manager) Deny(name string, access Access) error { return m.answer(name, access, false) }

func (m *Manager) answer(name string, access Access, granted bool) error {
	return m.decide(name, func(f finding) error {
		if granted && f.key == "" && f.bindsToCode() { // it runs without having been trusted
			code, err := m.store.ReadCode(f.Dir)
			if err != nil {
				return err
			}
			f.key = code.Digest
		}
		change := func(c *discover.Consent) {
			if access.Permissions {
				c.Permissions = &granted
			}
			if c.Env == nil {
				c.Env = map[string]bool{}
			}
			for _, variable := range access.Env {
				c.Env[variable] = granted
			}
		}
		return m.store.Update(func(c *discover.Consent) {
			if granted && f.key != "" {
				c.Decide(f.key, change)
			} else {
				change(c)
			}
		}, f.Dir)
	})
}

func (m *Manager) record(name string, change func(*discover.Consent)) error {
	return m.decide(name, func(f finding) error { return m.store.Update(change, f.Dir) })
}

// decide stores a decision about an extension, which then takes effect as one from another process does.
func (m *Manager) decide(name string, store func(finding) error) error {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	f, err := m.findingOf(name)
	if err == nil {
		err = store(f)
	}
	if err != nil {
		return err
	}
	m.applyWithdrawals()
	return m.applyDecisions(f.ID)
}

func (m *Manager) findingOf(name string) (finding, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e, err := m.find(name)
	if err != nil {
		return finding{}, err
	}
	return e.found, nil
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
