package discover

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/lazy"
)

// A reference is a place where one file may lead to another. Too many are found, since comments are
// searched too. That only makes trust cover more.
type reference struct {
	Kind refKind
	To   string
}

type refKind int

const (
	imported refKind = iota // a module's specifier
	named                   // a relative path in any string, as for a worker or a child process
)

const (
	gap    = `(?:\s|/\*[^*]*\*/)*`
	quoted = "[\"'`]([^\"'`\\n]+)[\"'`]"
)

var (
	afterKeyword = lazy.Regexp(`^(?:\.resolve)?` + gap + `\(?` + gap + quoted)
	relativePath = lazy.Regexp("^\\.\\.?/[^\"'`\\n]*")
)

func mayRefer(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	return isScript(path) && !strings.HasSuffix(path, ".d.ts") || ext == ".jsx" || ext == ".tsx" || filepath.Base(path) == "package.json" ||
		!isDependency(filepath.ToSlash(path)) && !slices.Contains([]string{".json", ".ts", ".wasm", ".node", ".exe"}, ext)
}

// references searches the text of a file.
func references(path, text string) (refs []reference) {
	seen := map[reference]bool{}
	add := func(kind refKind, to string) {
		if ref := (reference{kind, to}); !seen[ref] {
			seen[ref], refs = true, append(refs, ref)
		}
	}
	if filepath.Base(path) == "package.json" {
		for _, field := range []string{"dependencies", "optionalDependencies", "peerDependencies"} {
			for name := range gjson.Get(text, field).Map() {
				add(imported, name)
			}
		}
		text = gjson.Get(text, "[main,imports,exports]").Raw
	}
	// A pattern that starts with a choice is slow on megabytes of packages, so it is only tried after a keyword.
	for _, keyword := range []string{"import", "require", "from"} {
		for _, rest, found := strings.Cut(text, keyword); found; _, rest, found = strings.Cut(rest, keyword) {
			match := afterKeyword().FindStringSubmatch(rest[:min(len(rest), 1000)])
			if match != nil {
				add(imported, match[1])
			}
		}
	}
	for _, quote := range []string{`"`, "'", "`"} {
		for rest := text; strings.Contains(rest, quote+"."); {
			rest = rest[strings.Index(rest, quote+".")+1:]
			if to := relativePath().FindString(rest[:min(len(rest), 1000)]); to != "" {
				add(named, to)
			}
		}
	}
	return refs
}

// follow adds what a file in dir refers to.
func (r *codeReader) follow(dir string, ref reference) {
	relative := ref.To == "." || ref.To == ".." || strings.HasPrefix(ref.To, "./") || strings.HasPrefix(ref.To, "../")
	switch {
	case relative && r.inWholeFolder(filepath.Join(dir, ref.To)): // most of what a package refers to
	case ref.Kind == named:
		if path := filepath.Join(dir, ref.To); IsCode(path, 0) && !strings.HasPrefix(r.name(path), Artifacts+"/") {
			r.existingFile(path)
		}
	case relative:
		r.module(filepath.Join(dir, ref.To))
	case filepath.IsAbs(ref.To):
		r.module(ref.To)
	case strings.HasPrefix(ref.To, "#"):
		r.scope(dir, "")
	case !strings.Contains(ref.To, ":"):
		r.dependency(dir, ref.To)
	}
}

// module adds each file that import or require could take a path for.
func (r *codeReader) module(path string) {
	if !r.first("module", path) {
		return
	}
	for _, suffix := range []string{"", ".js", ".json", ".node", "/package.json", "/index.js", "/index.json", "/index.node"} {
		r.existingFile(filepath.Clean(path + suffix))
	}
	if end := strings.IndexAny(filepath.Base(path), "?#"); end >= 0 {
		path = filepath.Join(filepath.Dir(path), filepath.Base(path)[:end])
	}
	if plain, err := url.PathUnescape(path); err == nil {
		r.existingFile(plain)
	}
}

// dependency adds the package that a specifier names, from the nearest node_modules that has it.
func (r *codeReader) dependency(dir, specifier string) {
	parts := strings.SplitN(specifier, "/", 3)
	name := parts[0]
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		name += "/" + parts[1]
	}
	if name == "@github/copilot-sdk" || !filepath.IsLocal(name) { // Easel supplies the SDK
		return
	}
	if !isDependency(r.name(dir) + "/") {
		r.scope(dir, name)
	}
	for ; r.first("package "+name, dir); dir = filepath.Dir(dir) {
		modules := filepath.Join(dir, "node_modules")
		if _, known := r.hasModules[dir]; !known {
			_, err := os.Stat(modules)
			r.hasModules[dir] = err == nil
		}
		if !r.hasModules[dir] {
			continue
		}
		path := filepath.Join(modules, name)
		info, err := os.Stat(path)
		found := err == nil && info.IsDir()
		if found {
			target := realPath(path)
			r.link(path, target)
			r.folder(target, isDependency(filepath.ToSlash(target)))
		}
		if r.module(path); found {
			return
		}
	}
}

// scope adds the nearest package.json, which maps specifiers that start with "#" or with its own name.
// Given a name, it does so only if that is the package's.
func (r *codeReader) scope(dir, name string) {
	for ; r.first("scope of "+name, dir); dir = filepath.Dir(dir) {
		path := filepath.Join(dir, "package.json")
		if !isRegular(path) {
			continue
		}
		if data, _ := os.ReadFile(path); name == "" || gjson.GetBytes(data, "name").Str == name {
			r.existingFile(path)
		}
		return
	}
}

// inWholeFolder reports whether a path lies in a package of which every file is added anyway.
func (r *codeReader) inWholeFolder(path string) bool {
	for dir := filepath.Dir(path); dir != path && filepath.Base(dir) != "node_modules"; path, dir = dir, filepath.Dir(dir) {
		if r.seen[visit{wholeFolder, dir}] {
			return true
		}
	}
	return false
}

func (r *codeReader) existingFile(path string) {
	if !r.seen[visit{"file", path}] && isRegular(path) {
		target := realPath(path)
		r.link(path, target)
		r.file(target)
	}
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
