package discover

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/realpath"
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
	// Code is the digest of the project extension's [Code] that the trust and the grants were given to.
	// It is empty in decisions from the first format, which cover the code that is next found.
	Code string `json:"code,omitempty"`
}

// Allows reports whether there is any trust or grant.
func (c Consent) Allows() bool {
	return c.Trusted || c.Permissions != nil && *c.Permissions || slices.Contains(slices.Collect(maps.Values(c.Env)), true)
}

// Covering returns the decisions that hold for the code with a digest. What was allowed to other code
// does not. What was refused stays so.
func (c Consent) Covering(digest string) Consent {
	if c.Code != digest && c.Code != "" {
		c.Trusted, c.Env = false, maps.Clone(c.Env)
		maps.DeleteFunc(c.Env, func(_ string, granted bool) bool { return granted })
		if c.Permissions != nil && *c.Permissions {
			c.Permissions = nil
		}
	}
	c.Code = digest
	return c
}

// Within returns the decisions without what later ones no longer allow.
func (c Consent) Within(later Consent) Consent {
	c.Trusted, c.Disabled, c.Env = c.Trusted && later.Trusted, c.Disabled || later.Disabled, maps.Clone(c.Env)
	for name, granted := range c.Env {
		if still, decided := later.Env[name]; granted && decided {
			c.Env[name] = still
		} else if granted {
			delete(c.Env, name)
		}
	}
	if c.Permissions != nil && *c.Permissions {
		c.Permissions = later.Permissions
	}
	return c
}

// Revoke takes back the trust, and every answer about access.
func (c *Consent) Revoke() { *c = Consent{Disabled: c.Disabled} }

// Consents holds the decisions about every folder, by real path.
type Consents map[string]Consent

// For returns the decisions about the extension in dir.
func (c Consents) For(dir string) Consent { return c[c.keyOf(realPath(dir))] }

// keyOf returns the key of a real path. The first format kept it in the letter case that the user typed.
func (c Consents) keyOf(path string) string {
	if _, ok := c[path]; !ok {
		for _, key := range slices.Sorted(maps.Keys(c)) {
			if spells(key, path) {
				return key
			}
		}
	}
	return path
}

func spells(key, path string) bool { return strings.EqualFold(key, path) && realPath(key) == path }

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

// Version returns a value that changes whenever the decisions do.
func (s TrustStore) Version() string {
	stamp, _, _ := stampOf(s.path())
	return stamp
}

// Trust lets this code run. Grants to other code in its folder are dropped.
func (s TrustStore) Trust(code Code) error {
	return s.updateFor(code, func(c *Consent) {
		*c = c.Covering(code.Digest)
		c.Trusted = true
	})
}

// TrustFolder is [TrustStore.Trust] for the code that is in dir now.
func (s TrustStore) TrustFolder(dir string) error {
	code, err := s.ReadCode(dir)
	if err != nil {
		return err
	}
	return s.Trust(code)
}

// Carry moves the trust and the grants that a folder has, if any, to this code.
func (s TrustStore) Carry(code Code) error {
	return s.updateFor(code, func(c *Consent) { c.Code = code.Digest })
}

func (s TrustStore) updateFor(code Code, change func(*Consent)) error {
	if err := s.keepSnapshot(code); err != nil {
		return fmt.Errorf("store extension trust: %w", err)
	}
	return s.Update(change, code.Dir)
}

// Forget drops all that is stored about the extension in dir.
func (s TrustStore) Forget(dir string) error {
	for _, suffix := range []string{snapshotFile, cacheFile, importsFile} {
		_ = os.Remove(s.codePath(dir, suffix)) // none allows anything
	}
	return s.Update(func(c *Consent) { *c = Consent{} }, dir)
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
		path, consent := realPath(dir), all.For(dir)
		change(&consent)
		maps.DeleteFunc(all, func(key string, _ Consent) bool { return spells(key, path) })
		if !reflect.ValueOf(consent).IsZero() {
			all[path] = consent
		}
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
	if resolved, err := realpath.Of(dir); err == nil {
		return resolved
	}
	return dir
}
