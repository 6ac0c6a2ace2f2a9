package exthost

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/extension/install"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
)

// installPoll is how often the queue is read while something waits in it, for decisions made in a terminal.
const installPoll = time.Second

// Installs shows the user what agents have asked to install, and loads what the user accepts.
type Installs struct {
	host  *Host
	queue install.Queue

	ctx     context.Context // ends with the host
	cancel  context.CancelFunc
	workers safe.Group

	mu       sync.Mutex
	waiting  []install.Pending
	awaited  map[string]bool // the tickets whose outcome this process's agent is told
	watching bool
}

func newInstalls(h *Host) *Installs {
	in := &Installs{host: h, queue: install.Queue{Home: h.cfg.Extensions.Home, Scopes: h.Extensions.Scopes()}, awaited: map[string]bool{}}
	in.ctx, in.cancel = context.WithCancel(context.Background())
	return in
}

func (in *Installs) close() {
	in.mu.Lock()
	in.cancel()
	in.mu.Unlock()
	in.workers.Wait()
}

// Propose fetches an extension and asks the user about it. It fills in the request's Dir, Home and Scopes.
// If the one who asks is the agent, the user's decision comes to it as a message.
func (in *Installs) Propose(ctx context.Context, req install.Request, asker session.Audience) (install.Pending, error) {
	req.Dir, req.Home, req.Scopes = in.host.cfg.Extensions.Dir, in.queue.Home, in.queue.Scopes
	pkg, err := install.Fetch(ctx, req)
	if err != nil {
		return install.Pending{}, err
	}
	p, err := in.queue.Add(pkg)
	if err != nil {
		return p, err
	}
	in.mu.Lock()
	in.waiting, in.awaited[p.Ticket] = append(in.waiting, p), asker == session.Agent
	in.mu.Unlock()
	in.refresh()
	in.host.ask()
	return p, nil
}

// Read returns a file of an extension that waits.
func (in *Installs) Read(ticket, path string) ([]byte, error) { return in.queue.Read(ticket, path) }

// Decide installs and loads what waits under a ticket, or discards it. Only the user may call for it.
func (in *Installs) Decide(ticket string, accept bool) error {
	defer in.refresh()
	return in.queue.Decide(ticket, accept)
}

// refresh brings the page up to date with the queue, and acts on what has left it.
func (in *Installs) refresh() {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.ctx.Err() != nil {
		return
	}
	before := in.waiting
	in.waiting = in.queue.List()
	installsChanged.Publish(in.host.cfg.Session, in.waiting)
	for _, p := range before {
		if slices.ContainsFunc(in.waiting, func(w install.Pending) bool { return w.Ticket == p.Ticket }) {
			continue
		}
		awaited, installed := in.awaited[p.Ticket], in.queue.Installed(p)
		delete(in.awaited, p.Ticket)
		if superseded := slices.ContainsFunc(in.waiting, func(w install.Pending) bool { return w.Dir == p.Dir }); installed || !superseded {
			in.workers.Go(func() { in.conclude(p, installed, awaited) })
		}
	}
	if len(in.waiting) > 0 && !in.watching {
		in.watching = true
		in.workers.Go(in.refreshLater)
	}
}

func (in *Installs) refreshLater() {
	select {
	case <-in.ctx.Done():
	case <-time.After(installPoll):
		in.mu.Lock()
		in.watching = false
		in.mu.Unlock()
		in.refresh()
	}
}

// conclude loads what was installed before it tells the agent, whose next call may open its canvas.
func (in *Installs) conclude(p install.Pending, installed, awaited bool) {
	s, outcome := in.host.cfg.Session, "Declined"
	envelope := jsonx.Object{}.With("source", "install").With("extensionId", p.ID)
	var warnings []string
	if installed {
		outcome = "Installed"
		if err := in.host.Extensions.Reload(in.ctx, p.ID); err != nil && in.ctx.Err() == nil {
			warnings = append(warnings, err.Error())
		}
		if details, err := in.host.Extensions.Inspect(p.ID); err == nil {
			envelope = envelope.With("status", details.Status).Unless("problem", details.Problem)
		}
		if advice := p.Advice(); advice != "" {
			envelope, warnings = envelope.With("note", advice), append(warnings, advice)
		}
	}
	if awaited {
		_, err := s.Send(session.Sent{
			Origin: session.OriginExtension, From: "Easel", Summary: outcome + " " + p.Name,
			Body: fmt.Sprintf("[canvas: install_extension] %q", outcome), Envelope: jsonx.Marshal(envelope),
		})
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("The agent was not told of your decision: %v", err))
		}
	}
	if len(warnings) > 0 {
		s.Notify(session.Notice{Level: session.Warning, From: p.Name, Text: strings.Join(warnings, " "), Ephemeral: true})
	}
}

// absences says, for each extension that waits, why its canvases are not there.
func (in *Installs) absences() (lines []string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, p := range in.waiting {
		lines = append(lines, p.ID+" is not installed until the user agrees on the page.")
	}
	return lines
}
