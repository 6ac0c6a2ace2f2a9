package diff

import (
	"time"

	"github.com/easel/easel/internal/watch"
)

// Between two looks at a repository lie at least leastPause, and pauseFactor times what the last one took.
const (
	leastPause  = time.Second
	pauseFactor = 25
)

// probe reports when a repository no longer has a stamp. Git runs in the background, so other probes never wait.
func (s *Service) probe(o origin, stamp string) watch.Probe {
	type finding struct {
		stamp string
		took  time.Duration
	}
	found := make(chan finding, 1)
	due := time.Now().Add(leastPause) // zero while git runs
	return func() (changed bool) {
		select {
		case f := <-found:
			changed, stamp, due = f.stamp != stamp, f.stamp, time.Now().Add(max(leastPause, pauseFactor*f.took))
		default:
		}
		if !due.IsZero() && time.Now().After(due) {
			due = time.Time{}
			s.probing.Go(func() {
				release, err := s.takeGitSlot(s.ctx)
				if err != nil {
					return
				}
				defer release()
				start := time.Now()
				g, _ := s.look(s.ctx, o) // an error is part of the stamp
				found <- finding{g.stamp, time.Since(start)}
			})
		}
		return changed
	}
}
