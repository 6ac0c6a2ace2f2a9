// Package dev runs one extension for its author: it opens the canvases, reloads after each edit, and
// stands in for the agent.
//
// The session is thrown away afterwards, and is kept where no other command looks, so the project's own
// sessions neither notice it nor resume it. ui/src/dev is its part of the page.
package dev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/turn"
)

const (
	sessionName  = "dev"
	pollInterval = 150 * time.Millisecond
)

// Config says what to run.
type Config struct {
	// App configures the session, apart from which one it is.
	App app.Options
	// Dir is the extension's folder, as an absolute path without links.
	Dir string
	// Input is what its canvases are opened with.
	Input json.RawMessage
}

// A bench is one run.
type bench struct {
	cfg     Config
	session *session.Session
	host    *exthost.Host
	turn    *turn.Dispatcher
	workers safe.Group
	// last is the extension as the previous poll found it.
	last extension.Info
	// failed is set from a failure until the extension runs again.
	failed bool

	mu     sync.Mutex
	state  page.DevState
	opened []string // the canvases that have opened, which come back or stay closed without our help
}

// Run runs the extension until ctx ends.
func Run(ctx context.Context, cfg Config) error {
	if f := (discover.Scopes{}).Folder(discover.Project, cfg.Dir); f.Entry == "" {
		return fmt.Errorf("%s has no %s. %s", cfg.Dir, discover.EntryName, cmp.Or(f.Hint, "Make an extension with `easel ext new NAME`."))
	}
	scratch, err := os.MkdirTemp("", "easel-dev-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	opts := cfg.App
	opts.Project, opts.Session = store.NewProject(scratch, opts.Project.Root), sessionName
	opts.Extensions.Only, opts.Extensions.Preload = cfg.Dir, filepath.Join(scratch, "writes.mjs")
	if err := os.WriteFile(opts.Extensions.Preload, recorder, 0o600); err != nil {
		return err
	}
	watcher := newWatcher(cfg.Dir, filepath.Join(scratch, writtenName))
	a, err := app.Start(opts)
	if err != nil {
		return err
	}
	s := a.Current()
	b := &bench{cfg: cfg, session: s.Session, host: s.Host, turn: s.Turn}
	b.publish(func(*page.DevState) {})
	if _, err = s.Link(); err == nil {
		fmt.Fprintf(opts.Stderr, "Watching %s. Press Ctrl-C to stop.\n", cfg.Dir)
		s.Show()
		b.run(ctx, watcher)
	}
	err = errors.Join(err, a.Close())
	if stored, _ := opts.Project.List(); len(stored) > 0 {
		err = errors.Join(err, app.RemoveSession(opts, sessionName))
	}
	return err
}

func (b *bench) run(ctx context.Context, watcher *watcher) {
	defer b.workers.Wait()
	b.workers.Go(func() { b.standIn(ctx) })
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if edited := watcher.poll(); len(edited) > 0 {
			b.reload(ctx, edited)
		}
		b.follow(ctx)
	}
}

// reload does not wait for the new process: the next edit may be the cure for one that hangs.
func (b *bench) reload(ctx context.Context, edited []string) {
	names := strings.Join(edited[:min(len(edited), 3)], ", ")
	if len(edited) > 3 {
		names += fmt.Sprintf(" and %d more", len(edited)-3)
	}
	b.tell(session.Info, "Reloading after a change to "+names)
	b.last = extension.Info{} // the same failure again is news
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	_ = b.host.Extensions.Reload(ctx, "") // follow reports how it went
}

// follow acts on a change in the extension's status, whether an edit, a crash or the page caused it.
func (b *bench) follow(ctx context.Context) {
	now, was := b.host.Extensions.List()[0], b.last
	if now.Status == was.Status && now.PID == was.PID && now.Problem == was.Problem {
		return
	}
	b.last = now
	b.publish(func(s *page.DevState) { s.Tools = b.host.Extensions.Tools() })
	switch {
	case now.Status == extension.Running:
		if b.failed { // or the failure would be the page's last word
			b.tell(session.Info, now.Name+" is running again")
		} else {
			fmt.Fprintln(b.cfg.App.Stderr, now.Name, "is running")
		}
		b.failed = false
		b.workers.Go(func() { b.greet(ctx) })
		for _, c := range b.host.Canvases.Catalog() {
			b.workers.Go(func() { b.open(ctx, c) })
		}
	case now.Status == extension.Failed:
		b.failed = true
		b.tell(session.Error, now.Name+" failed: "+now.Problem)
	case now.Problem != "" && now.Problem != was.Problem:
		b.tell(session.Warning, now.Name+": "+now.Problem)
	}
}

// open opens a canvas, unless it has been open before.
func (b *bench) open(ctx context.Context, c canvas.Canvas) {
	b.mu.Lock()
	done := slices.Contains(b.opened, c.CanvasID)
	b.mu.Unlock()
	if done || slices.ContainsFunc(b.host.Canvases.Instances(), func(i canvas.Instance) bool { return i.CanvasID == c.CanvasID }) {
		return
	}
	_, err := b.host.Open(ctx, canvas.OpenRequest{CanvasID: c.CanvasID, Input: b.cfg.Input})
	switch {
	case err == nil:
		b.mu.Lock()
		defer b.mu.Unlock()
		b.opened = append(b.opened, c.CanvasID)
	case ctx.Err() != nil:
	case fault.From(err).Code == canvas.CodeInputInvalid:
		b.tell(session.Warning, fmt.Sprintf("%v Open it with the form on the page, or pass --input JSON.", err))
	default:
		b.tell(session.Error, fmt.Sprintf("The canvas %q did not open: %v", c.CanvasID, err))
	}
}

// tell tells the author, in the terminal and on the page.
func (b *bench) tell(level, text string) {
	fmt.Fprintln(b.cfg.App.Stderr, text)
	b.session.Notify(session.Notice{Level: level, Text: text, Ephemeral: true})
}

func (b *bench) publish(change func(*page.DevState)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.state)
	page.DevChanged.Publish(b.session, page.DevState{
		Tools: append([]extension.Tool{}, b.state.Tools...), Prompts: append([]page.DevPrompt{}, b.state.Prompts...),
	})
}
