package setup

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/realpath"
)

// writeFile replaces a file in one step. A link stays a link, and the file keeps its permissions.
func writeFile(path string, data []byte) error {
	target, err := realpath.Of(path)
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
	return atomicfile.Write(target, data, info.Mode().Perm())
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
	if !utf8.Valid(t.body) || bytes.IndexByte(t.body, 0) >= 0 {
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
