package chat

import (
	"testing"
	"time"

	"github.com/easel/easel/internal/session"
)

func TestLoop(t *testing.T) {
	const id, slowly, never = "user:echo", time.Minute, 1000
	const envelope = "\n" + `{"source":"extension","extensionId":"` + id + `"}`
	own := session.Message{Entry: session.Entry{Origin: session.OriginExtension}, Body: "More", Text: "More" + envelope}
	typed := session.Message{Entry: session.Entry{Origin: session.OriginTyped}, Body: "Hi", Text: "Hi"}

	for name, test := range map[string]struct {
		idle time.Duration
		// after happens once each round's message has begun a turn.
		after  func(*Chat, *turn)
		rounds int
	}{
		"sending at once":                 {rounds: maxChained},
		"sending at a person's pace":      {idle: slowly, rounds: maxUnattended},
		"with the user writing too":       {after: func(c *Chat, t *turn) { c.heard(t, []session.Message{typed}) }, rounds: never},
		"sending at once after a stop":    {after: func(c *Chat, t *turn) { c.pauseIfRepeated(t.senders) }, rounds: 1},
		"clicking some time after a stop": {idle: slowly, after: func(c *Chat, t *turn) { c.pauseIfRepeated(t.senders) }, rounds: maxUnattended},
	} {
		t.Run(name, func(t *testing.T) {
			l, rounds := &loop{}, 0
			c := &Chat{loops: map[string]*loop{id: l}}
			for ; rounds < never && !l.begin(test.idle); rounds++ {
				begun := &turn{}
				c.heard(begun, []session.Message{own})
				if test.after != nil {
					test.after(c, begun)
				}
			}
			if rounds != test.rounds {
				t.Errorf("it was let through for %d rounds, want %d", rounds, test.rounds)
			}
		})
	}
}
