package session

import (
	"encoding/json"
	"maps"

	"github.com/easel/easel/internal/surface"
)

// Bounds on what pages may say of the user's unsent work on one surface.
const (
	maxDrafts     = 2000
	maxDraftBytes = 16 << 10
)

// NoteDraft records what the user has entered in a field and not yet sent; with no value, that there is
// nothing. Drafts belong to the browser, which keeps them and tells each process anew, so they are not stored.
func (s *Session) NoteDraft(surfaceID string, at surface.DraftPath, value json.RawMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.surfaces[surfaceID]
	if d == nil {
		return
	}
	if d.drafts == nil {
		d.drafts = surface.Drafts{}
	}
	delete(d.drafts, at)
	if len(value) > 0 && len(value)+len(at.Key)+len(at.Field) <= maxDraftBytes && len(d.drafts) < maxDrafts {
		d.drafts[at] = value
	}
}

// Read returns a surface, and the user's drafts on it.
func (s *Session) Read(id string) (Surface, surface.Drafts, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, err := s.find(id)
	if err != nil {
		return Surface{}, nil, err
	}
	return d.Surface, maps.Clone(d.drafts), nil
}
