package session

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	paintTimeout = time.Second
	// maxProblems bounds the problems of one revision, and those that one result carries.
	maxProblems = 8
)

// A problem is a fault in a surface that its author has yet to hear of.
type problem struct {
	surface, text string
	audience      Audience
}

// AwaitPaint reports whether a page has drawn a surface. It waits for a second at most, and not at all
// unless a page is connected that answered last time.
func (s *Session) AwaitPaint(ctx context.Context, f Surface) bool {
	timeout, cancel := context.WithTimeout(ctx, paintTimeout)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		d := s.surfaces[f.ID]
		switch {
		case d != nil && d.painted >= f.Revision:
			return true
		case d == nil || ctx.Err() != nil || !s.anyPageAnswers():
			return false
		case timeout.Err() != nil:
			for p := range s.pages {
				p.silent = true
			}
			return false
		}
		s.await(timeout)
	}
}

func (s *Session) anyPageAnswers() bool {
	for p := range s.pages {
		if !p.silent {
			return true
		}
	}
	return false
}

// Painted records that the page has drawn a revision.
func (p *Page) Painted(surfaceID string, revision int) {
	s := p.session
	s.mu.Lock()
	defer s.mu.Unlock()
	p.silent = false
	if d := s.surfaces[surfaceID]; d != nil && revision > d.painted && revision <= d.Revision {
		d.painted = revision
		s.wake()
	}
}

// Problem records a fault that a page met in a surface. One that is known already is dropped.
func (s *Session) Problem(surfaceID, text string) {
	text = fmt.Sprintf("%.500s", text)
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.surfaces[surfaceID]
	if d == nil || d.reported[text] || len(d.reported) >= maxProblems {
		return
	}
	if d.reported == nil {
		d.reported = map[string]bool{}
	}
	d.reported[text] = true
	s.problems = append(s.problems, problem{surfaceID, text, d.Audience})
}

// TakeProblems returns problems that an audience has not heard of. Each names its surface, unless that
// is the one that the result is about.
func (s *Session) TakeProblems(a Audience, about string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var texts []string
	s.problems = slices.DeleteFunc(s.problems, func(p problem) bool {
		if p.audience != a || len(texts) == maxProblems {
			return false
		}
		if p.surface != about {
			p.text = fmt.Sprintf("in surface %q: %s", p.surface, p.text)
		}
		texts = append(texts, p.text)
		return true
	})
	return texts
}

// dropProblems forgets the unheard problems of a surface that is gone. Those of one that was drawn over
// stay, since an unchanged html frame does not report them again, but only the latest few.
func (s *Session) dropProblems(id string) {
	keep := 0
	if s.surfaces[id] != nil {
		keep = maxProblems
	}
	for i, p := range slices.Backward(s.problems) {
		if p.surface != id {
			continue
		}
		if keep--; keep < 0 {
			s.problems = slices.Delete(s.problems, i, i+1)
		}
	}
}
