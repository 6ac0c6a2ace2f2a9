package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/easel/easel/internal/excerpt"
)

// A Chart says what to plot, by the names of columns.
type Chart struct {
	// Kind is line, area, bar, scatter or pie.
	Kind string
	X    string
	// Y may be empty if the rows are counted.
	Y []string
	// Series, if set, splits the rows by its cells.
	Series string
	// Aggregate is sum, avg, min, max or count, over the rows that share an x. Without one, the rows of a
	// category are added up, and on any other scale each row is a point.
	Aggregate string
}

// A Plot is a chart's series.
type Plot struct {
	// Scale is always category in a pie or heatmap.
	Scale      string   `json:"scale" ts:"'category' | 'number' | 'time'"`
	Categories []string `json:"categories"`
	Series     []Series `json:"series"`
	// Rows is how many rows it stands for.
	Rows int `json:"rows"`
	// Note tells the user what was left out or merged.
	Note string `json:"note,omitempty"`
	// Notes tell what was left out, merged or assumed.
	Notes []string `json:"notes,omitempty"`
	// Values has the cell that each category stands for, to filter by: "" for blanks, and null for a pie's Other.
	Values []*string `json:"values,omitempty" ts:"(string | null)[]"`
	// X and SeriesColumn are the keys of those columns, as a clause takes them.
	X            string `json:"x"`
	SeriesColumn string `json:"seriesColumn,omitempty"`
	// Bucket is what rows are grouped by: minute, hour, day, week, month, quarter, year, or a number's width.
	Bucket string `json:"bucket,omitempty"`
	// Step is how wide a bar's place is on a number or time scale.
	Step float64 `json:"step,omitempty"`
	// Zone is UTC if times were converted to that. Without it the cells name no zone, and times are as typed.
	Zone string `json:"zone,omitempty"`
	// Days is set if every time is a midnight.
	Days bool `json:"days,omitempty"`
	// Unit and XUnit are those of y and x, such as "ms", "%" or "$".
	Unit  string `json:"unit,omitempty"`
	XUnit string `json:"xUnit,omitempty"`
}

// A Series is one line of a [Plot].
type Series struct {
	Name string `json:"name"`
	// Value is its cell in the series column, if there is one.
	Value *string `json:"value,omitempty"`
	// Points each have an x, a y or nil for a gap, and the x cell as typed. By the plot's scale, x is an index into
	// the categories, a number, or milliseconds since the epoch. A time without a zone is read as UTC.
	// A bucket's label is where it starts, and it also has where the next does, both as a clause takes them.
	Points [][3]any `json:"points" ts:"[x: number, y: number | null, label: string, before?: string][]"`
}

// More than this cannot be told apart on a screen.
const (
	maxSeries = 24
	maxSlices = 12
	maxBars   = 600
	maxPoints = 2000
	maxLabel  = 200
)

// A point stands for one row, or for all that share its x.
type point struct {
	x, y float64 // y is NaN for a gap
	// row is the first of its rows, and count how many had a y.
	row, count uint32
}

// A track gathers the points of one series.
type track struct {
	name   string
	points []point
	byX    map[float64]int // nil unless rows are aggregated
}

// A plotter gathers a chart's points, from the rows that it has not seen yet.
type plotter struct {
	chart     Chart
	x, series int
	ys        []int
	// categorical is set if x is drawn as categories, although its cells may still have values to order them by.
	categorical bool

	seen       int
	categories map[string]float64 // for cells that are text, by first appearance
	tracks     []*track
	groups     map[string]int // where the tracks of each series cell start
	// unplaced and surplus count the rows that are left out: for their x, and for their series.
	unplaced, surplus int
	summed            bool
}

// CheckChart returns what keeps a chart from being plotted, without plotting it.
func (t *Table) CheckChart(c Chart) error {
	_, err := t.newPlotter(c)
	return err
}

func (t *Table) newPlotter(c Chart) (p *plotter, err error) {
	p = &plotter{chart: c, series: -1, categories: map[string]float64{}, groups: map[string]int{}}
	if p.x, err = t.Index(c.X); err != nil {
		return nil, err
	}
	if c.Series != "" {
		if p.series, err = t.Index(c.Series); err != nil {
			return nil, err
		}
	}
	for _, name := range c.Y {
		y, err := t.Index(name)
		if err != nil {
			return nil, err
		}
		if column := t.columns[y]; c.Aggregate != "count" && column.numbers == 0 && column.filled > 0 {
			return nil, fmt.Errorf(`the column %q has no numbers, but cells like %q; to count rows, set aggregate to "count"`,
				column.name, excerpt.Start(column.notNumber, 40))
		}
		p.ys = append(p.ys, y)
	}
	if len(p.ys) == 0 {
		p.ys, p.chart.Aggregate = []int{-1}, "count"
	}
	p.categorical = c.Kind == "bar" || c.Kind == "pie" || t.columns[p.x].reading.typ == Text
	return p, nil
}

// Plot returns a chart's series. Long ones are thinned, and keep their peaks.
func (t *Table) Plot(c Chart) (Plot, error) {
	if len(t.columns) == 0 {
		return Plot{Scale: "category", Categories: []string{}, Series: []Series{}}, nil
	}
	fresh, err := t.newPlotter(c)
	if err != nil {
		return Plot{}, err
	}
	p := t.plots.get(fmt.Sprintf("%q %d %d %d", c, fresh.x, fresh.series, fresh.ys), func() *plotter { return fresh })
	cells := make([]string, len(t.columns))
	for ; p.seen < len(t.rows); p.seen++ {
		t.syntax.split(t.rows[p.seen], cells)
		p.add(t, cells)
	}
	return p.plot(t), nil
}

func (p *plotter) add(t *Table, cells []string) {
	x, ok := p.place(t.columns[p.x].reading, cells[p.x])
	if !ok {
		p.unplaced++
		return
	}
	tracks := p.tracksOf(t, cells)
	if tracks == nil {
		p.surplus++
	}
	for i, track := range tracks {
		y, column := 1.0, p.ys[i]
		switch {
		case column < 0:
		case p.chart.Aggregate == "count":
			if isBlank(cells[column]) {
				y = 0
			}
		default:
			if y, ok = t.columns[column].reading.number(cells[column]); !ok {
				y = math.NaN()
			}
		}
		p.fold(track, x, y)
	}
}

// place returns where a cell lies along the x axis.
func (p *plotter) place(r reading, cell string) (float64, bool) {
	x, ok := r.value(cell)
	if ok || !p.categorical {
		return x, ok
	}
	if x, ok = p.categories[cell]; !ok {
		x = maxAmount * 1e10 * float64(len(p.categories)+1) // after any value
		p.categories[cell] = x
	}
	return x, true
}

// tracksOf returns a row's track for each y column, or nil if there are too many series.
func (p *plotter) tracksOf(t *Table, cells []string) []*track {
	group := ""
	if p.series >= 0 {
		group = cells[p.series]
	}
	start, ok := p.groups[group]
	if !ok {
		if start = len(p.tracks); start >= maxSeries {
			return nil
		}
		p.groups[group] = start
		for _, y := range p.ys {
			track := &track{name: p.name(t, group, y)}
			if p.chart.Aggregate != "" || p.categorical && p.chart.Kind != "scatter" {
				track.byX = map[float64]int{}
			}
			p.tracks = append(p.tracks, track)
		}
	}
	return p.tracks[start : start+len(p.ys)]
}

func (p *plotter) name(t *Table, group string, y int) string {
	var parts []string
	if p.series >= 0 {
		parts = append(parts, label(group))
	}
	if y >= 0 && (p.series < 0 || len(p.ys) > 1) {
		parts = append(parts, t.columns[y].name)
	}
	return cmp.Or(strings.Join(parts, " · "), "count")
}

func label(cell string) string { return cmp.Or(excerpt.Start(cell, maxLabel), "(blank)") }

// fold adds the current row's y to a track.
func (p *plotter) fold(tr *track, x, y float64) {
	i, ok := tr.byX[x]
	if !ok {
		i = len(tr.points)
		tr.points = append(tr.points, point{x: x, y: math.NaN(), row: uint32(p.seen)})
		if tr.byX != nil {
			tr.byX[x] = i
		}
	}
	if math.IsNaN(y) {
		return
	}
	pt := &tr.points[i]
	switch pt.count++; {
	case pt.count == 1:
		pt.y = y
	case p.chart.Aggregate == "min":
		pt.y = min(pt.y, y)
	case p.chart.Aggregate == "max":
		pt.y = max(pt.y, y)
	case p.chart.Aggregate == "avg":
		pt.y += (y - pt.y) / float64(pt.count)
	default:
		pt.y += y
		p.summed = p.chart.Aggregate == ""
	}
}

func (p *plotter) plot(t *Table) Plot {
	out := Plot{Scale: "number", Categories: []string{}, Series: []Series{}, Rows: len(t.rows)}
	if t.columns[p.x].reading.typ == Date {
		out.Scale = "time"
	}
	shown, notes := p.shown()
	labelOf := func(pt point) string {
		if pt.count == otherSlice {
			return "Other"
		}
		return label(t.syntax.cell(t.rows[pt.row], p.x))
	}
	var places []float64
	if p.categorical {
		all := map[float64]point{}
		for _, pt := range slices.Backward(slices.Concat(shown...)) {
			all[pt.x] = pt
		}
		out.Scale, places = "category", slices.Sorted(maps.Keys(all))
		for _, x := range places {
			out.Categories = append(out.Categories, labelOf(all[x]))
		}
	}
	for i, points := range shown {
		s := Series{Name: p.tracks[i].name, Points: make([][3]any, len(points))}
		for j, pt := range points {
			s.Points[j] = [3]any{pt.x, nil, labelOf(pt)}
			if p.categorical {
				s.Points[j][0], _ = slices.BinarySearch(places, pt.x)
			}
			if !math.IsNaN(pt.y) && !math.IsInf(pt.y, 0) {
				s.Points[j][1] = rounded(pt)
			}
		}
		out.Series = append(out.Series, s)
	}
	out.Note = strings.Join(notes, " ")
	return out
}

// shown returns the points of each track that are drawn, in order of x, and notes on what is not.
func (p *plotter) shown() (shown [][]point, notes []string) {
	byX := func(a, b point) int { return cmp.Compare(a.x, b.x) }
	for _, tr := range p.tracks {
		points := tr.points
		if !slices.IsSortedFunc(points, byX) {
			if tr.byX != nil {
				points = slices.Clone(points) // the track finds its points by position
			}
			slices.SortFunc(points, func(a, b point) int { return cmp.Or(byX(a, b), cmp.Compare(a.row, b.row)) })
		}
		shown = append(shown, points)
	}
	before := total(shown)
	switch p.chart.Kind {
	case "pie":
		shown = largestSlices(shown)
	case "scatter":
		shown = thinCloud(shown)
	case "bar":
		shown = thinLines(shown, maxBars)
	default:
		shown = thinLines(shown, maxPoints)
	}
	if after := total(shown); after < before && p.chart.Kind == "pie" {
		notes = append(notes, "The smallest slices are added up as Other.")
	} else if after < before {
		notes = append(notes, fmt.Sprintf("Thinned to %s of %s points, with the peaks kept.", counted(after), counted(before)))
	}
	if p.summed {
		notes = append(notes, fmt.Sprintf("Rows with the same %s are added up.", p.chart.X))
	}
	if p.unplaced > 0 {
		notes = append(notes, fmt.Sprintf("Rows left out for want of a readable %s: %s.", p.chart.X, counted(p.unplaced)))
	}
	if p.surplus > 0 {
		notes = append(notes, fmt.Sprintf("Only the first %d series are drawn.", len(p.tracks)))
	}
	return shown, notes
}

func total(tracks [][]point) (n int) {
	for _, points := range tracks {
		n += len(points)
	}
	return n
}

func counted(n int) string { return humanize.Comma(int64(n)) }

// rounded returns a point's y without the error that adding fractions leaves, as in 0.30000000000000004.
func rounded(pt point) float64 {
	if pt.count < 2 || pt.y == math.Trunc(pt.y) {
		return pt.y
	}
	y, _ := strconv.ParseFloat(strconv.FormatFloat(pt.y, 'g', 14, 64), 64)
	return y
}
