package wrap

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A wire is both ends of a wrapper, as a test plays them.
type wire struct {
	*testing.T
	agent                         io.Writer
	toAgent, toServer, fromServer chan string
}

func (w *wire) Send(message []byte) error { w.toServer <- string(message); return nil }
func (w *wire) Finish()                   { close(w.fromServer) }
func (w *wire) Stop()                     {}

func (w *wire) Receive(handle func([]byte)) error {
	for message := range w.fromServer {
		handle([]byte(message))
	}
	return nil
}

func (w *wire) Write(line []byte) (int, error) {
	w.toAgent <- strings.TrimSuffix(string(line), "\n")
	return len(line), nil
}

// start gives the wrapper a broken Easel.
func start(t *testing.T) *wire {
	return startWith(t, func(context.Context, bool) (io.ReadWriteCloser, error) { return nil, errors.New("the disk is full") })
}

func startWith(t *testing.T, join func(context.Context, bool) (io.ReadWriteCloser, error)) *wire {
	in, agent := io.Pipe()
	w, done := &wire{t, agent, make(chan string, 9), make(chan string, 9), make(chan string, 9)}, make(chan error)
	go func() {
		done <- Run(context.Background(), Config{In: in, Out: w, Stderr: io.Discard, Server: w, Join: join})
	}()
	t.Cleanup(func() {
		if agent.Close(); <-done != nil {
			t.Error("it ended with an error")
		}
	})
	return w
}

func (w *wire) ask(message string) {
	if _, err := io.WriteString(w.agent, message+"\n"); err != nil {
		w.Fatal(err)
	}
}

// up and down return what a message arrives as.
func (w *wire) up(message string) string   { w.ask(message); return <-w.toServer }
func (w *wire) down(message string) string { w.fromServer <- message; return <-w.toAgent }

const listed = `{"tools":[{"name":"show","_meta":{"ui/resourceUri":"ui://a"}},{"name":"poll","_meta":{"ui":{"visibility":["app"]}}}]}`

func TestAllElsePassesAsItCame(t *testing.T) {
	w := start(t)
	for _, message := range []string{
		`{"id":1, "method":"prompts/get","params":{"n":12345678901234567890,"s":"\u00e9<"}}`, `{"id":1,"result":{"a":1.0}}`,
		`{"id":"1","error":{"code":-32601,"message":"no"}}`, `{"method":"notifications/progress"}`, `[{"id":2,"method":"ping"}]`,
		`not JSON`, `{"id":3,"method":"initialize","params":{"capabilities":`, `{"id":null,"error":{}}`,
	} {
		if up, down := w.up(message), w.down(message); up != message || down != message {
			t.Errorf("%s arrived as %s and %s", message, up, down)
		}
	}
}

func TestBothGenerationsOfferApps(t *testing.T) {
	w := start(t)
	const offer = `"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}`
	if got := w.up(`{"id":1,"method":"initialize","params":{"capabilities":{"roots":{}}}}`); !strings.Contains(got, `{"roots":{},`+offer+`}`) {
		t.Errorf("got %s", got)
	}
	const meta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28"`
	w.ask(`{"id":2,"method":"tools/call","params":{"name":"other","_meta":{"progressToken":1,` + meta +
		`,"io.modelcontextprotocol/clientCapabilities":{"sampling":{}}}}}`)
	own := <-w.toServer
	if !strings.Contains(own, meta) || !strings.Contains(own, offer) ||
		strings.Contains(own, "sampling") || strings.Contains(own, "progress") {
		t.Errorf("its own request is %s", own)
	}
	w.fromServer <- `{"id":` + gjson.Get(own, "id").Raw + `,"result":` + listed + `}`
	if got := <-w.toServer; !strings.Contains(got, `{"sampling":{},`+offer+`}`) || len(w.toAgent) > 0 {
		t.Errorf("got %s", got)
	}
}

func TestTheModelGetsNoToolThatIsForApps(t *testing.T) {
	w := start(t)
	w.up(`{"id":1,"method":"tools/list"}`)
	if got := w.down(`{"id":1,"result":` + listed + `}`); gjson.Get(got, "result.tools.#.name").Raw != `["show"]` {
		t.Errorf("got %s", got)
	}
	w.ask(`{"id":"a","method":"tools/call","params":{"name":"poll"}}`)
	if got := <-w.toAgent; gjson.Get(got, "id").Str != "a" || gjson.Get(got, "error.code").Int() != -32602 || len(w.toServer) > 0 {
		t.Errorf("got %s", got)
	}
}

func TestABatchGetsNoToolThatIsForApps(t *testing.T) {
	w := start(t)
	if got := w.up(`[{"id":1,"method":"tools/list"}]`); got != `{"id":1,"method":"tools/list"}` {
		t.Fatalf("the server got %s", got)
	}
	if got := w.down(`{"id":1,"result":` + listed + `}`); strings.Contains(got, "poll") {
		t.Errorf("the agent got %s", got)
	}
	const ping = `{"id":3,"method":"ping"}`
	if got := w.up(` [{"id":2,"method":"tools/call","params":{"name":"poll"}},` + ping + `]`); got != ping {
		t.Errorf("the server got %s", got)
	}
	if got := <-w.toAgent; gjson.Get(got, "id").Int() != 2 || !gjson.Get(got, "error").Exists() {
		t.Errorf("the agent got %s", got)
	}
}

func TestACallGoesThroughWhenEaselFails(t *testing.T) {
	w := start(t)
	w.up(`{"id":1,"method":"tools/list"}`)
	w.down(`{"id":1,"result":` + listed + `}`)
	w.up(`{"id":2,"method":"tools/call","params":{"name":"show"}}`)
	if more := `{"id":2,"result":{"resultType":"input_required"}}`; w.down(more) != more {
		t.Error("a request for input was changed")
	}
	w.up(`{"id":3,"method":"tools/call","params":{"name":"show","inputResponses":{}}}`)
	const kept = `{"id":3,"result":{"structuredContent":{"n": 1.50},"_meta":{"a":1},"content":[{"type":"text","text":"Done"}`
	if got := w.down(kept + `]}}`); !strings.HasPrefix(got, kept) || !strings.Contains(got, "the disk is full") {
		t.Errorf("got %s", got)
	}
}
