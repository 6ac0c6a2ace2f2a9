package extension_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/easel/easel/internal/extension"
)

const toolbox = `const session = await joinSession({
	tools: [
		{ name: "echo", parameters: { properties: { z: {}, a: {} } }, handler: (args) => args.value },
		{ name: "throw", handler() { throw new Error("boom"); } },
		{ name: "crash", handler: () => process.exit(1) },
		{ name: "hang", handler: (_, { signal }) => new Promise(() => {
			console.error("hanging");
			signal.onabort = () => console.error("aborted");
		}) },
	],
	commands: [{ name: "greet", handler({ args }) { if (!args) throw new Error("whom?"); return session.log(args); } }],
});`

func TestTools(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:box", toolbox)
		w.start()
		equal(t, string(w.Tools()[0].Parameters), `{"type":"object","properties":{"z":{},"a":{}}}`)
		equal(t, string(w.Tools()[1].Parameters), `{"type":"object"}`)
		equal(t, w.host.heard(func(c extension.Change) bool { return c.Tools && c.Commands }), true)

		for value, want := range map[string]extension.ToolResult{
			`"text"`:        {Text: "text", Type: "success"},
			`null`:          {Type: "success"},
			`{"z":1,"a":2}`: {Text: `{"z":1,"a":2}`, Type: "success"},
			`{"textResultForLlm":"no","resultType":"rejected","binaryResultsForLlm":[{"data":"aGk=","mimeType":"image/png"}]}`: {
				Text: "no", Type: "rejected", Binary: []extension.Binary{{Data: []byte("hi"), MIMEType: "image/png"}},
			},
		} {
			got, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "echo", Arguments: json.RawMessage(`{"value":` + value + `}`)})
			must(t, err)
			equal(t, got, want)
		}
		got, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "throw"})
		must(t, err)
		equal(t, got, extension.ToolResult{Text: "boom", Type: "failure"})
		_, err = w.CallTool(w.ctx(), extension.ToolCall{Name: "absent"})
		wantFault(t, err, extension.CodeToolNotFound, "echo, throw")

		must(t, w.RunCommand(w.ctx(), "greet", "the world"))
		equal(t, w.host.read().logs[0].Message, "the world")
		wantFault(t, w.RunCommand(w.ctx(), "greet", ""), extension.CodeCommandFailed, "whom?")
		wantFault(t, w.RunCommand(w.ctx(), "absent", ""), extension.CodeCommandNotFound)

		ctx, cancel := context.WithCancel(w.ctx())
		hung := background(func() (any, error) { return w.CallTool(ctx, extension.ToolCall{Name: "hang"}) })
		w.awaitLog("box", "hanging")
		cancel()
		if _, err := hung(); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled call gave %v", err)
		}
		w.awaitLog("box", "aborted")

		_, err = w.CallTool(w.ctx(), extension.ToolCall{Name: "crash"})
		wantFault(t, err, extension.CodeUnavailable, "exit status 1")
	})
}

func TestToolDeadline(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.ToolTimeout = 20 * time.Millisecond
	w.write("user:box", toolbox)
	w.start()
	_, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "hang"})
	wantFault(t, err, extension.CodeTimeout, "20ms")
}

func TestCollisionsFollowTheIDs(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		offer := func(id, names string) {
			w.write(id, fmt.Sprintf(`await joinSession({ tools: %q.split(" ").map((name) => ({ name, handler() {} })) });`, names))
		}
		offer("user:b", "x y")
		offer("user:c", "y")
		w.start()
		w.wantStatuses("user:b=running user:c=failed")

		// The last to join still wins by its id, and that frees the name that c needs.
		offer("user:a", "x")
		must(t, w.Reload(w.ctx(), "a"))
		w.wait()
		w.wantStatuses("user:a=running user:b=failed user:c=running")
		contains(t, w.inspect("b").Problem, `"x" belongs to user:a`)

		offer("user:a", "y")
		offer("user:b", "z")
		offer("user:c", "x")
		must(t, w.Reload(w.ctx(), ""))
		w.wantStatuses("user:a=running user:b=running user:c=running")
	})
}
