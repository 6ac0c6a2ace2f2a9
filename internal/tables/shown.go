package tables

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// Shown is what a table, chart or metric shows under the user's filters and sort, for the agent.
type Shown struct {
	Columns []string `json:"columns"`
	// Rows are the first of as many as Total.
	Rows  [][]any       `json:"rows"`
	Total int           `json:"total"`
	Sort  *surface.Sort `json:"sort,omitempty"`
	Unit  string        `json:"unit,omitempty"`
	// Notes also say what could be read in another way, and what is wrong with the source.
	Notes []string `json:"notes,omitempty"`
	// Unfiltered has the columns of the active filters that do not apply to it.
	Unfiltered []string `json:"unfiltered,omitempty"`
}

const shownRows = 50

// Shown returns what the component with an id shows, in about budget bytes of JSON at most.
func (s *Service) Shown(f session.Surface, id string, budget int) (out Shown, err error) {
	n := f.Root.WithID(id)
	d, hasRows := n.Data()
	ref := surface.Ref{Surface: f.ID, Key: d.Key}
	switch q := s.Stored(ref, d); {
	case n != nil && n.Type() == "metric" && !hasRows:
		out = Shown{Columns: []string{"value"}, Rows: [][]any{{written(n.Field("value").Str)}}, Total: 1, Unit: n.Field("unit").Str}
	case !hasRows:
		return out, noSuchData(f, id)
	case d.Chart != nil:
		out, err = s.shownByChart(q.Filtered, d.Chart)
	case d.Metric != nil:
		out, err = s.shownByMetric(q.Filtered)
	default:
		out, err = s.shownByTable(q)
	}
	out.Notes = slices.DeleteFunc(out.Notes, func(note string) bool { return note == "" })
	out.Rows = append([][]any{}, out.Rows[:min(len(out.Rows), shownRows)]...)
	out.fit(budget)
	return out, err
}

func noSuchData(f session.Surface, id string) error {
	var ids []string
	for _, d := range f.Root.Data() {
		if d.ID != "" && len(ids) < 20 {
			ids = append(ids, d.ID)
		}
	}
	advice := `None there has an "id"; draw it with one.`
	if len(ids) > 0 {
		advice = "Those there are " + strings.Join(ids, ", ") + "."
	}
	return fault.New(fault.InvalidArgument, "Surface %q has no table, chart or metric with the id %.60q. %s", f.ID, id, advice)
}

// written returns a metric's own value as a number, if it is one.
func written(value string) any {
	if gjson.Valid(value) && gjson.Parse(value).Type == gjson.Number {
		return json.RawMessage(value)
	}
	return value
}

func (s *Service) shownByChart(q Filtered, c *surface.Chart) (Shown, error) {
	series, err := s.Series(q)
	out := Shown{Columns: []string{c.X, "count"}, Notes: append(series.Doubts, series.Problem), Unfiltered: series.Unfiltered}
	if len(c.Y) == 1 {
		out.Columns[1] = c.Y[0]
	} else if len(c.Y) > 1 {
		out.Columns[1] = "value"
	}
	if plot := series.Plot; plot != nil {
		out.Rows, out.Unit, out.Notes = plot.Listed(), plot.Unit, slices.Concat(plot.Notes, out.Notes)
		if out.Total = len(out.Rows); len(plot.Series) > 1 {
			out.Columns = append(out.Columns, cmp.Or(plot.SeriesColumn, "series"))
		}
	}
	return out, err
}

func (s *Service) shownByMetric(q Filtered) (Shown, error) {
	m, err := s.Metric(q)
	out := Shown{Columns: []string{"value"}, Notes: append(m.Doubts, m.Problem), Unfiltered: m.Unfiltered}
	if f := m.Figure; f != nil {
		out.Rows, out.Total, out.Unit, out.Notes = [][]any{{f.Value}}, 1, f.Unit, slices.Concat(f.Notes, out.Notes)
	}
	return out, err
}

func (s *Service) shownByTable(q Query) (out Shown, err error) {
	err = s.withWindow(q, func(w Window, d surface.Data, t *dataset.Table, r resolved) {
		out = Shown{Columns: []string{}, Total: w.Count, Sort: q.Sort, Unfiltered: w.Unfiltered}
		out.Notes = slices.Concat(w.Notes, w.Doubts, []string{w.Hint, w.Problem})
		if w.State == "gone" {
			out.Notes = append(out.Notes, d.Source.Name()+" is gone. These are the last rows that it had.")
		}
		if t == nil {
			return
		}
		for _, c := range r.shown {
			if !slices.Contains(q.Hidden, c.Key) {
				out.Columns = append(out.Columns, c.Key)
			}
		}
		rows, _ := t.Window(r.Query, 0, shownRows)
		for _, row := range rows {
			cells := []any{}
			for _, cell := range clipped(t.Cells(row, r.Columns), maxCellBytes) {
				cells = append(cells, cell)
			}
			out.Rows = append(out.Rows, cells)
		}
	})
	return out, err
}

// fit shortens long cells, and then leaves out the last rows, until all takes no more than a budget.
func (out *Shown) fit(budget int) {
	const shortest = 100
	fits := func() bool { return len(jsonx.Marshal(out)) <= budget }
	if fits() {
		return
	}
	out.Notes = append(out.Notes, "For want of room, long cells are cut and later rows may be left out.")
	for most := maxCellBytes / 2; most >= shortest && !fits(); most /= 2 {
		for _, row := range out.Rows {
			for i, cell := range row {
				if text, ok := cell.(string); ok {
					row[i] = excerpt.Start(text, most)
				}
			}
		}
	}
	for len(out.Rows) > 1 && !fits() {
		out.Rows = out.Rows[:len(out.Rows)-1]
	}
}
