package proxy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A restarted provider often has a new token in its URL. The host's frame is told of that, but a window
// that was popped out has only the proxy to ask. It gets the new entry by showing one that it had before,
// so that a token goes to nobody who never had one.
const (
	addressPath = "/.easel/address"
	maxEntries  = 16
)

// WithEntry returns a [Config.Entries] that also has the entry of rawURL, as the latest.
func WithEntry(entries []string, rawURL string) []string {
	target, err := url.Parse(rawURL)
	if err != nil || target.RequestURI() == "/" { // which anyone could show
		return entries
	}
	latest := digest(target.RequestURI())
	entries = append(slices.DeleteFunc(slices.Clone(entries), func(d string) bool { return d == latest }), latest)
	return entries[max(0, len(entries)-maxEntries):]
}

// digest is the same however a browser escapes the entry.
func digest(entry string) string {
	entry, _, _ = strings.Cut(entry, "#")
	if plain, err := url.PathUnescape(entry); err == nil {
		entry = plain
	}
	sum := sha256.Sum256([]byte(entry))
	return hex.EncodeToString(sum[:16])
}

// successor returns the present entry if had is an earlier one, or else "". The caller holds p.mu.
func (p *Proxy) successor(had string) string {
	if d := digest(had); d != digest(p.entry) && slices.Contains(p.entries, d) {
		return p.entry
	}
	return ""
}

// serveAddress says which server the proxy forwards to, by an id, and whether the entry has moved.
func (p *Proxy) serveAddress(w http.ResponseWriter, r *http.Request) {
	answer := map[string]string{}
	p.mu.Lock()
	if p.upstream != nil {
		answer["server"], answer["moved"] = p.upstream.id, p.successor(r.URL.Query().Get("had"))
	}
	p.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(answer) // the client may have left
}
