package dataset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/easel/easel/internal/dataset"
)

func TestPlot(t *testing.T) {
	table := read(t, "a.csv", "day;os;cost\n14.01.1970;mac;1.000,5\n02.01.1970;linux;0,1\n02.01.1970;linux;0,2\n03.01.1970;mac;n/a\n",
		dataset.Options{})
	cost := []string{"cost"}
	for _, c := range []struct {
		chart dataset.Chart
		want  string
	}{
		{dataset.Chart{Kind: "bar", X: "os", Y: cost}, "category [{cost [[0 1000.5 mac] [1 0.3 linux]]}]"},
		{dataset.Chart{Kind: "bar", X: "OS", Y: cost, Aggregate: "avg"}, "category [{cost [[0 1000.5 mac] [1 0.15 linux]]}]"},
		{dataset.Chart{Kind: "pie", X: "os"}, "category [{count [[0 2 mac] [1 2 linux]]}]"},
		{
			dataset.Chart{Kind: "line", X: "day", Y: cost, Series: "os", Aggregate: "max"},
			"time [{mac [[1.728e+08 <nil> 03.01.1970] [1.1232e+09 1000.5 14.01.1970]]} {linux [[8.64e+07 0.2 02.01.1970]]}]",
		},
	} {
		plot, err := table.Plot(c.chart)
		check(t, err)
		same(t, c.want, fmt.Sprint(plot.Scale, " ", plot.Series))
	}
	for y, want := range map[string]string{"os": "has no numbers", "price": `the columns are "day", "os", "cost"`} {
		if _, err := table.Plot(dataset.Chart{X: "day", Y: []string{y}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThinningKeepsPeaks(t *testing.T) {
	peaks := map[int]float64{1234: 900, 17_001: -900, 29_998: 500}
	lines := []string{"x,y"}
	for x := range 30_000 {
		lines = append(lines, fmt.Sprint(x, ",", peaks[x]+float64(x%7)))
	}
	table := read(t, "a.csv", strings.Join(lines, "\n"), dataset.Options{})
	for _, kind := range []string{"line", "bar", "scatter"} {
		plot, err := table.Plot(dataset.Chart{Kind: kind, X: "x", Y: []string{"y"}})
		check(t, err)
		points := plot.Series[0].Points
		if len(points) > 2100 || !strings.Contains(plot.Note, "Thinned") {
			t.Errorf("%s: %d points, with the note %q", kind, len(points), plot.Note)
		}
		for x := range peaks {
			if !slices.ContainsFunc(points, func(p [3]any) bool { return p[2] == fmt.Sprint(x) }) {
				t.Errorf("%s: the peak at %d is lost", kind, x)
			}
		}
	}
}
