package setup

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"os"
	"path/filepath"
)

//go:embed skills
var skills embed.FS

// A fileSet is the files of a folder by their paths, or one file under ".".
type fileSet map[string][]byte

func (p *Plan) skills(dir string) {
	folders, _ := skills.ReadDir("skills") // they are embedded
	for _, folder := range folders {
		text, _ := skills.ReadFile("skills/" + folder.Name() + "/SKILL.md")
		p.install(Skill, filepath.Join(dir, "skills"), folder.Name(), fileSet{"SKILL.md": text})
	}
}

// install puts Easel's own files under a name in one of the agent's folders. Files that it did not write are
// never touched, whether they lie beside its own or in their place.
func (p *Plan) install(part Part, parent, name string, files fileSet) {
	root := filepath.Join(parent, name)
	var stale []string
	found := fileSet{}
	for file, want := range files {
		path := filepath.Join(root, file)
		have, err := os.ReadFile(path)
		switch current := err == nil && bytes.Equal(have, want); {
		case err == nil && !current && !p.receipt.owns(part, path, have):
			p.leaveAlone(part, path)
			return
		case p.remove && err == nil || !p.remove && !current:
			stale = append(stale, file)
		}
		if found[file] = want; err == nil {
			found[file] = have
		}
	}
	// An earlier version stays on the receipt until it has been replaced, or a setup that fails would disown it.
	for file, content := range found {
		p.receipt.Wrote[filepath.Join(root, file)] = digest(content)
	}
	if len(stale) == 0 {
		return
	}
	if left, err := os.ReadDir(parent); !p.remove && err == nil && len(left) == 0 {
		p.receipt.keep(parent)
	}
	p.Steps = append(p.Steps, Step{Part: part, Path: root, apply: func(context.Context) error {
		for _, file := range stale {
			path := filepath.Join(root, file)
			if !p.remove {
				if err := writeFile(path, files[file]); err != nil {
					return err
				}
				p.receipt.Wrote[path] = digest(files[file])
				if err := p.receipt.save(); err != nil {
					return err
				}
				continue
			}
			if err := os.Remove(path); err != nil {
				return err
			}
			// Removing a folder fails unless it is empty, but would succeed for a link to one.
			for dir := filepath.Dir(path); len(dir) >= len(parent) && !p.receipt.kept(dir); dir = filepath.Dir(dir) {
				if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
					break
				}
			}
		}
		return nil
	}})
}

// leaveAlone deals with a file of the user's that stands where one of Easel's would. Easel works without a skill.
func (p *Plan) leaveAlone(part Part, path string) {
	switch {
	case p.remove:
	case part == Skill:
		p.Notes = append(p.Notes, p.machine.Short(path)+" is your own, and was left as it is. Delete it to get Easel's.")
	default:
		p.fail(path, errors.New("setup did not write it, and would have to replace it; rename or remove it"))
	}
}
