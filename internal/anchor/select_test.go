package anchor

import "testing"

func TestNarrow(t *testing.T) {
	for _, c := range []struct {
		name, source string
		shown        Selection
		whole        bool
	}{
		{"plain words", "Ship it ⟦on Friday⟧, not before.", Selection{"Ship it ", "on Friday", ", not before."}, true},
		{"the second of two", "run the test, then ⟦run⟧ the build", Selection{"run the test, then ", "run", " the build"}, true},
		{"across emphasis", "Never ⟦drop **the table**⟧ first.", Selection{"Never ", "drop the table", " first."}, true},
		{"across a link", "See ⟦the [guide](docs/guide.md) first⟧.", Selection{"See ", "the guide first", "."}, true},
		{"across blocks", "# Plan ⟦one\n\n- step⟧ two", Selection{"Plan ", "one\nstep", " two"}, true},
		{"part of a word", "un⟦believ⟧able", Selection{"un", "believ", "able"}, true},
		{"what is not written", "⟦$\\alpha$⟧", Selection{Text: "α"}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, want := spanOf(c.source, false)
			if got, whole := text.Narrow(text.All(), c.shown); text.Quote(got) != text.Quote(want) || got.Start != want.Start || whole != c.whole {
				t.Errorf("got %q at %d, whole %t", text.Quote(got), got.Start, whole)
			}
		})
	}
}

func TestLinesKeepTheirNumbersAcrossAGap(t *testing.T) {
	var b Builder
	for _, number := range []int{7, 8, 40, 41} {
		b.Add(number, "line")
	}
	text := b.Text()
	span, ok := text.Range(8, 40)
	if first, last := text.Lines(span); !ok || first != 8 || last != 40 || text.Quote(span) != "line\nline" {
		t.Errorf("got %q on lines %d to %d", text.Quote(span), first, last)
	}
	if _, ok := text.Range(20, 41); ok {
		t.Error("line 20 was found, which the text lacks")
	}
}
