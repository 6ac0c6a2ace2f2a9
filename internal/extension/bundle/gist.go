package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist"
)

const (
	// ManifestName is the file that names a shared extension.
	ManifestName    = "copilot-extension.json"
	manifestVersion = 1
	// ExtrasName is the file in which a gist keeps what it cannot hold itself. Most have no need of it.
	ExtrasName = "easel-extras.json"
)

type manifest struct {
	Name    string          `json:"name"`
	Version json.RawMessage `json:"version"`
}

type extras struct {
	// Blank has the contents, by path, of the files that are empty or all white space.
	Blank      map[string]string `json:"blank,omitempty"`
	Executable []string          `json:"executable,omitempty"`
}

// DecodeJSON reads a JSON file of the bundle into v, and leaves v alone if there is no such file.
func (b *Bundle) DecodeJSON(path string, v any) error {
	f, ok := b.Find(path)
	if !ok {
		return nil
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Data)
	if err == nil {
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return fault.New(CodeRefused, "%s cannot be read: %v.", path, err)
	}
	return nil
}

// Name returns the name in the manifest, or "" if there is none.
func (b *Bundle) Name() (string, error) {
	var m manifest
	if err := b.DecodeJSON(ManifestName, &m); err != nil {
		return "", err
	}
	var version float64
	if json.Unmarshal(m.Version, &version) == nil && version > manifestVersion {
		return "", fault.New(CodeRefused, "%s has version %v of the format, and this Easel knows only %d. Update Easel.",
			ManifestName, version, manifestVersion)
	}
	return m.Name, nil
}

// SetName gives the bundle a manifest with this name. The author's own stays if it is that already.
func (b *Bundle) SetName(name string) error {
	var m manifest
	want := manifest{name, fmt.Append(nil, manifestVersion)}
	if b.DecodeJSON(ManifestName, &m) == nil && m.Name == name && slices.Equal(m.Version, want.Version) {
		return nil
	}
	b.Files = slices.DeleteFunc(b.Files, func(f File) bool { return f.Path == ManifestName })
	return b.Add(File{Path: ManifestName, Data: indented(want)})
}

func indented(v any) []byte {
	data, _ := json.MarshalIndent(v, "", "  ") // only strings and numbers come here
	return append(data, '\n')
}

// ToGist returns a gist's contents, by key. The files must be UTF-8.
func (b *Bundle) ToGist() (contents map[string]string, problems Problems) {
	contents = map[string]string{}
	x := extras{Blank: map[string]string{}}
	for _, f := range b.sorted() {
		switch key, err := gist.Key(f.Path); {
		case err != nil:
			problems = append(problems, err.Error())
		case gist.CanHold(string(f.Data)):
			contents[key] = string(f.Data)
		default:
			x.Blank[f.Path] = string(f.Data)
		}
		if f.Executable {
			x.Executable = append(x.Executable, f.Path)
		}
	}
	if len(x.Blank)+len(x.Executable) > 0 {
		contents[ExtrasName] = string(indented(x))
	}
	return contents, problems
}

// FromGist is the inverse of [Bundle.ToGist]. The result has yet to pass [Bundle.Check].
func FromGist(contents map[string]string) (*Bundle, Problems, error) {
	var x extras
	if data, ok := contents[ExtrasName]; ok {
		if err := json.Unmarshal([]byte(data), &x); err != nil {
			return nil, nil, fault.New(CodeRefused, "%s cannot be read: %v.", ExtrasName, err)
		}
	}
	var problems Problems
	files := map[string]string{}
	maps.Copy(files, x.Blank)
	// Code must not hide where a reader of the gist expects none.
	maps.DeleteFunc(files, func(_, content string) bool { return gist.CanHold(content) })
	for _, key := range slices.Sorted(maps.Keys(contents)) {
		if path, err := gist.Path(key); err != nil {
			problems = append(problems, err.Error())
		} else if key != ExtrasName {
			files[path] = contents[key]
		}
	}
	b := new(Bundle)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if IsArtifact(path) {
			b.Skipped = []string{Artifacts + "/"}
		} else if err := b.Add(File{path, []byte(files[path]), slices.Contains(x.Executable, path)}); err != nil {
			return nil, nil, err
		}
	}
	return b, problems, nil
}
