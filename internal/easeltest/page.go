package easeltest

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/store"
)

// patience bounds the wait for an event, so that a missing one fails its own test.
const patience = 30 * time.Second

// tokenLength is that of a token in a link that has no address.
const tokenLength = 26

// SplitLink returns the address, ending in a slash, from which the routes of a link's session start, and its token.
func SplitLink(link string) (base, token string) {
	base, token, _ = strings.Cut(link, "#token=")
	if len(token) > tokenLength {
		return base + "s/" + token[:store.AddressLength] + "/", token[store.AddressLength:]
	}
	return base, token
}

// A Page stands in for a browser tab. Package page describes what it sends and receives.
type Page struct {
	// Snapshot is the first event, if the page came from [Open].
	Snapshot gjson.Result
	Conn     *websocket.Conn
	t        testing.TB
}

// Dial connects to the page's link and presents its token.
func Dial(t testing.TB, link string) *Page {
	t.Helper()
	base, token := SplitLink(link)
	conn, _, err := websocket.Dial(t.Context(), base+"ws", nil)
	Check(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	p := &Page{Conn: conn, t: t}
	p.Send(map[string]any{"token": token})
	return p
}

// Open dials a link and reads the snapshot.
func Open(t testing.TB, link string) *Page {
	t.Helper()
	p := Dial(t, link)
	p.Snapshot = p.Await("type", "snapshot")
	return p
}

// Send sends a message without waiting for a reply.
func (p *Page) Send(message map[string]any) {
	p.t.Helper()
	Check(p.t, wsjson.Write(p.t.Context(), p.Conn, message))
}

// Await skips to the next event that has a value at a gjson path.
func (p *Page) Await(path, value string) gjson.Result {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	for {
		_, data, err := p.Conn.Read(ctx)
		if err != nil {
			p.t.Fatalf("await an event with %s %q: %v", path, value, err)
		}
		if event := gjson.ParseBytes(data); event.Get(path).String() == value {
			return event
		}
	}
}

// Request sends a request under a new id, and returns the code of its error, or "" if it succeeded.
func (p *Page) Request(request map[string]any) string {
	p.t.Helper()
	id := rand.Text()
	request["id"] = id
	p.Send(request)
	return p.Await("id", id).Get("error.code").Str
}

// Click clicks the button that is the root of a surface, as an event or the snapshot gave it.
func (p *Page) Click(surface gjson.Result) {
	p.t.Helper()
	root := surface.Get("root")
	act := map[string]any{
		"type": "act", "surface": surface.Get("id").Str, "key": root.Get("key").Str, "sig": root.Get("sig").Str,
		"revision": surface.Get("revision").Int(),
	}
	if code := p.Request(act); code != "" {
		p.t.Fatalf("the click was refused with %s", code)
	}
}
