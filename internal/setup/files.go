package setup

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"

	"github.com/easel/easel/internal/jsonx"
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

// install puts Easel's own files under a name in one of the agent's folders. Files that the user has put
// beside them are never touched.
func (p *Plan) install(part Part, parent, name string, files fileSet) {
	root := filepath.Join(parent, name)
	var stale []string
	for file, want := range files {
		if have, err := os.ReadFile(filepath.Join(root, file)); p.remove && err == nil || !p.remove && !bytes.Equal(have, want) {
			stale = append(stale, file)
		}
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

// writeFile replaces a file in one step. A link stays a link, and the file keeps its permissions.
func writeFile(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o600)
	} else if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	return maybe.WriteFile(target, data, info.Mode().Perm())
}

var byteOrderMark = []byte("\xef\xbb\xbf")

// A text is a settings file, with what must be put back when it is written.
type text struct {
	path string
	// body is empty if there is no file.
	body         []byte
	exists, mark bool
}

func readText(path string) (text, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return text{path: path}, nil
	} else if err != nil {
		return text{}, errors.Unwrap(err) // the caller names the file
	}
	t := text{path: path, exists: true}
	t.body, t.mark = bytes.CutPrefix(data, byteOrderMark)
	if decoded, _ := unicode.UTF8.NewDecoder().Bytes(t.body); !bytes.Equal(decoded, t.body) || bytes.IndexByte(t.body, 0) >= 0 {
		return text{}, errors.New("it is not in UTF-8, which the agent needs too; save it as that")
	}
	return t, nil
}

func (t text) newline() string {
	if bytes.Contains(t.body, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// edit plans the change that a function makes to a settings file, and reports whether there is one. The
// function runs again when the step is taken, on the file as it is by then.
func (p *Plan) edit(part Part, path string, change func(text) ([]byte, error)) bool {
	run := func() (t text, body []byte, err error) {
		if t, err = readText(path); err != nil {
			return t, nil, err
		}
		if t.exists && len(bytes.TrimSpace(t.body)) == 0 && !p.remove {
			p.receipt.keep(path)
		}
		body, err = change(t)
		return t, body, err
	}
	t, body, err := run()
	if err == nil && bytes.Equal(body, t.body) {
		return false
	}
	if info, _ := os.Stat(path); err == nil && info != nil && info.Mode().Perm()&0o200 == 0 {
		err = errors.New("it is read-only")
	}
	if err != nil {
		p.fail(path, err)
		return false
	}
	p.Steps = append(p.Steps, Step{Part: part, Path: path, apply: func(context.Context) error {
		t, body, err := run()
		if err != nil || bytes.Equal(body, t.body) {
			return err
		}
		if info, err := os.Lstat(path); len(body) == 0 && !p.receipt.kept(path) && err == nil && info.Mode().IsRegular() {
			return os.Remove(path)
		}
		if t.mark {
			body = slices.Concat(byteOrderMark, body)
		}
		return writeFile(path, body)
	}})
	return true
}

// A receipt lists what a removal would take away with Easel's entries, although it was there before them:
// files, folders and lists that were empty, and approvals that the user had given.
type receipt struct {
	path string
	Kept []string `json:"kept"`
	// settled is set if Easel has been set up before, so that what is there may be its own.
	settled bool
}

func readReceipt(path string) *receipt {
	r := &receipt{path: path}
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, r) // without it, a removal is only less exact
	}
	return r
}

func (r *receipt) kept(key string) bool { return slices.Contains(r.Kept, key) }

func (r *receipt) keep(key string) {
	if !r.kept(key) {
		r.Kept = append(r.Kept, key)
	}
}

func (r *receipt) save() error {
	if len(r.Kept) == 0 {
		return nil
	}
	return writeFile(r.path, jsonx.Marshal(r))
}

func (r *receipt) discard() error { return os.RemoveAll(r.path) }
