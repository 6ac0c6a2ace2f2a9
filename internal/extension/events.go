package extension

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/jsonx"
)

// An Event is something that happened in the session, as session.on delivers it.
type Event struct {
	Type      string `json:"type"`
	Data      any    `json:"data"` // encoded only if somebody listens; nil becomes {}
	Ephemeral bool   `json:"ephemeral,omitempty"`
	// [Manager.Emit] fills these in.
	ID        string    `json:"id"`
	Timestamp time.Time `json:"timestamp"`
	ParentID  *string   `json:"parentId"`
}

// Listening reports whether any extension would get an event now.
func (m *Manager) Listening() bool {
	return slices.ContainsFunc(*m.audience.Load(), (*run).listens)
}

func (r *run) listens() bool { return r.listening.Load() }

// Emit sends an event to the extensions that listen. It never waits for one: an extension that is
// 8 MiB behind misses events until it catches up. It may be called with any lock held.
func (m *Manager) Emit(event Event) {
	if event.Type == "user.message" {
		m.prompts.Add(1)
	}
	m.emit(event, (*run).listens)
}

func (m *Manager) emit(event Event, wanted func(*run) bool) {
	audience := *m.audience.Load()
	if !slices.ContainsFunc(audience, wanted) {
		return
	}
	m.emitting.Lock()
	defer m.emitting.Unlock()
	if parent := m.lastEvent; parent != "" {
		event.ParentID = &parent
	}
	event.ID = uuid.NewString()
	if !event.Ephemeral {
		m.lastEvent = event.ID
	}
	params := m.encodeEvent(event)
	for _, r := range audience {
		if wanted(r) {
			err := r.conn.Notify("session.event", params)
			if was := r.behind.Swap(err != nil); err != nil && !was {
				r.ext.log.Printf("it is missing events, from a %s on: %v", event.Type, err)
			}
		}
	}
}

// encodeEvent returns the parameters of a session.event.
func (m *Manager) encodeEvent(event Event) json.RawMessage {
	if event.Data == nil {
		event.Data = object{}
	}
	event.Timestamp = time.Now().UTC().Truncate(time.Millisecond)
	return jsonx.Marshal(object{"sessionId": m.cfg.SessionID, "event": event})
}

// CanvasEvents returns an observer that emits the session.canvas events. The registry's own
// observer passes each call on to it.
func (m *Manager) CanvasEvents() canvas.Observer { return canvasEvents{m} }

type canvasEvents struct{ m *Manager }

// everyone is for the events that keep session.openCanvases true, with or without a listener.
func everyone(*run) bool { return true }

func (c canvasEvents) Opened(o canvas.Opening) error {
	c.m.emit(Event{Type: "session.canvas.opened", Data: o, Ephemeral: true}, everyone)
	if !o.Reopen && !o.Revived {
		c.m.Emit(Event{Type: "session.canvas.recorded", Data: o.Instance})
	}
	return nil
}

func (c canvasEvents) Stale(i canvas.Instance) {
	c.m.Emit(Event{Type: "session.canvas.unavailable", Data: identify(i), Ephemeral: true})
}

func (canvasEvents) Closing(canvas.Instance) {}

func (c canvasEvents) Closed(i canvas.Instance) {
	c.m.emit(Event{Type: "session.canvas.closed", Data: identify(i), Ephemeral: true}, everyone)
	c.m.Emit(Event{Type: "session.canvas.removed", Data: identify(i)})
}

func (c canvasEvents) CatalogChanged() {
	if c.m.Listening() {
		c.m.Emit(Event{Type: "session.canvas.registry_changed", Data: object{"canvases": c.m.cfg.Canvases.Catalog()}, Ephemeral: true})
	}
}

func identify(i canvas.Instance) canvas.Params {
	return canvas.Params{ExtensionID: i.ExtensionID, CanvasID: i.CanvasID, InstanceID: i.InstanceID}
}
