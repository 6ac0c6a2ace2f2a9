package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/easel/easel/internal/browser"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/ticket"
	"github.com/easel/easel/internal/tools"
)

const (
	// reconnectGrace is how long a tab that is open from before a restart may take to come back.
	reconnectGrace = 2500 * time.Millisecond
	// launchTime is how long a browser may take to start and show the page.
	launchTime = 15 * time.Second
)

var errNoOpen = errors.New("--no-open is set")

// An attempt is one try at getting the page before the user.
type attempt struct {
	done chan struct{}
	// reached is set, before done is closed, if a tab shows the session or lists it.
	reached bool
}

// An audience says which tabs will do.
type audience struct {
	// connected waits for such a tab on the session itself.
	connected func(context.Context) bool
	// listing is set if a tab that only lists it among the others will do too.
	listing bool
}

// Show opens the browser, the first time that it is called, unless a tab shows the session or lists it. The page must be served.
func (s *OpenSession) Show() {
	if !s.shown.Swap(true) {
		s.reach(audience{s.Session.AwaitPage, true})
	}
}

// Open opens the browser unless a tab shows this very session. The page must be served.
func (s *OpenSession) Open() {
	s.shown.Store(true)
	s.reach(audience{s.Session.AwaitPage, false})
}

// Summon serves the page, and opens the browser unless a tab with the owner's link shows the session or lists it.
func (s *OpenSession) Summon() error {
	if _, err := s.Link(); err != nil {
		return err
	}
	s.shown.Store(true)
	s.reach(audience{s.Session.AwaitOwner, true})
	return nil
}

// listed reports whether a tab has the list of sessions, and so shows that this one is there.
func (s *OpenSession) listed() bool {
	ctx, cancel := context.WithTimeout(s.ctx, reconnectGrace)
	defer cancel()
	return s.app.sessions.AwaitTab(ctx)
}

// reach returns at once. Where there is nothing to wait for, the attempt is over by then.
func (s *OpenSession) reach(to audience) {
	a := &attempt{done: make(chan struct{})}
	s.attempt.Store(a)
	launcher, err := browser.Find()
	if s.opts.NoOpen {
		err = errNoOpen
	}
	s.mu.Lock()
	tabsBy := s.tabsBy
	s.mu.Unlock()
	to.listing = to.listing && !s.opts.scripted() && s.app.sessions.TabExpected()
	try := func() {
		defer close(a.done)
		if a.reached = s.awaitTab(to, tabsBy); a.reached {
			return
		}
		if err == nil {
			err = s.launch(launcher, to)
		}
		if a.reached = err == nil; !a.reached && s.ctx.Err() == nil {
			s.explain(err)
		}
	}
	if err != nil && !to.listing && time.Now().After(tabsBy) {
		try()
	} else {
		safe.Go(try)
	}
}

// awaitTab reports whether a tab is open, or comes back.
func (s *OpenSession) awaitTab(to audience, by time.Time) bool {
	connecting, cancel := context.WithDeadline(s.ctx, by)
	defer cancel()
	listing, cancel := context.WithTimeout(s.ctx, reconnectGrace)
	defer cancel()
	if to.listing && s.app.sessions.AwaitTab(listing) {
		if s.opts.Requested {
			fmt.Fprintln(s.opts.Stderr, "It is in the Easel tab that you have open.")
		}
		return true
	}
	return to.connected(connecting) || s.ctx.Err() != nil
}

// launch opens the owner's link, and fails unless a tab then connects.
func (s *OpenSession) launch(launcher browser.Launcher, to audience) error {
	ctx, cancel := context.WithTimeoutCause(s.ctx, launchTime, errors.New("no tab has connected"))
	defer cancel()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	safe.Go(func() {
		if err := ticket.In(s.opts.Project.Home()).Open(s.OwnerLink(), launcher.Open); err != nil {
			fail(err)
		}
	})
	if to.connected(ctx) {
		return nil
	}
	return context.Cause(ctx)
}

// explain tells the terminal why no tab has opened, and how to get one.
func (s *OpenSession) explain(why error) {
	if !errors.Is(why, errNoOpen) {
		fmt.Fprintf(s.opts.Stderr, "easel: could not open a browser (%v); open the link above yourself\n", why)
	}
	if forward := s.forward(); forward != "" && (browser.OverSSH() || !s.opts.NoOpen) {
		fmt.Fprintln(s.opts.Stderr, "From another machine, first run:", forward)
	}
}

func (s *OpenSession) forward() string {
	if s.opts.PublicURL != "" {
		return ""
	}
	return browser.Forward(s.port())
}

// Directions says how the user gets to the page, if no tab has it and none could be opened. It waits to learn that until ctx ends.
func (s *OpenSession) Directions(ctx context.Context) (d tools.Directions, needed bool) {
	a := s.attempt.Load()
	if a == nil {
		return d, false
	}
	select {
	case <-a.done:
	case <-ctx.Done():
	}
	select {
	case <-a.done:
	default:
		return d, false
	}
	now, cancel := context.WithCancel(ctx)
	cancel()
	if a.reached || s.Session.AwaitPage(now) {
		return d, false
	}
	link, err := s.Link()
	return tools.Directions{Link: link, Forward: s.forward(), Chosen: s.opts.NoOpen && !browser.OverSSH()}, err == nil
}
