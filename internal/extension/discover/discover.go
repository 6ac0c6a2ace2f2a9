// Package discover finds extension folders, tells when their code has changed, and remembers what
// the user has agreed to for each. It runs no extension code and starts no process.
package discover

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Source is the scope that an extension was found in.
type Source string

// The scopes. Only a project's extensions arrive without the user's doing, and so need trust.
const (
	Project Source = "project"
	User    Source = "user"
	Session Source = "session"
)

// EntryName is the file that an extension starts from.
const EntryName = "extension.mjs"

// BridgeName is the folder of Easel's own bridge among the user's extensions. It is for Copilot CLI
// alone to run, so it is never found.
const BridgeName = "easel-bridge"

// Scopes locates the folders that hold extensions.
type Scopes struct {
	Project     string // the project's root, as from [ProjectRoot]
	CopilotHome string
	SessionID   string // empty outside a session
}

// A Folder is one extension on disk.
type Folder struct {
	ID     string
	Name   string
	Source Source
	Dir    string
	Entry  string // the file to run; empty if there is none
	Hint   string // how to mend a folder that has no entry
}

// ProjectRoot returns the root of the git work tree around dir, or dir if it lies in none.
func ProjectRoot(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// Workspace returns the folder for the session's own files.
func (s Scopes) Workspace() string {
	return filepath.Join(s.CopilotHome, "session-state", s.SessionID)
}

// Dir returns the folder that holds a scope's extensions, or "" if there is no such scope here.
func (s Scopes) Dir(source Source) string {
	switch {
	case source == Project && s.Project != "":
		return filepath.Join(s.Project, ".github", "extensions")
	case source == User && s.CopilotHome != "":
		return filepath.Join(s.CopilotHome, "extensions")
	case source == Session && s.CopilotHome != "" && s.SessionID != "":
		return filepath.Join(s.Workspace(), "extensions")
	}
	return ""
}

// Scan returns the extensions of every scope, in id order. A folder without an entry file is
// included, with a hint, if it holds other code.
func (s Scopes) Scan() []Folder {
	var found []Folder
	for _, source := range []Source{Project, Session, User} {
		root := s.Dir(source)
		children, _ := os.ReadDir(root)
		for _, child := range children {
			if source == User && child.Name() == BridgeName {
				continue
			}
			if f := s.Folder(source, filepath.Join(root, child.Name())); f.Entry != "" || f.Hint != "" {
				found = append(found, f)
			}
		}
	}
	return found
}

// Folder describes dir as an extension of the given scope.
func (s Scopes) Folder(source Source, dir string) Folder {
	f := Folder{Name: filepath.Base(dir), Source: source, Dir: dir}
	f.ID = string(source) + ":" + f.Name
	if source == Session {
		f.ID = "session:" + s.SessionID + ":" + f.Name
	}
	for _, name := range []string{EntryName, "extension.js", "extension.cjs"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			f.Entry = filepath.Join(dir, name)
			return f
		}
	}
	f.Hint = hint(dir)
	return f
}

func hint(dir string) string {
	if f := filepath.Base(dir); f == "node_modules" || f == ".git" {
		return ""
	}
	children, _ := os.ReadDir(dir)
	var scripts []string
	for _, child := range children {
		name := child.Name()
		if _, err := os.Stat(filepath.Join(dir, name, EntryName)); err == nil {
			return fmt.Sprintf("Move the contents of %s up one level: only the immediate folder is searched.", name)
		}
		if isScript(name) {
			scripts = append(scripts, name)
		}
	}
	switch {
	case slices.Contains(scripts, "extension.ts"):
		return "Compile extension.ts to " + EntryName + ": TypeScript is not loaded."
	case len(scripts) == 1:
		return fmt.Sprintf("Rename %s to %s.", scripts[0], EntryName)
	case len(scripts) > 1:
		return "Name the file that calls joinSession " + EntryName + "."
	}
	return ""
}

func isScript(name string) bool {
	return slices.Contains([]string{".mjs", ".js", ".cjs", ".ts", ".mts", ".cts"}, strings.ToLower(filepath.Ext(name)))
}

// Fingerprint returns a value that changes when the code in dir does, without reading any file.
// Code is scripts and package manifests. The data that an extension writes beside them does not
// count, and nor does anything in its artifacts folder, node_modules or a hidden folder.
func Fingerprint(dir string) string {
	sum := sha256.New()
	root := os.DirFS(dir)
	_ = fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil
		}
		name := entry.Name()
		switch {
		case entry.IsDir() && (path == Artifacts || name == "node_modules" || name[0] == '.'):
			return fs.SkipDir
		case isScript(name), name == "package.json", name == "package-lock.json":
			if info, err := fs.Stat(root, path); err == nil {
				fmt.Fprintf(sum, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}
