package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/realpath"
)

// WithOtherSpellings returns the project with the sessions that were stored under another path to its folder: the
// typed one, or one in another letter case. They stay where they are. Of two with one name, the typed path's is found.
func (p Project) WithOtherSpellings(typed string) Project {
	others := []string{NewProject(filepath.Dir(p.StateDir()), typed).dir}
	slug := func(dir string) string { return dir[:max(0, strings.LastIndex(dir, "-"))] }
	folders, _ := os.ReadDir(p.StateDir()) // listing the sessions reports it
	for _, folder := range folders {
		dir := filepath.Join(p.StateDir(), folder.Name())
		if dir == p.dir || dir == others[0] || !strings.EqualFold(slug(dir), slug(p.dir)) {
			continue
		}
		if root := rootOf(dir); root != "" {
			if target, _ := realpath.Of(root); target == p.Root {
				others = append(others, dir)
			}
		}
	}
	p.dirs = slices.Compact(slices.Insert(others, 1, p.dir))
	return p
}

// rootOf returns the user's folder whose sessions are in dir, or "" if none of them can be read.
func rootOf(dir string) string {
	sessions, _ := os.ReadDir(dir)
	for _, session := range sessions {
		if info, err := readInfo(filepath.Join(dir, session.Name())); err == nil {
			return info.Project
		}
	}
	return ""
}

// dirOf returns the folder that a session has, or would have.
func (p Project) dirOf(name string) string {
	for _, dir := range p.dirs {
		if dir = filepath.Join(dir, name); exists(filepath.Join(dir, infoFile)) || exists(filepath.Join(dir, dbFile)) {
			return dir
		}
	}
	return filepath.Join(p.dir, name)
}
