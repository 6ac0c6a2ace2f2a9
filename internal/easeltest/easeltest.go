// Package easeltest lets a test play both sides of a running Easel: an [Agent] that calls its tools
// through a real MCP client, and a [Page] on its WebSocket. Whatever goes wrong fails the test, and
// whatever is started ends with it.
package easeltest

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/store"
)

// Button is render_ui's arguments for a surface "s" that is one button, and Clicked the message that it sends.
const (
	Button  = `{"surface_id":"s","component":{"type":"button","label":"Go","action":"go"}}`
	Clicked = `[canvas: go] "Go"` + "\n" + `{"surface_id":"s","button_label":"Go"}`
)

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Options returns the options of an Easel that has empty folders for its project and homes, and opens no browser.
func Options(t testing.TB) app.Options {
	home, project := t.TempDir(), t.TempDir()
	return app.Options{
		Version: "test", Project: store.NewProject(home, project), NoOpen: true, Stderr: io.Discard,
		Extensions: extension.Config{Dir: project, Home: home, CopilotHome: t.TempDir()},
	}
}

// Start starts an Easel in this process.
func Start(t testing.TB, opts app.Options) *app.App {
	t.Helper()
	a, err := app.Start(opts)
	Check(t, err)
	t.Cleanup(func() { Check(t, a.Close()) })
	return a
}

// Stdio returns the client's end of an Easel's standard input and output. It has no buffer.
func Stdio(t testing.TB, a *app.App) net.Conn {
	client, server := net.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() {
		defer server.Close()
		_ = a.MCP.Serve(t.Context(), server, server) // the client sees any failure as its own
	})
	t.Cleanup(func() {
		client.Close()
		serving.Wait()
	})
	return client
}

// An Agent is a connected MCP client.
type Agent struct {
	*mcp.ClientSession
	// Conversation, if set, goes with every call as Codex sends it.
	Conversation string
	t            testing.TB
}

// A Client describes an [Agent]. By default it is one that Easel does not know, on the latest protocol.
type Client struct {
	Name, Protocol string
	Options        *mcp.ClientOptions
}

// Connect connects an agent to an Easel in this process.
func Connect(t testing.TB, a *app.App, c Client) *Agent {
	t.Helper()
	conn := Stdio(t, a)
	return ConnectOver(t, &mcp.IOTransport{Reader: conn, Writer: conn}, c)
}

// ConnectOver connects an agent over any transport.
func ConnectOver(t testing.TB, transport mcp.Transport, c Client) *Agent {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: c.Name, Version: "1"}, c.Options).
		Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: c.Protocol})
	Check(t, err)
	t.Cleanup(func() { session.Close() })
	return &Agent{ClientSession: session, t: t}
}

// A Result is the text blocks of a tool's result.
type Result struct {
	Blocks  []string
	IsError bool
}

// Text returns the first block.
func (r Result) Text() string { return r.Blocks[0] }

// Get returns the value at a gjson path of the first block.
func (r Result) Get(path string) gjson.Result { return gjson.Get(r.Text(), path) }

// Try calls a tool with arguments in JSON. It is safe to use from any goroutine.
func (a *Agent) Try(ctx context.Context, tool, arguments string) (Result, error) {
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments), Meta: mcp.Meta{"progressToken": tool}}
	if a.Conversation != "" {
		params.Meta["threadId"] = a.Conversation
	}
	result, err := a.CallTool(ctx, params)
	if err != nil {
		return Result{}, err
	}
	r := Result{IsError: result.IsError}
	for _, block := range result.Content {
		if text, ok := block.(*mcp.TextContent); ok {
			r.Blocks = append(r.Blocks, text.Text)
		}
	}
	return r, nil
}

// Call calls a tool that must succeed.
func (a *Agent) Call(tool, arguments string) Result {
	a.t.Helper()
	r, err := a.Try(a.t.Context(), tool, arguments)
	if err != nil || r.IsError {
		a.t.Fatalf("%s: %v %q", tool, err, r.Blocks)
	}
	return r
}

// Draw calls render_ui, and returns the link to the page.
func (a *Agent) Draw(arguments string) string {
	a.t.Helper()
	return a.Call("render_ui", arguments).Get("page").Str
}
