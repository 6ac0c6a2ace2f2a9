package chat

import (
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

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

// A loop counts the rounds that one extension has begun.
type loop struct {
	name                string
	chained, unattended int
	paused              bool
}

// begin counts a round that begins when the agent has been idle for so long, and reports whether it is one too many.
func (l *loop) begin(idle time.Duration) (paused bool) {
	if idle > reactionTime {
		l.chained = 0
	}
	l.chained++
	l.unattended++
	l.paused = l.paused || l.chained > maxChained || l.unattended > maxUnattended
	return l.paused
}

// Looping implements [exthost.Chat].
func (c *Chat) Looping(extensionID, name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.loops[extensionID]
	if l == nil {
		l = &loop{name: name}
		c.loops[extensionID] = l
	}
	// A message that joins others in the queue begins no round of its own.
	if l.paused || c.session.Pending(session.Agent) > 0 {
		return l.paused
	}
	var idle time.Duration
	if c.turn == nil {
		idle = time.Since(c.idleSince)
	}
	if l.begin(idle) {
		c.host.Extensions.Note(extensionID, "it was paused for sending in a loop; its messages are held until the user lets them go")
		c.notify(session.Warning, "", fmt.Sprintf("%s keeps prompting the agent, so it is paused.", name))
		c.publish()
	}
	return l.paused
}

// heard notes whose messages begin a turn. The caller holds c.mu.
func (c *Chat) heard(t *turn, messages []session.Message) {
	for _, m := range messages {
		if m.Origin == session.OriginExtension {
			t.senders = append(t.senders, gjson.Get(strings.TrimPrefix(m.Text, m.Body), "extensionId").Str)
			continue
		}
		for _, l := range c.loops {
			l.chained, l.unattended = 0, 0
		}
	}
}

// pauseIfRepeated pauses these extensions if they send again at once, so that a stop is not undone by a loop. The caller holds c.mu.
func (c *Chat) pauseIfRepeated(extensionIDs []string) {
	for _, id := range extensionIDs {
		if l := c.loops[id]; l != nil {
			l.chained = maxChained
		}
	}
}

// Unpause lets an extension send again, beginning with what was held.
func (c *Chat) Unpause(extensionID string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.session.ReleaseLooped(extensionID); err != nil {
		return err
	}
	delete(c.loops, extensionID)
	c.publish()
	return nil
}
