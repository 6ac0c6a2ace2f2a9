package scrollback

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func textOf(log string) *text { return &text{ReaderAt: strings.NewReader(log), size: int64(len(log))} }

func allLines(log, needle string) []Line {
	return newIndex().window(textOf(log), 0, 0, len(log), len(log), needle).Lines
}

func (l Line) text() (s string) {
	for _, span := range l.Spans {
		s += span.Text
	}
	return s
}

func TestLinesAreAsATerminalLeavesThem(t *testing.T) {
	for log, want := range map[string]string{
		"":                                  "",
		"a\r\n\r\nb":                        "a\n\nb\n",
		"a\r\r\n":                           "a\n",
		"\ufeff12:00:01\tup\x00\a\n":        "12:00:01\tup\n",
		"loading\rdone":                     "doneing\n",
		"loading\r\x1b[Kdone":               "done\n",
		"loading\x1b[2K\x1b[1Gdone\r":       "done\n",
		"abcd\x1b[2D\x1b[1K":                "   d\n",
		"ab\bc\x1b[2Cd":                     "ac  d\n",
		"\x1b[?25l\x1b[1A\x1b(B\x1b7a":      "a\n",
		"\x1b]0;title\aa\x1b]8;;x\x1b\\b":   "ab\n",
		"\x1b]0;never ends\nnext":           "\nnext\n",
		"half \xe2\x82":                     "half \n",
		"half \x1b[3":                       "half \n",
		"caf\xe9 au lait\n":                 "caf\ufffd au lait\n",
		"a\n" + strings.Repeat("9%\r", 1e5): "a\n9%\n",
		strings.Repeat("\x00", 1e5) + "a\n": "a\n",
	} {
		var shown strings.Builder
		for _, line := range allLines(log, "") {
			fmt.Fprintln(&shown, line.text())
		}
		if copied := textOf(log).plain(maxCopyBytes).Text; shown.String() != want || copied != want {
			t.Errorf("%.60q: shown as %q and copied as %q, want %q", log, &shown, copied, want)
		}
	}
}

func TestStylesLastAcrossLines(t *testing.T) {
	for codes, want := range map[string]Span{
		"1;31":                {Bold: true, Color: "red"},
		"1;2;3;4;7;9":         {Bold: true, Dim: true, Italic: true, Underline: true, Inverse: true, Strike: true},
		"1;2;3;4;22;23;24":    {},
		"31;42;39":            {Background: "green"},
		"31;":                 {},
		"90;104":              {Color: "gray", Background: "blue"},
		"38;5;208;48;5;244;1": {Color: "#ff8700", Background: "#808080", Bold: true},
		"38;2;1;2;3;4":        {Color: "#010203", Underline: true},
		"38:2::1:2:3;48:5:1":  {Color: "#010203", Background: "red"},
		"58;5;1;4:0":          {},
		">4;1":                {},
	} {
		want.Text = "b"
		if diff := cmp.Diff([]Span{want}, allLines("\x1b["+codes+"ma\nb", "")[1].Spans); diff != "" {
			t.Errorf("%s: %s", codes, diff)
		}
	}
}

// The sample has the output of many tools, with a "!" before each line that is an error.
func TestErrors(t *testing.T) {
	sample, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(sample), "\n") {
		if line != "" && isError([]byte(line[2:])) != (line[0] == '!') {
			t.Errorf("misjudged: %s", line)
		}
	}
}

func TestLongLineIsWholeAndSearchable(t *testing.T) {
	log := "a\n" + strings.Repeat("\x1b[32mé€\x1b[m", 5000) + strings.Repeat("€", 20_000) + "\nb"
	var joined strings.Builder
	lines := allLines(log, "")
	for i, line := range lines[1 : len(lines)-1] {
		if joined.WriteString(line.text()); line.Number != 2 || line.Continued != (i > 0) {
			t.Errorf("piece %d has the number %d, and continued is %v", i, line.Number, line.Continued)
		}
	}
	if joined.String() != strings.Repeat("é€", 5000)+strings.Repeat("€", 20_000) || lines[len(lines)-1].Number != 3 {
		t.Error("the pieces do not make up the line")
	}
	x := newIndex()
	if n, _ := x.count(textOf(strings.Repeat("x", pieceBytes-3)+"Needle"), x.tally("needle"), time.Time{}); n != 1 {
		t.Errorf("a text that spans two pieces has %d matches", n)
	}
}

// Whatever the sizes of the writes and the place of a window, it has the lines that reading from the start gives.
func TestWindowsAndHitsAgreeWithOnePass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"\n", "\r\n", "\nFAIL ", "word ", "Needle", "é", "\r", "\x1b[31m", "\x1b[0m", strings.Repeat("pad ", 50)}
	var built strings.Builder
	for built.Len() < 5*blockBytes {
		if built.WriteString(parts[random.IntN(len(parts))]); random.IntN(2000) == 0 {
			built.WriteString(strings.Repeat("€", pieceBytes))
		}
	}
	log, x, later := built.String(), newIndex(), time.Now().Add(time.Hour)
	for size := 0; size < len(log); size += random.IntN(blockBytes / 2) {
		x.extend(textOf(log[:size]), later)
		x.count(textOf(log[:size]), x.tally("needle"), later)
	}
	all, whole := allLines(log, "needle"), textOf(log)
	for range 20 {
		i := random.IntN(len(all))
		got := x.window(whole, all[i].At, 5, 5, maxWindowBytes, "needle").Lines
		if diff := cmp.Diff(all[max(i-5, 0):min(i+6, len(all))], got); diff != "" {
			t.Fatalf("around row %d: %s", i, diff)
		}
	}
	var hits []int64
	for _, line := range all {
		if strings.Contains(line.text(), "Needle") {
			hits = append(hits, line.At)
		}
	}
	total, _ := x.count(whole, x.tally("needle"), later)
	for i := 0; i < len(hits); i += 97 {
		previous, next := (i+len(hits)-1)%len(hits), (i+1)%len(hits)
		got := []*Hit{x.next(whole, x.tally("needle"), total, hits[i], true), x.next(whole, x.tally("needle"), total, hits[i]+1, false)}
		if diff := cmp.Diff([]*Hit{{At: hits[previous], Ordinal: previous + 1}, {At: hits[next], Ordinal: next + 1}}, got); diff != "" {
			t.Fatalf("around hit %d: %s", i, diff)
		}
	}
}

func TestEndOfLargeLogNeedsNoIndex(t *testing.T) {
	var log strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&log, "step %d\n", i+1)
	}
	x, whole := newIndex(), textOf(log.String())
	end := x.window(whole, whole.size, 1, 0, maxWindowBytes, "").Lines
	if len(x.starts) > 1 || end[1].Number != 0 || end[1].text() != "step 200000" {
		t.Errorf("with %d blocks indexed, the end is %+v", len(x.starts), end)
	}
	x.extend(whole, time.Now().Add(time.Hour))
	if end := x.window(whole, whole.size, 1, 0, maxWindowBytes, "").Lines; end[1].Number != 200_000 {
		t.Errorf("with the index, the end is %+v", end)
	}
}

func FuzzLines(f *testing.F) {
	f.Add("\x1b[1;38;2;1;2;3ma\r\x1b[Kb\x1b]8;;x\x1b\\\n€\x1b[48:5:1m\x1b[9C\b", uint16(900), uint16(9000))
	f.Add("é\r\x00", uint16(9000), uint16(20_000))
	f.Fuzz(func(t *testing.T, part string, times, at uint16) {
		log := strings.Repeat(part, 1+int(times)%(1+40_000/(len(part)+1)))
		whole, starts := textOf(log), map[int64]bool{0: true}
		var term terminal
		var end int64
		for r := range whole.rows(place{line: 1}) {
			term.print(r.raw, r.style)
			shown := Line{Spans: term.spans([]rune("a"))}.text()
			control := func(c rune) bool { return unicode.IsControl(c) && c != '\t' }
			if shown != string(term.plain(r.raw)) || !utf8.ValidString(shown) || strings.ContainsFunc(shown, control) {
				t.Fatalf("%q is shown as %q", r.raw, shown)
			}
			isError([]byte(shown))
			end, starts[r.next.at] = r.next.at, true
		}
		if p := whole.placeBefore(min(int64(at), whole.size)); end != whole.size || !starts[p.at] {
			t.Fatalf("the rows end at %d of %d, and the one before %d is said to start at %d", end, whole.size, at, p.at)
		}
	})
}
