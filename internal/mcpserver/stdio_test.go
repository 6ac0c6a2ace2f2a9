package mcpserver_test

import (
	"bufio"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/tools"
)

// A wire is a client that writes its own lines.
type wire struct {
	net.Conn
	t     *testing.T
	app   *app.App
	lines *bufio.Reader
}

func dial(t *testing.T) *wire {
	a := easeltest.Start(t, easeltest.Options(t))
	conn := easeltest.Stdio(t, a)
	easeltest.Check(t, conn.SetDeadline(time.Now().Add(2*time.Minute)))
	w := &wire{conn, t, a, bufio.NewReader(conn)}
	w.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},` +
		`"clientInfo":{"name":"raw","version":"1"}}}`)
	w.receive()
	return w
}

func (w *wire) send(line string) {
	w.t.Helper()
	_, err := io.WriteString(w, line+"\n")
	easeltest.Check(w.t, err)
}

func (w *wire) receive() gjson.Result {
	w.t.Helper()
	line, err := w.lines.ReadString('\n')
	easeltest.Check(w.t, err)
	return gjson.Parse(line)
}

func TestEveryLineIsAnswered(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	params := func(component string) string {
		return `"params":{"name":"render_ui","id":98,"arguments":{"component":` + component + `,"id":99}}`
	}
	long := params(`"` + strings.Repeat("x", tools.MaxCallBytes+1<<17) + `"`)
	deep := params(strings.Repeat("[", 2000) + strings.Repeat("]", 2000))
	w := dial(t)
	for _, c := range []struct{ name, line, id, code string }{
		{"overlong, id first", `{"jsonrpc":"2.0","id":7,"method":"tools/call",` + long + `}`, "7", "limit_exceeded"},
		{"overlong, id last", `{"method":"tools/call",` + long + `,"jsonrpc":"2.0","id":"a\"b"}`, `"a\"b"`, "limit_exceeded"},
		{"deep, id first", `{"id": 7, "jsonrpc": "2.0", "method": "tools/call", ` + deep + `}`, "7", "limit_exceeded"},
		{"deep, id last", `{` + deep + `, "method": "tools/call", "id": 7, "jsonrpc": "2.0"}`, "7", "limit_exceeded"},
		{"deep, not a call", `{"jsonrpc":"2.0","id":7,"method":"ping",` + deep + `}`, "7", "-32600"},
		{"junk", "hello", "null", "-32700"},
		{"cut off", ping[:30], "null", "-32700"},
		{"batch", "[" + ping + "]", "null", "-32600"},
		{"not JSON-RPC", `{"id":7}`, "7", "-32600"},
		{"blank lines and trailing space", "\n \r\n" + ping + " \r", "1", ""},
	} {
		w.send(c.line)
		reply := w.receive()
		code := reply.Get("error.code").Raw + gjson.Get(reply.Get("result.content.0.text").Str, "code").Str
		if reply.Get("id").Raw != c.id || code != c.code {
			t.Errorf("%s: got %s, want id %s and code %q", c.name, reply.Raw, c.id, c.code)
		}
	}
}

func TestWaitWhoseAnswerIsNotReadConsumesNothing(t *testing.T) {
	wait := func(id string) string {
		return `{"jsonrpc":"2.0","id":` + id + `,"method":"tools/call","params":{"name":"wait_for_user"}}`
	}
	const cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	for name, abandon := range map[string]func(w *wire, say func()){
		"cancelled": func(w *wire, say func()) {
			w.send(cancel)
			synctest.Wait()
			say()
		},
		"superseded": func(w *wire, say func()) {
			w.send(strings.Replace(wait("2"), `"name"`, `"arguments":{"timeout_seconds":1},"name"`, 1))
			equal(w.t, w.receive().Get("[id,result.content.0.text]").Raw, `[1,"No message came before the turn ended or a newer wait took over."]`)
			w.receive()
			say()
		},
		"gone while the answer was being written": func(w *wire, say func()) {
			say()
			synctest.Wait()
			w.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := dial(t)
				s := w.app.Current().Session
				w.send(wait("1"))
				synctest.Wait()
				abandon(w, func() { easeltest.Check(t, s.Say("r", session.Typed{Text: "hello"})) })
				synctest.Wait()
				equal(t, s.Backlog(session.Agent).Waiting, 1)
			})
		})
	}
}
