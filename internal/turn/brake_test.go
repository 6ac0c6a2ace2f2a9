package turn_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

func TestBrake(t *testing.T) {
	const slowly, never = time.Minute, 120
	for name, c := range map[string]struct {
		// idle passes before each message, and after happens once the agent has it.
		idle   time.Duration
		after  func(*turn.Dispatcher, *turn.Delivery)
		rounds int
	}{
		"sending at once":                 {rounds: 10},
		"sending at a person's pace":      {idle: slowly, rounds: 100},
		"with the user writing too":       {after: userTypes, rounds: never},
		"sending at once after a stop":    {after: userStops, rounds: 1},
		"clicking some time after a stop": {idle: slowly, after: userStops, rounds: 100},
	} {
		t.Run(name, func(t *testing.T) {
			s := easeltest.Start(t, easeltest.Options(t)).Current()
			_, err := s.Link() // a port cannot be served from inside the bubble
			easeltest.Check(t, err)
			easeltest.Check(t, s.Session.Say("", session.Typed{Text: "Opens the database", Handled: true}))
			synctest.Test(t, func(t *testing.T) {
				rounds := 0
				for ; rounds < never; rounds++ {
					s.Turn.Idle()
					time.Sleep(c.idle)
					_, err := s.Turn.Send(extension.Message{ExtensionID: "user:echo", Prompt: "More"})
					if easeltest.Check(t, err); s.Session.Backlog(session.Agent).Held > 0 {
						break
					}
					delivery, err := s.Turn.Next(t.Context(), session.Wait{})
					easeltest.Check(t, err)
					delivery.Prepare(t.Context())
					if delivery.Done(turn.Delivered); c.after != nil {
						c.after(s.Turn, delivery)
					}
				}
				if rounds != c.rounds {
					t.Errorf("it was let through for %d rounds, want %d", rounds, c.rounds)
				}
			})
		})
	}
}

func userStops(_ *turn.Dispatcher, delivery *turn.Delivery) { delivery.Stopped() }

func userTypes(d *turn.Dispatcher, _ *turn.Delivery) {
	typed := d.Typed("Hi")
	typed.Prepare(context.Background())
	typed.Done(turn.Delivered)
}
