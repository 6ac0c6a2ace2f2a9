package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestCompareCountsOnlyWhatChanged(t *testing.T) {
	for _, size := range []int{5000, 50_000} {
		var old, now strings.Builder
		changed := rand.New(rand.NewPCG(1, 2)).Perm(size)
		for i := range size {
			line := fmt.Sprintf("line %d\n", i%(size/2))
			if old.WriteString(line); changed[i] < size/5 {
				line = fmt.Sprintf("changed %d\n", i)
			}
			now.WriteString(line)
		}
		f := File{Hunks: Compare(old.String(), now.String())}
		if f.Count(Plus) != size/5 || f.Count(Minus) != size/5 {
			t.Errorf("%d of %d lines changed gave +%d -%d", size/5, size, f.Count(Plus), f.Count(Minus))
		}
	}
}

func TestComparedHunksLeadFromOldToNew(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var old, now string
		for range random.IntN(60) {
			line := fmt.Sprintln(random.IntN(6))
			switch random.IntN(16) {
			case 0:
				old += line
			case 1:
				now += line
			default:
				old, now = old+line, now+line
			}
		}
		f := File{Hunks: Compare(old, now)}
		got, ok := f.Apply(old)
		if !ok || !slices.Equal(got, split(now)) {
			t.Fatalf("from %q to %q gave %q", old, now, got)
		}
		for _, h := range f.Hunks {
			first := slices.IndexFunc(h.Lines, func(l Line) bool { return l.Sign != Minus })
			if first >= 0 && got[h.NewStart-1] != h.Lines[first].Text {
				t.Fatalf("from %q to %q, a hunk starts at the wrong line: %+v", old, now, h)
			}
		}
	}
}

func TestWithoutSpace(t *testing.T) {
	for text, want := range map[string]string{
		"@@ -5,2 +5,4 @@\n-a()\n-b()\n+if x {\n+\ta()\n+\tb( )\n+}\n": "modified\n@5,5|+if x {| \ta()| \tb( )|+}",
		"@@ -1 +1 @@\n-a\r\n+a\n@@ -9 +9 @@\n-x\n+y\n":                "modified\n@9,9|-x|+y",
	} {
		if got := outline(Patch{Files: []*File{Parse(text).Files[0].WithoutSpace()}}); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if f := Parse(swap).Files[0]; f.WithoutSpace() != f {
		t.Error("a change with no white space in it was copied")
	}
}

func TestChangedWords(t *testing.T) {
	marked := func(line string, marks []int) string {
		for i, at := range slices.Backward(marks) {
			line = line[:at] + "[]"[i%2:][:1] + line[at:]
		}
		return line
	}
	for _, c := range [][2]string{
		{"const tries = [3]", "const tries = [5]"},
		{"call(a)", "call(a[, more words])"},
		{"重试[三]次", "重试[五]次"},
		{"[\t]x", "[  ]x"},
		{"nothing in common here", "return errors.New(why)"},
	} {
		plain := strings.NewReplacer("[", "", "]", "")
		old, now := plain.Replace(c[0]), plain.Replace(c[1])
		a, b := ChangedWords(old, now)
		if got := [2]string{marked(old, a), marked(now, b)}; got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}

func TestLongListsAreMatchedInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var a, b []string
	for range exactItems {
		item := fmt.Sprint(random.IntN(exactItems / 2))
		if a = append(a, item); random.IntN(10) > 0 {
			b = append(b, item)
		}
	}
	b = append(b[100:], b[:100]...)
	pairs, last := Common(a, b), [2]int{-1, -1}
	for _, pair := range pairs {
		if a[pair[0]] != b[pair[1]] || pair[0] <= last[0] || pair[1] <= last[1] {
			t.Fatalf("%v follows %v", pair, last)
		}
		last = pair
	}
	if want := len(b) - 100; len(pairs) < want {
		t.Errorf("matched %d items of at least %d", len(pairs), want)
	}
}
