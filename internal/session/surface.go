package session

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// CodeSurfaceNotFound is the code of an error about a surface that is not open.
const CodeSurfaceNotFound = "surface_not_found"

// MaxSurfaces is how many surfaces may be open at once.
const MaxSurfaces = 500

// The kinds of the store's records that hold an open surface, and a closed one.
const (
	surfaceKind = "surface"
	closedKind  = "closed"
)

// A Surface is what the agent last drew under one id.
type Surface struct {
	ID     string         `json:"id"`
	Title  string         `json:"title"`
	Target surface.Target `json:"target"`
	// Revision counts the draws and updates, from 1. It never restarts, even after the surface is closed.
	Revision int `json:"revision"`
	// Opened is the revision in which it was drawn after it had last been closed.
	Opened int `json:"opened,omitempty"`
	Question
	// Seq is its place among the tabs or in the timeline.
	Seq          int64        `json:"seq"`
	Audience     Audience     `json:"audience,omitempty"`
	Conversation string       `json:"conversation"`
	Root         surface.Tree `json:"root,omitzero" ts:"!"`
}

// A drawing is one revision of a surface, with what pages have said about it.
type drawing struct {
	Surface
	journal
	// replacedAt is the last revision that put other text or controls in its author's place.
	replacedAt int
	drafts     surface.Drafts
	painted    int // the highest revision that a page has drawn
	// problems are those that pages met in this revision. Its author has been told the first few.
	problems []string
	told     int
}

// encode returns the surface as it is stored. The tree can be megabytes of JSON that is known to be valid, so it
// does not go through the encoder.
func (f Surface) encode() []byte {
	root := f.Root.String()
	f.Root = surface.Tree{}
	head := jsonx.Marshal(f)
	out := make([]byte, 0, len(head)+len(root)+8)
	out = append(append(out, head[:len(head)-1]...), `,"root":`...)
	return append(append(out, root...), '}')
}

// forPage returns the surface as a page gets it. A page asks for rows a window at a time, even those that are inline.
func (f Surface) forPage() []byte {
	f.Root = f.Root.WithoutRows()
	return f.encode()
}

func (s *Session) loadSurface(data []byte) error {
	d := drawing{journal: journal{room: len(data)}}
	if err := json.Unmarshal(data, &d.Surface); err != nil {
		return err
	}
	s.surfaces[d.ID] = &d
	s.seq = max(s.seq, d.Seq)
	return nil
}

func (s *Session) loadClosed(data []byte) error {
	var f Surface
	err := json.Unmarshal(data, &f)
	s.closed[f.ID] = f
	return err
}

// latest returns the last revision of a surface, whether it is open or closed.
func (s *Session) latest(id string) Surface {
	if d := s.surfaces[id]; d != nil {
		return d.Surface
	}
	return s.closed[id]
}

// Draw adds a surface or replaces the one with its id. A title or target that the call left out stays as it was.
func (s *Session) Draw(by Audience, draw *surface.Draw) (Surface, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := drawing{Surface: s.closed[draw.ID]}
	if d := s.surfaces[draw.ID]; d != nil {
		old = *d
	} else if len(s.surfaces) >= MaxSurfaces {
		return Surface{}, fault.New(fault.LimitExceeded,
			"A session holds at most %d surfaces. Draw over one by using its surface_id, or remove some with close_ui.", MaxSurfaces)
	}
	f := Surface{
		ID:           draw.ID,
		Title:        cmp.Or(draw.Title, old.Title, draw.ID),
		Target:       cmp.Or(draw.Target, old.Target, surface.Canvas),
		Question:     Question{Waited: draw.Wait, Review: draw.Review, Plan: draw.Plan, Content: draw.Content},
		Opened:       old.Opened,
		Seq:          old.Seq,
		Audience:     by,
		Conversation: s.conversationOf(by),
		Root:         draw.Tree(old.Root),
	}
	f.succeed(old.Surface)
	if s.surfaces[f.ID] == nil && old.Revision > 0 {
		f.Opened = f.Revision
	}
	f.Drawn = f.Revision
	if by == Shell && f.Waited && s.abandoned(&old) {
		f.Reworded, f.Asked = f.Revision, f.Revision
	} else if by == Submitter { // no earlier verdict counts, even one on the same words
		f.Asked = f.Revision
	}
	// A question asked again belongs after the user's answer, where the user is now looking.
	if f.Target != old.Target || f.Target == surface.Inline && s.timeline.lastMessage > old.Seq {
		f.Seq = s.seq + 1
	}
	data := f.encode()
	if err := s.saveWith(s.replacing(surfaceKind, f.ID, data), s.holdAnswers(f)); err != nil {
		return Surface{}, err
	}
	s.seq = max(s.seq, f.Seq)
	if f.Reworded == f.Revision {
		old.replacedAt = f.Revision
	}
	s.surfaces[f.ID] = &drawing{
		Surface: f, journal: journal{room: len(data)}, drafts: old.drafts, replacedAt: old.replacedAt,
	}
	delete(s.closed, f.ID)
	s.publish(surfaceDrawn.encode(f.forPage()))
	return f, nil
}

// CloseSurface removes a surface for whoever drew it. If it is a question, the answers that wait are held.
func (s *Session) CloseSurface(id string) error { return s.close(id, true) }

// Dismiss removes a surface for the user, whose answers to it are still delivered.
func (s *Session) Dismiss(id string) error { return s.close(id, false) }

func (s *Session) close(id string, byAuthor bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, err := s.find(id)
	if err != nil {
		return err
	}
	last := Surface{ID: id, Revision: d.Revision, Question: Question{Asked: d.Asked}}
	if byAuthor && d.isQuestion() {
		last.Asked = d.Revision + 1
	}
	if err := s.saveWith(s.withoutView(id, s.replacing(closedKind, id, jsonx.Marshal(last))), s.holdAnswers(last)); err != nil {
		return err
	}
	delete(s.surfaces, id)
	delete(s.views, id)
	s.closed[id] = last
	s.publish(jsonx.Marshal(SurfaceClosed{"surface_closed", id}))
	return nil
}

// Surfaces returns the open surfaces by their place.
func (s *Session) Surfaces() []Surface {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list []Surface
	for _, d := range s.ordered() {
		list = append(list, d.Surface)
	}
	return list
}

func (s *Session) find(id string) (*drawing, error) {
	if d := s.surfaces[id]; d != nil {
		return d, nil
	}
	return nil, s.noSurface(id)
}

// ordered returns the surfaces by their place.
func (s *Session) ordered() []*drawing {
	return slices.SortedFunc(maps.Values(s.surfaces), func(a, b *drawing) int { return cmp.Compare(a.Seq, b.Seq) })
}

func (s *Session) noSurface(id string) error {
	const most = 20
	var ids []string
	for _, d := range slices.Backward(s.ordered()) {
		if len(ids) == most {
			ids = append(ids, "…")
			break
		}
		ids = append(ids, strconv.Quote(d.ID))
	}
	return fault.New(CodeSurfaceNotFound, "There is no surface %q; the user may have closed it. Open surfaces: %s.",
		id, cmp.Or(strings.Join(ids, ", "), "none"))
}

// Component returns a component of an open surface, which must be of the given type.
func (s *Session) Component(ref surface.Ref, typ string) (*surface.Node, error) {
	s.mu.Lock()
	root := s.latest(ref.Surface).Root
	s.mu.Unlock()
	if n := root.Find(ref.Key); n != nil && n.Type() == typ {
		return n, nil
	}
	return nil, fault.New(surface.CodeControlChanged, "The agent has changed or closed this %s.", typ)
}
