package frames

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

const slotsKind = "frame_slots"

// A slot stands for an html component of a surface across draws, and so decides its origin. Where the component has an id or
// a file, that is its key. Any other gets a new key with each change, so it takes the lowest number that no other has: usually
// that of the html which it replaces.
type slots map[string]string // by key

type storedSlots struct {
	Surface string `json:"surface"`
	Slots   slots  `json:"slots"`
}

func (s *Service) loadSlots(data []byte) error {
	var stored storedSlots
	err := json.Unmarshal(data, &stored)
	s.slots[stored.Surface] = stored.Slots
	return err
}

// slotsOf returns the slots of a surface as it is now. The caller holds the mutex.
func (s *Service) slotsOf(f session.Surface) (slots, error) {
	before, now := s.slots[f.ID], slots{}
	var unplaced []string
	for n := range f.Root.Nodes() {
		switch _, hasFile := n.File(); {
		case n.Type() != "html":
		case hasFile || n.Field("id").Exists():
			now[n.Key()] = n.Key()
		case before[n.Key()] != "":
			now[n.Key()] = before[n.Key()]
		default:
			unplaced = append(unplaced, n.Key())
		}
	}
	taken := slices.Collect(maps.Values(now))
	for number := 0; len(unplaced) > 0; number++ {
		if slot := strconv.Itoa(number); !slices.Contains(taken, slot) {
			now[unplaced[0]], unplaced = slot, unplaced[1:]
		}
	}
	if !maps.Equal(before, now) {
		if err := s.cfg.Store.Commit(store.Record{Kind: slotsKind, ID: f.ID, Data: jsonx.Marshal(storedSlots{f.ID, now})}); err != nil {
			return nil, err
		}
		s.slots[f.ID] = now
	}
	return now, nil
}
