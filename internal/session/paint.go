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
	return s.anyPage(func(p *Page) bool { return !p.silent })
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

// Problem records a fault that a page met in a revision of a surface. It is dropped if it is known already, or
// if that revision has been replaced.
func (s *Session) Problem(surfaceID string, revision int, text string) {
	text = fmt.Sprintf("%.500s", text)
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.surfaces[surfaceID]
	if d != nil && d.Revision == revision && len(d.problems) < maxProblems && !slices.Contains(d.problems, text) {
		d.problems = append(d.problems, text)
	}
}

// TakeProblems returns problems that an audience has not heard of. Each names its surface, unless that
// is the one that the result is about.
func (s *Session) TakeProblems(a Audience, about string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var texts []string
	for _, d := range s.surfaces {
		for ; d.Audience == a && d.told < len(d.problems) && len(texts) < maxProblems; d.told++ {
			text := d.problems[d.told]
			if d.ID != about {
				text = fmt.Sprintf("in surface %q: %s", d.ID, text)
			}
			texts = append(texts, text)
		}
	}
	return texts
}
