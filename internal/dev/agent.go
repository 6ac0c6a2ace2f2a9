package dev

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/turn"
)

// maxPrompts is how many prompts the page keeps.
const maxPrompts = 50

// standIn takes messages as an agent would, shows them, and goes idle, which ends a sendAndWait.
func (b *bench) standIn(ctx context.Context) {
	b.session.SetAgentName("Stand-in agent")
	for {
		delivery, err := b.turn.Next(ctx, session.Wait{Audience: session.Agent})
		if err != nil {
			if ctx.Err() == nil {
				b.tell(session.Error, fmt.Sprintf("Messages for the agent are no longer shown: %v", err))
			}
			return
		}
		b.show(ctx, delivery)
		b.turn.Idle()
	}
}

// greet runs the onSessionStart hook, if it has not run, and shows what that adds.
func (b *bench) greet(ctx context.Context) {
	b.turn.Greet(ctx, "")
	b.show(ctx, b.turn.ContextOnly())
}

func (b *bench) show(ctx context.Context, delivery *turn.Delivery) {
	b.turn.Instructions(ctx, math.MaxInt) // an agent has these from its start, so they are no news
	delivery.Prepare(ctx)
	defer delivery.Done(turn.Delivered)
	if text := strings.TrimSpace(strings.Join(append([]string{delivery.Text}, delivery.Context...), "\n\n")); text != "" {
		b.publish(func(s *page.DevState) {
			s.Prompts = append(s.Prompts[max(0, len(s.Prompts)+1-maxPrompts):], page.DevPrompt{At: time.Now().UnixMilli(), Text: text})
		})
	}
}
