package install

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/realpath"
)

// A Removal is what the user is shown before [Remove].
type Removal struct {
	Deletes []Deletion `json:"deletes"`
	// Notes are sentences about what stays, and whom else it concerns.
	Notes []string `json:"notes,omitempty"`
}

// A Deletion is a folder with the names in it, or a link.
type Deletion struct {
	Path  string   `json:"path"`
	Holds []string `json:"holds,omitempty"`
}

// RemovalOf says what [Remove] would do.
func RemovalOf(copilotHome string, f discover.Folder) Removal {
	var r Removal
	if target, err := os.Readlink(f.Dir); err == nil {
		r = Removal{Deletes: []Deletion{{Path: f.Dir}}, Notes: []string{"That is only a link. " + target + " stays, and so does its data."}}
	} else {
		r.Deletes = []Deletion{deletionOf(f.Dir, "")}
		if data := projectData(copilotHome, f); exists(data) {
			r.Deletes = append(r.Deletes, deletionOf(data, " (your data)"))
		}
		if shared := userData(copilotHome, f); f.Source != discover.User && holdsMore(shared, projectData(copilotHome, f)) {
			r.Notes = append(r.Notes, "The other data in "+shared+" stays, since other projects may use it.")
		}
	}
	if f.Source == discover.Project {
		r.Notes = append(r.Notes, "These are the project's own files. If git tracks them, committing the deletion removes "+
			"the extension for the whole team. To stop it only for yourself, disable it.")
	}
	return r
}

func deletionOf(dir, remark string) Deletion {
	d := Deletion{Path: dir}
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		name := child.Name()
		if child.IsDir() {
			name += "/"
		}
		if name == discover.Artifacts+"/" && remark == "" {
			name += " (your data)"
		}
		d.Holds = append(d.Holds, name+remark)
	}
	return d
}

func userData(copilotHome string, f discover.Folder) string {
	return filepath.Join(discover.Scopes{CopilotHome: copilotHome}.Dir(discover.User), f.Name, discover.Artifacts)
}

// projectData returns where the scaffold's store.mjs keeps a project extension's data, or "" for any other extension.
func projectData(copilotHome string, f discover.Folder) string {
	dir, err := realpath.Of(f.Dir)
	if f.Source != discover.Project || err != nil {
		return ""
	}
	project := filepath.Dir(filepath.Dir(filepath.Dir(dir)))
	sum := sha256.Sum256([]byte(project))
	return filepath.Join(userData(copilotHome, f), "projects", fmt.Sprintf("%s-%x", filepath.Base(project), sum[:6]))
}

// holdsMore reports whether dir has anything beside one folder below it and the way there.
func holdsMore(dir, beside string) bool {
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if path := filepath.Join(dir, child.Name()); path != beside && (path != filepath.Dir(beside) || holdsMore(path, beside)) {
			return true
		}
	}
	return false
}

// removeProjectData also takes the folders on the way to it, if nothing else is in them.
func removeProjectData(dir string) error {
	if !exists(dir) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for range 3 {
		dir = filepath.Dir(dir)
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}
