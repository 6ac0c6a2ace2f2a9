package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// A Plot is a chart's series.
type Plot struct {
	// Scale is always category in a pie or heatmap.
	Scale      string   `json:"scale" ts:"'category' | 'number' | 'time'"`
	Categories []string `json:"categories"`
	Series     []Series `json:"series"`
	// Rows is how many rows it stands for.
	Rows int `json:"rows"`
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
	Points [][]any `json:"points" ts:"[x: number, y: number | null, label: string, before?: string][]"`
}

// A point stands for one row, or for all that share its place.
type point struct {
	x, y float64 // y is NaN for a gap
	// at is its row, or else its place's slot.
	at uint64
}

// otherSlot is that of a pie's smallest slices together.
const otherSlot = math.MaxUint64

// Plot returns a chart's series over the rows that pass some clauses. Long ones are thinned, and keep their peaks.
// The caller must not change them.
func (t *Table) Plot(c Chart, clauses ...Clause) (Plot, error) {
	out := Plot{Scale: "category", Categories: []string{}, Series: []Series{}}
	if len(t.columns) == 0 {
		return out, nil
	}
	p, err := t.newPlotter(c)
	if err == nil {
		p.out = out
		key := fmt.Sprintf("%#v %#v", c, clauses)
		if !slices.Contains(t.plots.keys, key) {
			err = p.prepare()
		}
		if err == nil {
			out = t.plots.get(key, func() Plot { return p.plot(t.passing(clauses)) })
		}
	}
	return out, err
}

func (p *plotter) note(format string, args ...any) {
	p.out.Notes = append(p.out.Notes, fmt.Sprintf(format, args...))
}

func (p *plotter) plot(rows bitset) Plot {
	t, out := p.table, &p.out
	x := t.columns[p.x]
	out.Rows, out.X, out.XUnit, out.Zone = rows.count(), x.name, t.unit(p.x), x.zone()
	series := p.chooseSeries(rows)
	if p.eachRow() {
		p.plotRows(rows, series)
	} else {
		p.plotGroups(rows, series)
	}
	for i, y := range p.ys {
		if p.Aggregate == "count" || i > 0 && t.unit(y) != out.Unit {
			out.Unit = ""
			break
		}
		out.Unit = t.unit(y)
	}
	for _, a := range []*axis{p.xAxis, p.seriesAxis} {
		if first, second := a.lookalikes(); first != "" {
			p.note("%q and %q in %s differ only in case or accents, and are kept apart.", label(first), label(second), a.name)
		}
	}
	out.Notes = append(out.Notes, t.assumptions(p.used())...)
	return *out
}

func (p *plotter) used() []int {
	used := append([]int{p.x}, p.ys...)
	if p.series >= 0 {
		used = append(used, p.series)
	}
	return used
}

// ChartColumns returns the positions of the columns that a chart reads.
func (t *Table) ChartColumns(c Chart) []int {
	if p, err := t.newPlotter(c); err == nil {
		return p.used()
	}
	return nil
}

// chooseSeries adds the series to the plot, and returns the grouper that numbers their cells. If there are too many,
// it removes the rows of those that have the fewest.
func (p *plotter) chooseSeries(rows bitset) grouper {
	a := p.seriesAxis
	if a == nil {
		p.addSeries(nil)
		return grouper{1, func([]uint32, []uint64) {}}
	}
	p.out.SeriesColumn = a.name
	most := max(maxSeries/max(len(p.ys), 1), 1)
	if p.Kind == "heatmap" {
		most = maxHeatmapRows
	}
	found := p.table.groups(rows, []grouper{a.grouper}, nil)
	count := len(found)
	if count > most {
		slices.SortStableFunc(found, func(a, b group) int { return cmp.Compare(b.rows, a.rows) })
		found = found[:most]
		slices.SortFunc(found, func(a, b group) int { return cmp.Compare(a.key, b.key) })
		p.note("Only the %d series with the most rows are drawn, of %s.", most, counted(count))
	}
	numbers := slices.Repeat([]uint32{math.MaxUint32}, int(a.grouper.size))
	for i, g := range found {
		numbers[g.key] = uint32(i)
		p.addSeries(new(a.place(g.key)))
	}
	// From here on a word leads straight to its series.
	slots := make([]uint32, len(a.slots))
	for code, slot := range a.slots {
		slots[code] = numbers[slot]
	}
	if d := a.dictionary; count > most {
		for row, code := range d.codes {
			if slots[code] == math.MaxUint32 {
				rows.remove(row)
			}
		}
	}
	return byCode(a.dictionary, slots, max(len(found), 1))
}

// addSeries adds a series for each y, of the rows at a place of the series column or of all.
func (p *plotter) addSeries(at *place) {
	for j := range p.width() {
		var parts []string
		s := Series{Points: [][]any{}}
		if at != nil {
			parts, s.Value = append(parts, at.label), at.cell
		}
		if len(p.ys) > 1 || len(p.ys) == 1 && at == nil {
			parts = append(parts, p.table.columns[p.ys[j]].name)
		}
		s.Name = cmp.Or(strings.Join(parts, " · "), "count")
		p.out.Series = append(p.out.Series, s)
	}
}

// width is how many series each cell of the series column has.
func (p *plotter) width() int { return max(len(p.ys), 1) }

func (p *plotter) setScale(xs []float64) {
	if p.out.Scale = "number"; p.table.columns[p.x].reading.typ == Date {
		p.out.Scale, p.out.Days = "time", allMidnights(xs)
	}
}

// plotRows makes a point of each row.
func (p *plotter) plotRows(rows bitset, series grouper) {
	t, x := p.table, p.table.columns[p.x]
	if p.xValues != nil {
		before := rows.count()
		t.narrow(rows, []condition{{tests: []test{t.within(p.x, math.Inf(-1), math.Inf(1))}}})
		p.noteUnplaced(before - rows.count())
	}
	if count := rows.count(); p.Limit > 0 && count > p.Limit {
		by := &Sort{p.x, p.Descending}
		if p.sortBy >= 0 || p.sortBy == byAllYs {
			by.Column = p.ys[max(p.sortBy, 0)]
		}
		rows = t.limited(rows, p.Limit, by)
		p.noteLimit(p.Limit, count, "rows")
	}
	tracks, unreadable := make([][]point, len(p.out.Series)), make([]uint32, len(p.ys))
	keys, slots := make([]uint64, batchRows), make([]uint64, batchRows)
	for i := 0; p.series < 0 && i < len(tracks); i++ {
		tracks[i] = make([]point, 0, rows.count())
	}
	visit := func(batch []uint32) {
		clear(keys)
		clear(slots)
		if series.assign(batch, keys); p.xValues == nil {
			p.xAxis.grouper.assign(batch, slots)
		}
		for i, row := range batch {
			pt := point{x: float64(slots[i]), at: slots[i]}
			if p.xValues != nil {
				pt.x, pt.at = p.xValues[row], uint64(row)
			}
			for j, values := range p.yValues {
				track := &tracks[int(keys[i])*len(p.ys)+j]
				pt.y = values[row]
				*track, unreadable[j] = append(*track, pt), unreadable[j]+uint32(oneIf(isUnreadable(pt.y)))
			}
		}
	}
	if p.xValues == nil || p.inOrder(rows) {
		rows.batches(span{0, len(t.rows)}, visit)
	} else {
		for batch := range slices.Chunk(t.sorter(Sort{Column: p.x}).sorted(rows.list()), batchRows) {
			visit(batch)
		}
	}
	for j, n := range unreadable {
		p.out.Notes = append(p.out.Notes, t.unreadableNote(p.ys[j], int(n))...)
	}
	if p.xValues == nil {
		for _, track := range tracks {
			slices.SortStableFunc(track, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		}
		p.emit(p.thinned(tracks), p.xAxis.place)
		return
	}
	p.setScale(p.xValues)
	p.emit(p.thinned(tracks), func(row uint64) place { return place{label: x.labelOf(t.cell(int(row), p.x), p.xValues[row])} })
}

// inOrder reports whether x never falls along some rows, as in a log.
func (p *plotter) inOrder(rows bitset) bool {
	last := math.Inf(-1)
	for row, x := range p.xValues {
		if rows.has(row) {
			if x < last {
				return false
			}
			last = x
		}
	}
	return true
}

func (p *plotter) noteUnplaced(rows int) {
	if rows > 0 {
		p.note("Rows left out because %s is empty or unreadable: %s.", p.out.X, counted(rows))
	}
}

func (p *plotter) noteLimit(shown, all int, what string) {
	order := "in the order drawn"
	if p.sortBy != unsorted {
		order = fmt.Sprintf("by %s %s", direction(p.Descending), p.Sort)
	}
	p.note("The first %s of %s %s, %s.", counted(shown), counted(all), what, order)
}

func (p *plotter) thinned(tracks [][]point) [][]point {
	before := total(tracks)
	switch p.Kind {
	case "scatter":
		tracks = thinCloud(tracks)
	case "bar":
		tracks = thinLines(tracks, maxBars)
	case "line", "area":
		tracks = thinLines(tracks, maxPoints)
	}
	if after := total(tracks); after < before {
		p.note("Thinned to %s of %s points, with the peaks kept.", counted(after), counted(before))
	}
	return tracks
}

// emit gives the series their points. Among categories, an x only says which comes first.
func (p *plotter) emit(tracks [][]point, placeOf func(at uint64) place) {
	out := &p.out
	var xs []float64
	if out.Scale == "category" {
		slots := map[float64]uint64{}
		for _, pt := range slices.Concat(tracks...) {
			slots[pt.x] = pt.at
		}
		xs = slices.Sorted(maps.Keys(slots))
		for _, x := range xs {
			at := placeOf(slots[x])
			out.Categories, out.Values = append(out.Categories, at.label), append(out.Values, at.cell)
		}
	}
	for i, points := range tracks {
		for _, pt := range points {
			at := placeOf(pt.at)
			drawn := []any{pt.x, nil, at.label}
			if xs != nil {
				drawn[0], _ = slices.BinarySearch(xs, pt.x)
			}
			if !math.IsNaN(pt.y) && !math.IsInf(pt.y, 0) {
				drawn[1] = pt.y
			}
			if at.before != "" {
				drawn = append(drawn, at.before)
			}
			out.Series[i].Points = append(out.Series[i].Points, drawn)
		}
	}
}

// Listed returns the plot's points in the order drawn, as [x, y], or [x, y, series] if there are several.
// An x is its label, or a time in ISO 8601.
func (p *Plot) Listed() (rows [][]any) {
	for _, s := range p.Series {
		for _, pt := range s.Points {
			row := []any{pt[2], pt[1], s.Name}
			if p.Scale == "time" {
				iso := isoTime(pt[0].(float64), p.Days)
				if row[0] = iso; p.Zone != "" && !p.Days {
					row[0] = iso + "Z"
				}
			}
			rows = append(rows, row[:2+min(len(p.Series)-1, 1)])
		}
	}
	return rows
}

func total(tracks [][]point) (n int) {
	for _, points := range tracks {
		n += len(points)
	}
	return n
}

func counted(n int) string { return humanize.Comma(int64(n)) }
