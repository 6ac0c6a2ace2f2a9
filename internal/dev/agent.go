package dev

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/session"
)

// maxPrompts is how many prompts the page keeps.
const maxPrompts = 50

// A prompt is text that an agent would have been given, after every hook.
type prompt struct {
	At   int64  `json:"at"`
	Text string `json:"text"`
}

// standIn takes messages as an agent would, shows them, and goes idle, which ends a sendAndWait.
func (b *bench) standIn(ctx context.Context) {
	b.session.SetAgentName("Stand-in agent")
	for {
		delivery, err := b.session.Take(ctx, session.Wait{Audience: session.Agent})
		if err != nil {
			if ctx.Err() == nil {
				b.tell(session.Error, fmt.Sprintf("Messages for the agent are no longer shown: %v", err))
			}
			return
		}
		text, added := b.host.Prompt(ctx, delivery.Messages())
		b.show(append([]string{text}, exthost.Label(added)...))
		delivery.Settle(true)
		b.host.Idle()
	}
}

// greet runs the onSessionStart hook, if it has not run, and shows what that adds.
func (b *bench) greet(ctx context.Context) {
	if added := b.host.Greet(ctx, ""); len(added) > 0 {
		b.show(exthost.Label(added))
	}
}

func (b *bench) show(blocks []string) {
	b.publish(func(s *state) {
		s.Prompts = append(s.Prompts[max(0, len(s.Prompts)+1-maxPrompts):], prompt{time.Now().UnixMilli(), strings.Join(blocks, "\n\n")})
	})
}
