package turn

import (
	"maps"
	"slices"
	"time"

	"github.com/easel/easel/internal/session"
)

// A canvas sends when its user clicks, which Easel cannot see. What gives a loop away is that no person
// would be so prompt, or go on for so long.
const (
	// maxChained bounds the rounds in a row that begin during a turn, or within reactionTime of its end.
	maxChained   = 10
	reactionTime = 2 * time.Second
	// maxUnattended bounds the rounds, however slow, with no word from the user between them.
	maxUnattended = 100
)

// pausedChanged tells pages which extensions are paused.
const pausedChanged session.Topic[[]Paused] = "paused"

// Paused is an extension that sent in a loop. Its messages are held until [Dispatcher.Unpause].
type Paused struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A brake counts the rounds that one extension has begun.
type brake struct {
	name                string
	chained, unattended int
	paused              bool
}

// looping notes that an extension is about to send, and reports whether that must be held back.
func (d *Dispatcher) looping(extensionID, name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	b := d.brakes[extensionID]
	if b == nil {
		b = &brake{name: name}
		d.brakes[extensionID] = b
	}
	// A message that joins others in the queue begins no round of its own.
	if b.paused || d.Session.Backlog(session.Agent).Waiting > 0 {
		return b.paused
	}
	if !d.idleSince.IsZero() && time.Since(d.idleSince) > reactionTime {
		b.chained = 0
	}
	b.chained++
	b.unattended++
	if b.paused = b.chained > maxChained || b.unattended > maxUnattended; b.paused {
		d.Session.Notify(session.Notice{Level: session.Warning, Text: name + " keeps prompting the agent, so it is paused."})
		d.publishPaused()
	}
	return b.paused
}

// countDelivered starts the counts anew when the agent hears from the user.
func (d *Dispatcher) countDelivered(m session.Message) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if m.Origin != session.OriginExtension && m.Origin != session.OriginHook {
		for _, b := range d.brakes {
			b.chained, b.unattended = 0, 0
		}
	}
}

// Stopped notes that the user has stopped the turn that this delivery began. The extensions that sent its
// messages are paused if they send again at once, so that a loop does not undo the stop.
func (v *Delivery) Stopped() {
	d := v.from
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, m := range v.Messages {
		if b := d.brakes[m.Extension]; b != nil {
			b.chained = maxChained
		}
	}
}

// Unpause lets an extension send again, beginning with what was held.
func (d *Dispatcher) Unpause(extensionID string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.Session.ReleaseLooped(extensionID); err != nil {
		return err
	}
	delete(d.brakes, extensionID)
	d.publishPaused()
	return nil
}

func (d *Dispatcher) publishPaused() {
	paused := []Paused{}
	for _, id := range slices.Sorted(maps.Keys(d.brakes)) {
		if b := d.brakes[id]; b.paused {
			paused = append(paused, Paused{id, b.name})
		}
	}
	pausedChanged.Publish(d.Session, paused)
}
