package discover

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Artifacts is the folder in which an extension keeps the user's data.
const Artifacts = "artifacts"

const (
	// maxCodeFiles bounds the search, which a link or an import could otherwise lead over a whole disk.
	maxCodeFiles = 200_000
	// settleTime is how old a file must be for its stamp to tell a later write. Some disks keep time in steps of two seconds.
	settleTime = 3 * time.Second
)

// Code is all that an extension can be seen to run:
//
//   - the scripts, pages, programs and package manifests in its folder, outside artifacts;
//   - whatever those import or name by a relative path, wherever it lies and through any link;
//   - every file of each package in its node_modules, and of each that it imports from a folder above;
//   - what it was found to import as it ran: see [TrustStore.Guard].
//
// Any other file is data, which an extension may write without losing the user's trust.
type Code struct {
	// Dir is the extension's real folder.
	Dir string
	// Files has the SHA-256 of each file, by its path from Dir, with slashes. A link has its target instead.
	Files map[string]string
	// Digest stands for all of Files.
	Digest string
}

// A fileFacts is what reading a file showed. It holds for as long as the file has the stamp.
type fileFacts struct {
	Stamp string
	Hash  string
	Refs  []reference
}

// A codeReader gathers the [Code] of one extension. All paths in it are real.
type codeReader struct {
	code    Code
	known   map[string]fileFacts // from an earlier reading
	facts   map[string]fileFacts // for a later one
	learned bool                 // facts has something that known lacks
	seen    map[visit]bool
	// hasModules says of each folder that was asked about whether it has a node_modules.
	hasModules map[string]bool
	err        error
}

// A visit is a piece of work that is done once.
type visit struct{ kind, path string }

const wholeFolder = "whole folder"

func readCode(dir string, imports []string, known map[string]fileFacts) *codeReader {
	r := &codeReader{
		code:  Code{Dir: realPath(dir), Files: map[string]string{}},
		known: known, facts: map[string]fileFacts{}, seen: map[visit]bool{}, hasModules: map[string]bool{},
	}
	r.folder(r.code.Dir, false)
	for _, path := range imports {
		r.existingFile(path)
	}
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(r.code.Files)) {
		fmt.Fprintf(sum, "%q %q\n", name, r.code.Files[name])
	}
	r.code.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	return r
}

// first reports whether a piece of work is yet to be done.
func (r *codeReader) first(kind, path string) bool {
	if len(r.code.Files) > maxCodeFiles || len(r.seen) > 5*maxCodeFiles {
		r.err = fmt.Errorf("its code, with all that it imports and links to, has over %d files", maxCodeFiles)
	}
	if r.err != nil || r.seen[visit{kind, path}] {
		return false
	}
	r.seen[visit{kind, path}] = true
	return true
}

// name returns a path as [Code.Files] has it.
func (r *codeReader) name(path string) string {
	if rel, err := filepath.Rel(r.code.Dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// folder adds the code in a folder, or with whole all its files.
func (r *codeReader) folder(dir string, whole bool) {
	kind := "code in folder"
	if whole {
		kind = wholeFolder
	}
	if !r.first(kind, dir) {
		return
	}
	children, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.err = err // a folder that cannot be listed can still be imported from
	}
	for _, child := range children {
		name, path := child.Name(), filepath.Join(dir, child.Name())
		// Tools keep their caches in hidden folders of node_modules. A package that lies in one is reached by its link.
		cache := filepath.Base(dir) == "node_modules" && name[0] == '.' && name != ".bin"
		if cache || name == ".git" || name == ".DS_Store" || name == Artifacts && dir == r.code.Dir {
			continue
		}
		if child.Type().IsRegular() && whole {
			r.file(path)
			continue
		}
		target := path
		if !child.Type().IsRegular() && !child.IsDir() {
			target = realPath(path)
		}
		info, err := os.Stat(target)
		if err != nil {
			continue
		}
		if info.IsDir() {
			before := len(r.code.Files)
			r.folder(target, name == "node_modules" || whole && isDependency(filepath.ToSlash(target)))
			if len(r.code.Files) > before {
				r.link(path, target)
			}
		} else if info.Mode().IsRegular() && (whole || IsCode(name, info.Mode())) {
			r.link(path, target)
			r.file(target)
		}
	}
}

// link records where a path leads, since turning a link to another file that is code already changes what runs.
func (r *codeReader) link(path, target string) {
	if path != target {
		r.code.Files[r.name(path)] = linkPrefix + r.name(target)
	}
}

const linkPrefix = "link to "

// file adds a regular file, and what it refers to.
func (r *codeReader) file(path string) {
	if !r.first("file", path) {
		return
	}
	stamp, changed, err := stampOf(path)
	facts := r.known[path]
	settled := time.Since(changed) > settleTime
	if err == nil && facts.Stamp != stamp {
		facts, err = readFacts(path)
		facts.Stamp, r.learned = stamp, r.learned || settled
	}
	if err != nil {
		r.err = err
		return
	}
	if settled {
		r.facts[path] = facts
	}
	r.code.Files[r.name(path)] = facts.Hash
	for _, ref := range facts.Refs {
		r.follow(filepath.Dir(path), ref)
	}
}

func readFacts(path string) (fileFacts, error) {
	f, err := os.Open(path)
	if err != nil {
		return fileFacts{}, err
	}
	defer f.Close()
	sum, text := sha256.New(), new(strings.Builder)
	into := io.Writer(sum)
	if mayRefer(path) {
		into = io.MultiWriter(sum, text)
	}
	_, err = io.Copy(into, f)
	return fileFacts{Hash: fmt.Sprintf("%x", sum.Sum(nil)), Refs: references(path, text.String())}, err
}

// IsCode reports whether a file is code by its name or mode alone.
func IsCode(name string, mode fs.FileMode) bool {
	switch ext := strings.ToLower(filepath.Ext(name)); ext {
	case ".jsx", ".tsx", ".vue", ".svelte", ".html", ".htm", ".css", ".wasm", ".node", ".so", ".dylib", ".dll", ".exe", ".jar",
		".sh", ".bash", ".zsh", ".fish", ".ps1", ".psm1", ".bat", ".cmd", ".vbs", ".applescript",
		".py", ".rb", ".pl", ".php", ".lua", ".r", ".go", ".rs", ".java", ".cs", ".swift":
		return true
	case "":
		// Only here does the mode count: some disks call every file executable.
		return mode&0o111 != 0 || name == "Makefile" || name == "Dockerfile"
	}
	return isScript(name) || slices.Contains([]string{"package.json", "package-lock.json", "npm-shrinkwrap.json", ".npmrc"}, name)
}

// isDependency reports whether a path with slashes lies in an installed package.
func isDependency(path string) bool { return strings.Contains("/"+path, "/node_modules/") }
