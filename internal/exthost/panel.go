package exthost

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/gateway"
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
	// Port is set for an instance from format 1, whose localStorage the browser keeps under that port.
	Port int `json:"port,omitempty"`
	// Apart is set if another session was showing its document, so that it has an origin of its own.
	Apart bool `json:"apart,omitempty"`
	// Asked counts the requests to see it. It is stored so that a page does not take a restart for one.
	Asked int `json:"asked,omitempty"`

	proxy *proxy.Proxy
	frame proxy.Frame
	// loads never repeats a value, even across a restart, which a page may notice only afterwards.
	loads   int64
	closing bool
}

// A Tab is an open canvas as the page sees it. Its URL has no origin.
type Tab struct {
	canvas.Instance
	// Name is that of its origin under localhost.
	Name string `json:"name,omitempty"`
	// KeepsPort is set if its data in the browser belongs to its own port, which should then be used where it can be reached.
	KeepsPort bool `json:"keepsPort,omitempty"`
	// Seq is its place among the tabs.
	Seq int64 `json:"seq"`
	// Loads changes whenever its frame must load anew.
	Loads int64 `json:"loads"`
	// Asked counts the times that someone asked to see it.
	Asked int `json:"asked"`
}

// panels observes the registry, and keeps the store, the proxies and the page in step with it.
type panels struct {
	host   *Host
	ports  proxy.Ports
	events canvas.Observer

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
	if _, err := page.Link(); err != nil {
		return err
	}
	if err := ps.open(o); err != nil {
		return err
	}
	if !o.Revived {
		page.Show()
	}
	return ps.events.Opened(o)
}

func (ps *panels) open(o canvas.Opening) (err error) {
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
		defer func(left panel) {
			if err == nil {
				left.release()
			}
		}(p)
		p.proxy, p.Port, p.Apart = nil, 0, false
	}
	p.Instance, p.loads = o.Instance, max(p.loads+1, time.Now().UnixMilli())
	if !o.Revived {
		p.Asked++
	}
	if o.URL != "" && p.proxy == nil {
		if err := ps.serve(&p); err != nil {
			return err
		}
		defer func() {
			if err != nil {
				p.release()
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

// serve gives a panel its proxy, under its document's name.
func (ps *panels) serve(p *panel) (err error) {
	h, document, extension := ps.host, ps.host.documentOf(p.Instance), p.Instance.ExtensionID
	if p.Port, err = ps.ports.Inherit(document, p.Port); err != nil {
		return err
	}
	p.proxy = proxy.New(proxy.Config{Script: h.cfg.ThemeScript, BeforeCode: func() { h.Extensions.CheckCode(extension) }})
	if !p.Apart {
		p.frame, err = h.cfg.Page.Frame("canvas "+document, p.proxy)
		p.Apart = errors.Is(err, gateway.ErrTaken)
	}
	if p.Apart {
		p.frame, err = h.cfg.Page.Frame("canvas "+document+" "+h.cfg.Store.Info().ID, p.proxy)
	}
	return err
}

// release gives up the panel's origins.
func (p *panel) release() {
	if p.proxy != nil {
		p.frame.Close()
		_ = p.proxy.Close() // it only closes sockets
	}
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
		p.release()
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
			t.URL, t.Name, t.KeepsPort = p.proxy.Entry(), p.frame.Name, p.Port != 0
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
		p.release()
	}
}

// CanvasURL returns the address at which a browser on this machine gets an open instance, or "" if it has none.
func (h *Host) CanvasURL(instanceID string) string {
	h.panels.mu.Lock()
	defer h.panels.mu.Unlock()
	if p := h.panels.byID[instanceID]; p != nil && p.Instance.URL != "" {
		return p.frame.Local + p.proxy.Entry()
	}
	return ""
}

// CanvasPort gives an open instance a port of its own, which the page at an origin may frame.
func (h *Host) CanvasPort(instanceID, embedder string) (int, error) {
	ps := h.panels
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p := ps.byID[instanceID]
	if p == nil || p.proxy == nil || ps.closed {
		return 0, fmt.Errorf("the canvas %q has no page", instanceID)
	}
	return ps.ports.Give(p.proxy, embedder, h.documentOf(p.Instance), p.Port)
}

// documentOf names what an instance shows. Extensions key their data by the input, by the instance's id
// or by the project, so a difference in any of them makes another document.
func (h *Host) documentOf(i canvas.Instance) string {
	sum := sha256.Sum256(jsonx.Marshal([]string{
		h.folderOf(i.ExtensionID), h.Extensions.Scopes().Dir(discover.Project), i.CanvasID, i.InstanceID, canvas.Canonical(i.Input),
	}))
	return hex.EncodeToString(sum[:16])
}

func (h *Host) folderOf(extensionID string) string {
	for _, info := range h.Extensions.List() {
		if info.ID == extensionID {
			return info.Dir
		}
	}
	return extensionID
}
