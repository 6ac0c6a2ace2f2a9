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
		var series []string
		for _, s := range plot.Series {
			series = append(series, fmt.Sprintf("{%s %v}", s.Name, s.Points))
		}
		same(t, c.want, fmt.Sprint(plot.Scale, " ", series))
	}
	for y, want := range map[string]string{"os": "has no numbers", "price": `the columns are "day", "os", "cost"`} {
		if _, err := table.Plot(dataset.Chart{X: "day", Y: []string{y}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// lines reads a file whose lines are separated by | and whose cells are by tabs or semicolons.
func lines(t *testing.T, text string) *dataset.Table {
	t.Helper()
	return read(t, "a.tsv", strings.NewReplacer("|", "\n", ";", "\t").Replace(text)+"\n", dataset.Options{Delimiter: "\t", HeaderRow: 1})
}

func TestWhatChartsPlot(t *testing.T) {
	type chart = dataset.Chart
	var many strings.Builder
	for i := range 14 {
		fmt.Fprintf(&many, "|k%d;%d", i, 14-i)
	}
	for name, c := range map[string]struct {
		rows string
		// Its x and y are the first two columns, unless it names an x.
		chart chart
		// want has the scale, the unit and the points, and note a part of the notes. Without one there are none.
		want, note string
	}{
		"seats":         {"row;n|7B;4|7C;5|7D;6", chart{Kind: "bar"}, "category [[7B 4] [7C 5] [7D 6]]", ""},
		"seats in line": {"seat;n|2A;1|10F;2|2C;3", chart{Kind: "line"}, "category [[2A 1] [10F 2] [2C 3]]", ""},
		"padded codes":  {"k;n|7;1|007;2|9;3", chart{Kind: "bar"}, "category [[7 1] [007 2] [9 3]]", ""},
		"sizes as x":    {"k;n|1M;1|10K;2", chart{Kind: "bar"}, "category [[10K 2] [1M 1]]", ""},
		"long ids": {
			"k;n|9007199254740993;2|9007199254740992;1", chart{Kind: "line"}, "category [[9007199254740992 1] [9007199254740993 2]]", "",
		},
		"months as they come": {"m;n|Dec;1|Jan;2", chart{Kind: "line"}, "category [[Dec 1] [Jan 2]]", ""},
		"months in order":     {"m;n|Apr;1|Jan;2", chart{Kind: "line", Sort: "m"}, "category [[Jan 2] [Apr 1]]", ""},
		"days and a clock": {
			"k;v|a;1 day, 0:00:01|b;PT2M|c;-1 day, 23:59:59", chart{Kind: "bar"}, "category s [[a 86401] [b 120] [c <nil>]]", "read as numbers: 1",
		},
		"lookalikes":         {"k;n|east;1|EAST;2", chart{Kind: "bar"}, "category [[east 1] [EAST 2]]", "kept apart"},
		"numbers leave gaps": {"k;n|1;1|4;2|1.0;3", chart{Kind: "bar", Aggregate: "sum"}, "number [[1 4] [4 2]]", ""},
		"days leave gaps": {"d;n|1/13/26;1|1/15/26;2|;4", chart{Kind: "bar"}, "time [[2026-01-13 1] [2026-01-15 2]]",
			"d is empty or unreadable: 1"},
		"a bar of words": {"k;n|1;1|2;2|3+;3", chart{Kind: "bar"}, "category [[1 1] [2 2] [3+ 3]]", ""},
		"bars far apart": {"k;n|1;1|2;2|4096;3", chart{Kind: "bar"}, "category [[1 1] [2 2] [4096 3]]", "spaced evenly"},

		"millicores":     {"job;cpu|a;750m|b;3", chart{Kind: "bar"}, "category [[a 0.75] [b 3]]", ""},
		"minutes":        {"k;v|a;90s|b;2m", chart{Kind: "bar"}, "category s [[a 90] [b 120]]", ""},
		"metres":         {"k;v|a;1.1 km|b;400 m", chart{Kind: "bar"}, "category km [[a 1.1] [b 0.4]]", ""},
		"millions":       {"k;users|a;1.1k|b;2m", chart{Kind: "bar"}, "category [[a 1100] [b 2e+06]]", ""},
		"money":          {"k;v|a;$2m|b;$1B", chart{Kind: "bar"}, "category $ [[a 2e+06] [b 1e+09]]", ""},
		"bytes":          {"k;memory|a;1Gi|b;512Mi|c;1073741824", chart{Kind: "bar"}, "category Gi [[a 1] [b 0.5] [c 1]]", ""},
		"rates":          {"k;v|a;2 MB/s|b;500 kB/s", chart{Kind: "bar"}, "category MB/s [[a 2] [b 0.5]]", ""},
		"the first unit": {"k;v|a;250ms|b;2s|c;1m 1s", chart{Kind: "bar"}, "category ms [[a 250] [b 2000] [c 61000]]", ""},
		"currencies":     {"k;v|a;$2|b;3 €", chart{Kind: "bar"}, "category [[a 2] [b 3]]", "not converted"},
		"another kind":   {"k;v|a;2 kg|b;3 kg|c;5 h", chart{Kind: "bar"}, "category kg [[a 2] [b 3] [c <nil>]]", "read as numbers: 1"},

		"a total":         {"site;n|Lyon;8|Graz;4|Total;12", chart{Kind: "pie"}, "category [[Lyon 8] [Graz 4]]", `"Total" is a total`},
		"a total on top":  {"site;n|**All**;12|Lyon;8|Graz;4", chart{Kind: "bar"}, "category [[Lyon 8] [Graz 4]]", "is a total"},
		"a rounded total": {"k;share|a;33%|b;33%|c;33%|TOTAL:;100%", chart{Kind: "bar"}, "category % [[a 33] [b 33] [c 33]]", "is a total"},
		"subtotals": {
			"k;n|a;1|b;2|East total;3|c;4|West total;4|Grand Total;7", chart{Kind: "bar"}, "category [[a 1] [b 2] [c 4]]", "3 rows such as",
		},
		"a company": {"k;n|Shell;7|BP;3|Total;8", chart{Kind: "bar"}, "category [[Shell 7] [BP 3] [Total 8]]", ""},
		"units":     {"k;n|;[kWh]|a;1|b;2", chart{Kind: "bar"}, "category kWh [[a 1] [b 2]]", "has units"},

		"Unix seconds": {"timestamp;n|1767225600;1|1767312000;2", chart{Kind: "line"}, "time [[2026-01-01 1] [2026-01-02 2]]", "Unix times"},
		"Unix millis":  {"createdAt;n|1767225600500;1", chart{Kind: "line"}, "time [[2026-01-01T00:00:00.5Z 1]]", "Unix times"},
		"large sums":   {"revenue;n|1767225600;1", chart{Kind: "line"}, "number [[1767225600 1]]", ""},
		"serial dates": {"Due date;n|46023;1|46024.5;2", chart{Kind: "line"}, "time [[2026-01-01T00:00:00 1] [2026-01-02T12:00:00 2]]", "serial"},
		"compact days": {"day;n|20260131;1|20260201;2", chart{Kind: "line"}, "time [[2026-01-31 1] [2026-02-01 2]]", ""},
		"zones":        {"t;n|2026-01-01 00:30:00+01:00;1", chart{Kind: "line"}, "time [[2025-12-31T23:30:00Z 1]]", ""},

		"top two":    {"k;n|a;1|b;9|c;5", chart{Kind: "bar", Sort: "n", Descending: true, Limit: 2}, "category [[b 9] [c 5]]", "first 2 of 3"},
		"by name":    {"k;n|b10;1|b9;9|A;5", chart{Kind: "bar", Sort: "k"}, "category [[A 5] [b9 9] [b10 1]]", ""},
		"last rows":  {"k;n|1;5|2;6|3;7", chart{Kind: "line", Sort: "k", Descending: true, Limit: 2}, "number [[2 6] [3 7]]", "first 2 of 3"},
		"top slices": {"k;n|a;1|b;9|c;5|d;-1", chart{Kind: "pie", Limit: 1}, "category [[b 9] [Other 6]]", "below zero: 1"},
		"the greatest of the rest": {
			"k;n" + many.String(), chart{Kind: "pie", Aggregate: "max"},
			"category [[k0 14] [k1 13] [k2 12] [k3 11] [k4 10] [k5 9] [k6 8] [k7 7] [k8 6] [k9 5] [k10 4] [Other 3]]", "Other is the max",
		},
		"tenths":    {"v;n|0.1;1|0.3;1|0.39;1", chart{Kind: "histogram", X: "v", Bucket: "0.1"}, "number [[0.1 1] [0.2 0] [0.3 2]]", ""},
		"own bins":  {"v;n|1;1|2;1|2;1|4;1", chart{Kind: "histogram", X: "v"}, "number [[1 1] [2 2] [3 0] [4 1]]", ""},
		"a heatmap": {"k;n;h|a;1;10|b;2;9|a;4;9", chart{Kind: "heatmap", Series: "h"}, "category [[a 4 9] [b 2 9] [a 1 10]]", ""},
		"stacked":   {"k;n|1;1|1;2", chart{Kind: "area", Stacked: true}, "number [[1 3]]", "added up"},
		"no dust":   {"k;n|a;0.1|a;0.2|a;-0.3", chart{Kind: "bar", Aggregate: "sum"}, "category [[a 0]]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			table := lines(t, c.rows)
			if columns := table.Columns(); c.chart.X == "" {
				c.chart.X, c.chart.Y = columns[0].Name, []string{columns[1].Name}
			}
			plot, err := table.Plot(c.chart)
			check(t, err)
			same(t, c.want, strings.TrimSpace(plot.Scale+" "+plot.Unit)+" "+fmt.Sprint(plot.Listed()))
			if notes := strings.Join(plot.Notes, " "); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("got the notes %q, want %q", notes, c.note)
			}
		})
	}
}

func TestAChartThatCannotBeHonouredIsRefused(t *testing.T) {
	table := lines(t, "k;n;d|a;1;2026-01-01|b;90000;2026-01-02")
	for want, chart := range map[string]dataset.Chart{
		"needs numbers or dates": {Kind: "bar", X: "k", Bucket: "day"},
		"a width such as 10":     {Kind: "bar", X: "n", Bucket: "day"},
		"minute, hour, day":      {Kind: "bar", X: "d", Bucket: "5"},
		"90,000 bins":            {Kind: "histogram", X: "n", Bucket: "1"},
		"too narrow":             {Kind: "line", X: "n", Bucket: "0.0000000000001"},
		`set kind to "bar"`:      {Kind: "histogram", X: "k"},
		"is none of them":        {Kind: "bar", X: "k", Sort: "d"},
	} {
		if _, err := table.Plot(chart); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTooManySeriesLeaveTheLargest(t *testing.T) {
	text := []string{"x;s"}
	for i := range 30 {
		text = append(text, strings.Repeat(fmt.Sprintf("|a;s%d", i), i+1))
	}
	plot, err := lines(t, strings.Join(text, "")).Plot(dataset.Chart{Kind: "bar", X: "x", Series: "s"})
	check(t, err)
	rows := plot.Listed()
	same(t, "24 [a 7 s6] [a 30 s29] [Only the 24 series with the most rows are drawn, of 30.]",
		fmt.Sprint(len(rows), rows[0], rows[len(rows)-1], plot.Notes))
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
		if len(points) > 2100 || !strings.Contains(fmt.Sprint(plot.Notes), "Thinned") {
			t.Errorf("%s: %d points, with the note %q", kind, len(points), plot.Notes)
		}
		for x := range peaks {
			if !slices.ContainsFunc(points, func(p []any) bool { return p[2] == fmt.Sprint(x) }) {
				t.Errorf("%s: the peak at %d is lost", kind, x)
			}
		}
	}
}
