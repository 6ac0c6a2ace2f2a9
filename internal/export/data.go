package export

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"

	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

// A chart is what the server would answer to a page that asked for a chart's series.
type chart struct {
	Surface string        `json:"surface"`
	Key     string        `json:"key"`
	Answer  tables.Series `json:"answer"`
}

// put sets a value by its surface and then by its key.
func put[V any](all *map[string]map[string]V, ref surface.Ref, value V) {
	if *all == nil {
		*all = map[string]map[string]V{}
	}
	if (*all)[ref.Surface] == nil {
		(*all)[ref.Surface] = map[string]V{}
	}
	(*all)[ref.Surface][ref.Key] = value
}

// keepView adds the user's filters and sorts on a surface, without those of components that it no longer has.
func (e *embedder) keepView(f session.Surface) {
	stored := e.Session.View(f.ID)
	view := surface.View{Filters: f.Root.Active(stored.Filters), Tables: map[string]surface.TableView{}}
	for key, own := range stored.Tables {
		if f.Root.Find(key) != nil {
			view.Tables[key] = own
		}
	}
	if len(view.Filters)+len(view.Tables) == 0 {
		return
	}
	if e.Views == nil {
		e.Views = map[string]surface.View{}
	}
	e.Views[f.ID] = view
}

// data adds what a table, chart, metric or filters component shows under the user's filters. Its rows stay behind, and
// so do messages about its files, which name their folders.
func (e *embedder) data(q tables.Query, d surface.Data, n node) (any, error) {
	var names []string
	for _, path := range d.Source.Paths() {
		names = append(names, filepath.Base(path))
	}
	from := strings.Join(names, ", ")
	problem := func(missing bool) string {
		if missing {
			return unavailable(from)
		}
		return ""
	}
	for _, name := range []string{"source", "rows", "action"} {
		delete(n, name)
	}
	switch service := e.Source.Tables; d.Type {
	case "table":
		return e.table(q, d, n, from)
	case "chart":
		series, err := service.Series(q.Filtered)
		series.Problem, n["columns"] = problem(series.Plot == nil), json.RawMessage("[]")
		e.Charts = append(e.Charts, chart{q.Surface, q.Key, series})
		return n, err
	case "metric":
		metric, err := service.Metric(q.Filtered)
		metric.Problem = problem(metric.Figure == nil)
		delete(n, "columns")
		put(&e.Metrics, q.Ref, metric)
		return n, err
	default:
		facets, err := service.Facets(q.Filtered)
		for i := range facets {
			facets[i].Problem = problem(facets[i].Problem != "")
		}
		put(&e.Facets, q.Ref, facets)
		return n, err
	}
}

// table adds a table's rows, and says beneath it which files they are from.
func (e *embedder) table(q tables.Query, d surface.Data, n node, from string) (any, error) {
	rows, room := maxRows, min(e.room, maxTableBytes)
	if d.Source.Inline() {
		rows, room = surface.MaxRows, math.MaxInt // they are bounded as part of their surface
	}
	saved, size, err := e.Source.Tables.Save(q, rows, room)
	if err != nil {
		return nil, err
	}
	if len(saved.Window.Columns) == 0 {
		return caption(n, unavailable(from)), nil
	}
	saved.Window.State, saved.Window.Problem = "live", ""
	put(&e.contents.Tables, q.Ref, saved)
	if from == "" {
		return n, nil
	}
	e.room -= size
	children := []any{n, caption(n, "From "+from+".")}
	return map[string]any{"type": "stack", "key": q.Key + "/group", "direction": "vertical", "children": children}, nil
}
