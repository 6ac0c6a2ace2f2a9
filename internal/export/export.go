// Package export saves a surface, or a whole session, as one HTML file.
//
// The file draws with the page's own components and needs no server: what a surface takes from files is in
// it, and so are the libraries that it uses and no others. It holds none of the session's tokens, and its
// policy keeps it and its html components from the network. ui/src/export is the script that reads it.
package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/diff"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

// A Source is a session, and the way to the files that its surfaces name.
type Source struct {
	Session   *session.Session
	Info      store.Info
	Tables    *tables.Service
	Folders   files.Folders
	Diffs     *diff.Service
	Documents document.Readers
	// OwnerToken returns the token that opens every session, if there is one yet.
	OwnerToken func() string
	Reviews    *review.Service
}

// A File is an export.
type File struct {
	// Name is what to call it.
	Name string `json:"name"`
	HTML string `json:"html"`
}

// contents is what an export shows.
type contents struct {
	Title string `json:"title"`
	At    int64  `json:"at"`
	// Whole is set if it is a session, and not one surface.
	Whole    bool              `json:"whole"`
	Surfaces []jsonx.Object    `json:"surfaces" ts:"Surface[] | null"`
	Entries  []json.RawMessage `json:"entries" ts:"Entry[] | null"`
	Charts   []chart           `json:"charts" ts:"ExportedChart[] | null"`
	// Views has the user's filters and sorts as they were, by surface. Tables, Metrics and Facets are by surface, then key.
	Views   map[string]surface.View              `json:"views,omitempty"`
	Tables  map[string]map[string]tables.Saved   `json:"tables,omitempty"`
	Metrics map[string]map[string]tables.Metric  `json:"metrics,omitempty"`
	Facets  map[string]map[string][]tables.Facet `json:"facets,omitempty"`
	// Documents has the content that the server reads for a component, by its surface and then by its key.
	// The chat's diffs are under "", by their entry's seq and their index in its content, as in "12 0".
	Documents map[string]map[string]json.RawMessage `json:"documents"`
	Reviews   []review.Saved                        `json:"reviews,omitempty"`
	// Canvases counts the open canvases of extensions, which are not in it.
	Canvases int `json:"canvases,omitempty"`
	// Frame is the document of an html component's outer frame, if there is one.
	Frame string `json:"frame,omitempty"`
}

// File exports the surface with an id, or for "" the whole session.
func (s Source) File(ctx context.Context, surfaceID string) (File, error) {
	e := &embedder{Source: s, room: maxBytes, uses: map[surface.Asset]bool{}}
	e.contents = contents{Title: filepath.Base(s.Info.Project), At: time.Now().UnixMilli(), Whole: surfaceID == ""}
	e.contents.Documents = map[string]map[string]json.RawMessage{}
	name := e.Title + "-" + s.Info.Name
	surfaces := s.Session.Surfaces()
	if e.Whole {
		e.addTimeline(ctx)
		if len(surfaces)+len(e.Entries) == 0 {
			return File{}, fault.New(session.CodeSurfaceNotFound, "Session %q has nothing to export yet.", s.Info.Name)
		}
	} else {
		f, _, err := s.Session.Read(surfaceID)
		if err != nil {
			return File{}, err
		}
		surfaces, e.Title, name = []session.Surface{f}, f.Title, f.ID
		e.addAnswers(f)
	}
	for _, f := range surfaces {
		e.keepView(f)
		root, err := e.embed(ctx, f.ID, f.Root.Root())
		if err != nil {
			return File{}, err
		}
		e.Surfaces = append(e.Surfaces, jsonx.Object{}.
			With("id", f.ID).With("title", f.Title).With("target", f.Target).With("revision", f.Revision).With("seq", f.Seq).
			With("waited", f.Waited).With("drawn", f.Drawn).With("reworded", f.Reworded).With("root", root))
	}
	e.addReviews(ctx, surfaceID)
	// An agent may well have drawn the page's link, or read it from a file.
	t := s.Info.Tokens
	redact := strings.NewReplacer(t.Owner, removed, t.Viewer, removed, t.Caller, removed, cmp.Or(s.OwnerToken(), t.Owner), removed)
	html, err := e.html(redact)
	return File{Name: fileName(redact.Replace(name)), HTML: html}, err
}

const removed = "removed"

// addTimeline takes the conversation from what a page would be sent. It leaves out notices and the calls of
// display tools, which are about the running session, and can hold the addresses of extensions' canvases.
func (e *embedder) addTimeline(ctx context.Context) {
	page := e.Session.Observe()
	defer page.Disconnect()
	for _, event := range page.Events() {
		e.Canvases += int(gjson.GetBytes(event, "canvases.#").Int())
		for _, entry := range gjson.GetBytes(event, "entries").ForEach {
			if entry.Get("kind").Str == "notice" || entry.Get("data.display").Bool() {
				continue
			}
			e.Entries = append(e.Entries, json.RawMessage(entry.Raw))
			e.use(surface.AssetsIn(entry))
			for part, content := range e.Diffs.ExportChat(ctx, []byte(entry.Get("data").Raw), e.room) {
				e.keep(surface.Ref{Key: fmt.Sprint(entry.Get("seq").Int(), part)}, content)
				e.uses[surface.Highlighter] = true
			}
		}
	}
}

// addReviews takes the threads, with the libraries that their markdown needs.
func (e *embedder) addReviews(ctx context.Context, surfaceID string) {
	e.contents.Reviews = e.Source.Reviews.Export(ctx, surfaceID)
	for _, saved := range e.contents.Reviews {
		for _, thread := range saved.Threads {
			for _, comment := range thread.Comments {
				e.use(surface.AssetsFor(comment.Text))
			}
		}
	}
}

// addAnswers takes from the timeline what the forms and buttons of one surface show as their answers, and no more.
func (e *embedder) addAnswers(f session.Surface) {
	for _, m := range e.Session.Answers(f) {
		e.Entries = append(e.Entries, jsonx.Marshal(m))
	}
}

var unsafeInName = lazy.Regexp(`[^\pL\pN_]+`)

// fileName makes any text a name that every system takes.
func fileName(text string) string {
	name := []rune(strings.Trim(unsafeInName().ReplaceAllString(text, "-"), "-"))
	if len(name) == 0 {
		return "easel.html"
	}
	return string(name[:min(len(name), 60)]) + ".html"
}
