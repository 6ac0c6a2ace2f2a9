// Package scaffold writes the first files of a new extension, and holds the guide to writing one.
//
// The templates run as they are, and use nothing that Copilot lacks. Check their types with
// "npx tsc -p internal/extension/scaffold".
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// Guide tells a model how to write, load and debug an extension. It fits in one tool result.
//
//go:embed guide.md
var Guide string

// Every new extension gets the files in editor, and then those of its template.
//
//go:embed editor templates
var templates embed.FS

// The kinds of extension that [Create] writes.
const (
	Basic  = "basic"  // one tool
	Canvas = "canvas" // a checklist that the user and the agent share
)

// CodeExists is the code of the error for a name that is in use.
const CodeExists = "extension_exists"

const entryName = "extension.mjs"

// A name becomes a folder, a canvas id and the start of a tool's name, which agents cap at 64 characters.
var validName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9_-]{0,47}$`)

// Create writes an extension to the folder dir/name, making dir if need be, and returns the path of
// its entry file. An empty kind means [Basic]. A canvas's id is name.
//
// It overwrites nothing, and a failure leaves none of its files behind. A bad name or kind is a
// [fault.InvalidArgument], and a folder that holds anything but artifacts is a [CodeExists].
func Create(dir, name, kind string) (string, error) {
	if !validName().MatchString(name) || !filepath.IsLocal(name) {
		return "", fault.New(fault.InvalidArgument,
			`%q cannot name an extension. Use up to 48 letters, digits, "-" and "_", starting with a letter or digit, as in "triage-board".`, name)
	}
	if kind == "" {
		kind = Basic
	}
	if kind != Basic && kind != Canvas {
		return "", fault.New(fault.InvalidArgument, "There is no kind %q. Use %q or %q.", kind, Basic, Canvas)
	}
	folder := filepath.Join(dir, name)
	err := fs.ErrExist
	if vacant(folder) {
		err = write(folder, "templates/"+kind, strings.NewReplacer("__NAME__", name, "__TITLE__", title(name)))
	}
	switch {
	case errors.Is(err, fs.ErrExist):
		return "", fault.New(CodeExists, "%s already exists. Edit it, or choose another name.", folder)
	case err != nil:
		return "", fault.New(fault.Internal, "Cannot create the extension %q: %v.", name, err)
	}
	return filepath.Join(folder, entryName), nil
}

// vacant reports whether folder is missing or has no code. An extension of the same name in another
// scope keeps its artifacts in the user's scope, and that does not take the name.
func vacant(folder string) bool {
	if _, err := os.Lstat(folder); err != nil {
		return true
	}
	children, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() != "artifacts" })
}

// write copies a template to folder. The entry file comes last, so that a half-written extension
// is never discovered.
func write(folder, template string, fill *strings.Replacer) (err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	made := []string{folder}
	defer func() {
		if err != nil {
			for _, path := range slices.Backward(made) {
				_ = os.Remove(path) // spares a folder that is not empty
			}
		}
	}()
	copyFile := func(from, name string) error {
		text, err := templates.ReadFile(from + "/" + name)
		if err != nil {
			return fmt.Errorf("read the template: %w", err)
		}
		file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		made = append(made, file.Name())
		_, err = fill.WriteString(file, string(text))
		return errors.Join(err, file.Close())
	}
	for _, from := range []string{"editor", template} {
		err := fs.WalkDir(templates, from, func(source string, entry fs.DirEntry, err error) error {
			name := strings.TrimPrefix(source, from+"/")
			switch {
			case err != nil || source == from || name == entryName:
				return err
			case !entry.IsDir():
				return copyFile(from, name)
			}
			path := filepath.Join(folder, name)
			if err := os.Mkdir(path, 0o777); err != nil {
				return err
			}
			made = append(made, path)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return copyFile(template, entryName)
}

// title turns "triage-board" into "Triage board".
func title(name string) string {
	words := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }), " ")
	return strings.ToUpper(words[:1]) + words[1:]
}
