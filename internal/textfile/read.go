package textfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/surface"
)

// Limits. The lines are those shown, and the pictures those of one text.
const (
	maxFileBytes    = 16 << 20
	maxLines        = 200_000
	maxPictures     = 300
	maxPictureBytes = 48 << 20
)

// The formats.
const (
	markdown = "markdown"
	code     = "code"
	picture  = "picture"
)

// A TextFile is a text as the page gets it. For a component's own content, it has the pictures alone.
type TextFile struct {
	// Name is the file's path in the project, or else its name.
	Name   string `json:"name"`
	Format string `json:"format" ts:"'markdown' | 'code' | 'picture'"`
	// Language is a language's name or a file extension.
	Language string `json:"language"`
	// Text has the lines from FirstLine to LastLine, with a line feed between them. The file has Lines in all.
	Text      string `json:"text"`
	FirstLine int    `json:"first_line"`
	LastLine  int    `json:"last_line"`
	Lines     int    `json:"lines"`
	// Pictures are those that markdown embeds, by their paths in it. A file that is itself one has it under its Name.
	Pictures map[string]Picture `json:"pictures"`
	// Version changes when any of this does.
	Version string `json:"version"`

	// folder is where its relative paths start.
	folder string
	inline bool
}

// A Picture has a data URL, or else says why it cannot be shown.
type Picture struct {
	URL     string `json:"url,omitempty"`
	Problem string `json:"problem,omitempty"`
}

type reader struct {
	folders files.Folders
	// follow is told of each file before it is read.
	follow func(path string)
}

// component returns what a component shows, as yet without pictures.
func (r reader) component(n *surface.Node) (*TextFile, error) {
	file, named := n.File()
	variant, language := n.Field("variant").Str, n.Field("language").Str
	if !named {
		t := &TextFile{Format: code, Text: n.Field("content").Str, Pictures: map[string]Picture{}, folder: r.folders.Base, inline: true}
		if variant == "body" {
			t.Format = markdown
		}
		return t, nil
	}
	first, last := n.Lines()
	t, err := r.file(file.Path, language, first, last)
	if err == nil && variant == "code" {
		t.Format = code
	}
	return t, err
}

// linked returns the file that a link in a text leads to.
func (r reader) linked(from *TextFile, link string) (*TextFile, error) {
	if !slices.Contains(from.addresses().links, link) {
		return nil, fault.New(files.CodeFileNotAllowed, "%s has no link to %q.", cmp.Or(from.Name, "The text"), link)
	}
	path := r.resolve(from, link)
	// As on GitHub, a folder shows its README.
	if readme := filepath.Join(path, "README.md"); r.folders.Stat(readme) != nil {
		path = readme
	}
	r.follow(path)
	if image, err := r.folders.ReadImage(path, ""); err == nil {
		name := r.folders.Name(path)
		pictures := map[string]Picture{name: {URL: image.URL}}
		return &TextFile{Name: name, Format: picture, Pictures: pictures, Version: image.Version, folder: r.folders.Folder(path)}, nil
	}
	return r.file(path, "", 0, 0)
}

func (r reader) resolve(from *TextFile, path string) string {
	// A model that writes a text names files as its tools do.
	if from.inline && filepath.IsAbs(path) && r.folders.Stat(path) != nil {
		return path
	}
	return r.folders.Linked(from.folder, path)
}

// file reads the lines from first to last, where 0 is an open end.
func (r reader) file(path, language string, first, last int) (*TextFile, error) {
	r.follow(path)
	text, _, err := r.folders.ReadText(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	t := &TextFile{
		Name: r.folders.Name(path), Format: code, Language: cmp.Or(language, languageOf(path)), FirstLine: max(first, 1),
		Pictures: map[string]Picture{}, folder: r.folders.Folder(path),
	}
	if slices.Contains([]string{"md", "markdown", "mdown", "mkd"}, t.Language) {
		t.Format, t.Language = markdown, markdown
	}
	start, end := 0, 0
	for line := range strings.Lines(text) {
		if t.Lines++; t.Lines < first {
			start += len(line)
		}
		if last == 0 || t.Lines <= last {
			t.LastLine, end = t.Lines, end+len(line)
		}
	}
	if first > t.Lines {
		return nil, fault.New(surface.CodeInvalid, `"lines" starts at %d, past the end of %q, which has %d lines.`, first, path, t.Lines)
	}
	if shown := t.LastLine - t.FirstLine + 1; shown > maxLines {
		return nil, fault.New(fault.LimitExceeded, `%q has %d lines to show; the limit is %d. Name fewer with "lines", or show it as a log.`,
			path, shown, maxLines)
	}
	t.Text = strings.TrimSuffix(text[start:end], "\n")
	return t, nil
}

// languageOf returns a file's extension, or the name of one that is known by that.
func languageOf(path string) string {
	name := strings.ToLower(filepath.Base(path))
	extension := strings.TrimPrefix(filepath.Ext(name), ".")
	switch stem, _, _ := strings.Cut(name, "."); {
	case extension == "" || stem == "dockerfile" && extension != "md":
		return stem
	case extension == "htm" || extension == "vue" || extension == "svelte":
		return "html"
	case extension == "bashrc" || extension == "zshrc":
		return "bash"
	}
	return extension
}

// finish adds the pictures that fit in room bytes, and the version.
func (r reader) finish(t *TextFile, room int) {
	version := sha256.New()
	for i, path := range t.addresses().pictures {
		p := Picture{Problem: fmt.Sprintf("A text shows at most %d pictures, of %d MiB together.", maxPictures, maxPictureBytes>>20)}
		if i < maxPictures && room > 0 {
			file := r.resolve(t, path)
			r.follow(file)
			if image, err := r.folders.ReadImage(file, ""); err != nil {
				p.Problem = fault.From(err).Message
			} else if room -= len(image.URL); room >= 0 {
				p = Picture{URL: image.URL}
				fmt.Fprintln(version, image.Version)
			}
		}
		t.Pictures[path] = p
		fmt.Fprintln(version, path, p.Problem)
	}
	if t.inline {
		t.Text = ""
	}
	fmt.Fprintln(version, t.Version, t.Name, t.Format, t.Language, t.FirstLine, t.LastLine, t.Lines, t.Text)
	t.Version = hex.EncodeToString(version.Sum(nil)[:12])
}
