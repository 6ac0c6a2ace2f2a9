package session

import (
	"encoding/json"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

// viewKind is the kind of the store's records that hold the user's filters and sorts on a surface.
const viewKind = "view"

const maxViewBytes = 128 << 10

const viewChanged Topic[ViewChange] = "view"

// A ViewChange replaces the user's view of one surface.
type ViewChange struct {
	Surface string       `json:"surface"`
	View    surface.View `json:"view"`
	// By is whatever the page that made the change calls itself, so that it can pass over its own changes.
	By string `json:"by,omitempty"`
}

func (s *Session) loadView(data []byte) error {
	var c ViewChange
	err := json.Unmarshal(data, &c)
	s.views[c.Surface] = c.View
	return err
}

// SetView keeps the user's filters and sorts for as long as their surface is open.
func (s *Session) SetView(c ViewChange) error {
	data := jsonx.Marshal(c)
	if len(data) > maxViewBytes {
		return fault.New(fault.LimitExceeded, "These filters take more than %d KiB, which is the limit. Choose fewer values.", maxViewBytes>>10)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.find(c.Surface); err != nil {
		return err
	}
	if err := s.store.Commit(store.Record{Kind: viewKind, ID: c.Surface, Data: data}); err != nil {
		return err
	}
	s.views[c.Surface] = c.View
	s.publish(viewChanged.encode(data))
	return nil
}

// View returns the user's filters and sorts on a surface. The caller must not change them.
func (s *Session) View(surfaceID string) surface.View {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.views[surfaceID]
}

// withFilters adds a surface's active filters to the envelope of a message from it. The caller holds the mutex.
func (s *Session) withFilters(d *drawing, envelope json.RawMessage) json.RawMessage {
	filters := d.Root.Filters(s.views[d.ID])
	if len(filters) == 0 {
		return envelope
	}
	return jsonx.Marshal(jsonx.Members(envelope).With("filters", filters))
}

// withoutView adds to some records the one that removes a surface's view, if it has one.
func (s *Session) withoutView(id string, records []store.Record) []store.Record {
	if _, ok := s.views[id]; ok {
		return append(records, store.Record{Kind: viewKind, ID: id})
	}
	return records
}
