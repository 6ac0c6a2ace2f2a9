package dataset_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/easel/easel/internal/dataset"
)

// visible returns the names of the columns that show unasked, and then each row's cells in them.
func visible(table *dataset.Table) []string {
	var names []string
	var columns []int
	for i, c := range table.Columns() {
		if !c.Hidden {
			names, columns = append(names, c.Name), append(columns, i)
		}
	}
	lines := []string{strings.Join(names, "¦")}
	for row := range table.Len() {
		lines = append(lines, strings.Join(table.Cells(row, columns), "¦"))
	}
	return lines
}

// Each case is a file's name, its text, and its table with / between the lines.
func checkLayouts(t *testing.T, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		t.Run(c[0], func(t *testing.T) {
			same(t, c[2], strings.Join(visible(read(t, c[0], c[1], dataset.Options{})), " / "))
		})
	}
}

func TestDelimitersAndQuotesThatAreOnlyText(t *testing.T) {
	checkLayouts(t, [][3]string{
		{"prose.csv", "remark\nsmall, neat\nlarge, loud\n", "remark / small, neat / large, loud"},
		{"some-prose.csv", "remark\nsmall, neat\nplain\nlarge, loud, late\n", "remark / small, neat / plain / large, loud, late"},
		{"streets.csv", "address\n1 Elm St, Ely, 4021\n9 Oak Rd, Rye, 7730\n", "address / 1 Elm St, Ely, 4021 / 9 Oak Rd, Rye, 7730"},
		{"titled.csv", "Stock\nitem, n\nnail, 3\npin, 4\n", "item¦n / nail¦3 / pin¦4"},
		{"two-words.txt", "Full name\nAl Roe\nBo Fry\n", "Full name / Al Roe / Bo Fry"},
		{"row-names.tsv", "h\tw\noak\t20\t1.5\nelm\t18\t2\n", "row name¦h¦w / oak¦20¦1.5 / elm¦18¦2"},
		{"row-names.csv", "\"h\",\"w\"\n\"1\",20,3\n\"2\",18,2\n", "row name¦h¦w / 1¦20¦3 / 2¦18¦2"},
		{"no-row-names.csv", "item,cost\ncar,9,500\nvan,12,100\n", "item¦cost¦column 3 / car¦9¦500 / van¦12¦100"},
		{"inches.tsv", "item\tn\n\"3 in\t1\nrod\t2\npipe 8\"\t3\n", `item¦n / "3 in¦1 / rod¦2 / pipe 8"¦3`},
		{"inches-in-a-row.tsv", "a\tb\tc\n\"x\ty\"\tz\np\tq\tr\n", `a¦b¦c / "x¦y"¦z / p¦q¦r`},
		{"two-lines.tsv", "item\tn\n\"one\ntwo\"\t1\n\"a\tb\"\t2\n", "item¦n / one\ntwo¦1 / a\tb¦2"},
	})
}

func TestPrintedTables(t *testing.T) {
	checkLayouts(t, [][3]string{
		{"get.txt", "NAME    UP    AGE\ndb-0    1/1   4d\nweb-2   0/1   9m\n", "NAME¦UP¦AGE / db-0¦1/1¦4d / web-2¦0/1¦9m"},
		{
			"spaces.txt",
			"BOX ID   STATUS        PORTS      NAMES\n3f2a91   Up 2 hours    80, 443    wéb\n77c0de   Exited (0)               old one\n",
			"BOX ID¦STATUS¦PORTS¦NAMES / 3f2a91¦Up 2 hours¦80, 443¦wéb / 77c0de¦Exited (0)¦¦old one",
		},
		{
			"disks.txt", "Disk       Size Use% Mounted on\n/dev/sda    40G  61% /\ntmpfs      1.9G   0% /run\n",
			"Disk¦Size¦Use%¦Mounted on / /dev/sda¦40G¦61%¦/ / tmpfs¦1.9G¦0%¦/run",
		},
		{
			"pushed.txt", "USER  PID  RSS COMMAND\nroot    1  900 init -v\npostgres 4410 1234567 db -D x\n",
			"USER¦PID¦RSS¦COMMAND / root¦1¦900¦init -v / postgres¦4410¦1234567¦db -D x",
		},
		{"frame.txt", "   a    b\n0  x  1.5\n1  y  2.0\n", "column 1¦a¦b / 0¦x¦1.5 / 1¦y¦2.0"},
		{"ruled.txt", "id  name\n--  ----\n1   Al R\n2   Bo\n", "id¦name / 1¦Al R / 2¦Bo"},
		{"words.dat", "t v\n0 1.5\n10 22\n", "t¦v / 0¦1.5 / 10¦22"},
		{"bare.md", "| a | b |\n|:-|--:|\n| x | 1 |\n| - | - |\n", "a¦b / x¦1 / -¦-"},
		{"report.md", "# Times\n\nSee, below.\n\na | b\n--- | ---\n`x\\|y` | **2**\n\nThe end, truly.\n", "a¦b / x|y¦2"},
		{"psql.txt", " id | name\n----+------\n  1 | Al\n    | Bo\n(2 rows)\n", "id¦name / 1¦Al / ¦Bo"},
		{"mysql.txt", "+----+---+\n| id | n |\n+----+---+\n| a  | 1 |\n+----+---+\n", "id¦n / a¦1"},
		{"box.txt", "┌────┬───┐\n│ id │ n │\n├────┼───┤\n│ a  │ 1 │\n└────┴───┘\n", "id¦n / a¦1"},
	})

	const two = "|a|b|\n|-|-|\n|x|1|\n\n|c|d|\n|-|-|\n|y|2|\n"
	same(t, 1, len(read(t, "a.md", two, dataset.Options{}).Summary().Notes))
	same(t, []string{"c¦d", "y¦2"}, visible(read(t, "a.md", two, dataset.Options{HeaderRow: 5})))
}

func TestShapesOfJSON(t *testing.T) {
	checkLayouts(t, [][3]string{
		{
			"nested.json", `[{"id":1,"by":{"login":"al","org":{"n":2}},"tags":["a","b"]},{"id":2,"by":null}]`,
			"id¦by.login¦by.org.n¦tags / 1¦al¦2¦a, b / 2¦¦¦",
		},
		{"mixed.jsonl", "{\"e\":{\"code\":7}}\n{\"e\":\"late\"}\n", `e¦e.code / {"code":7}¦7 / late¦`},
		{"lists.json", `{"day":["Mon","Tue"],"n":[4,null]}`, "day¦n / Mon¦4 / Tue¦"},
		{"inner-lists.json", `{"lat":47,"units":{"t":"C"},"hourly":{"at":["a","b"],"t":[1,2]}}`, "at¦t / a¦1 / b¦2"},
		{"frame.json", `{"k":{"0":"a","1":"b"},"n":{"0":1,"1":2}}`, "k¦n / a¦1 / b¦2"},
		{"filtered-frame.json", `{"n":{"4":1,"9":2}}`, "index¦n / 4¦1 / 9¦2"},
		{"labelled-frame.json", `{"age":{"al":30,"bo":41},"town":{"al":"Ely","bo":"Rye"}}`, "index¦age¦town / al¦30¦Ely / bo¦41¦Rye"},
		{"split.json", `{"columns":["k","n"],"index":[0,1],"data":[["a",1],["b",2]]}`, "k¦n / a¦1 / b¦2"},
		{"typed.json", `{"columns":[{"name":"k"},{"name":"n"}],"rows":[["a",1]]}`, "k¦n / a¦1"},
		{"records.json", "{\n\"api\":{\"up\":true,\"ms\":4},\n\"web\":{\"up\":false,\"ms\":9}\n}", "key¦up¦ms / api¦true¦4 / web¦false¦9"},
		{"numbered.json", `{"0":{"k":"a"},"1":{"k":"b"}}`, "key¦k / 0¦a / 1¦b"},
		{"groups.json", `{"open":[{"id":1},{"id":2}],"shut":[{"id":3}]}`, "key¦id / open¦1 / open¦2 / shut¦3"},
		{"one.json", `{"id":1,"from":{"n":"a"},"to":{"n":"b"}}`, "id¦from.n¦to.n / 1¦a¦b"},
		{
			"python.json", `[{"a":NaN,"b":"NaN \" NaN","c":-Infinity},{"a":Infinity,"b":"x","c":1}]`,
			`a¦b¦c / NaN¦NaN " NaN¦-Infinity / Infinity¦x¦1`,
		},
		{"python.jsonl", "[\"a\",\"b\"]\n[NaN,2]\n", "a¦b / NaN¦2"},
		{"python-lists.json", `{"a":[NaN,1],"b":[2,3]}`, "a¦b / NaN¦2 / 1¦3"},
		{"commas.jsonl", "{\"n\":1},\n{\"n\":2},\n", "n / 1 / 2"},
	})

	nested := read(t, "a.json", `[{"by":{"login": "al"}}]`, dataset.Options{})
	parent, err := nested.Index("by")
	check(t, err)
	same(t, []string{`{"login":"al"}`}, nested.Cells(0, []int{parent}))

	var keys []string
	for i := range 300 {
		keys = append(keys, fmt.Sprintf(`{"id":1,"deps":{"p%d":1}}`, i))
	}
	same(t, "id¦deps", visible(read(t, "map.jsonl", strings.Join(keys, "\n"), dataset.Options{}))[0])
}

// A large text is cut into rows on several cores, each of which may start inside a quoted cell.
func TestALargeFileHasTheRowsThatEncodingCSVFinds(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		cells := []string{"plain", "é", `say "hi"`, "a,b", "", strings.Repeat("x,y,z\n", 1+10*int(seed)) + "end"}
		var text strings.Builder
		w, want := csv.NewWriter(&text), []string{"id¦a¦b"}
		check(t, w.Write([]string{"id", "a", "b"}))
		for i := 0; text.Len() < 1_400_000; i++ {
			row := []string{fmt.Sprint("r", i), cells[random.IntN(len(cells))], cells[random.IntN(len(cells))]}
			check(t, w.Write(row))
			if want = append(want, strings.Join(row, "¦")); random.IntN(20_000) == 0 {
				check(t, w.Write([]string{"id", "a", "b"}))
			}
		}
		w.Flush()
		if got := visible(read(t, "a.csv", text.String(), dataset.Options{})); strings.Join(got, "\n") != strings.Join(want, "\n") {
			t.Errorf("seed %d: got %d lines that differ from the %d written", seed, len(got), len(want))
		}
	}
}

func gzipped(t *testing.T, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(text))
	check(t, errors.Join(err, w.Close()))
	return out.String()
}

func TestGzip(t *testing.T) {
	checkLayouts(t, [][3]string{
		{"a.csv.gz", gzipped(t, "k,n\na,1"), "k¦n / a¦1"},
		{"a.jsonl.gz", gzipped(t, `{"k":["a","b"]}`), "k / a, b"},
		{"joined.gz", gzipped(t, "k,n\na,1\nb,2\n") + gzipped(t, "c,3\n"), "k¦n / a¦1 / b¦2 / c¦3"},
	})

	whole := gzipped(t, "k,n\n"+strings.Repeat("a,12345\n", 100))
	f, path := dataset.Follow(dataset.Options{}), save(t, "a.csv.gz", whole[:len(whole)-6])
	check(t, refresh(t, f, path))
	if notes := fmt.Sprint(f.Table().Summary().Notes); !strings.Contains(notes, "cut short") {
		t.Errorf("the notes on half a file are %s", notes)
	}
	grow(t, path, whole[len(whole)-6:]+gzipped(t, "b,2\n"))
	check(t, refresh(t, f, path))
	same(t, 101, f.Table().Len())
	same(t, 0, len(f.Table().Summary().Notes))

	var before, after runtime.MemStats
	path = save(t, "bomb.csv.gz", strings.Repeat(gzipped(t, strings.Repeat("0", 1<<20)), 4000))
	runtime.ReadMemStats(&before)
	err := refresh(t, dataset.Follow(dataset.Options{}), path)
	if runtime.ReadMemStats(&after); !errors.Is(err, dataset.ErrUnpacked) || after.TotalAlloc-before.TotalAlloc > 50<<20 {
		t.Errorf("4 GB of zeros took %d MB, and gave %v", (after.TotalAlloc-before.TotalAlloc)>>20, err)
	}
}
