package dataset_test

import (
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

func TestSerialDatesArePointedOut(t *testing.T) {
	table := read(t, "a.csv", "Order Date,salary,updates,day\n45292,45292,45292,1\n45293.5,45293,45293,45293\n", dataset.Options{})
	notes := table.Summary().Notes
	if len(notes) != 1 || !strings.Contains(notes[0], `"Order Date" looks like a spreadsheet's serial dates: 45292 would be 2024-01-01`) {
		t.Errorf("got the notes %q", notes)
	}
}
