// Package share publishes an extension's folder as a gist.
//
// Nothing is sent unless every file may be, and a folder that was shared before updates the same gist.
package share

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist"
)

// Options say how to publish.
type Options struct {
	// Home is Easel's state folder, which remembers each folder's gist.
	Home string
	// Public lists a new gist on its owner's profile. A gist that is public already stays so without it.
	Public bool
	// New makes a gist even if the folder has one.
	New bool
}

// A Result says where an extension was published.
type Result struct {
	URL     string `json:"url"`
	Public  bool   `json:"public"`
	Updated bool   `json:"updated"`
	// Notes are sentences for the user.
	Notes []string `json:"notes,omitempty"`
}

// Publish makes or updates the gist, on the GitHub that the environment selects.
func (p *Parcel) Publish(ctx context.Context, opts Options) (Result, error) {
	client, err := gist.FromEnv()
	if err != nil {
		return Result{}, err
	}
	m := memo{Dir: p.dir, API: client.API()}
	path := m.path(opts.Home)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return Result{}, fmt.Errorf("prepare to remember the gist: %w", err)
	}
	lock := flock.New(path + ".lock") // or two first shares would make two gists
	if err := lock.Lock(); err != nil {
		return Result{}, fmt.Errorf("prepare to remember the gist: %w", err)
	}
	defer lock.Close()

	var r Result
	var g gist.Gist
	if !opts.New {
		if g, r.Notes, err = previous(ctx, client, path, opts.Public); err != nil {
			return r, err
		}
	}
	if r.Updated = g.ID != ""; r.Updated {
		g, err = client.Replace(ctx, g, p.contents)
	} else {
		g, err = client.Create(ctx, p.Name+", an extension for Easel and GitHub Copilot", opts.Public, p.contents)
	}
	if err != nil {
		return r, err
	}
	r.URL, r.Public, m.Gist = g.URL, g.Public, g.ID
	if altered := p.alteredIn(g); len(altered) > 0 {
		r.Notes = append(r.Notes, "GitHub did not store these as they are, so use a git repository if that matters: "+
			""+strings.Join(altered, ", ")+".")
	}
	if err := m.write(path); err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("Sharing again will make another gist, because this one could not be remembered: %v.", err))
	}
	return r, nil
}

// previous returns the gist to update. If there is none its id is empty, and a note may say why.
func previous(ctx context.Context, client *gist.Client, path string, public bool) (g gist.Gist, notes []string, err error) {
	var m memo
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return g, nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return g, nil, fmt.Errorf("read which gist to update from %q (mend or delete it): %w", path, err)
	}
	switch g, err = client.Get(ctx, m.Gist, ""); {
	case err != nil && fault.From(err).Code == gist.CodeNotFound:
		return gist.Gist{}, []string{"The earlier gist is gone, so this is a new one."}, nil
	case err == nil && public && !g.Public:
		return gist.Gist{}, []string{"GitHub's API cannot make a secret gist public, so this is a new one. " + g.URL + " stays as it was."}, nil
	}
	return g, nil, err
}

// alteredIn names the files that came back changed, as those with control characters may.
func (p *Parcel) alteredIn(g gist.Gist) (keys []string) {
	for _, key := range slices.Sorted(maps.Keys(p.contents)) {
		if f := g.Files[key]; f.Size != len(p.contents[key]) || f.Whole() && f.Content != p.contents[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

// A memo says which gist a folder was shared as. It is kept outside the folder, so that a teammate's
// copy does not try to update a gist that is not theirs.
type memo struct {
	Dir  string `json:"dir"`
	API  string `json:"api"`
	Gist string `json:"gist"`
}

func (m memo) path(home string) string {
	sum := sha256.Sum256([]byte(m.API + "\n" + m.Dir))
	return filepath.Join(home, "extensions", "shared", fmt.Sprintf("%x.json", sum[:16]))
}

func (m memo) write(path string) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

// Paths returns the paths of the files that are shared, in order.
func (p *Parcel) Paths() (paths []string) {
	for _, f := range p.Files {
		paths = append(paths, f.Path)
	}
	return paths
}
