package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Chart says what to plot, by the names of columns.
type Chart struct {
	// Kind is line, area, bar, scatter, pie, histogram or heatmap.
	Kind string
	X    string
	// Y may be empty if the rows are counted.
	Y []string
	// Series, if set, splits the rows by its cells.
	Series string
	// Aggregate is sum, avg, min, max or count, over the rows that share an x. Without one, each row of a line or a
	// scatter on a scale is a point, and elsewhere rows are added up.
	Aggregate string
	// Bucket is a period from minute to year, or a width. Rows then share an x if they share a bucket.
	Bucket string
	// Sort names x or a y to order by, and Limit keeps that many of the first places.
	Sort       string
	Descending bool
	Limit      int
	Stacked    bool
}

// More than this cannot be told apart on a screen.
const (
	maxSeries      = 24
	maxHeatmapRows = 100
	maxSlices      = 12
	maxBars        = 600
	maxPoints      = 2000
)

// What a chart may be sorted by, other than one of its ys.
const (
	unsorted = -1 - iota
	byX
	byAllYs
)

// A plotter makes one plot.
type plotter struct {
	table *Table
	Chart
	x, series int
	ys        []int
	sortBy    int
	// xAxis is nil if each row is a point, and seriesAxis if there is no such column.
	xAxis, seriesAxis *axis
	xValues           []float64
	yValues           [][]float64

	out Plot
}

func (t *Table) newPlotter(c Chart) (p *plotter, err error) {
	p = &plotter{table: t, Chart: c, series: -1}
	if p.x, err = t.Index(c.X); err != nil {
		return nil, err
	}
	if c.Series != "" {
		if p.series, err = t.Index(c.Series); err != nil {
			return nil, err
		}
	}
	for _, name := range c.Y {
		y, err := t.measured(name, c.Aggregate)
		if err != nil {
			return nil, err
		}
		p.ys = append(p.ys, y)
	}
	if len(p.ys) == 0 {
		p.Aggregate = "count"
	}
	if x := t.columns[p.x]; c.Bucket != "" {
		_, err = bucketsNamed(c.Bucket, x)
	} else if c.Kind == "histogram" && x.reading.typ == Text && x.filled > 0 {
		err = fmt.Errorf(`a histogram needs numbers or dates, and %q has text such as %q; to count each value, set kind to "bar"`,
			x.name, x.example())
	}
	return p, cmp.Or(err, p.findSort())
}

// measured returns the position of a column that an aggregate can be taken of.
func (t *Table) measured(name, aggregate string) (int, error) {
	y, err := t.Index(name)
	if err != nil {
		return y, err
	}
	if c := t.columns[y]; aggregate != "count" && c.numbers == 0 && c.filled > 0 {
		return y, fmt.Errorf(`the column %q has no numbers, but cells like %q; to count rows, set aggregate to "count"`, c.name, c.example())
	}
	return y, nil
}

// amounts returns the vector that an aggregate of a column is taken from.
func (l *load) amounts(column int, aggregate string) *vector {
	r := l.table.columns[column].reading
	if aggregate != "count" {
		r = r.asNumbers()
	}
	return l.vector(column, r)
}

func (p *plotter) findSort() error {
	column, err := p.table.Index(p.Sort)
	switch word := strings.ToLower(p.Sort); {
	case p.Sort == "":
		p.sortBy = unsorted
	case err == nil && slices.Contains(p.ys, column):
		p.sortBy = slices.Index(p.ys, column)
	case err == nil && column == p.x, word == "x":
		p.sortBy = byX
	case word == "y", word == "value", word == "total", word == p.Aggregate:
		p.sortBy = byAllYs
	default:
		return fmt.Errorf(`a chart sorts by its x, by one of its y columns, or by "y" for what is drawn, and %q is none of them`, p.Sort)
	}
	return nil
}

// onScale reports whether the x column has values that a distance along the axis can stand for.
func (p *plotter) onScale() bool {
	x := p.table.columns[p.x]
	switch {
	case p.Kind == "pie" || p.Kind == "heatmap":
		return false
	case p.Bucket != "" || p.Kind == "histogram":
		return true
	case x.reading.typ != Number:
		return x.reading.typ == Date
	case p.Kind == "bar":
		return !x.labels() && len(x.amounts.units) == 0
	}
	return p.Kind == "scatter" || !x.long && x.reading.scale.clock != hoursClock
}

// reordered reports whether the sort puts the places in another order than their scale has. On a line with a limit it
// only picks them.
func (p *plotter) reordered() bool {
	if p.sortBy == unsorted || p.sortBy == byX && !p.Descending || p.Kind == "scatter" {
		return false
	}
	return p.Limit == 0 || p.Kind != "line" && p.Kind != "area"
}

// eachRow reports whether each row is a point of its own.
func (p *plotter) eachRow() bool {
	if p.Aggregate != "" || p.Bucket != "" {
		return false
	}
	return p.Kind == "scatter" || (p.Kind == "line" || p.Kind == "area") && p.onScale() && !p.Stacked && !p.reordered()
}

// prepare builds the columns that the chart needs, and its axes.
func (p *plotter) prepare() (err error) {
	t := p.table
	l, x := load{table: t}, t.columns[p.x]
	var xVector *vector
	var xWords, seriesWords *dictionary
	if p.Bucket != "" || p.Kind == "histogram" || p.eachRow() && p.onScale() {
		xVector = l.vector(p.x, x.reading)
	} else {
		xWords = l.dictionary(p.x)
	}
	if p.series >= 0 {
		seriesWords = l.dictionary(p.series)
	}
	var ys []*vector
	for _, y := range p.ys {
		ys = append(ys, l.amounts(y, p.Aggregate))
	}
	l.run()
	for _, y := range ys {
		p.yValues = append(p.yValues, y.values)
	}
	if seriesWords != nil {
		p.seriesAxis = axisOfCells(t.columns[p.series], seriesWords)
	}
	switch {
	case xWords != nil:
		p.xAxis = axisOfCells(x, xWords)
	case p.Bucket != "":
		b, _ := bucketsNamed(p.Bucket, x) // newPlotter has checked it
		p.xAxis, err = axisOfBuckets(x, b, xVector)
	case p.Kind == "histogram":
		wanted := min(max(int(3*math.Cbrt(float64(t.Len()))), 8), 60)
		p.xAxis, err = axisOfBuckets(x, bucketsFor(xVector, wanted), xVector)
	default:
		p.xValues = xVector.values
	}
	if err == nil && p.Kind == "histogram" && p.xAxis.buckets.count > maxPoints {
		b := p.xAxis.buckets
		err = fmt.Errorf("a bucket of %s gives %s bins, and a histogram has %s at most", b.name, counted(int(b.count)), counted(maxPoints))
	}
	return err
}
