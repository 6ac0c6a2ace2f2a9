package session

import (
	"encoding/json"
	"fmt"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

// A surface is stored whole, followed by the patches since. Once those outweigh it, it is stored whole
// again, so the cost of a patch is its own size on average and the database does not grow with their number.
const patchKind = "patch"

// A Patch takes a surface to a revision. The page gets it as it is stored.
type Patch struct {
	Surface      string        `json:"surface"`
	Revision     int           `json:"revision"`
	Conversation string        `json:"conversation"`
	Edits        surface.Patch `json:"edits"`
	Question
}

// A journal says how a surface is stored.
type journal struct {
	// patches is how many follow the whole surface, and room how many more bytes of them may.
	patches, room int
}

func patchID(surface string, revision int) string { return fmt.Sprintf("%d %s", revision, surface) }

func (s *Session) loadPatch(data []byte) (err error) {
	var p Patch
	if err := json.Unmarshal(data, &p); err != nil {
		return err
	}
	d := s.surfaces[p.Surface]
	if d == nil || d.Revision+1 != p.Revision {
		return fmt.Errorf("the revision before %d is missing", p.Revision)
	}
	d.Revision, d.Conversation, d.journal = p.Revision, p.Conversation, journal{d.patches + 1, d.room - len(data)}
	d.Question = p.Question
	d.Root, err = d.Root.Apply(p.Edits)
	return err
}

// replacing returns the records that store a surface whole, as open or as closed, in place of all that was
// stored of it.
func (s *Session) replacing(kind, id string, data []byte) []store.Record {
	records := []store.Record{{Kind: kind, ID: id, Data: data}}
	d := s.surfaces[id]
	if d == nil {
		return append(records, store.Record{Kind: closedKind, ID: id})
	}
	if kind == closedKind {
		records = append(records, store.Record{Kind: surfaceKind, ID: id})
	}
	for i := range d.patches {
		records = append(records, store.Record{Kind: patchKind, ID: patchID(id, d.Revision-i)})
	}
	return records
}

// Revise changes a surface in place. It calls revise without holding the session, and again if the surface
// was changed meanwhile. The surface keeps its audience, so a script can feed one that the agent drew.
func (s *Session) Revise(by Audience, id string, revise func(surface.Tree) (surface.Revision, error)) (Surface, error) {
	for {
		s.mu.Lock()
		d, err := s.find(id)
		s.mu.Unlock()
		if err != nil {
			return Surface{}, err
		}
		if d.Audience == Submitter {
			return Surface{}, fault.New(fault.InvalidArgument, "Surface %q cannot be changed while it waits for the user's verdict.", id)
		}
		r, err := revise(d.Root)
		if err != nil {
			return Surface{}, err
		}
		if f, done, err := s.commitRevision(by, d, r); done {
			return f, err
		}
	}
}

func (s *Session) commitRevision(by Audience, d *drawing, r surface.Revision) (f Surface, done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.surfaces[d.ID] != d {
		return Surface{}, false, nil
	}
	f = d.Surface
	f.Root = r.Tree
	f.succeed(d.Surface)
	if by == f.Audience {
		f.Conversation = s.conversationOf(by)
	}
	data := jsonx.Marshal(Patch{f.ID, f.Revision, f.Conversation, append(surface.Patch{}, r.Patch...), f.Question})
	j := journal{d.patches + 1, d.room - len(data)}
	records := []store.Record{{Kind: patchKind, ID: patchID(f.ID, f.Revision), Data: data}}
	if j.room <= 0 {
		whole := f.encode()
		j, records = journal{room: len(whole)}, s.replacing(surfaceKind, f.ID, whole)
	}
	if err := s.saveWith(records, s.holdAnswers(f)); err != nil {
		return Surface{}, true, err
	}
	next := &drawing{Surface: f, journal: j, drafts: d.drafts, replacedAt: d.replacedAt}
	if by != f.Audience && f.Reworded == f.Revision {
		next.replacedAt = f.Revision
	}
	s.surfaces[f.ID] = next
	s.publish(surfacePatched.encode(data))
	return f, true, nil
}
