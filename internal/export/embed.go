package export

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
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

// A chart is what the server would answer to a page that asked for a chart's series.
type chart struct {
	Surface string        `json:"surface"`
	Key     string        `json:"key"`
	Answer  tables.Series `json:"answer"`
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
	if data, ok := component.Data(); ok && data.Chart != nil {
		return n, e.chart(ref, n)
	} else if ok {
		return e.table(ref, n)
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
	if e.contents.Documents[ref.Surface] == nil {
		e.contents.Documents[ref.Surface] = map[string]json.RawMessage{}
	}
	encoded := jsonx.Marshal(content)
	e.contents.Documents[ref.Surface][ref.Key], e.room = encoded, e.room-len(encoded)
}

func (e *embedder) chart(ref surface.Ref, n node) error {
	series, err := e.Source.Tables.Series(tables.Filtered{Ref: ref})
	if err != nil {
		return err
	}
	if series.Plot == nil {
		series.Problem = unavailable(n.text("source"))
	} else {
		series.Problem = ""
	}
	e.Charts = append(e.Charts, chart{ref.Surface, ref.Key, series})
	for _, name := range []string{"source", "rows", "action"} {
		delete(n, name)
	}
	n["columns"] = json.RawMessage("[]")
	return nil
}

// table gives a table the rows of its file, and says beneath it how many of them there was room for.
func (e *embedder) table(ref surface.Ref, n node) (any, error) {
	path := n.text("source")
	if path == "" {
		return n, nil
	}
	// If not all rows fit, the first are those that the table starts with.
	query := tables.Query{Filtered: tables.Filtered{Ref: ref}}
	if sort := n["sort"]; sort != nil {
		if err := json.Unmarshal(sort, &query.Sort); err != nil {
			return nil, err
		}
	}
	w, err := e.Source.Tables.Window(query, 0, maxRows)
	if err != nil {
		return nil, err
	}
	if len(w.Columns) == 0 {
		return caption(n, unavailable(path)), nil
	}
	var rows []json.RawMessage
	for room := min(e.room, maxTableBytes); len(rows) < len(w.Rows); {
		row := jsonx.Marshal(w.Rows[len(rows)])
		if room -= len(row); room < 0 {
			break
		}
		rows, e.room = append(rows, row), e.room-len(row)
	}
	delete(n, "source")
	n["rows"] = jsonx.Marshal(append([]json.RawMessage{}, rows...))
	if !gjson.GetBytes(n["columns"], "0").Exists() {
		var columns []jsonx.Object
		for _, c := range w.Columns {
			columns = append(columns, jsonx.Object{}.With("key", c.Key).With("label", c.Key))
		}
		n["columns"] = jsonx.Marshal(columns)
	}
	note := "From " + filepath.Base(path) + "."
	if len(rows) < w.Total {
		note = fmt.Sprintf("Only the first %s of the %s rows in %s are in this export, and sorting and filtering cover those alone.",
			humanize.Comma(int64(len(rows))), humanize.Comma(int64(w.Total)), filepath.Base(path))
	}
	return map[string]any{"type": "stack", "key": ref.Key + "/group", "direction": "vertical", "children": []any{n, caption(n, note)}}, nil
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
