package dataset_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/jsonx"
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
		"accounts":  {"(7.25)", "GBP 6", "~80", "Rs. 300", "kr 2 345"},
		"US dates":  {"11/28/24", "2/14/25", "10/6/25"},
		"IPv6":      {"::1", "10.0.0.9", "2001:db8::2", "2001:db8::a", "2001:db8::10", "fe80::1"},
		"hex":       {"0x9", "0xA", "0x10", "0xffff88800000000a", "0xffff888000000010"},
		"days":      {"PT45S", "59:00", "PT1H2.5M", "23:59:59", "1 day, 0:00:01", "P1DT1H", "2-03:00:00", "10 days 00:00:00"},
		"weekdays":  {"lun.", "mar.", "mer.", "Thursday", "Fri", "Sun"},
		"months":    {"Jan", "Jan 5", "Jan  5 10:00:01", "20 Jan", "February", "Feb 29", "Dezember"},
		"periods":   {"Q4 2025", "Dec-25", "Q1'26", "Feb '26", "Q2 FY26"},
		"people":    {"April", "Ben", "June", "May"},
		"letters":   {"Æbelø", "Đorđe", "Eva", "Lars", "Łucja", "Mina", "Øystein", "Paul", "Straße", "Stuart", "Yan"},
		"addresses": {"8.8.4.4", "10.1.0.3", "10.1.0.20", "10.120.130.140", "172.16.1.1", "172.160.110.111"},
		"clocks":    {"0:48", "7:15.5", "41:30", "2:04:06", "100:00:00"},
		"AM and PM": {"12:05 AM", "9:05 AM", "12:00 PM", "1:00 PM"},
		"weights":   {"900 mg", "300 g", "1 lb", "2 kg"},
		"git":       {"Tue Dec 30 11:00:00 2025 +0200", "Mon Jan 5 08:15:00 2026 +0100", "Mon Jan 5 03:00:00 2026 -0500"},
		"programs": {
			"Thu Jan  1 09:00:00 CET 2026", "Thu, 01 Jan 2026 08:30:00 GMT", "Thu Jan 01 2026 01:00:00 GMT-0800 (Pacific Standard Time)",
			"2026-01-01 09:30:00 +0000 UTC", "01/Jan/2026:10:00:00 +0000",
		},
		"languages": {
			"1er janvier 2026", "9 février 2026", "mar. 3 mars 2026", "4. März 2026", "2 de abril de 2026", "5 мая 2026 г.", "15 août 2026",
			"1 października 2026", "24 dic 2026",
		},
	} {
		t.Run(name, func(t *testing.T) {
			descending := slices.Clone(ascending)
			slices.Reverse(descending)
			inline := dataset.Inline([]string{"a"}, dataset.Options{})
			for _, cell := range append([]string{"n/a"}, descending...) {
				inline.Append(string(jsonx.Marshal([][]string{{cell}})))
			}
			for _, table := range []*dataset.Table{inline, lines(t, "a|n/a|"+strings.Join(descending, "|"))} {
				same(t, append(ascending, "n/a"), shown(table, dataset.Query{Sort: &dataset.Sort{}}))
				same(t, append(descending, "n/a"), shown(table, dataset.Query{Sort: &dataset.Sort{Descending: true}}))
			}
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

// A first page of text is found by a shortcut, which must agree with the keys of a whole sort.
func TestAFirstPageOfTextIsTheStartOfTheWholeSort(t *testing.T) {
	pieces := []string{"a", "A", "b", "Z", "é", "0", "1", "9", "10", "²", "-", " ", "ß", "."}
	for seed := range uint64(6) {
		random, text := rand.New(rand.NewPCG(seed, 3)), []string{"id;cell"}
		for range 17_000 {
			cell := []string{"a longer cell;", []string{"", "k", "k1"}[seed%3]}
			for range random.IntN(5) {
				cell = append(cell, pieces[random.IntN(len(pieces))])
			}
			text = append(text, strings.Join(cell, ""))
		}
		q := dataset.Query{Sort: &dataset.Sort{Column: 1, Descending: seed < 3}}
		table := lines(t, strings.Join(text, "|"))
		first, _ := table.Window(q, 0, 250)
		all, _ := table.Window(q, 0, table.Len())
		same(t, all[:250], first)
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

func TestFilterBoxComparesColumns(t *testing.T) {
	table := lines(t, "state;unit price;day;took;note|active;$300;2026-01-31 23:00;90s;at 12:30|inactive;$1,200;2026-02-01;2m;--force|"+
		"failed;;2025-12-31;5s;-5 or so")
	for filter, want := range map[string]string{
		"state:active": "[0]", "STATE:act": "[0 1]", "state:active,failed": "[0 2]", "-state:active": "[1 2]", "state!=failed": "[0 1]",
		"state=act": "[]", "state>b": "[1 2]", "unit_price>300": "[1]", `"unit price" >= 300`: "[0 1]", "Cost:<1k": "[0]", "cost:": "[2]",
		"cost=1,200": "[1]", "took>1m": "[0 1]", "day>2026-01-31": "[1]", "day<=2026-01-31": "[0 2]", "day:2026-01": "[0]", "day:2026": "[0 1]",
		"12:30": "[0]", "--force": "[1]", "-5": "[2]", "-active": "[2]", `"or so"`: "[2]", `"so or"`: "[]", "active took<100": "[0]",
		"took>":     "[0 1 2] took> is not applied: it needs a value after >.",
		"took>soon": `[0 1 2] took>soon is not applied: "soon" is not a number.`,
		"size>3":    `[] There is no column "size", so that is searched as text.`,
	} {
		q := dataset.Query{Columns: everyColumn(table), Labels: []string{"State", "Cost", "Day", "Took", "Note"}, Filter: filter}
		rows, _ := table.Window(q, 0, 9)
		if got := strings.TrimSpace(fmt.Sprint(rows, " ", table.Search(q).Hint)); got != want {
			t.Errorf("%s: got %s, want %s", filter, got, want)
		}
	}
}

func TestTotalsStayOutOfSortsAndFilters(t *testing.T) {
	table := lines(t, "k;n|;kg|a;2|b;1|Subtotal;3|c;4|Total;7")
	all := func(q dataset.Query) []int {
		rows, _ := table.Window(q, 0, 9)
		return rows
	}
	same(t, 3, table.Len())
	same(t, []int{1, 2, 3, 4}, all(dataset.Query{}))
	same(t, []int{4, 1, 2}, all(dataset.Query{Sort: &dataset.Sort{Column: 1, Descending: true}}))
	same(t, []int{2, 4}, all(dataset.Query{Clauses: []dataset.Clause{{Values: []string{"a"}, Exclude: true}}}))
	var out strings.Builder
	check(t, table.Export(dataset.Query{Columns: []int{1}}, []string{"n"}, '\t')(&out))
	same(t, "n\nkg\n2\n1\n3\n4\n7\n", out.String())
}

func TestRankingOrdersAsASortDoes(t *testing.T) {
	table := lines(t, "v|5|-|soon|1|5.0|9")
	same(t, dataset.Ranking{Ranks: []int{1, 4, 3, 0, 1, 2}, Tails: []int{3, 4}}, table.Ranking([]int{0, 1, 2, 3, 4, 5}, 0))
}

func TestDistribution(t *testing.T) {
	text := []byte("n;k|;x|many;")
	for i := range 20 {
		text = fmt.Appendf(text, "|%d;%c", i*i, "abb"[i%3])
	}
	table := lines(t, string(text))
	d := table.Distribution(dataset.Query{}, 0, "")
	same(t, []any{22, 1, 21, 1, "0", "90.5", "361", 123.5},
		[]any{d.Rows, d.Missing, d.Distinct, d.Unreadable, d.Min, d.Median, d.Max, *d.Mean})
	same(t, dataset.Bin{From: "0", Before: "20", Count: 5}, d.Bins[0])
	same(t, "[{b 13} {a 7} {x 1} { 1}]", fmt.Sprint(table.Distribution(dataset.Query{}, 1, "").Values))
	same(t, "[{a 2}]", fmt.Sprint(table.Distribution(dataset.Query{Filter: "n<10"}, 1, "A").Values))
}

func TestIDsFollowRowsAndTellTwinsApart(t *testing.T) {
	ids := read(t, "a.csv", "a,b\nx,1\ny,2\nx,1\nz,3\n", dataset.Options{}).IDs([]int{2, 1, 3})
	later := read(t, "a.csv", "a,b\r\nnew,0\r\nx,1\r\nx,1\r\nz,4\r\ny,2\r\n", dataset.Options{})
	same(t, []int{2, 4, -1, -1}, later.Find(append(ids, "nonsense")))
}

func TestExportKeepsFormulasAsText(t *testing.T) {
	table := dataset.Inline([]string{"a"}, dataset.Options{})
	table.Append(`[["-"],["=1+1"],["\t@SUM(A1)"],["-2+3"],["＝1"],[-5],["+1.5%"],["a,\"b\""]]`)
	var out strings.Builder
	check(t, table.Export(dataset.Query{Columns: []int{0}}, []string{"=head"}, ',')(&out))
	same(t, []string{"'=head", "-", "'=1+1", "'\t@SUM(A1)", "'-2+3", "'＝1", "-5", "+1.5%", `"a,""b"""`, ""},
		strings.Split(out.String(), "\r\n"))
}

func TestAnAverageSaysWhichRowsItLeavesOut(t *testing.T) {
	f, err := lines(t, "n;k|2;a|-;b|;c|4;d").Figure("n", "avg")
	check(t, err)
	same(t, []any{3.0, []string{"Rows left out of the average because n is empty: 2."}}, []any{*f.Value, f.Notes})
}
