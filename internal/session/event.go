package session

import (
	"slices"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// A Topic is an event of the form {"type": topic, topic: value}.
type Topic[T any] string

// The topics of the session itself.
const (
	surfaceDrawn   Topic[Surface] = "surface"
	surfacePatched Topic[Patch]   = "patch"
	// entryChanged adds an entry, or replaces the one with its seq.
	entryChanged Topic[Entry]       = "entry"
	agentChanged Topic[AgentStatus] = "agent"
)

// Event returns the message that tells a page of a value.
func (t Topic[T]) Event(value T) []byte { return t.encode(jsonx.Marshal(value)) }

func (t Topic[T]) encode(value []byte) []byte {
	return slices.Concat([]byte(`{"type":"`+t+`","`+t+`":`), value, []byte("}"))
}

// A Snapshot is the whole state, which replaces the page's. It is the first event on every connection, and
// comes again if the page falls behind.
type Snapshot struct {
	Type    string      `json:"type" ts:"'snapshot'"`
	Session Description `json:"session"`
	Owner   bool        `json:"owner"`
	// Ended is set if no Easel is running the session, which can then only be read.
	Ended   bool        `json:"ended,omitempty"`
	Agent   AgentStatus `json:"agent"`
	Entries []*Entry    `json:"entries"`
	// Views has the user's filters and sorts, by surface.
	Views    map[string]surface.View `json:"views,omitempty"`
	Surfaces []Surface               `json:"surfaces,omitempty" ts:"!"`
}

// A Description tells a page which session it shows.
type Description struct {
	// ID is stable across restarts, and different for every session.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Project is the project's folder.
	Project string `json:"project"`
}

// A Delta appends to the text of an entry.
type Delta struct {
	Type string `json:"type" ts:"'delta'"`
	Seq  int64  `json:"seq"`
	Text string `json:"text"`
}

// SurfaceClosed says that a surface is gone.
type SurfaceClosed struct {
	Type string `json:"type" ts:"'surface_closed'"`
	ID   string `json:"id"`
}
