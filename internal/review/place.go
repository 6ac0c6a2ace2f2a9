package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/patch"
	"github.com/easel/easel/internal/surface"
)

// How much of its text a part must share with one that has gone, to be that one under another name. A text that
// has no file has no name to keep, and is often rewritten more.
const (
	renamedFile = 0.8
	redrawnText = 0.5
)

// Standings returns where each thread is in a view, by its id. Given a round, it looks there for those that are outdated.
// Such a place has the round as its Since, and in a diff is on the old side.
func (s *Service) Standings(ctx context.Context, v View, since int) map[string]Standing {
	r, sc := s.get(v.Surface), s.scene(ctx, v)
	sc.noteLostPins(r)
	earlier := sc.inRound(r, since)
	standings := make(map[string]Standing, len(r.threads))
	for _, t := range r.threads {
		st := sc.standing(r, t)
		if st.Outdated && earlier != nil && len(t.Marks) == 1 && t.Marks[0].Span != nil && t.Marks[0].Part.Side != "old" {
			if p, ok := earlier.findText(r, t.Marks[0], t.Origins[0].Spot); ok {
				if p.Since = since; p.Side != "" {
					p.Side = "old"
				}
				st.Places = []Place{p}
			}
		}
		standings[t.ID] = st
	}
	return standings
}

func (sc *scene) standing(r *review, t *thread) (st Standing) {
	st.Outdated = slices.Contains(sc.Lost, t.ID)
	for i, m := range t.Marks {
		p, ok := sc.find(r, m, t.Origins[i].Spot)
		st.Places, st.Outdated = append(st.Places, p), st.Outdated || !ok
	}
	if st.Outdated {
		st.Places, st.Order, st.Renamed = nil, sc.nearby(r, t), sc.renamed(r, t)
	}
	// What the user has yet to see of a redraw sets nothing apart.
	before := func(c Comment, revision int) bool { return c.Revision < revision && revision <= sc.Revision }
	for _, c := range t.Comments {
		adrift := c.ID == t.ID && (st.Outdated || len(t.Marks) == 0)
		if c.isDraft() && (before(c, sc.drawn.Opened) || adrift && before(c, sc.drawn.Reworded)) {
			st.Apart = append(st.Apart, c.ID)
		}
	}
	return st
}

// renamed returns the path that an outdated thread's file has now, or "" if it has the same or has gone.
func (sc *scene) renamed(r *review, outdated *thread) string {
	if len(outdated.Marks) == 0 || outdated.Marks[0].Part.Path == "" {
		return ""
	}
	m := outdated.Marks[0]
	if t := sc.successorOf(r, m, outdated.Origins[0].Spot); t != nil && t.Path != m.Part.Path {
		return t.Path
	}
	return ""
}

// nearby returns the order of the line that has taken the place of an outdated thread's first.
func (sc *scene) nearby(r *review, outdated *thread) []int {
	if len(outdated.Marks) == 0 || outdated.Marks[0].Span == nil {
		return nil
	}
	m, origin := outdated.Marks[0], outdated.Origins[0].Spot
	t := sc.successorOf(r, m, origin)
	if t == nil || t.Opaque {
		return nil
	}
	old, pair := r.texts[m.Part.Digest], [2]string{m.Part.Digest, t.Digest}
	common, known := sc.commonLines[pair]
	if !known {
		a, b := old.Split(), t.Text.Split()
		common = slices.Concat([][2]int{{-1, -1}}, patch.Common(a, b), [][2]int{{len(a), len(b)}})
		if sc.commonLines == nil {
			sc.commonLines = map[[2]string][][2]int{}
		}
		sc.commonLines[pair] = common
	}
	line := strings.Count(old.Body[:m.Span.Start], "\n")
	next, _ := slices.BinarySearchFunc(common, line, func(c [2]int, line int) int { return c[0] - line })
	index := common[next][1]
	if before := common[next-1]; common[next][0] > line {
		index = min(before[1]+line-before[0], index)
	}
	return append(t.fileOrder(), t.Text.Number(index), t.index)
}

// find returns where a mark is now.
func (sc *scene) find(r *review, m mark, origin Spot) (Place, bool) {
	if m.Part.Digest != "" {
		return sc.findText(r, m, origin)
	}
	n := sc.component(m, origin)
	if m.Lost || n == nil {
		return Place{}, false
	}
	origin.Key, origin.Shown = n.Key(), document.Shown{}
	p := Place{origin, []int{sc.orderOf(n.Key())}}
	var now mark
	switch {
	case origin.Log != nil:
		return p, sc.markLog(&now, &p) && now.Print == m.Print
	case origin.Row != "":
		return p, sc.markRow(&now, &p)
	}
	p.Order = append(p.Order, pinOrder(p.Pin))
	// A component that the agent has named stays the same one when it changes.
	named := n.Field("id").Str != "" || m.Path != ""
	return p, p.Pin != nil && p.Pin.Trace != "" || p.Pin == nil && named || sc.print(n) == m.Print
}

// component returns the one that a mark is in: that with its key if it is unchanged, else the only one that has its
// content, else that with its key, else the only one of its type. It is never one that stood beside it.
func (sc *scene) component(m mark, origin Spot) *surface.Node {
	var keyed, alike, typed []*surface.Node
	for _, n := range sc.nodes {
		if n.Type() == m.Type && (m.Others == nil || !slices.Contains(m.Others, sc.identify(n))) {
			typed = append(typed, n)
		}
	}
	for _, n := range typed {
		same := len(typed) > 1 && origin.Log == nil && origin.Row == "" && sc.print(n) == m.Print
		if n.Key() == origin.Key && same {
			return n
		} else if n.Key() == origin.Key {
			keyed = append(keyed, n)
		} else if same {
			alike = append(alike, n)
		}
	}
	return cmp.Or(only(alike), only(keyed), only(typed))
}

func only[T any](list []*T) *T {
	if len(list) != 1 {
		return nil
	}
	return list[0]
}

func (sc *scene) findText(r *review, m mark, origin Spot) (Place, bool) {
	t := sc.successorOf(r, m, origin)
	switch {
	case t == nil:
		return Place{}, false
	case t.Digest == m.Part.Digest:
		return t.place(origin, m.Span), true
	case m.Span == nil:
		return t.place(origin, nil), origin.Pin == nil && origin.Line == 0
	case t.Opaque:
		return Place{}, false
	}
	pair := [2]string{m.Part.Digest, t.Digest}
	if sc.trackers[pair] == nil {
		if sc.trackers == nil {
			sc.trackers = map[[2]string]*anchor.Tracker{}
		}
		sc.trackers[pair] = anchor.Track(r.texts[m.Part.Digest], t.Text)
	}
	span, ok := sc.trackers[pair].Follow(*m.Span)
	if !ok {
		return Place{}, false
	}
	return t.place(origin, &span), true
}

// place returns a spot as it stands in this part.
func (t *target) place(spot Spot, span *anchor.Span) Place {
	spot.Key, spot.Name, spot.Since = t.Key, t.Name, 0
	spot.Shown = document.Shown{Version: cmp.Or(t.Version, t.copy.Version), Trail: t.Trail}
	if span == nil {
		return Place{spot, append(t.fileOrder(), spot.Line, pinOrder(spot.Pin))}
	}
	first, last := t.Text.Lines(*span)
	if !t.worded {
		spot.Line, spot.EndLine = first, last
	}
	return Place{spot, append(t.fileOrder(), first, t.index, span.Start)}
}

// fileOrder is how the order of each place in this part starts. The two sides of a file are read together.
func (t *target) fileOrder() []int {
	file := t.index
	if parts := t.copy.Parts; t.Side == "new" && file > 0 && parts[file-1].Path == t.Path && parts[file-1].Side == "old" {
		file--
	}
	return []int{t.order, len(t.Trail), file}
}

// A markedPart is all that decides which part a mark's has become.
type markedPart struct {
	key, typ, digest, siblings string
	name                       document.Name
}

func (sc *scene) successorOf(r *review, m mark, origin Spot) *target {
	id := markedPart{origin.Key, m.Type, m.Part.Digest, m.Siblings, m.Part.Name}
	t, known := sc.successors[id]
	if !known {
		if sc.successors == nil {
			sc.successors = map[markedPart]*target{}
		}
		t = sc.search(r, m, origin)
		sc.successors[id] = t
	}
	return t
}

// search returns the part that a mark's has become, or nil if there is none or it is in doubt.
func (sc *scene) search(r *review, m mark, origin Spot) *target {
	was := r.filled(m.Part)
	kin := slices.DeleteFunc(sc.targets(), func(t *target) bool {
		return (t.Path == "") != (was.Path == "") || (t.Side == "old") != (was.Side == "old") ||
			t.Path == "" && sc.nodes[t.order].Type() != m.Type
	})
	// Of several, it is the one in the same component.
	pick := func(match func(*target) bool) *target {
		found := slices.DeleteFunc(slices.Clone(kin), func(t *target) bool { return !match(t) })
		return cmp.Or(only(found), only(slices.DeleteFunc(found, func(t *target) bool { return t.Key != origin.Key })))
	}
	if t := pick(func(t *target) bool { return identity(t.Part) == identity(was) && t.Repeat == was.Repeat }); t != nil {
		return t
	}
	if order := sc.orderOf(origin.Key); len(origin.Trail) > 0 && order >= 0 {
		if t := only(sc.read(order, Showing{origin.Key, document.Shown{Trail: origin.Trail}}).targets()); t != nil && t.Path == was.Path {
			return t
		}
	}
	siblings := r.texts[m.Siblings].Split()
	kin = slices.DeleteFunc(kin, func(t *target) bool { return slices.Contains(siblings, identity(t.Part)) })
	if was.Path == "" {
		return cmp.Or(pick(like(was, redrawnText)), pick(func(t *target) bool { return t.Key == origin.Key }))
	}
	base := func(p document.Part) string { return cmp.Or(p.OldPath, p.Path) }
	if t := pick(func(t *target) bool { return base(t.Part) == base(was) || t.OldPath == was.Path }); t != nil {
		return t
	}
	return pick(like(was, renamedFile))
}

func like(was document.Part, least float64) func(*target) bool {
	return func(t *target) bool {
		a, b := float64(len(was.Text.Body)), float64(len(t.Text.Body))
		return t.Digest == was.Digest || min(a, b) > max(a, b)*least/2 && anchor.Likeness(was.Text.Body, t.Text.Body) >= least
	}
}
