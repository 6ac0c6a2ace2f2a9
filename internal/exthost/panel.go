package exthost

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/proxy"
	"github.com/easel/easel/internal/store"
)

const panelKind = "canvas"

// A panel is a canvas instance with its tab. Its JSON is what the store keeps.
type panel struct {
	Instance canvas.Instance `json:"instance"`
	// Seq is its place among the tabs.
	Seq int64 `json:"seq"`
	// Port is its proxy's, which decides whose localStorage the canvas sees.
	Port int `json:"port,omitempty"`
	// Entries let a popped-out window find the canvas again. They are digests, since a URL may hold a secret.
	Entries []string `json:"entries,omitempty"`
	// Asked counts the requests to see it. It is stored so that a page does not take a restart for one.
	Asked int `json:"asked,omitempty"`

	proxy *proxy.Proxy
	// loads never repeats a value, even across a restart, which a page may notice only afterwards.
	loads   int64
	closing bool
}

// A Tab is an open canvas as the page sees it.
type Tab struct {
	canvas.Instance
	// Seq is its place among the tabs.
	Seq int64 `json:"seq"`
	// Loads changes whenever its frame must load anew.
	Loads int64 `json:"loads"`
	// Asked counts the times that someone asked to see it.
	Asked int `json:"asked"`
}

// panels observes the registry, and keeps the store, the proxies and the page in step with it.
type panels struct {
	host    *Host
	origins origins
	events  canvas.Observer

	mu     sync.Mutex
	byID   map[string]*panel
	closed bool
}

func (ps *panels) restore() error {
	var instances []canvas.Instance
	err := ps.host.cfg.Store.Load(panelKind, func(data []byte) error {
		var p panel
		if err := json.Unmarshal(data, &p); err != nil {
			return err
		}
		ps.host.cfg.Session.Place(p.Seq)
		ps.byID[p.Instance.InstanceID] = &p
		instances = append(instances, p.Instance)
		return nil
	})
	if err != nil {
		return err
	}
	ps.host.Canvases.Restore(instances)
	for _, i := range ps.host.Canvases.Instances() {
		ps.byID[i.InstanceID].Instance = i
	}
	ps.publish()
	return nil
}

func (ps *panels) Opened(o canvas.Opening) error {
	page := ps.host.cfg.Page
	embedder, err := page.Origin()
	if err != nil {
		return err
	}
	if err := ps.open(o, embedder); err != nil {
		return err
	}
	if !o.Revived {
		page.Show()
	}
	return ps.events.Opened(o)
}

func (ps *panels) open(o canvas.Opening, embedder string) (err error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.closed {
		return errors.New("the session is ending")
	}
	var p panel
	if old := ps.byID[o.InstanceID]; old != nil {
		p = *old
	} else {
		p.Seq = ps.host.cfg.Session.Place(0)
	}
	stored := p.record()
	if canvas.Canonical(p.Instance.Input) != canvas.Canonical(o.Input) {
		// Another document must not see what this one has stored in the browser.
		if left := p.proxy; left != nil {
			defer func() {
				if err == nil {
					_ = left.Close() // it only closes sockets
				}
			}()
		}
		p.proxy, p.Port, p.Entries = nil, 0, nil
	}
	p.Entries = proxy.WithEntry(p.Entries, o.URL)
	p.Instance, p.loads = o.Instance, max(p.loads+1, time.Now().UnixMilli())
	if !o.Revived {
		p.Asked++
	}
	if o.URL != "" && p.proxy == nil {
		config := proxy.Config{Port: p.Port, Script: ps.host.cfg.ThemeScript, Embedder: embedder, Entries: p.Entries}
		config.BeforeCode = func() { ps.host.Extensions.CheckCode(o.ExtensionID) }
		if p.proxy, err = ps.origins.listen(ps.host.documentOf(o.Instance), config); err != nil {
			return err
		}
		p.Port = p.proxy.Port()
		defer func() {
			if err != nil {
				err = errors.Join(err, p.proxy.Close())
			}
		}()
	}
	if record := p.record(); string(record.Data) != string(stored.Data) {
		if err := ps.host.cfg.Store.Commit(record); err != nil {
			return err
		}
	}
	if o.URL == "" {
		p.disconnect()
	} else if err := p.proxy.SetTarget(o.URL); err != nil {
		return err
	}
	ps.byID[o.InstanceID] = &p
	ps.publish()
	return nil
}

// record leaves out the provider's URL, which is good for one run and may hold a secret.
func (p panel) record() store.Record {
	p.Instance.URL = ""
	return store.Record{Kind: panelKind, ID: p.Instance.InstanceID, Data: jsonx.Marshal(p)}
}

func (p *panel) disconnect() {
	if p.proxy != nil {
		p.proxy.ClearTarget()
	}
}

func (ps *panels) Stale(i canvas.Instance) {
	ps.change(i, func(p *panel) {
		p.Instance = i
		p.disconnect()
	})
	ps.events.Stale(i)
}

// Closing takes the tab away at once, since the extension may take seconds to let go.
func (ps *panels) Closing(i canvas.Instance) {
	ps.change(i, func(p *panel) {
		p.closing = true
		p.disconnect()
	})
}

func (ps *panels) Closed(i canvas.Instance) {
	ps.change(i, func(p *panel) {
		delete(ps.byID, i.InstanceID)
		if p.proxy != nil {
			_ = p.proxy.Close() // it only closes sockets
		}
		if err := ps.host.cfg.Store.Commit(store.Record{Kind: panelKind, ID: i.InstanceID}); err != nil {
			slog.Warn("a closed canvas will come back with the session", "instance", i.InstanceID, "error", err)
		}
	})
	ps.events.Closed(i)
}

func (ps *panels) CatalogChanged() {
	ps.host.offerVersion.Add(1)
	catalogChanged.Publish(ps.host.cfg.Session, ps.host.Canvases.Catalog())
	ps.events.CatalogChanged()
}

func (ps *panels) change(i canvas.Instance, do func(*panel)) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p := ps.byID[i.InstanceID]; p != nil && !ps.closed {
		do(p)
		ps.publish()
	}
}

func (ps *panels) publish() {
	tabs := []Tab{}
	for _, p := range ps.byID {
		if p.closing {
			continue
		}
		t := Tab{Instance: p.Instance, Seq: p.Seq, Loads: p.loads, Asked: p.Asked}
		if t.URL != "" {
			t.URL = p.proxy.URL()
		}
		tabs = append(tabs, t)
	}
	slices.SortFunc(tabs, func(a, b Tab) int { return cmp.Compare(a.Seq, b.Seq) })
	canvasesChanged.Publish(ps.host.cfg.Session, tabs)
}

func (ps *panels) close() {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.closed = true
	for _, p := range ps.byID {
		if p.proxy != nil {
			_ = p.proxy.Close()
		}
	}
}

// CanvasURL returns the address at which an open instance is shown, or "" if it has none.
func (h *Host) CanvasURL(instanceID string) string {
	h.panels.mu.Lock()
	defer h.panels.mu.Unlock()
	if p := h.panels.byID[instanceID]; p != nil && p.Instance.URL != "" {
		return p.proxy.URL()
	}
	return ""
}

func (h *Host) folderOf(extensionID string) string {
	for _, info := range h.Extensions.List() {
		if info.ID == extensionID {
			return info.Dir
		}
	}
	return extensionID
}
