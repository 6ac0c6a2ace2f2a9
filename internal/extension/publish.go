package extension

import (
	"context"
	"reflect"
	"slices"

	"github.com/easel/easel/internal/canvas"
)

// A view is what the registry and the host have been told.
type view struct {
	list      []Info
	tools     []Tool
	commands  []Command
	system    []*systemMessage
	providers map[string]providerView
}

type providerView struct {
	ext      *extension
	canvases *canvas.Set
	losses   int
}

// update runs change under m.mu, and then tells everyone what follows from it.
func (m *Manager) update(change func()) {
	m.mu.Lock()
	change()
	m.resolveTools()
	var audience []*run
	for _, e := range m.extensions {
		if e.run != nil && e.run.joined {
			audience = append(audience, e.run)
		}
	}
	m.audience.Store(&audience)
	close(m.changed)
	m.changed = make(chan struct{})
	m.mu.Unlock()
	m.publish()
}

// await returns once done, which runs under m.mu, says so, or with the cause of ctx's end.
func (m *Manager) await(ctx context.Context, done func() bool) error {
	for {
		m.mu.Lock()
		ok, changed := done(), m.changed
		m.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// publish returns once the registry and the host know of every update so far. It compares states
// and does not replay changes, so it does not matter which of two racing updates gets here first.
func (m *Manager) publish() {
	m.publishing.Lock()
	defer m.publishing.Unlock()
	m.mu.Lock()
	now, troubles, closed := m.view(), m.takeTroubles(), m.closed
	m.mu.Unlock()
	if closed {
		return
	}
	before := m.published
	m.published = now

	for id, was := range before.providers {
		switch is, ok := now.providers[id]; {
		case !ok:
			m.cfg.Canvases.Withdraw(id)
		case is.losses != was.losses:
			m.cfg.Canvases.ProviderDown(id)
		}
	}
	for id, is := range now.providers {
		if is.canvases != before.providers[id].canvases {
			m.cfg.Canvases.Declare(id, is.ext.name, is.canvases, is.ext)
		}
	}

	for _, t := range troubles {
		m.cfg.Host.Report(t)
	}

	change := Change{
		List:          !reflect.DeepEqual(before.list, now.list),
		Tools:         !reflect.DeepEqual(before.tools, now.tools),
		Commands:      !reflect.DeepEqual(before.commands, now.commands),
		SystemMessage: !slices.Equal(before.system, now.system),
	}
	if change != (Change{}) {
		m.cfg.Host.Changed(change)
	}
	if change.List {
		m.Emit(Event{Type: "session.extensions_loaded", Data: object{"extensions": briefly(now.list)}, Ephemeral: true})
	}
}

func (m *Manager) view() view {
	v := view{list: m.list(), tools: m.tools(), commands: m.commands(), providers: map[string]providerView{}}
	for _, e := range m.extensions {
		if e.offer == nil {
			continue
		}
		v.providers[e.id] = providerView{e, e.offer.canvases, e.losses}
		if e.offer.SystemMessage != nil {
			v.system = append(v.system, e.offer.SystemMessage)
		}
	}
	return v
}
