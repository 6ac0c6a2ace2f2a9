package discover

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/easel/easel/internal/atomicfile"
)

// Consent is what the user has decided about one extension folder.
type Consent struct {
	Trusted  bool `json:"trusted,omitempty"`
	Disabled bool `json:"disabled,omitempty"`
	// Permissions says whether the extension may answer or skip permission requests. It is nil until
	// the user has been asked.
	Permissions *bool `json:"permissions,omitempty"`
	// Env says, for each withheld variable that the user was asked about, whether it was granted.
	Env map[string]bool `json:"env,omitempty"`
}

// Consents holds the decisions about every folder, by real path.
type Consents map[string]Consent

// For returns the decisions about the extension in dir.
func (c Consents) For(dir string) Consent { return c[realPath(dir)] }

// A TrustStore keeps [Consents] in a file that several Easel processes may share.
type TrustStore struct {
	Home string // Easel's state folder
}

func (s TrustStore) path() string { return filepath.Join(s.Home, "extensions", "trust.json") }

// Load returns the stored decisions. It creates nothing.
func (s TrustStore) Load() (Consents, error) {
	data, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read extension trust: %w", err)
	}
	var all Consents
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, fmt.Errorf("read extension trust from %q (mend or delete it): %w", s.path(), err)
	}
	return all, nil
}

// Trust lets the extensions in dirs run, now and after any edit.
func (s TrustStore) Trust(dirs ...string) error {
	return s.Update(func(c *Consent) { c.Trusted = true }, dirs...)
}

// Update applies change to the decisions about each of dirs, and stores them in one step.
func (s TrustStore) Update(change func(*Consent), dirs ...string) error {
	if err := os.MkdirAll(filepath.Dir(s.path()), 0o700); err != nil {
		return fmt.Errorf("store extension trust: %w", err)
	}
	lock := flock.New(s.path() + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock extension trust: %w", err)
	}
	defer lock.Close()

	all, err := s.Load()
	if err != nil {
		return err
	}
	if all == nil {
		all = Consents{}
	}
	for _, dir := range dirs {
		consent := all.For(dir)
		change(&consent)
		all[realPath(dir)] = consent
	}
	data, err := json.MarshalIndent(all, "", "  ")
	if err == nil {
		// Readers take no lock, so the file must change all at once.
		err = atomicfile.Write(s.path(), data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("store extension trust: %w", err)
	}
	return nil
}

func realPath(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}
