package session

import (
	"encoding/json"
	"fmt"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

// A surface is stored whole, followed by the patches since. Once those outweigh it, it is stored whole
// again, so the cost of a patch is its own size on average and the database does not grow with their number.
const patchKind = "patch"

// A patch takes a surface to a revision. The page gets it as it is stored.
type patch struct {
	Surface      string        `json:"surface"`
	Revision     int           `json:"revision"`
	Conversation string        `json:"conversation"`
	Edits        surface.Patch `json:"edits"`
}

// A journal says how a surface is stored.
type journal struct {
	// patches is how many follow the whole surface, and room how many more bytes of them may.
	patches, room int
}

func patchID(surface string, revision int) string { return fmt.Sprintf("%d %s", revision, surface) }

func (s *Session) loadPatch(data []byte) (err error) {
	var p patch
	if err := json.Unmarshal(data, &p); err != nil {
		return err
	}
	d := s.surfaces[p.Surface]
	if d == nil || d.Revision+1 != p.Revision {
		return fmt.Errorf("the revision before %d is missing", p.Revision)
	}
	d.Revision, d.Conversation, d.journal = p.Revision, p.Conversation, journal{d.patches + 1, d.room - len(data)}
	d.Root, err = d.Root.Apply(p.Edits)
	return err
}

// saveWhole stores a surface, or for nil data deletes it, together with the patches that this outdates.
func (s *Session) saveWhole(id string, data []byte) error {
	records := []store.Record{{Kind: surfaceKind, ID: id, Data: data}}
	if d := s.surfaces[id]; d != nil {
		for i := range d.patches {
			records = append(records, store.Record{Kind: patchKind, ID: patchID(id, d.Revision-i)})
		}
	}
	return s.store.Commit(records...)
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
	f.Root, f.Revision = r.Tree, f.Revision+1
	if by == f.Audience {
		f.Conversation = s.conversationOf(by)
	}
	data := jsonx.Marshal(patch{f.ID, f.Revision, f.Conversation, append(surface.Patch{}, r.Patch...)})
	j := journal{d.patches + 1, d.room - len(data)}
	if j.room > 0 {
		err = s.store.Commit(store.Record{Kind: patchKind, ID: patchID(f.ID, f.Revision), Data: data})
	} else {
		whole := f.encode()
		j, err = journal{room: len(whole)}, s.saveWhole(f.ID, whole)
	}
	if err != nil {
		return Surface{}, true, err
	}
	s.surfaces[f.ID] = &drawing{Surface: f, journal: j, drafts: d.drafts}
	s.dropProblems(f.ID)
	s.publish(event("patch", data))
	return f, true, nil
}
