package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/credential"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/realpath"
)

// A reason says why a path is private. None depends on whether the file exists, except a hard link's.
type reason string

const (
	ownState   reason = "it is part of Easel's own state"
	secretName reason = "its name is that of a file with credentials"
	keyFolder  reason = "it is in a .git, .ssh or .gnupg folder"
	hiddenHome reason = "it is among the hidden files and folders of the home folder"
	hardLink   reason = "it is a hard link to a private file"
)

func refusal(given string, why reason) error {
	return fault.New(CodeFileNotAllowed, "%q is private: %s. Easel never shows such a file.", given, why)
}

// IsPrivate reports whether the content at a path must not be shown, wherever the path lies. There need be no
// file, as for one that a diff deletes.
func (f Folders) IsPrivate(path string) bool {
	path = f.absolute(path)
	if f.onForeignShare(path) {
		return true
	}
	target := destination(path)
	if f.privacy(path) != "" || f.privacy(target) != "" {
		return true
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(target)
	if err != nil {
		return false
	}
	defer file.Close()
	return f.linkedToPrivate(file, target)
}

// privacy returns why an absolute path is private, or "". Folders are compared, and not their names, which a
// file system may take in any case.
func (f Folders) privacy(path string) reason {
	if credential.IsFile(filepath.Base(path)) {
		return secretName
	}
	home, workspace, state, exempt := statAll(f.home), statAll(f.places.Workspace), statAll(f.places.State...), statAll(f.exempt...)
	var hidden, inWorkspace bool
	inExempt := f.isNamedFile(path)
	for at := path; ; at = filepath.Dir(at) {
		name := filepath.Base(at)
		info, _ := os.Stat(at)
		// Of home's children only the one on this path counts, and what exempts it is that one or lies below.
		switch {
		case credential.IsFolder(name):
			return keyFolder
		case state.has(info) && !inWorkspace:
			return ownState
		case home.has(info) && hidden && !inExempt:
			return hiddenHome
		case at == filepath.Dir(at):
			return ""
		}
		hidden, inWorkspace, inExempt = strings.HasPrefix(name, "."), inWorkspace || workspace.has(info), inExempt || exempt.has(info)
	}
}

// isNamedFile reports whether a path is that of [Places.File] itself, and not of what that links to.
func (f Folders) isNamedFile(path string) bool {
	place := func(path string) string { return filepath.Join(destination(filepath.Dir(path)), filepath.Base(path)) }
	return f.places.File != "" && (place(path) == place(f.places.File) || sameEntry(path, f.places.File))
}

// sameEntry allows for a file system that takes a name in any case.
func sameEntry(a, b string) bool {
	infoA, _ := os.Lstat(a)
	infoB, _ := os.Lstat(b)
	return strings.EqualFold(a, b) && infoA != nil && infoB != nil && os.SameFile(infoA, infoB)
}

// destination is the real path of a file that need not exist: it also follows a link that leads to nothing.
func destination(path string) string {
	hops := 40
	var follow func(path string) string
	follow = func(path string) string {
		if target, err := realpath.Of(path); err == nil {
			return target
		} else if path == filepath.Dir(path) {
			return path
		}
		dir := follow(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		link, err := os.Readlink(path)
		if err != nil || hops == 0 {
			return path
		}
		if hops--; !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		return follow(filepath.Clean(link))
	}
	return follow(path)
}

type fileSet []os.FileInfo

// statAll leaves out the paths at which there is nothing.
func statAll(paths ...string) (set fileSet) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			set = append(set, info)
		}
	}
	return set
}

func (s fileSet) has(info os.FileInfo) bool {
	return slices.ContainsFunc(s, func(member os.FileInfo) bool { return os.SameFile(member, info) })
}

// contains reports whether target is dir or lies in it.
func contains(dir, target string) bool {
	for folder := statAll(dir); ; target = filepath.Dir(target) {
		if info, _ := os.Stat(target); folder.has(info) {
			return true
		} else if target == filepath.Dir(target) {
			return false
		}
	}
}
