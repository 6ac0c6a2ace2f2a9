package anchor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// spanOf returns a text without its brackets, and what stood between them.
func spanOf(marked string, wholeLines bool) (Text, Span) {
	start, end := strings.Index(marked, "⟦"), strings.Index(marked, "⟧")-len("⟦")
	return New(strings.NewReplacer("⟦", "", "⟧", "").Replace(marked), 1), Span{start, end, wholeLines}
}

func TestFollow(t *testing.T) {
	const load, save = "func load() error {\n\terr := read(path)\n", "func save() error {\n\terr := write(path)\n"
	const check = "\tif err != nil {\n"
	for _, c := range []struct {
		name, old, now string
		wholeLines     bool
	}{
		{"lines are added above", "one\n⟦retry the call until it works⟧\nthree", "zero\none\n⟦retry the call until it works⟧\nthree", true},
		{"it is indented", "⟦for attempt := range attempts {⟧\n}", "if ok {\n⟦\tfor attempt := range attempts {⟧\n\t}\n}", true},
		{"its paragraph is wrapped", "We will ⟦drop the old table⟧ on Friday night.", "We will ⟦drop the\nold table⟧ on Friday night.", false},
		{"it is part of a word", "The migr⟦at⟧ion runs first, then the deploy.", "New.\nThe migr⟦at⟧ion runs first, then the deploy.", false},
		{"it is one of two copies", load + check + save + "⟦\tif err != nil {⟧\n", save + "⟦\tif err != nil {⟧\n\n" + load + check, true},
		{"it is an empty line", "the first paragraph\n⟦⟧\nthe second", "title\nthe first paragraph\n⟦⟧\nthe second", true},
		{"it is Chinese", "我们先⟦迁移数据库⟧然后部署。", "注意：我们先⟦迁移数据库⟧然后部署。", false},
		{"it is rewritten", "one\n⟦retry the call until it works⟧\nthree", "one\nretry the call three times\nthree", true},
		{"its line grows", "one\n⟦retry the call until it works⟧\nthree", "one\nretry the call until it works or fails\nthree", true},
		{"only its twin is left", load + check + save + "⟦\tif err != nil {⟧\n", load + check, true},
		{"a word is corrected and used elsewhere", "Use ⟦thw⟧ cache first. Later, thw index.", "Use the cache first. Later, thw index.", false},
		{"it is copied whole", "a\n⟦retry the call until it works⟧\nb",
			"x\nretry the call until it works\ny\nretry the call until it works\nz", true},
		{"a short line turns up elsewhere", "alpha\n⟦}⟧\nbeta", "gamma\n}\ndelta", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			old, span := spanOf(c.old, c.wholeLines)
			now, want := spanOf(c.now, c.wholeLines)
			got, ok := Track(old, now).Follow(span)
			if found := strings.Contains(c.now, "⟦"); ok != found || ok && got != want {
				t.Errorf("found %t at %+v, want %t at %+v", ok, got, found, want)
			}
		})
	}
}

// A line keeps its id through edits, which is how the test knows where a comment belongs.
type line struct {
	id   int
	text string
}

type editor struct {
	*rand.Rand
	ids int
}

// lines returns code in which half of the lines are those that recur everywhere.
func (e *editor) lines(n int) (made []line) {
	common := []string{"}", "", "if err != nil {", "return err", "return nil", "defer file.Close()", "t.Fatal(err)"}
	for range n {
		e.ids++
		text := fmt.Sprintf("result%d, err := compute%d(input)", e.ids, e.ids)
		if e.IntN(2) == 0 {
			text = common[e.IntN(len(common))]
		}
		made = append(made, line{e.ids, text})
	}
	return made
}

func (e *editor) edit(doc []line) []line {
	doc = slices.Clone(doc)
	at := e.IntN(len(doc))
	end := min(len(doc), at+1+e.IntN(6))
	block := slices.Clone(doc[at:end])
	switch e.IntN(5) {
	case 0:
		return slices.Insert(doc, at, e.lines(1+e.IntN(5))...)
	case 1:
		return slices.Delete(doc, at, end)
	case 2:
		return slices.Replace(doc, at, end, e.lines(1+e.IntN(5))...)
	case 3:
		doc = slices.Delete(doc, at, end)
		return slices.Insert(doc, e.IntN(len(doc)), block...)
	}
	for i := at; i < end; i++ {
		doc[i].text = "\t" + doc[i].text
	}
	return doc
}

func textOf(doc []line) Text {
	var b Builder
	for i, l := range doc {
		b.Add(i+1, l.text)
	}
	return b.Text()
}

// beside returns the nearest line in one direction that is written only once, and the words up to it.
func beside(doc []line, at, step int) (words string) {
	for at += step; at >= 0 && at < len(doc); at += step {
		if words += strings.TrimSpace(doc[at].text); strings.Contains(doc[at].text, "compute") {
			break
		}
	}
	return words
}

// A comment must never land on another line, unless no reader could tell the two apart: the other has the same words, and either
// stands next to what the first stood next to, or each is the only such line of its text.
func TestFollowingRandomEditsNeverGuesses(t *testing.T) {
	kept, followed := 0, 0
	for seed := range uint64(300) {
		e := &editor{Rand: rand.New(rand.NewPCG(seed, 1))}
		before := e.lines(80)
		after := before
		for range 1 + e.IntN(6) {
			after = e.edit(after)
		}
		old, now := textOf(before), textOf(after)
		tracker := Track(old, now)
		for i, l := range before {
			span, _ := old.Range(i+1, i+1)
			truth := slices.IndexFunc(after, func(other line) bool { return other.id == l.id })
			got, ok := tracker.Follow(span)
			if truth >= 0 {
				kept++
			}
			if !ok {
				if truth >= 0 && strings.Contains(l.text, "compute") {
					t.Errorf("seed %d: %q is there once, and was not found", seed, l.text)
				}
				continue
			}
			number, last := now.Lines(got)
			at := number - 1
			if last != number || strings.TrimSpace(after[at].text) != strings.TrimSpace(l.text) {
				t.Fatalf("seed %d: %q was followed to %q", seed, l.text, now.Quote(got))
			}
			alone := func(t Text) bool { return strings.Count(t.Body, strings.TrimSpace(l.text)) == 1 }
			if at == truth {
				followed++
			} else if (!alone(old) || !alone(now)) &&
				beside(before, i, -1) != beside(after, at, -1) && beside(before, i, 1) != beside(after, at, 1) {
				t.Errorf("seed %d: line %d, %q, was moved to line %d, and is on line %d", seed, i+1, l.text, number, truth+1)
			}
		}
	}
	if share := float64(followed) / float64(kept); share < 0.9 {
		t.Errorf("only %.1f%% of the lines that were kept were followed", 100*share)
	}
}

func FuzzFollow(f *testing.F) {
	f.Add("one two\n\nthree\n}", "zero\none  two\n\nthree\n}", 2, 2, "two")
	f.Fuzz(func(t *testing.T, a, b string, first, last int, selected string) {
		old, now := New(a, 1), New(b, 1)
		lines, ok := old.Range(first, last)
		if !ok {
			return
		}
		narrowed, _ := old.Narrow(lines, Selection{Text: selected})
		for _, span := range []Span{lines, narrowed} {
			if found, ok := Track(old, now).Follow(span); ok {
				squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
				if was, is := old.Quote(span), now.Quote(found); squeeze(was) != squeeze(is) {
					t.Errorf("%q was followed to %q", was, is)
				}
			}
		}
	})
}
