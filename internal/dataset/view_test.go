package dataset_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/easel/easel/internal/dataset"
)

func TestCellsSortByTheirValues(t *testing.T) {
	for name, ascending := range map[string][]string{
		"numbers":   {"(20)", "-10", "−0.3", "007", "10.50", "1,200", "1e4"},
		"commas":    {"0,125", "1,25", "1,5", "12", "1.000", "1.234,56", "2 000,5"},
		"money":     {"-$5", "$9.99", "$1,200.50", "$3M", "$1.2B"},
		"sizes":     {"512 B", "2 kB", "900 MB", "1 GiB", "4.2 GB"},
		"durations": {"800ms", "9s", "2m", "11m 04s", "1h5m"},
		"ids":       {"7", "9007199254740992", "9007199254740993", "19007199254740992"},
		"zones":     {"2025-12-31", "2026-01-02T01:00:00+09:00", "2026-01-01T20:00:00Z", "2026-02-01"},
		"named":     {"Dec 5, 2025", "20-Jan-26", "3 February 2026", "Apr 1, 2026 9:00 AM", "Apr 1, 2026 1:00 PM"},
		"day first": {"31/12/2025", "02/01/2026", "01/02/2026", "13/02/2026"},
		"versions":  {"1.2.0", "1.9.1", "1.10.0", "2.0.0"},
		"text":      {"_x", "apple", "Apple", "Éclair", "file2", "File10", "zebra"},
	} {
		t.Run(name, func(t *testing.T) {
			descending := slices.Clone(ascending)
			slices.Reverse(descending)
			table := read(t, "a.tsv", "a\nn/a\n"+strings.Join(descending, "\n")+"\n", dataset.Options{Delimiter: "\t"})
			same(t, append(ascending, "n/a"), shown(table, dataset.Query{Sort: &dataset.Sort{}}))
			same(t, append(descending, "n/a"), shown(table, dataset.Query{Sort: &dataset.Sort{Descending: true}}))
		})
	}
}

func TestLargeSortAgreesWithAStableComparisonSort(t *testing.T) {
	type row struct {
		word   string
		number float64
		line   string
	}
	random := rand.New(rand.NewPCG(5, 6))
	rows, text := make([]row, 5000), []string{"word,number,place"}
	for i := range rows {
		word := []byte("commonprefix")[:random.IntN(3)*6]
		for range 1 + random.IntN(12) {
			word = append(word, "ab"[random.IntN(2)])
		}
		number := float64(random.IntN(2000)-1000) / 4
		rows[i] = row{string(word), number, fmt.Sprintf("%s|%v|%d", word, number, i)}
		text = append(text, strings.ReplaceAll(rows[i].line, "|", ","))
	}
	table := read(t, "a.csv", strings.Join(text, "\n"), dataset.Options{})
	for column, compare := range []func(a, b row) int{
		func(a, b row) int { return cmp.Compare(a.word, b.word) },
		func(a, b row) int { return cmp.Compare(a.number, b.number) },
	} {
		for _, sign := range []int{1, -1} {
			var want []string
			for _, r := range slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return sign * compare(a, b) }) {
				want = append(want, r.line)
			}
			if !slices.Equal(want, shown(table, dataset.Query{Sort: &dataset.Sort{Column: column, Descending: sign < 0}})) {
				t.Errorf("column %d, direction %d: the orders differ", column, sign)
			}
		}
	}
}

func TestFilterWantsEveryWordInAShownColumn(t *testing.T) {
	table := read(t, "a.csv", "a,b,hidden\nCafé,red,x\ncafe,blue,red\n", dataset.Options{})
	for filter, want := range map[string][]int{"": {0, 1}, "CAFE": {0, 1}, " red café": {0}, "x": nil, "ered": nil} {
		got, count := table.Window(dataset.Query{Columns: []int{0, 1}, Filter: filter}, -1, 10)
		same(t, want, got)
		same(t, len(want), count)
	}
}

func TestIDsFollowRowsAndTellTwinsApart(t *testing.T) {
	ids := read(t, "a.csv", "a,b\nx,1\ny,2\nx,1\nz,3\n", dataset.Options{}).IDs([]int{2, 1, 3})
	later := read(t, "a.csv", "a,b\r\nnew,0\r\nx,1\r\nx,1\r\nz,4\r\ny,2\r\n", dataset.Options{})
	same(t, []int{2, 4, -1, -1}, later.Find(append(ids, "nonsense")))
}

func TestExportKeepsFormulasAsText(t *testing.T) {
	table := dataset.Inline([]string{"a"})
	table.Append(`[["=1+1"],["\t@SUM(A1)"],["-2+3"],["＝1"],[-5],["+1.5%"],["a,\"b\""]]`)
	var out strings.Builder
	check(t, table.Export(dataset.Query{Columns: []int{0}}, []string{"=head"}, ',')(&out))
	same(t, []string{"'=head", "'=1+1", "'\t@SUM(A1)", "'-2+3", "'＝1", "-5", "+1.5%", `"a,""b"""`, ""}, strings.Split(out.String(), "\r\n"))
}
