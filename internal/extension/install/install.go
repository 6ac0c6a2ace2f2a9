// Package install puts an extension from a gist, a git repository or a folder into one of the scopes.
//
// None of its code runs meanwhile. Its folder appears whole or not at all, and the user's data
// outlives any replacement. What an agent asks for waits in a [Queue], where nothing looks for extensions.
package install

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist"
	"github.com/easel/easel/internal/lazy"
)

// The codes of this package's [fault.Error] values.
const (
	CodeExists       = "extension_exists"
	CodeNotExtension = "not_an_extension"
	CodeGit          = "git_failed"
	CodeNotPending   = "install_not_pending"
)

// A Request says what to install, and where.
type Request struct {
	Source string
	// Dir is where a relative Source starts.
	Dir string
	// Home is Easel's state folder.
	Home   string
	Scopes discover.Scopes
	// Location is a scope; by default the user's.
	Location string
	// Name is by default the one in the manifest, or else that of the source's folder.
	Name string
	// Force allows it to replace an extension of that name.
	Force bool
}

// An Origin says where an extension came from.
type Origin struct {
	Kind    string `json:"kind" ts:"'gist' | 'git' | 'folder'"`
	Address string `json:"address"`
	Owner   string `json:"owner,omitempty"` // of a gist
	Folder  string `json:"folder,omitempty"`
	Ref     string `json:"ref,omitempty"`
	Commit  string `json:"commit,omitempty"`
}

func (o Origin) String() string {
	parts := []string{o.Address}
	for _, part := range [][2]string{{"by", o.Owner}, {"folder", o.Folder}, {"ref", o.Ref}, {"commit", o.Commit}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return strings.Join(parts, ", ")
}

// A Plan describes an installation to the user. Its JSON is stored, and sent to the page.
type Plan struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Location discover.Source `json:"location"`
	Dir      string          `json:"dir"`
	Origin   Origin          `json:"origin"`
	Files    []bundle.Entry  `json:"files"`
	Skipped  []string        `json:"skipped,omitempty"`
	// Replaces is set if Dir holds an extension, which gives way.
	Replaces bool `json:"replaces,omitempty"`
	// These say what becomes of the files in Dir, other than code that has a new version. A folder's name ends
	// in a slash. Keeps has the data and the packages. Overwrites has files that are not code and that the
	// source brings too, if Easel has no record to tell whether the extension wrote to them.
	Keeps      []string `json:"keeps,omitempty"`
	Deletes    []string `json:"deletes,omitempty"`
	Overwrites []string `json:"overwrites,omitempty"`
	// Needs names the npm packages that it depends on and does not bring.
	Needs []string `json:"needs,omitempty"`
}

// Advice says what the user must do before the extension can run, or is empty.
func (p Plan) Advice() string {
	if len(p.Needs) == 0 {
		return ""
	}
	return fmt.Sprintf("It depends on %s, so run npm install in %s. Easel runs no install scripts.", strings.Join(p.Needs, ", "), p.Dir)
}

// A Package is an extension that has been fetched and checked, and is as yet only in memory.
type Package struct {
	Plan
	bundle *bundle.Bundle
	// force is the user's leave to replace whatever is in Dir when the time comes.
	force bool
}

// A download is what a source gave.
type download struct {
	bundle   *bundle.Bundle
	problems bundle.Problems
	origin   Origin
	name     string // for want of a manifest
}

var validName = lazy.Regexp(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?$`)

// Fetch gets and checks an extension. It changes nothing in any scope.
func Fetch(ctx context.Context, req Request) (*Package, error) {
	location := discover.Source(cmp.Or(strings.ToLower(req.Location), string(discover.User)))
	root := req.Scopes.Dir(location)
	if root == "" {
		return nil, fault.New(fault.InvalidArgument, "location must be user (in every project), project (committed, for the team) "+
			"or, in a running session, session; not %q.", req.Location)
	}
	src, err := parse(req.Source, req.Dir)
	if err != nil {
		return nil, err
	}
	d, err := src.fetch(ctx)
	if err != nil {
		return nil, err
	}
	if err := append(d.problems, d.bundle.Check()...).Err("Nothing was installed, because of these files:"); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(d.bundle.Files, func(f bundle.File) bool { return isEntry(f.Path) }) {
		return nil, fault.New(CodeNotExtension, "%s has no %s at its top, so it is not an extension.", d.origin.Address, discover.EntryName)
	}
	declared, err := d.bundle.Name()
	if err != nil {
		return nil, err
	}
	name := cmp.Or(req.Name, declared, d.name)
	if name == "" {
		return nil, fault.New(fault.InvalidArgument, "The gist has no %s that names it. Give it a name (--name).", bundle.ManifestName)
	}
	if !validName().MatchString(name) || !filepath.IsLocal(name) || name == "node_modules" {
		return nil, fault.New(fault.InvalidArgument,
			`%q cannot name an extension. Give it a name (--name) of up to 64 letters, digits, ".", "-" and "_".`, name)
	}
	folder := req.Scopes.Folder(location, filepath.Join(root, name))
	p := &Package{bundle: d.bundle, force: req.Force, Plan: Plan{
		ID: folder.ID, Name: name, Location: location, Dir: folder.Dir,
		Origin: d.origin, Files: d.bundle.List(), Skipped: d.bundle.Skipped,
	}}
	if p.Needs, err = missingPackages(d.bundle); err != nil {
		return nil, err
	}
	if p.Replaces, err = occupied(p.Dir, req.Force); err != nil {
		return nil, err
	}
	return p, p.sortLeftovers(req.Home)
}

func isEntry(path string) bool {
	return path == discover.EntryName || path == "extension.js" || path == "extension.cjs"
}

func (s source) fetch(ctx context.Context) (*download, error) {
	switch {
	case s.gist != "":
		return fetchGist(ctx, s)
	case s.repo != "":
		return fetchGit(ctx, s)
	}
	// This comes first, so that a slip such as the home folder is not read.
	if f := (discover.Scopes{}).Folder(discover.User, s.dir); f.Entry == "" {
		return nil, fault.New(CodeNotExtension, "%s", strings.TrimSpace(fmt.Sprintf("%s has no %s. %s", s.dir, discover.EntryName, f.Hint)))
	}
	b, problems, err := bundle.Read(s.dir, bundle.Filter{Skip: func(at string, _ bool) bool { return path.Base(at) == "node_modules" }})
	return &download{b, problems, Origin{Kind: "folder", Address: s.dir}, filepath.Base(s.dir)}, err
}

func fetchGist(ctx context.Context, src source) (*download, error) {
	client, err := gist.FromEnv()
	if err != nil {
		return nil, err
	}
	g, err := client.Get(ctx, src.gist, src.revision)
	if err != nil {
		return nil, err
	}
	contents, err := client.Contents(ctx, g)
	if err != nil {
		return nil, err
	}
	b, problems, err := bundle.FromGist(contents)
	return &download{
		bundle: b, problems: problems, origin: Origin{Kind: "gist", Address: g.URL, Owner: g.Owner.Login, Commit: src.revision},
	}, err
}

var packageName = lazy.Regexp(`^(@[\w.~-]+/)?[\w.~-]+$`)

// missingPackages returns the dependencies that are not in the bundle, apart from the SDK, which Easel supplies.
func missingPackages(b *bundle.Bundle) ([]string, error) {
	var manifest struct{ Dependencies any }
	err := b.DecodeJSON("package.json", &manifest)
	dependencies, _ := manifest.Dependencies.(map[string]any) // npm allows an empty list too
	return slices.DeleteFunc(slices.Sorted(maps.Keys(dependencies)), func(name string) bool {
		_, vendored := b.Find("node_modules/" + name + "/package.json")
		return vendored || name == "@github/copilot-sdk" || !packageName().MatchString(name)
	}), err
}
