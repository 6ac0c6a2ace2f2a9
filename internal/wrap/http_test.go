package wrap

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// wrapURL runs a wrapper in front of a handler, and returns the agent's ends.
func wrapURL(t *testing.T, handler http.Handler) (io.ReadCloser, io.WriteCloser) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	endpoint, err := NewEndpoint(server.URL+"/mcp?key=secret", http.Header{"X-Key": {"secret"}})
	if err != nil {
		t.Fatal(err)
	}
	in, agentOut := io.Pipe()
	agentIn, out := io.Pipe()
	join := func(context.Context, bool) (io.ReadWriteCloser, error) { return nil, errors.New("no session") }
	done := make(chan error)
	go func() {
		err := Run(context.Background(), Config{In: in, Out: out, Stderr: io.Discard, Server: endpoint.Connect(io.Discard), Join: join})
		done <- errors.Join(err, out.Close())
	}()
	t.Cleanup(func() {
		if err := errors.Join(agentOut.Close(), agentIn.Close(), <-done); err != nil {
			t.Error(err)
		}
	})
	return agentIn, agentOut
}

// askURL returns a function that sends a message through a wrapper, and returns the next that comes back.
func askURL(t *testing.T, handler http.HandlerFunc) func(message string) gjson.Result {
	in, out := wrapURL(t, handler)
	answers := make(chan string, 9)
	go eachLine(in, func(line []byte) { answers <- string(line) })
	return func(message string) gjson.Result {
		fmt.Fprintln(out, message)
		return gjson.Parse(<-answers)
	}
}

func TestTheSDKsServerInBothGenerations(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		t.Run(fmt.Sprint("stateless=", stateless), func(t *testing.T) {
			server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
			schema := gjson.Parse(`{"type":"object","properties":{"a.b":{"type":"string","x-mcp-header":"Region"},
				"in":{"type":"object","properties":{"n":{"type":"integer","x-mcp-header":"N"}}}}}`).Value()
			add := func(name string, handle mcp.ToolHandler) {
				server.AddTool(&mcp.Tool{Name: name, InputSchema: schema}, handle)
			}
			add("echo", func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				h := r.Extra.Header
				text := fmt.Sprint(h.Get("X-Key"), " ", h.Get(sessionHeader) != "", " ", h.Get("Mcp-Param-Region"), h.Get("Mcp-Param-N"))
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
			})
			began, cancelled, changed := make(chan bool), make(chan bool), make(chan bool, 9)
			add("hang", func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				close(began)
				<-ctx.Done()
				close(cancelled)
				return nil, ctx.Err()
			})
			in, out := wrapURL(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
				&mcp.StreamableHTTPOptions{Stateless: stateless, PropagateRequestCancellation: true}))
			client := mcp.NewClient(&mcp.Implementation{Name: "agent"},
				&mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- true }})
			agent, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: in, Writer: out}, nil)
			if err != nil {
				t.Fatal(err)
			}
			echo := func() {
				t.Helper()
				arguments := gjson.Parse(`{"a.b":"é","in":{"n":7}}`).Value()
				result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: arguments})
				want := map[bool]string{false: "secret true ", true: "secret false =?base64?w6k=?=7"}[stateless]
				if err != nil || result.Content[0].(*mcp.TextContent).Text != want {
					t.Fatalf("got %+v, %v", result, err)
				}
			}
			echo()

			ctx, cancel := context.WithCancel(t.Context())
			go func() { <-began; cancel() }()
			_, _ = agent.CallTool(ctx, &mcp.CallToolParams{Name: "hang"})
			<-cancelled

			if !stateless { // the server forgets its sessions, as when it restarts
				for session := range server.Sessions() {
					_ = session.Close()
				}
				echo()
			}
			server.RemoveTools("hang")
			<-changed
		})
	}
}

func TestAStreamIsResumed(t *testing.T) {
	var posts atomic.Int32
	ask := askURL(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch r.Header.Get("Last-Event-ID") {
		case "":
			fmt.Fprintf(w, "retry: 1\nid: p%d\ndata:\n\nid: cut\ndata: {", posts.Add(1))
		case "p1":
			fmt.Fprint(w, "data: {\"id\":1,\r\ndata: \"result\":{\"n\":1.50}}\r\n\r\n")
		default:
			http.NotFound(w, r)
		}
	})
	if got := ask(`{"id":1,"method":"ping"}`).Raw; got != `{"id":1, "result":{"n":1.50}}` {
		t.Errorf("got %s", got)
	}
	if got := ask(`{"id":2,"method":"ping"}`); !strings.Contains(got.Get("error.message").Str, "may have taken effect") || posts.Load() != 2 {
		t.Errorf("got %s after %d posts", got, posts.Load())
	}
}

func TestHTTPFailuresAreErrorsOfTheirRequest(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it went to another origin") }))
	defer elsewhere.Close()
	for _, c := range []struct {
		status             int
		header, body, want string
	}{
		{400, "", `{"id":null,"error":{"code":-32022,"message":"Old","data":{"supported":["a"]}}}`, `"data":{"supported":["a"]}`},
		{401, "WWW-Authenticate: Bearer", `{"error":"invalid_token"}`, "cannot sign in with OAuth"},
		{503, "", "Back\nsoon", "503 Service Unavailable: Back soon"},
		{200, "", "<html>Sign in</html>", "sent no answer"},
		{202, "", "", "sent no answer"},
		{200, "Content-Type: text/event-stream", ": nothing\n\n", "ended before the answer"},
		{307, "Location: " + elsewhere.URL + "/secret", "", "another origin"},
		{302, "Location: /moved", "", "drops the request"},
		{308, "Location: /mcp", "", "in a circle"},
		{307, "Location: /moved", "", `"result":"with its key"`},
	} {
		ask := askURL(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" && r.Header.Get("X-Key") == "secret" {
				fmt.Fprint(w, `{"id":"a","result":"with its key"}`)
				return
			} else if name, value, found := strings.Cut(c.header, ": "); found {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if got := ask(`{"id":"a","method":"ping"}`); got.Get("id").Str != "a" || !strings.Contains(got.Raw, c.want) ||
			strings.Contains(got.Raw, "secret") {
			t.Errorf("%d %s: got %s", c.status, c.header, got)
		}
	}
}

func TestPipedMessagesKeepTheirOrderAndTheSessionIsEnded(t *testing.T) {
	seen := make(chan string, 9)
	in, out := wrapURL(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		method := gjson.GetBytes(body, "method").Str
		seen <- strings.Join([]string{r.Method, method, r.Header.Get(sessionHeader), r.Header.Get(versionHeader)}, ",")
		w.Header().Set(sessionHeader, "s")
		if id := gjson.GetBytes(body, "id"); id.Exists() {
			fmt.Fprintf(w, `{"id":%s,"result":{"protocolVersion":"2025-06-18"}}`, id)
		}
	}))
	go func() {
		fmt.Fprint(out, `{"id":1,"method":"initialize"}`+"\n"+`{"method":"notifications/initialized"}`+"\n"+`{"id":2,"method":"ping"}`)
		_ = out.Close()
	}()
	if answers, _ := io.ReadAll(in); strings.Count(string(answers), "result") != 2 {
		t.Errorf("got %s", answers)
	}
	const session = ",s,2025-06-18"
	for _, want := range []string{
		"POST,initialize,,", "POST,notifications/initialized" + session, "GET," + session, "POST,ping" + session, "DELETE," + session,
	} {
		if got := <-seen; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// However a stream is cut into reads, and whichever line ending it has, its events are the same.
func FuzzEvents(f *testing.F) {
	f.Add("\ufeffid: 1\ndata: a\ndata:b\n\n: note\nevent: other\ndata: c\n\nretry: 5\ndata: cut")
	f.Fuzz(func(t *testing.T, stream string) {
		events := func(r io.Reader) (all []string) {
			var at cursor
			readEvents(r, &at, func(data []byte) { all = append(all, string(data)) })
			return append(all, fmt.Sprint(at))
		}
		stream = strings.ReplaceAll(stream, "\r", "")
		want := events(strings.NewReader(stream))
		for _, ending := range []string{"\n", "\r", "\r\n"} {
			if got := events(iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(stream, "\n", ending)))); !slices.Equal(got, want) {
				t.Errorf("with %q got %q, want %q", ending, got, want)
			}
		}
	})
}
