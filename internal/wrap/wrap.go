// Package wrap stands between an agent and another MCP server, and shows that server's apps in a session.
//
// A message passes as the bytes that it came in, in both generations of the protocol, unless it is one of these:
//   - the client's capabilities gain that for apps;
//   - a list of tools loses those that are for apps alone, and a call to one is refused;
//   - a tool's result gains text blocks: where its app is, and what the apps have for the model;
//   - a batch that lists or calls tools is taken apart, and answered piece by piece.
//
// Nothing is served or stored until a tool that has an app is called. If that fails, the call goes through all the same.
package wrap

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/safe"
)

// A Server is the MCP server that is wrapped.
type Server interface {
	// Send passes it one message, with no line break. It may be called concurrently.
	Send(message []byte) error
	// Receive calls handle with each of its messages, one at a time, and returns when it has ended. The error is an [ExitError]
	// if it has a status to pass on.
	Receive(handle func(message []byte)) error
	// Finish says that the agent has no more to send, and Stop ends the server whether or not it has answered.
	Finish()
	Stop()
}

// Config configures [Run].
type Config struct {
	// In and Out are the agent's.
	In          io.Reader
	Out, Stderr io.Writer
	Server      Server
	// Identity has the name by which the server goes until it gives its own.
	Identity mcpapp.Server
	// Join returns a link to the session that is to show the apps. Unless needed is set, it takes only one that is running.
	Join func(ctx context.Context, needed bool) (io.ReadWriteCloser, error)
}

type wrapper struct {
	Config
	tools   catalog
	own     ownRequests
	session sessionLink

	writing sync.Mutex

	mu sync.Mutex
	// awaited has what to do with the answer to one of the agent's requests, by its id.
	awaited map[string]func(message []byte)
	// calls has the agent's calls that have a view, by their ids. One that waits for more input is under its tool and arguments.
	calls, paused map[string]*call
	// held has the ids of the results that wait for the session's additions, and whether the agent has cancelled each since.
	held map[string]bool
}

// Run passes messages on until the server has ended, or ctx has.
func Run(ctx context.Context, cfg Config) error {
	w := &wrapper{
		Config: cfg, awaited: map[string]func([]byte){}, calls: map[string]*call{}, paused: map[string]*call{}, held: map[string]bool{},
	}
	w.own.prefix, w.own.server = "easel-"+rand.Text()[:8]+"-", cfg.Server
	defer context.AfterFunc(ctx, cfg.Server.Stop)()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Nothing waits for this goroutine, since nothing can interrupt a read of standard input.
	safe.Go(func() {
		defer cfg.Server.Finish()
		eachLine(cfg.In, func(message []byte) { w.fromAgent(ctx, message) })
	})
	err := cfg.Server.Receive(w.fromServer)
	w.own.close()
	w.session.finishing.Wait()
	cancel()
	w.session.close()
	return err
}

// eachLine calls handle with each line, which it may keep, until the reader ends.
func eachLine(r io.Reader, handle func(line []byte)) {
	for lines := bufio.NewReaderSize(r, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if line = bytes.TrimRight(line, "\r\n"); len(line) > 0 {
			handle(line)
		}
		if err != nil {
			return
		}
	}
}

// A header is what says how to treat a message. Anything but one JSON object has none.
type header struct {
	// id is the same however the id is spelled, or "".
	id, method string
	params     gjson.Result
}

func headerOf(message []byte) (h header) {
	if parsed := gjson.ParseBytes(message); parsed.IsObject() {
		parsed.ForEach(func(name, value gjson.Result) bool {
			switch name.Str {
			case "id":
				h.id = idOf(value)
			case "method":
				h.method = value.Str
			case "params":
				h.params = value
			}
			return true
		})
	}
	return h
}

func idOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return `"` + value.Str
	}
	return value.Raw
}

const (
	protocolMeta = "io.modelcontextprotocol/"
	capabilities = protocolMeta + "clientCapabilities"
)

var appsCapability = jsonx.Marshal(map[string][]string{"mimeTypes": {mcpapp.MIMEType}})

// offerApps adds the capability for apps to the capabilities at a path.
func offerApps(message []byte, path string) []byte {
	path += ".extensions." + gjson.Escape(mcpapp.Extension)
	if gjson.GetBytes(message, path).Exists() || !gjson.ValidBytes(message) {
		return message
	}
	if edited, err := sjson.SetRawBytes(message, path, appsCapability); err == nil {
		return edited
	}
	return message
}

// batchOnTools returns the members of a batch, which one version of the protocol allows, if any of them concerns tools.
func batchOnTools(message []byte) []gjson.Result {
	if !bytes.HasPrefix(bytes.TrimSpace(message), []byte("[")) || !gjson.GetBytes(message, `#(method%"tools/*")`).Exists() {
		return nil
	}
	return gjson.ParseBytes(message).Array()
}

func (w *wrapper) fromAgent(ctx context.Context, message []byte) {
	if members := batchOnTools(message); members != nil {
		for _, member := range members {
			w.fromAgent(ctx, []byte(member.Raw))
		}
		return
	}
	h := headerOf(message)
	if meta := h.params.Get("_meta"); meta.Get(gjson.Escape(capabilities)).IsObject() {
		message = offerApps(message, "params._meta."+gjson.Escape(capabilities))
		w.own.setMeta(meta)
	}
	switch h.method {
	case "initialize":
		message = offerApps(message, "params.capabilities")
		w.own.setMeta(gjson.Result{})
		w.await(h.id, w.learnName)
	case "server/discover":
		w.await(h.id, w.learnName)
	case "tools/list":
		version := w.tools.version()
		w.await(h.id, func(answer []byte) {
			w.tools.note(gjson.GetBytes(answer, "result"), !h.params.Get("cursor").Exists(), version)
			w.toAgent(mcpapp.KeepTools(answer, "result.tools", mcpapp.Tool.ForModel))
			w.rejoin(ctx)
		})
	case "tools/call":
		if !w.beginCall(ctx, h, message) {
			return
		}
	case "notifications/cancelled":
		w.cancelCall(ctx, idOf(h.params.Get("requestId")), h.params.Get("reason").Str)
	}
	_ = w.Server.Send(message) // if the server has ended, Run is about to
}

func (w *wrapper) await(id string, handle func(answer []byte)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id != "" {
		w.awaited[id] = handle
	}
}

func (w *wrapper) learnName(answer []byte) {
	result := gjson.GetBytes(answer, "result")
	for _, info := range []gjson.Result{result.Get("serverInfo"), result.Get("_meta." + gjson.Escape(protocolMeta+"serverInfo"))} {
		if name := cmp.Or(info.Get("title").Str, info.Get("name").Str); strings.TrimSpace(name) != "" {
			w.mu.Lock()
			w.Identity.Name = excerpt.Start(name, 80)
			w.mu.Unlock()
		}
	}
	w.toAgent(answer)
}

func (w *wrapper) fromServer(message []byte) {
	h := headerOf(message)
	if h.method == "notifications/tools/list_changed" {
		w.tools.forget()
	}
	if h.method != "" || h.id == "" {
		w.toAgent(message)
		return
	} else if w.own.take(h.id, message) {
		return
	}
	w.mu.Lock()
	handle := w.awaited[h.id]
	delete(w.awaited, h.id)
	w.mu.Unlock()
	if handle == nil {
		w.toAgent(message)
	} else {
		handle(message)
	}
}

// toAgent reports whether the message was written.
func (w *wrapper) toAgent(message []byte) bool {
	w.writing.Lock()
	defer w.writing.Unlock()
	_, err := w.Out.Write(append(message, '\n'))
	return err == nil
}

var errServerEnded = errors.New("the server has ended")
