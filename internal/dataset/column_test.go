package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/easel/easel/internal/dataset"
)

func TestVersionsAreToldFromFractions(t *testing.T) {
	for _, c := range []struct {
		cells, decimal string
		// want is the x axis of a line chart.
		want, doubts string
		notes        int
	}{
		{cells: "go 1.11 1.1 1.10 1.9 2", want: "category 1.1 1.9 1.10 1.11 2", doubts: "decimal"},
		{cells: "go 1.10 1.9 1.1", want: "category 1.1 1.9 1.10", doubts: "decimal"},
		{cells: "go 1.11 1.10 1.9", decimal: ".", want: "number 1.10 1.11 1.9"},
		{cells: "app_version 3.12 3.8.1 3.8 3.9", decimal: ".", want: "category 3.8 3.8.1 3.9 3.12"},
		{cells: "version 2.0 1.5", want: "number 1.5 2.0"},
		{cells: "conversion 0.5 0.25", want: "number 0.25 0.5"},
		{cells: "price 1.9 1.10 1.11 1.05", want: "number 1.05 1.10 1.11 1.9"},
		{cells: "cutoff 0.9 0.10 0.5", want: "number 0.10 0.5 0.9", notes: 1},
	} {
		t.Run(c.cells, func(t *testing.T) {
			cells := strings.Fields(c.cells)
			table := read(t, "a.csv", strings.Join(cells, "\n"), dataset.Options{Decimal: c.decimal})
			plot, err := table.Plot(dataset.Chart{Kind: "line", X: cells[0]})
			check(t, err)
			axis := []string{plot.Scale}
			for _, point := range plot.Series[0].Points {
				axis = append(axis, point[2].(string))
			}
			same(t, strings.Fields(c.want), axis)
			same(t, axis[1:], shown(table, dataset.Query{Sort: &dataset.Sort{}}))
			same(t, c.doubts, doubts(table))
			same(t, c.notes, len(table.Summary().Notes))
		})
	}
}

func TestTypesFollowCellsAndNames(t *testing.T) {
	table := lines(t, "Order Date;salary;day;ip;elapsed_time;ts;lap;opens|"+
		"45292;45292;1;10.100.200.250;1767225600;1767225600;1:02;9:05 AM|45293.5;45293;45293;192.168.100.101;1767225601;0;59:10;1:00 PM")
	same(t, "Order Date:date|salary:number|day:number|ip:text|elapsed_time:number|ts:date|lap:number|opens:text", drawn(table)[0])
	same(t, `Column "Order Date" is read as a spreadsheet's serial dates: 45292 is 2024-01-01.`, table.Summary().Notes[0])
}

func TestTwoReadingsAreToldUnlessSomethingSettlesThem(t *testing.T) {
	for rows, want := range map[string]string{
		"v|5m|7":                   "minutes, metres, millions or thousandths",
		"cpu|5m|7":                 "",
		"v|5m|7s":                  "",
		"v|5m|7m":                  "",
		"size|350M|7B":             "billions or bytes",
		"params|350M|7B":           "",
		"size|12B|4.0K|1G":         "",
		"v|1:30|2:45":              "or hours and minutes",
		"v|1:30|1:02:45":           "",
		"k;n|Shell;7|BP;3|Total;8": "could be a total",
	} {
		got := fmt.Sprint(lines(t, rows).Summary().Ambiguities)
		if !strings.Contains(got, want) || want == "" && got != "[]" {
			t.Errorf("%s: got %s, want %q", rows, got, want)
		}
	}
}

func TestAValueBeyondTheSampleGivesAnEmptyColumnItsType(t *testing.T) {
	table := lines(t, "a;b"+strings.Repeat("|x;", 3001)+"|x;5"+strings.Repeat("|x;", 3000))
	same(t, dataset.Number, table.Columns()[1].Type)
}

func TestRecordsArePlainAndLoseNoDigit(t *testing.T) {
	table := lines(t, "k;n;d|a;$1,200.50;31.01.2026|b;007;|c;9007199254740993;1.2.2026 9:05|d;99999999999999999999;n/a|Grand total;1;")
	var got []string
	for values := range table.Records([]int{1, 2}) {
		got = append(got, fmt.Sprintf("%#v %#v", values[0], values[1]))
	}
	same(t, []string{`1200.5 "2026-01-31"`, `"007" <nil>`, `9007199254740993 "2026-02-01T09:05:00"`, `"99999999999999999999" <nil>`}, got)
}
