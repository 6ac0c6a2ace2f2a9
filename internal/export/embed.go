package export

import (
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// How much an export takes from files, so that a browser can still open it.
const (
	maxRows       = 100_000
	maxTableBytes = 16 << 20
	maxBytes      = 96 << 20
)

// An embedder makes components independent of the server.
type embedder struct {
	Source
	contents
	// room is how many more bytes may come from files.
	room int
	uses map[surface.Asset]bool
}

// A node is a component, with the values that nothing here reads left as they are.
type node map[string]json.RawMessage

func (n node) text(name string) string { return gjson.ParseBytes(n[name]).Str }

func (e *embedder) use(assets []surface.Asset) {
	for _, asset := range assets {
		e.uses[asset] = true
	}
}

// embed returns a component as an export holds it.
func (e *embedder) embed(ctx context.Context, surfaceID string, component *surface.Node) (any, error) {
	n, ref := node(component.Public()), surface.Ref{Surface: surfaceID, Key: component.Key()}
	e.use(component.Assets())
	if data, ok := component.Data(); ok || component.FilterFields() != nil {
		return e.data(e.Source.Tables.Stored(ref, data), data, n)
	}
	if file, ok := component.Image(); ok {
		return e.image(n, file), nil
	}
	if reader := e.Source.Documents[component.Type()]; reader != nil {
		return n, e.content(ctx, reader, ref, component, n)
	}
	if component.Children() != nil {
		children := []any{}
		for _, child := range component.Children() {
			embedded, err := e.embed(ctx, surfaceID, child)
			if err != nil {
				return nil, err
			}
			children = append(children, embedded)
		}
		n["children"] = jsonx.Marshal(children)
	}
	return n, nil
}

// content adds what the server reads for a component. Of its file, the export names no folder.
func (e *embedder) content(ctx context.Context, r document.Reader, ref surface.Ref, component *surface.Node, n node) error {
	exported, err := r.Export(ctx, ref, component, e.room)
	if err != nil {
		return err
	}
	if file, ok := component.File(); ok {
		n["source"] = jsonx.Marshal(filepath.Base(file.Path))
	}
	e.use(exported.Assets)
	if exported.Content != nil {
		e.keep(ref, exported.Content)
	}
	return nil
}

func (e *embedder) keep(ref surface.Ref, content any) {
	encoded := jsonx.Marshal(content)
	put(&e.contents.Documents, ref, encoded)
	e.room -= len(encoded)
}

func (e *embedder) image(n node, file surface.File) any {
	path := file.Path
	p, err := e.Folders.From(file.Dir).ReadImage(path, "")
	if err != nil && fault.From(err).Code != fault.LimitExceeded {
		return caption(n, unavailable(path))
	}
	if err != nil || len(p.URL) > e.room {
		return caption(n, "There was no room for "+filepath.Base(path)+" in this export.")
	}
	e.room -= len(p.URL)
	n["src"] = jsonx.Marshal(p.URL)
	if n["alt"] == nil && n["caption"] == nil {
		n["alt"] = jsonx.Marshal(filepath.Base(path))
	}
	return n
}

// caption returns a note on a component.
func caption(about node, text string) any {
	return map[string]string{"type": "text", "key": about.text("key") + "/note", "variant": "caption", "content": text}
}

// unavailable names a file and not its folder, which says more about the machine than a reader should learn.
func unavailable(path string) string {
	if path == "" {
		return "There was no data when this was exported."
	}
	return filepath.Base(path) + " was empty, or could not be read, when this was exported."
}
