package extension

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/jsonx"
)

// An offer is what an extension declares in its join. It never changes.
type offer struct {
	Canvases          []canvas.Declaration `json:"canvases"`
	Tools             []Tool               `json:"tools"`
	Commands          []Command            `json:"commands"`
	Hooks             bool                 `json:"hooks"`
	RequestPermission bool                 `json:"requestPermission"`
	SystemMessage     *systemMessage       `json:"systemMessage"`
	Env               []string             `json:"requestedEnvironmentVariables"`
	// Easel is sent only by our own SDK, which also says when it listens.
	Easel *struct {
		Hooks []string `json:"hooks"`
	} `json:"easel"`

	raw      json.RawMessage
	canvases *canvas.Set
}

// parseOffer reads the parameters of a join. An error is a reason to refuse it.
func parseOffer(raw json.RawMessage, reservedTools []string) (*offer, error) {
	o := &offer{raw: raw}
	err := json.Unmarshal(raw, o)
	if err != nil {
		return nil, fmt.Errorf("read the options: %w", err)
	}
	if o.canvases, err = canvas.Compile(o.Canvases); err != nil {
		return nil, err
	}
	if err := checkTools(o.Tools, reservedTools); err != nil {
		return nil, err
	}
	if err := checkCommands(o.Commands); err != nil {
		return nil, err
	}
	return o, o.SystemMessage.check()
}

func (o *offer) hasHook(hook string) bool {
	return o != nil && o.Hooks && (o.Easel == nil || slices.Contains(o.Easel.Hooks, hook))
}

func (o *offer) wantsPermissions() bool {
	return o.RequestPermission || slices.ContainsFunc(o.Tools, func(t Tool) bool { return t.SkipPermission })
}

// passive reports whether the offer is of use only when called.
func (o *offer) passive() bool {
	return o != nil && o.Easel != nil && len(o.Canvases)+len(o.Tools) > 0 &&
		!o.Hooks && !o.wantsPermissions() && o.SystemMessage == nil && len(o.Commands)+len(o.Env) == 0
}

// A cacheEntry lets an extension be idle for as long as its code has the fingerprint.
type cacheEntry struct {
	Fingerprint string          `json:"fingerprint"`
	Offer       json.RawMessage `json:"offer"`
}

// cachePath depends on the working directory too, since an offer may.
func (m *Manager) cachePath(f finding) string {
	key := sha256.Sum256(jsonx.Marshal([]string{f.Dir, m.cfg.Dir, m.cfg.SDKPath}))
	return filepath.Join(m.cfg.Home, "extensions", "cache", fmt.Sprintf("%x.json", key[:16]))
}

// readCache returns nil for an entry that is missing, torn or out of date. That only costs a start.
func (m *Manager) readCache(f finding) *offer {
	var entry cacheEntry
	data, err := os.ReadFile(m.cachePath(f))
	if err != nil || json.Unmarshal(data, &entry) != nil || entry.Fingerprint != f.fingerprint {
		return nil
	}
	o, err := parseOffer(entry.Offer, m.cfg.ReservedTools)
	if err != nil {
		return nil
	}
	return o
}

func (m *Manager) dropCache(f finding) { _ = os.Remove(m.cachePath(f)) }

// remember records whether the extension may be idle next time. The caller holds m.mu.
func (r *run) remember() {
	m, o := r.m, r.ext.offer
	if r.active || !o.passive() || m.cfg.Only != "" {
		m.dropCache(r.found)
		return
	}
	path := m.cachePath(r.found)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, jsonx.Marshal(cacheEntry{r.found.fingerprint, o.raw}), 0o600)
	}
	if err != nil {
		r.ext.log.Printf("it cannot be idle next time: %v", err)
	}
}

// acted notes that the extension listened or acted. If nobody had called it yet, it does so by itself
// and must be started with every session.
func (r *run) acted() {
	r.m.mu.Lock()
	defer r.m.mu.Unlock()
	if !r.used && !r.active && r.ext.run == r {
		r.active = true
		r.m.dropCache(r.found)
	}
}
