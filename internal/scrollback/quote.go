package scrollback

import (
	"strings"
	"time"

	"github.com/easel/easel/internal/surface"
)

// A Quote is some lines of a log, without their colours.
type Quote struct {
	// First and Last are their numbers, or 0 if the lines before them could not be counted in time.
	First, Last int
	Text        string
}

// Quote returns the lines that start from one offset up to and including another. It reports whether a line starts at the first.
func (s *Service) Quote(ref surface.Ref, from, to int64) (q Quote, ok bool, err error) {
	err = s.with(ref, func(f *followed, t *text) {
		if from < 0 || from > t.size {
			return
		}
		f.extend(t, time.Now().Add(2*time.Second))
		var out strings.Builder
		for i, line := range f.window(t, from, 0, int(min(max(to-from, 0), maxWindowLines)), maxWindowBytes, "").Lines {
			if i == 0 {
				q.First, ok = line.Number, line.At == from
			} else if line.At > to {
				break
			} else if !line.Continued {
				out.WriteByte('\n')
			}
			for _, span := range line.Spans {
				out.WriteString(span.Text)
			}
			q.Last = line.Number
		}
		q.Text = out.String()
	})
	return q, ok, err
}
