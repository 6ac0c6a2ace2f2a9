package review

import (
	"context"
	"iter"
	"slices"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/patch"
	"github.com/easel/easel/internal/surface"
)

// An Earlier is a text as it was in a round.
type Earlier struct {
	// Text has a line feed after each line. The first has the number FirstLine.
	Text      string `json:"text"`
	FirstLine int    `json:"firstLine"`
	// Changes lead from it to the text that the page shows, in order.
	Changes []Change `json:"changes"`
}

// A Change replaces some lines with others. Where a count is 0, its line is the one after the change.
type Change struct {
	OldLine  int `json:"oldLine"`
	OldCount int `json:"oldCount"`
	NewLine  int `json:"newLine"`
	NewCount int `json:"newCount"`
}

// Earlier compares a text that a page shows with what it was in a round. One that is new was empty.
func (s *Service) Earlier(ctx context.Context, v document.View, round int) (Earlier, error) {
	r := s.get(v.Surface)
	kept := r.round(round)
	if kept == nil {
		return Earlier{}, errRoundGone
	}
	shown, err := s.text(ctx, v)
	if err != nil {
		return Earlier{}, err
	}
	was := r.filled(s.predecessor(ctx, r, kept, v.Ref, shown))
	if was.Opaque || len(v.Trail) > 0 {
		return Earlier{}, fault.New(document.ErrVersionGone.Code, "This text was not kept from that round of the review.")
	}
	old, now := was.Text, shown.Text
	e, a, b := Earlier{old.Body, old.Number(0), []Change{}}, old.Split(), now.Split()
	i, j := 0, 0
	for _, pair := range append(patch.Common(a, b), [2]int{len(a), len(b)}) {
		if pair[0] > i || pair[1] > j {
			e.Changes = append(e.Changes, Change{old.Number(i), pair[0] - i, now.Number(j), pair[1] - j})
		}
		i, j = pair[0]+1, pair[1]+1
	}
	return e, nil
}

func (s *Service) text(ctx context.Context, v document.View) (document.Part, error) {
	c, err := s.Documents["text"].(document.Copier).Copy(ctx, v)
	if err != nil {
		return document.Part{}, err
	}
	return c.Parts[0], nil
}

// predecessor returns the text of a round that a component's has replaced, or a blank one. Keys alone cannot tell, since
// most come from positions.
func (s *Service) predecessor(ctx context.Context, r *review, kept *round, ref surface.Ref, now document.Part) document.Part {
	var texts, same []seenDoc
	for _, d := range kept.Docs {
		if d.Type == "text" && identity(d.Parts[0]) == identity(now) {
			same = append(same, d)
		} else if d.Type == "text" {
			texts = append(texts, d)
		}
	}
	hasKey := func(d seenDoc) bool { return d.Key == ref.Key }
	if len(same) > 0 {
		return same[max(0, slices.IndexFunc(same, hasKey))].Parts[0]
	}

	// A text that is still there has not been replaced.
	f, _, _ := s.Session.Read(ref.Surface)
	others := map[string]bool{}
	for n := range f.Root.Nodes() {
		if n.Type() != "text" || n.Key() == ref.Key {
			continue
		}
		if p, err := s.text(ctx, document.View{Ref: surface.Ref{Surface: ref.Surface, Key: n.Key()}}); err == nil {
			others[identity(p)] = true
		}
	}
	texts = slices.DeleteFunc(texts, func(d seenDoc) bool { return others[identity(d.Parts[0])] })

	var best document.Part
	if i := slices.IndexFunc(texts, hasKey); i >= 0 || len(texts) == 1 && len(others) == 0 {
		best = texts[max(0, i)].Parts[0]
	}
	most := redrawnText
	for _, d := range texts {
		if likeness := anchor.Likeness(r.filled(d.Parts[0]).Text.Body, now.Text.Body); likeness > most {
			best, most = d.Parts[0], likeness
		}
	}
	return best
}

// Changed says how a surface's components differ from those of a round. Texts from files and diffs count as the same
// here, since each has a comparison of its own.
type Changed struct {
	// Keys are those of the components that are new or have changed.
	Keys []string `json:"keys"`
	// Removed is how many fewer components there are.
	Removed int `json:"removed"`
}

// Changed compares a view with a round.
func (s *Service) Changed(ctx context.Context, v View, round int) (Changed, error) {
	kept := s.get(v.Surface).round(round)
	if kept == nil {
		return Changed{}, errRoundGone
	}
	left := map[string]int{}
	for _, p := range kept.Prints {
		left[p]++
	}
	c := Changed{Keys: []string{}, Removed: len(kept.Prints)}
	for key, p := range s.scene(ctx, v).leaves() {
		if left[p]--; left[p] < 0 {
			c.Keys = append(c.Keys, key)
		}
		c.Removed = max(0, c.Removed-1)
	}
	return c, nil
}

// leaves yields the key of each component that has no children, with a digest of what it shows.
func (sc *scene) leaves() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, d := range sc.docs {
			n := sc.nodes[d.order]
			if len(d.Trail) > 0 || len(n.Children()) > 0 {
				continue
			}
			var p string
			switch _, named := n.File(); {
			case n.Type() == "diff", n.Type() == "text" && named:
				p = n.Type()
			case d.copy.Version != "":
				p = d.copy.Version
			default:
				p = sc.print(n)
			}
			if !yield(d.Key, p) {
				return
			}
		}
	}
}
