package extension

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/easel/easel/internal/extension/discover"
)

// A finding is what the disk says about an extension.
type finding struct {
	discover.Folder
	stored       discover.Consent // as in the trust store
	consent      discover.Consent // what of that holds for the code that is there
	digest       string           // of that code; empty if no decision depends on it
	key          string           // what its decisions are stored under: the digest, or the session's key
	followsEdits bool
	unreadable   error // the trust store, or the code
	fingerprint  string
	cached       *offer // nil unless the extension may be idle
}

// outdated reports whether the user trusted other code than is there now.
func (f finding) outdated() bool {
	return !f.consent.Trusted && (f.stored.Trusted || f.stored.LastTrusted() != "")
}

// covered returns what of some stored decisions holds for the code that was found.
func (f finding) covered(stored discover.Consent) discover.Consent {
	if f.key == "" {
		return stored
	}
	return stored.Covering(f.key)
}

// survey finds and examines every extension. The caller holds m.deciding.
func (m *Manager) survey() []finding {
	var folders []discover.Folder
	if m.cfg.Only != "" {
		folders = append(folders, m.scopes.Folder(discover.Project, m.cfg.Only))
	} else {
		folders = slices.DeleteFunc(m.scopes.Scan(), func(f discover.Folder) bool {
			return slices.Contains(m.cfg.Skip, f.Name) || m.cfg.SessionOnly && f.Source != discover.Session
		})
	}
	var found []finding
	for _, folder := range folders {
		found = append(found, m.examine(folder))
	}
	return found
}

// examine reads what the disk says about an extension now. The caller holds m.deciding.
func (m *Manager) examine(folder discover.Folder) finding {
	consents, err := m.store.Load()
	f := finding{Folder: m.scopes.Folder(folder.Source, folder.Dir), stored: consents.For(folder.Dir), unreadable: err}
	f.consent = f.stored
	if !f.stored.AllowsSome() {
		delete(m.editing, f.Dir)
	} else if f.bindsToCode() {
		if f.unreadable = m.compareCode(&f); f.unreadable != nil {
			f.consent = discover.Consent{Disabled: f.stored.Disabled}
		}
	}
	f.fingerprint = discover.Fingerprint(f.Dir) + f.digest
	if m.cfg.Only == "" && !hasInstance(m.cfg.Canvases.Instances(), f.ID) {
		f.cached = m.readCache(f)
	}
	return f
}

// bindsToCode reports whether an extension's code can change without the user's doing. A folder that is run
// alone counts as the project's wherever it lies, so there its place decides, or that it was trusted by a link from such a place.
func (f finding) bindsToCode() bool {
	parent := filepath.Dir(f.Dir)
	inProject := parent == discover.Scopes{Project: filepath.Dir(filepath.Dir(parent))}.Dir(discover.Project)
	return f.Source == discover.Project && (inProject || f.stored.Code != "")
}

// compareCode leaves of a finding's consent what covers the code that is there, after moving it there if it follows edits.
func (m *Manager) compareCode(f *finding) error {
	code, err := m.store.ReadCode(f.Dir)
	if err != nil {
		return err
	}
	inSession := f.stored.InSession(m.key)
	switch {
	case inSession || f.stored.Code == code.Digest:
	case f.stored.Code == "" && f.stored.Allows() || m.editing[f.Dir]:
		err = m.store.Carry(code)
	case m.cfg.TrustEdits && f.stored.LastTrusted() != "":
		// The user chose to run this code, but it may not be their edit, so it starts without the grants.
		err = m.store.Trust(code)
	}
	if err != nil {
		return err
	}
	consents, err := m.store.Load()
	if err != nil {
		return err
	}
	f.stored, f.digest, f.key = consents.For(f.Dir), code.Digest, code.Digest
	if inSession {
		f.key = m.key
	}
	f.consent = f.covered(f.stored)
	if m.cfg.TrustEdits && f.stored.Code == f.key && f.consent.Allows() {
		m.editing[f.Dir] = true
	}
	f.followsEdits = inSession || m.editing[f.Dir]
	if !inSession && f.consent.Allows() && !m.store.HasSnapshot(code) {
		return m.store.KeepSnapshot(code)
	}
	return nil
}

// settleEdits drops what was allowed for this session alone. For an author, it carries trust over the edits since
// the last start, so that the next session does not ask about them.
func (m *Manager) settleEdits() {
	m.deciding.Lock()
	defer m.deciding.Unlock()
	consents, _ := m.store.Load()
	for dir, c := range consents {
		if c.InSession(m.key) {
			_ = m.store.Update(func(c *discover.Consent) { c.EndSession(m.key) }, dir) // nobody else has the key
		}
	}
	for dir, editing := range m.editing {
		if folder := m.scopes.Folder(discover.Project, dir); editing && folder.Entry != "" {
			m.examine(folder)
		}
	}
}

// checkConsent comes just before a process starts, since the code and the decisions may have changed since
// they were last read. If the extension may no longer run, the run has ended with the error.
func (r *run) checkConsent() error {
	m, e := r.m, r.ext
	m.deciding.Lock()
	defer m.deciding.Unlock()
	f := m.examine(r.found.Folder)
	r.update(func() {
		e.found, r.found = f, f
		if status, _ := e.obstacle(); status != "" {
			e.load(false)
		}
	})
	return r.ctx.Err()
}

// guard returns the variable that has the process check what it imports, if its trust is for one version of the code.
func (r *run) guard() string {
	if cfg, f := r.m.cfg, r.found; f.digest == "" || f.followsEdits || cfg.TrustProject || cfg.Only != "" {
		return discover.GuardVariable + "="
	}
	return r.m.store.Guard(r.found.Dir, r.found.digest, r.m.scopes.Project)
}

// stoppedByGuard reports whether a process ended because it was about to import code that the user has not agreed to.
func stoppedByGuard(cause error) bool {
	exit, ok := errors.AsType[*exec.ExitError](cause)
	return ok && exit.ExitCode() == discover.GuardExitCode
}
