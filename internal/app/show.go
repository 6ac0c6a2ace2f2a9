package app

import (
	"context"
	"fmt"
	"time"

	"github.com/cli/browser"

	"github.com/easel/easel/internal/safe"
)

// reconnectGrace is how long a tab that is open from before a restart may take to come back.
const reconnectGrace = 2500 * time.Millisecond

// Show opens the browser, the first time that it is called, unless a tab shows the session or lists it. The page must be served.
func (s *OpenSession) Show() {
	if !s.shown.Swap(true) {
		s.openUnless(s.Session.AwaitPage, s.listed)
	}
}

// Open opens the browser unless a tab shows this very session. The page must be served.
func (s *OpenSession) Open() {
	s.shown.Store(true)
	s.openUnless(s.Session.AwaitPage, func() bool { return false })
}

// Summon serves the page, and opens the browser unless a tab with the owner's link shows the session or lists it.
func (s *OpenSession) Summon() error {
	if _, err := s.Link(); err != nil {
		return err
	}
	s.shown.Store(true)
	s.openUnless(s.Session.AwaitOwner, s.listed)
	return nil
}

// listed reports whether a tab has the list of sessions, and so shows that this one is there.
func (s *OpenSession) listed() bool {
	ctx, cancel := context.WithTimeout(s.ctx, reconnectGrace)
	defer cancel()
	return !s.opts.scripted() && s.app.sessions.AwaitTab(ctx)
}

func (s *OpenSession) openUnless(connected func(context.Context) bool, listed func() bool) {
	if s.opts.NoOpen {
		return
	}
	s.mu.Lock()
	ctx, cancel := context.WithDeadline(s.ctx, s.tabsBy)
	s.mu.Unlock()
	// Nothing waits for this goroutine: some launchers return only when the browser exits.
	safe.Go(func() {
		defer cancel()
		if listed() {
			if s.opts.Requested {
				fmt.Fprintln(s.opts.Stderr, "It is in the Easel tab that you have open.")
			}
			return
		}
		if connected(ctx) || s.ctx.Err() != nil {
			return
		}
		if err := browser.OpenURL(s.OwnerLink()); err != nil {
			fmt.Fprintf(s.opts.Stderr, "easel: could not open a browser (%v); open the link above yourself\n", err)
		}
	})
}
