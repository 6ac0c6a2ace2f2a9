package extension

import (
	"maps"
	"slices"
	"time"

	"github.com/easel/easel/internal/extension/discover"
)

// codeRest is how many times as long as a look at all code took passes before the next, so that large packages cost little.
const codeRest = 30

// fewFiles is how many can be looked at before each call without slowing it.
const fewFiles = 200

// tracked reports whether what the extension may do depends on which version of its code is there. The caller holds m.mu.
func (e *extension) tracked() bool {
	f, cfg := e.found, e.m.cfg
	if cfg.Only != "" || f.Source != discover.Project || f.followsEdits {
		return false
	}
	return f.consent.Allows() || f.stored.AllowsSome() && !cfg.TrustProject
}

// CheckCode returns once the extension with an id is stopped, if its code is not what the user agreed to. It goes
// before anything that may run a file which the process reads only now, such as a script of its page.
func (m *Manager) CheckCode(id string) {
	m.mu.Lock()
	e, err := m.find(id)
	m.mu.Unlock()
	if err == nil {
		e.checkCode()
	}
}

// checkCode brings the extension in line with the code that is there. Callers that come together share one reading.
func (e *extension) checkCode() {
	m, asked := e.m, time.Now()
	e.checking.Lock()
	defer e.checking.Unlock()
	m.mu.Lock()
	f, tracked := e.found, e.tracked()
	m.mu.Unlock()
	if !tracked || e.checked.After(asked) {
		return
	}
	e.checked = time.Now()
	code, _ := m.store.ReadCode(f.Dir) // examining it reports an error
	if e.large.Store(len(code.Files) > fewFiles); code.Digest == f.digest {
		return
	}
	m.deciding.Lock()
	defer m.deciding.Unlock()
	now := m.examine(f.Folder)
	m.update(func() {
		if slices.Contains(m.extensions, e) && !m.closed {
			e.follow(now)
		}
	})
}

// followCode applies what a pull or a checkout has done to the project's extensions.
func (m *Manager) followCode() {
	m.mu.Lock()
	extensions, departed := slices.Clone(m.extensions), slices.Collect(maps.Keys(m.departed))
	m.mu.Unlock()
	for _, e := range extensions {
		e.checkCode()
	}
	if slices.ContainsFunc(departed, func(dir string) bool { return m.scopes.Folder(discover.Project, dir).Entry != "" }) {
		_ = m.rescan(func() error { return nil })
	}
}

// watchCode calls followCode now and then, until stop is closed.
func (m *Manager) watchCode(stop <-chan struct{}) {
	for rest := watchEvery; ; {
		select {
		case <-stop:
			return
		case <-time.After(rest):
		}
		began := time.Now()
		m.followCode()
		rest = min(max(watchEvery, codeRest*time.Since(began)), 10*time.Second)
	}
}
