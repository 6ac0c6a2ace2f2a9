package dataset_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/dataset"
	"github.com/easel/easel/internal/jsonx"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func save(t testing.TB, name, text string) (path string) {
	path = filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func grow(t testing.TB, path, text string) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteString(text)
	check(t, errors.Join(err, file.Close()))
}

func refresh(t testing.TB, f *dataset.File, path string) error {
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	return f.Refresh(file)
}

func verify(t testing.TB, f *dataset.File, path string) {
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	check(t, f.Verify(file))
}

func read(t testing.TB, name, text string, opts dataset.Options) *dataset.Table {
	t.Helper()
	f := dataset.Follow(opts)
	check(t, refresh(t, f, save(t, name, text)))
	return f.Table()
}

func everyColumn(table *dataset.Table) (all []int) {
	for i := range table.Columns() {
		all = append(all, i)
	}
	return all
}

// shown returns the rows that a query picks, with | between their cells.
func shown(table *dataset.Table, q dataset.Query) (lines []string) {
	q.Columns = everyColumn(table)
	rows, _ := table.Window(q, 0, table.Len())
	for _, row := range rows {
		lines = append(lines, strings.Join(table.Cells(row, q.Columns), "|"))
	}
	return lines
}

// drawn returns a table's columns with their types, and then its rows.
func drawn(table *dataset.Table) []string {
	var head []string
	for _, c := range table.Columns() {
		head = append(head, c.Name+":"+string(c.Type))
	}
	return append([]string{strings.Join(head, "|")}, shown(table, dataset.Query{})...)
}

func doubts(table *dataset.Table) (options string) {
	for _, a := range table.Summary().Ambiguities {
		options += a.Option
	}
	return options
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name,code,day\nZoë,007,2026-01-31\nAl,12,2026-02-01\n"
	want := []string{"name:text|code:number|day:date", "Zoë|007|2026-01-31", "Al|12|2026-02-01"}
	objects := []string{`{"name":"Zoë","code":"007","day":"2026-01-31"}`, `{"day":"2026-02-01","name":"Al","code":12}`}
	with := func(old, replacement string) string { return strings.ReplaceAll(clean, old, replacement) }
	utf16 := []byte("\xff\xfe")
	for _, r := range clean {
		utf16 = append(utf16, byte(r), 0)
	}
	for name, c := range map[string]struct{ text, doubts string }{
		"clean.csv":       {clean, ""},
		"bom.csv":         {"\ufeff" + clean, ""},
		"utf16.csv":       {string(utf16), ""},
		"crlf.csv":        {with("\n", "\r\n"), ""},
		"cr.csv":          {with("\n", "\r"), ""},
		"unended.csv":     {strings.TrimSpace(clean), ""},
		"semicolons.csv":  {with(",", ";"), ""},
		"sep.csv":         {"sep=;\n" + with(",", ";"), ""},
		"tabs.txt":        {with(",", "\t"), ""},
		"spaces.csv":      {with(",", " , "), ""},
		"quoted.csv":      {`"` + strings.TrimSuffix(strings.NewReplacer(",", `","`, "\n", "\"\n\"").Replace(clean), `"`), ""},
		"empty-rows.csv":  {"\n" + with("\n", "\n,,\n\n"), ""},
		"trailing.csv":    {with("\n", ",,\n"), ""},
		"joined.csv":      {with("Al", "\ufeffname,code,day\nAl"), ""},
		"title.csv":       {"Runs in January,,\n\n" + clean, "header_row"},
		"comments.csv":    {"# runs, by day, all\n# from ci\n" + clean, "header_row"},
		"nested.json":     {`{"data":{"runs":{"nodes":[` + strings.Join(objects, ",") + "]}}}", ""},
		"two-lines.json":  {"[" + strings.Join(objects, ",\n") + "\n]", ""},
		"array.json":      {"[\n" + strings.Join(objects, ",\n") + "\n]", ""},
		"wrapped.json":    {`{"total":2,"items":[` + strings.Join(objects, ",") + "]}", ""},
		"lists.json":      {`[["name","code","day"],["Zoë","007","2026-01-31"],["Al",12,"2026-02-01"]]`, ""},
		"lines.jsonl":     {strings.Join(objects, "\r\n\r\n"), ""},
		"half-line.jsonl": {strings.Join(objects, "\n") + "\n{\"name\":\"B", ""},
		"half-line.csv":   {clean + "Bo,3", ""},
	} {
		t.Run(name, func(t *testing.T) {
			table := read(t, name, c.text, dataset.Options{})
			same(t, want, drawn(table))
			same(t, c.doubts, doubts(table))
		})
	}
}

func TestUnevenRowsLoseNothing(t *testing.T) {
	table := read(t, "a.csv", "a,a,\"c\"\nx\n\"two\r\nlines\",\"say \"\"hi\"\"\",5\" disk\np,q,r,s\n", dataset.Options{})
	same(t, []string{"a:text|a (2):text|c:text|column 4:text", "x|||", "two\nlines|say \"hi\"|5\" disk|", "p|q|r|s"}, drawn(table))
	same(t, 1, len(table.Summary().Notes))
}

func TestOddFilesKeepEveryRow(t *testing.T) {
	for text, want := range map[string][]string{
		"a,b\n\"5 inch,1\ny,2\n":           {"a:text|b:number", `"5 inch|1`, "y|2"},
		"a,b\nx,1\ny\nz":                   {"a:text|b:number", "x|1", "y|", "z|"},
		"name,,city\nAl,x,Rome\nBo,y,Oslo": {"name:text|column 2:text|city:text", "Al|x|Rome", "Bo|y|Oslo"},
		"a,b\nx,NA\ny,NULL\nz,1\n":         {"a:text|b:number", "x|NA", "y|NULL", "z|1"},
		"a,b\nx,caf\xe9":                   {"a:text|b:text", "x|caf\uFFFD"},
	} {
		same(t, want, drawn(read(t, "a.csv", text, dataset.Options{})))
	}
}

func TestSpellingsSortByValue(t *testing.T) {
	for _, ascending := range [][]string{
		{"USD -5.00", "5.", "R$ 40", "CHF 1'200.50"},
		{"12/2025", "2026年1月3日", "02/2026"},
	} {
		descending := slices.Clone(ascending)
		slices.Reverse(descending)
		table := read(t, "a.csv", "v\n"+strings.Join(descending, "\n"), dataset.Options{})
		same(t, ascending, shown(table, dataset.Query{Sort: &dataset.Sort{}}))
	}
	same(t, "date_order", doubts(read(t, "a.csv", "day\n26-01-31\n", dataset.Options{})))
}

func TestGuessesAboutTheEndOfAFileAreRevised(t *testing.T) {
	filler := "a,b\n" + strings.Repeat("filler,1\n", 50)
	f, path := dataset.Follow(dataset.Options{}), save(t, "a.csv", filler+"x,\"one\n")
	last := func() string { return shown(f.Table(), dataset.Query{})[f.Table().Len()-1] }
	check(t, refresh(t, f, path))
	grow(t, path, "two\"\ntyped,2")
	check(t, refresh(t, f, path))
	same(t, "x|one\ntwo", last())

	// An editor saved that line, and no more is coming.
	saved := time.Now().Add(-dataset.Quiet)
	check(t, os.Chtimes(path, saved, saved))
	verify(t, f, path)
	same(t, "typed|2", last())
}

func TestAmbiguityIsReportedAndSettledByItsOption(t *testing.T) {
	for option, c := range map[string]struct {
		text string
		opts dataset.Options
		want []string // sorted by the first column
	}{
		"decimal":    {"n\tm\n1,250\ta\n3\tb\n", dataset.Options{Decimal: ","}, []string{"1,250|a", "3|b"}},
		"date_order": {"d,m\n01/02/2026,a\n02/01/2026,b\n", dataset.Options{DateOrder: "dmy"}, []string{"02/01/2026|b", "01/02/2026|a"}},
		"delimiter":  {"a;b,c\nd;e,f\n", dataset.Options{Delimiter: ","}, []string{"d;e|f"}},
		"header_row": {"1,2\n3,4\n", dataset.Options{HeaderRow: 1}, []string{"3|4"}},
		"encoding":   {"a,b\nZo\xeb,c\n", dataset.Options{Encoding: "windows-1252"}, []string{"Zoë|c"}},
	} {
		t.Run(option, func(t *testing.T) {
			same(t, option, doubts(read(t, "a.csv", c.text, dataset.Options{})))
			table := read(t, "a.csv", c.text, c.opts)
			same(t, "", doubts(table))
			same(t, c.want, shown(table, dataset.Query{Sort: &dataset.Sort{}}))
		})
	}
}

func TestRefusalNamesTheCause(t *testing.T) {
	for _, c := range []struct {
		name, text string
		opts       dataset.Options
		want       string
	}{
		{"a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", dataset.Options{}, "save it as xlsx"},
		{"a.csv.zst", "\x28\xb5\x2f\xfd\x04", dataset.Options{}, "zstd"},
		{"a.json", "[\n{\"a\":1},\n{a:2}]", dataset.Options{}, "line 3"},
		{"a.json", "```json\n[{\"a\":1},{\"a\":2}]\n```\n", dataset.Options{}, "line 1, at \"```json"},
		{"a.csv", "a\n", dataset.Options{Encoding: "klingon"}, `"klingon" is not known`},
		{"a.csv", "a\n", dataset.Options{HeaderRow: 9}, "ends before that line"},
		{"a.csv", strings.Repeat("a,", dataset.MaxColumns) + "a\n", dataset.Options{}, "more than 2000 columns"},
	} {
		if err := refresh(t, dataset.Follow(c.opts), save(t, c.name, c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// However a writer cuts its writes, no half row is shown, and what is derived from the rows keeps up.
func TestGrowingFileEqualsTheWhole(t *testing.T) {
	for name, format := range map[string]string{"a.csv": "\"é\n%d\",%d\r\n", "a.jsonl": "{\"name\":\"é\\n%d\",\"n\":%d}\n"} {
		random := rand.New(rand.NewPCG(3, 4))
		head, rest := "", ""
		if name == "a.csv" {
			head = "name,n\r\n"
		}
		for i := range 150 {
			rest += fmt.Sprintf(format, i, 100+random.IntN(50))
		}
		whole := read(t, name, head+rest, dataset.Options{})
		all := shown(whole, dataset.Query{})
		query := dataset.Query{Filter: "E 2", Sort: &dataset.Sort{Column: 1, Descending: true}}
		chart := dataset.Chart{Kind: "bar", X: "n"}

		f, path := dataset.Follow(dataset.Options{}), save(t, name, head)
		check(t, refresh(t, f, path))
		for rest != "" {
			n := min(1+random.IntN(30), len(rest))
			grow(t, path, rest[:n])
			rest = rest[n:]
			check(t, refresh(t, f, path))
			if table := f.Table(); table.Len() > 0 {
				same(t, all[:table.Len()], shown(table, dataset.Query{}))
				shown(table, query)
				_, err := table.Plot(chart)
				check(t, err)
			}
		}
		same(t, shown(whole, query), shown(f.Table(), query))
		want, _ := whole.Plot(chart)
		got, _ := f.Table().Plot(chart)
		same(t, want, got)
	}
}

func TestRewrittenFileIsReadAnew(t *testing.T) {
	filler := strings.Repeat("filler,1\n", 500)
	f, path := dataset.Follow(dataset.Options{}), save(t, "a.csv", "a,b\n"+filler)
	check(t, refresh(t, f, path))
	for _, text := range []string{"c,d\n" + filler + filler, "c,d\nshort,2\n", "c,d\n" + filler + "old,3\n" + filler} {
		check(t, os.WriteFile(path, []byte(text), 0o600))
		check(t, refresh(t, f, path))
		same(t, drawn(read(t, "a.csv", text, dataset.Options{})), drawn(f.Table()))
	}

	// An edit in the middle, along with growth, passes for growth alone until the file is verified.
	check(t, os.WriteFile(path, []byte("c,d\n"+filler+"new,3\n"+filler+filler), 0o600))
	check(t, refresh(t, f, path))
	verify(t, f, path)
	same(t, []string{"new|3"}, shown(f.Table(), dataset.Query{Filter: "3"}))
}

// FuzzFile reads any bytes in two parts, and does all that can be done with the table.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		"Title\n\na;b\r\n1,5;\"x\ny\"\r\n$2;01/02/26 9:05 PM\r\n", "a,b\n" + strings.Repeat("1e9,2026-01-01T00:00:00+01:00\n", 45) + "3,\"",
		`[{"a":NaN,"b":[1,{}]},[1],null,"x"]`, "{\"a\":1}\n{\"b\":\"1h 5m\"}\nnot\n{", `{"rows":[{"a":1}]}`,
		"\xff\xfea\x00\n\x00", "sep=|\na|b", "a\n,,,,x\n,,,,y\n,,,,z\n",
		"# x, y\na,b\n\"stray,USD 5.\nNA,2026年1月3日\n", `{"data":{"items":[{"a":"26-01-31"}]}}`,
		"A  B C\nx  1 2\n", "|a|b|\n|-|-|\n|1|2|3|\n", `{"a":{"0":1},"b":{"0":{"c":2}}}`, `{"columns":["a"],"index":[5],"data":[[1]]}`,
		"a\tb\n\"x\t1\ny\"\t2\n", `[{"a":{"b":{"c":1}}},{"a":2}]`, `{"x":{"a":1},"y":{"a":[2]}}`,
	} {
		f.Add(seed, uint(len(seed)-3))
	}
	f.Fuzz(func(t *testing.T, text string, cut uint) {
		cut %= uint(len(text) + 1)
		file, path := dataset.Follow(dataset.Options{}), save(t, "data", "")
		for _, part := range []string{text[:cut], text[cut:]} {
			grow(t, path, part)
			if refresh(t, file, path) == nil {
				exercise(t, file.Table())
			}
		}
	})
}

func exercise(t *testing.T, table *dataset.Table) {
	table.Summary()
	columns := table.Columns()
	all, _ := table.Window(dataset.Query{}, 0, table.Len())
	if !slices.Equal(all, table.Find(table.IDs(all))) {
		t.Error("ids do not lead back to their rows")
	}
	for _, row := range all {
		jsonx.Marshal(table.Values(row))
	}
	for i, c := range columns[:min(len(columns), 3)] {
		q := dataset.Query{Columns: everyColumn(table), Sort: &dataset.Sort{Column: i, Descending: i == 1}}
		sorted, _ := table.Window(q, 0, table.Len())
		if slices.Sort(sorted); !slices.Equal(all, sorted) {
			t.Errorf("sorting by %q loses or repeats rows", c.Name)
		}
		check(t, table.Export(q, make([]string, len(columns)), ',')(io.Discard))
		for _, kind := range []string{"line", "pie", "scatter"} {
			if plot, err := table.Plot(dataset.Chart{Kind: kind, X: columns[0].Name, Y: []string{c.Name}}); err == nil {
				jsonx.Marshal(plot)
			}
		}
	}
}
