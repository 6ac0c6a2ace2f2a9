package discover

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/credential"
	"github.com/easel/easel/internal/lazy"
)

// How much text a [Review] shows.
const (
	maxShownFile  = 256 << 10
	maxShownTotal = 2 << 20
)

// A Review is what the user is shown before trusting an extension.
type Review struct {
	// Digest names the code that the review is of.
	Digest string `json:"digest"`
	// Again is set if Changes are from code that the user trusted earlier. Otherwise they add all of it.
	Again   bool         `json:"again,omitempty"`
	Changes []CodeChange `json:"changes"`
}

// A CodeChange is about one file, or one whole package, whose path ends in a slash.
type CodeChange struct {
	Path string `json:"path"`
	Kind string `json:"kind"` // "added", "changed" or "removed"
	// Diff has the hunks of a unified diff. It is empty for a package, for credentials, and for what is large or not text.
	Diff string `json:"diff,omitempty"`
}

// A snapshot is code that the user trusted. It shows what has changed since.
type snapshot struct {
	Files map[string]string `json:"files"`
	Texts map[string]string `json:"texts"`
}

// What is kept about one extension's code, beside the trust file.
const (
	snapshotFile = ".json"
	cacheFile    = ".cache"
	importsFile  = ".imports"
)

func (s TrustStore) codePath(dir, suffix string) string {
	key := sha256.Sum256([]byte(realPath(dir)))
	return filepath.Join(s.Home, "extensions", "code", fmt.Sprintf("%x%s", key[:16], suffix))
}

func (s TrustStore) snapshotPath(dir, digest string) string {
	return s.codePath(dir, fmt.Sprintf("-%.32s%s", digest, snapshotFile))
}

// pruneSnapshots deletes those of versions that are no longer kept. One that stays allows nothing.
func (s TrustStore) pruneSnapshots(dir string, c Consent) {
	kept := []string{s.snapshotPath(dir, c.Code)}
	for _, a := range c.Others {
		kept = append(kept, s.snapshotPath(dir, a.Code))
	}
	folder, prefix := filepath.Split(s.codePath(dir, ""))
	children, _ := os.ReadDir(folder)
	for _, child := range children {
		path := folder + child.Name()
		if strings.HasPrefix(child.Name(), prefix) && filepath.Ext(path) == snapshotFile && !slices.Contains(kept, path) {
			_ = os.Remove(path)
		}
	}
}

func writePrivate(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

// ReadCode returns the code of the extension in dir. It reads only the files that have changed since the last call.
func (s TrustStore) ReadCode(dir string) (Code, error) {
	var known map[string]fileFacts
	path := s.codePath(dir, cacheFile)
	if data, err := os.ReadFile(path); err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&known) != nil {
		known = nil
	}
	r := readCode(dir, s.refusedImports(dir), known)
	if r.err != nil {
		return Code{}, fmt.Errorf("read the code in %q: %w", dir, r.err)
	}
	if cache := new(bytes.Buffer); r.learned && gob.NewEncoder(cache).Encode(r.facts) == nil {
		_ = writePrivate(path, cache.Bytes()) // without it the next call is only slower
	}
	return r.code, nil
}

// text returns a file as it was when its hash was taken, if it can be shown.
func (c Code) text(name string) (string, bool) {
	hash, path := c.Files[name], filepath.Join(c.Dir, name)
	if strings.HasPrefix(hash, linkPrefix) {
		return hash + "\n", true
	}
	if credential.IsFile(filepath.Base(path)) && !isScript(name) {
		return "", false
	}
	if info, err := os.Stat(path); err != nil || info.Size() > maxShownFile {
		return "", false
	}
	data, err := os.ReadFile(path)
	// Node runs a script that has stray bytes in it, so those must not hide one.
	shown := err == nil && fmt.Sprintf("%x", sha256.Sum256(data)) == hash && (utf8.Valid(data) || isScript(name))
	return strings.ToValidUTF8(string(data), "\uFFFD"), shown
}

// KeepSnapshot stores what the guard and later reviews compare with. It allows nothing.
func (s TrustStore) KeepSnapshot(code Code) error {
	kept, room := snapshot{code.Files, map[string]string{}}, maxShownTotal
	for _, name := range slices.Sorted(maps.Keys(code.Files)) {
		if isDependency(name) || room <= 0 {
			continue
		}
		if text, ok := code.text(name); ok {
			kept.Texts[name], room = text, room-len(text)
		}
	}
	data, err := json.Marshal(kept)
	if err == nil {
		err = writePrivate(s.snapshotPath(code.Dir, code.Digest), data)
	}
	if err != nil {
		return fmt.Errorf("store extension trust: %w", err)
	}
	return nil
}

var packageFolder = lazy.Regexp(`^(.*?/)??node_modules/(\.pnpm/)?(@[^/]+/)?[^/]+/`)

// Review compares code with what the user last trusted in its folder.
func (s TrustStore) Review(code Code) Review {
	var before snapshot
	consents, _ := s.Load()
	if digest := consents.For(code.Dir).Covering(code.Digest).LastTrusted(); digest != "" {
		data, _ := os.ReadFile(s.snapshotPath(code.Dir, digest))
		_ = json.Unmarshal(data, &before) // without it, everything is shown
	}
	was, is := byPackage(before.Files), byPackage(code.Files)
	both := maps.Clone(was)
	maps.Copy(both, is)
	review, room := Review{Digest: code.Digest, Again: len(was) > 0, Changes: []CodeChange{}}, maxShownTotal
	var packages []CodeChange
	for _, name := range slices.Sorted(maps.Keys(both)) {
		change := CodeChange{Path: name, Kind: "changed"}
		switch {
		case was[name] == is[name]:
			continue
		case was[name] == "":
			change.Kind = "added"
		case is[name] == "":
			change.Kind = "removed"
		}
		if isDependency(name) {
			packages = append(packages, change)
			continue
		}
		if room > 0 {
			if text, ok := code.text(name); ok || change.Kind == "removed" {
				_, hunks, _ := strings.Cut(string(diff.Diff("a", []byte(before.Texts[name]), "b", []byte(text))), "+++ b\n")
				change.Diff, room = hunks, room-len(hunks)
			}
		}
		review.Changes = append(review.Changes, change)
	}
	review.Changes = append(review.Changes, packages...)
	return review
}

// byPackage is files with one entry in place of all those of each package.
func byPackage(files map[string]string) map[string]string {
	grouped := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if folder := packageFolder().FindString(name); folder != "" {
			grouped[folder] = fmt.Sprintf("%x", sha256.Sum256([]byte(grouped[folder]+name+files[name])))
		} else {
			grouped[name] = files[name]
		}
	}
	return grouped
}
