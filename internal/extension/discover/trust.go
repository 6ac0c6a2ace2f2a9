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

// Trust lets this code run, with no more than was granted to it before.
func (s TrustStore) Trust(code Code) error {
	return s.updateFor(code, func(c *Consent) {
		c.Decide(code.Digest, func(c *Consent) { c.Trusted, c.Edited = true, false })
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

// Carry gives the latest trust and grants that a folder has, if any, to this code too.
func (s TrustStore) Carry(code Code) error {
	return s.updateFor(code, func(c *Consent) { c.carry(code.Digest) })
}

func (s TrustStore) updateFor(code Code, change func(*Consent)) error {
	if err := s.KeepSnapshot(code); err != nil {
		return err
	}
	return s.Update(func(c *Consent) {
		change(c)
		s.pruneSnapshots(code.Dir, *c)
	}, code.Dir)
}

// Forget drops all that is stored about the extension in dir.
func (s TrustStore) Forget(dir string) error {
	s.pruneSnapshots(dir, Consent{})
	for _, suffix := range []string{cacheFile, importsFile} {
		_ = os.Remove(s.codePath(dir, suffix)) // neither allows anything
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
		if len(consent.Others) == 0 {
			consent.Others = nil
		}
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
