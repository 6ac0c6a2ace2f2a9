package mockup

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
)

// Limits. A file counts towards the bytes of the page each time that it is named.
const (
	maxFileBytes = 16 << 20
	maxPageBytes = 64 << 20
	maxFiles     = 500
	maxProblems  = 8
)

// nothing stands for a file that could not be loaded.
const nothing = "data:,"

// A role is what a file is named for.
type role int

const (
	asMedia role = iota
	asStyle
	asScript
	asModule
)

// mediaTypes has the files other than pictures that a page may embed.
var mediaTypes = map[string]string{
	".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf", ".eot": "application/vnd.ms-fontobject",
	".mp4": "video/mp4", ".webm": "video/webm", ".mp3": "audio/mpeg", ".wav": "audio/wav", ".ogg": "audio/ogg", ".m4a": "audio/mp4",
	".vtt": "text/vtt",
}

// A bundler puts files into one page, once.
type bundler struct {
	folders files.Folders
	// root is the page's folder.
	root string
	// follow is told of each file before it is read. If it is nil, none is.
	follow func(path string)

	// urls has what stands for each file. A style sheet has nothing while it is being read, which ends a circle of imports.
	urls    map[use]string
	imports importMap
	size    int

	loaded   int
	styles   []string
	problems []string
	hosts    []string
	exceeded error
}

type use struct {
	path string
	role role
}

func newBundler(folders files.Folders, root string, follow func(string)) *bundler {
	return &bundler{folders: folders, root: root, follow: follow, urls: map[use]string{}, imports: importMap{Imports: map[string]string{}}}
}

// embed returns what to write in place of an address that a file in a folder has. One that names no file stays as it is.
func (b *bundler) embed(folder, address string, as role) string {
	named := files.PathIn(address)
	if b.noteHost(address); named == "" || b.follow == nil {
		return address
	}
	u := use{b.resolve(folder, named), as}
	if _, known := b.urls[u]; !known && len(b.urls) >= maxFiles {
		b.exceeded = fault.New(fault.LimitExceeded, "The html names more than the limit of %d files.", maxFiles)
	} else if !known && b.exceeded == nil {
		b.urls[u] = nothing
		b.follow(u.path)
		if embedded, err := b.load(u); err != nil {
			b.problem(address, fault.From(err).Message)
		} else {
			b.urls[u], b.loaded = embedded, b.loaded+1
		}
	}
	if !b.fits(b.urls[u]) {
		return nothing
	}
	if _, fragment, ok := strings.Cut(address, "#"); ok && as == asMedia {
		return b.urls[u] + "#" + url.PathEscape(fragment)
	}
	return b.urls[u]
}

func (b *bundler) fits(text string) bool {
	if b.size += len(text); b.size > maxPageBytes && b.exceeded == nil {
		b.exceeded = fault.New(fault.LimitExceeded, "With its files, the html is over the limit of %d MiB. Scale its pictures down.",
			maxPageBytes>>20)
	}
	return b.exceeded == nil
}

// resolve takes a leading slash for the page's folder, as a server of that folder would, or else for the project's root.
func (b *bundler) resolve(folder, path string) string {
	if strings.HasPrefix(path, "/") {
		if beside := filepath.Join(b.root, path); b.folders.Stat(beside) != nil {
			return beside
		}
	}
	return b.folders.Linked(folder, path)
}

func (b *bundler) load(u use) (string, error) {
	if u.role == asMedia {
		return b.media(u.path)
	}
	text, target, err := b.folders.ReadText(u.path, maxFileBytes)
	if err != nil {
		return "", err
	}
	if u.role == asStyle {
		if extension(target) != ".css" {
			return "", fault.New(files.CodeFileNotAllowed, "A style sheet must be a .css file.")
		}
		b.styles = append(b.styles, text)
		return textURL("text/css", b.style(filepath.Dir(u.path), text)), nil
	}
	if !slices.Contains([]string{".js", ".mjs", ".cjs"}, extension(target)) {
		return "", fault.New(files.CodeFileNotAllowed, "A script must be a .js or .mjs file.")
	}
	if u.role == asScript {
		return b.scriptURL(u.path, text), nil
	}
	// A module goes by a name, which it has before its imports are read, since they may import it in turn.
	name := fmt.Sprintf("easel-module-%d", len(b.urls))
	b.urls[u] = name
	b.imports.Imports[name] = b.scriptURL(u.path, text)
	b.fits(b.imports.Imports[name])
	return name, nil
}

func (b *bundler) media(path string) (string, error) {
	mediaType := mediaTypes[extension(path)]
	if mediaType == "" {
		image, err := b.folders.ReadImage(path, "")
		if err != nil {
			return "", err
		}
		return image.URL, nil
	}
	data, target, err := b.folders.Read(path, maxFileBytes)
	if err != nil {
		return "", err
	}
	if mediaTypes[extension(target)] != mediaType {
		return "", fault.New(files.CodeFileNotAllowed, "It is a link to another kind of file.")
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}

func (b *bundler) problem(address, why string) {
	if text := fmt.Sprintf("Could not load %.200q. %s", address, why); len(b.problems) < maxProblems && !slices.Contains(b.problems, text) {
		b.problems = append(b.problems, text)
	}
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// textURL does without base64, so that an export can find the session's tokens in the text and remove them.
func textURL(mediaType, text string) string {
	return "data:" + mediaType + ";charset=utf-8," + url.PathEscape(text)
}
