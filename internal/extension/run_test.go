package extension_test

import (
	"context"
	"errors"
	"io"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
)

func TestFailedStartsAreExplained(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		cases := map[string]struct{ code, problem string }{
			"syntax":   {`const = 1;`, "SyntaxError"},
			"package":  {`import "left-pad";`, "npm install"},
			"quits":    {``, "before it had joined"},
			"late":     {plain + `throw new Error("after the join");`, "after the join"},
			"reserved": {`await joinSession({ canvases: [canvas("c", { actions: [{ name: "canvas.open" }] })] });`, "reserved"},
			"ours":     {`await joinSession({ tools: [{ name: "render_ui", handler() {} }] });`, "Easel's own"},
		}
		for name, c := range cases {
			w.write("user:"+name, c.code)
		}
		w.start()
		for name, c := range cases {
			details := w.inspect(name)
			equal(t, details.Status, extension.Failed)
			contains(t, details.Problem, c.problem)
			contains(t, details.LogTail, c.problem)
		}
		contains(t, w.inspect("syntax").LogTail, "extension.mjs:3")
		equal(t, w.canvases.Catalog(), []canvas.Canvas{})
	})
}

func TestJoinDeadline(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.JoinTimeout = 50 * time.Millisecond
	w.write("user:a", `for (;;);`)
	w.start()
	contains(t, w.inspect("a").Problem, "did not call joinSession within 50ms")
}

func TestOldNode(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("user:a", plain)
	w.writeFile("user:a", "old.cjs", `Object.defineProperty(process.versions, "node", { value: "18.19.0" });`)
	w.cfg.Environ = append(w.cfg.Environ, "NODE_OPTIONS=--require "+strconv.Quote(filepath.Join(w.dir("user:a"), "old.cjs")))
	w.start()
	contains(t, w.inspect("a").Problem, "18.19.0 is too old", "EASEL_NODE")
}

func TestWaysToLoad(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:own-copy", `import { defineTool, CopilotClient, RuntimeConnection } from "@github/copilot-sdk";`+plain)
		w.writeFile("user:own-copy", "node_modules/@github/copilot-sdk/package.json", `{"exports":{".":"./x.js","./extension":"./x.js"}}`)
		w.writeFile("user:own-copy", "node_modules/@github/copilot-sdk/x.js", `throw new Error("the extension's own copy");`)
		w.writeFile("user:required", "extension.cjs", `const { joinSession } = require("@github/copilot-sdk/extension"); joinSession();`)
		w.write("user:endless", `await joinSession(); await new Promise(() => {});`)
		w.write("user:self-opening", `const s = await joinSession({ canvases: [canvas("eager")] });
			await s.rpc.canvas.open({ canvasId: "eager", instanceId: "e" });`)
		w.start()
		w.wantStatuses("user:endless=running user:own-copy=running user:required=running user:self-opening=running")
		eventually(t, "the canvas is open", func() bool { return len(w.canvases.Instances()) == 1 })
	})
}

func TestRequireOnANodeThatCannotRequireModules(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.Environ = append(w.cfg.Environ, "NODE_OPTIONS=--no-experimental-require-module")
	w.writeFile("user:a", "extension.cjs", `require("@github/copilot-sdk/extension").joinSession();`)
	w.start()
	w.wantStatuses("user:a=running")
}

func TestJoiningAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("user:a", `await (await joinSession()).disconnect();
		const join = () => joinSession({
			canvases: [canvas("plain")],
			tools: [{ name: "rejoin", async handler() { await session.disconnect(); session = await join(); } }],
		});
		let session = await join();`)
	w.start()
	w.open("plain", "p")
	_, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "rejoin"})
	must(t, err)
	eventually(t, "the instance is back", func() bool { return w.canvases.Instances()[0].State == canvas.Ready })
}

func TestCrashes(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		for _, c := range []struct{ action, cause string }{{"crash", "exit status 7"}, {"oversize", "32 MiB"}, {"crash", "7"}} {
			_, err := w.try(w.ctx(), c.action, nil)
			wantFault(t, err, canvas.CodeProviderUnavailable, c.cause)
			equal(t, w.act("state", nil).Get("opened").Raw, `[{"instanceId":"p","afterJoin":true}]`)
		}
		_, err := w.try(w.ctx(), "crash", nil)
		wantFault(t, err, canvas.CodeProviderUnavailable)
		w.wantStatuses("user:probe=failed")
		contains(t, w.inspect("probe").Problem, "3 restarts in a minute")

		must(t, w.Restart(w.ctx(), "probe"))
		equal(t, w.canvases.Instances()[0].State, canvas.Ready)
	})
}

func TestJunkOnStdout(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:early", `process.stdout.write("Content-Length: soon\r\n{ no newline");`+plain)
		w.startProbe()
		w.open("plain", "e")
		equal(t, w.act("junk", nil).Str, "clean")
		w.awaitLog("probe", "from console.log")
		w.awaitLog("probe", "raw junk without a newline")
	})
}

func TestOneHungExtensionLeavesTheRest(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:other", plain)
		w.startProbe()
		ctx, cancel := context.WithCancel(w.ctx())
		hung := background(func() (any, error) { return w.try(ctx, "hang", nil) })
		w.act("listen", nil)
		cancel()
		if _, err := hung(); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled action gave %v", err)
		}

		background(func() (any, error) { return w.try(t.Context(), "spin", nil) })
		w.awaitLog("probe", "spinning")
		for range 20 {
			w.Emit(extension.Event{Type: "assistant.message", Data: map[string]string{"content": strings.Repeat("x", 1<<20)}})
		}
		contains(t, w.inspect("probe").LogTail, "missing events")
		w.open("plain", "o")
	})
}

func TestFlood(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		equal(t, w.act("flood", "log").Int(), 0)
		contains(t, w.inspect("probe").LogTail, "line 999")
		refused := int(w.act("flood", "send").Int())
		seen := w.host.read()
		equal(t, len(seen.messages), 1000-refused)
		if len(seen.logs) > 500 || len(seen.messages) > 100 {
			t.Errorf("%d lines and %d messages got through", len(seen.logs), len(seen.messages))
		}
	})
}

func TestNoProcessIsLeft(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.cfg.StopGrace = 100 * time.Millisecond
		w.startProbe()
		for _, end := range []func(){
			func() { _, _ = w.try(w.ctx(), "crash", nil) },
			func() { w.Close(w.ctx()) },
		} {
			w.act("stubborn", nil)
			child, err := net.Dial("tcp", w.act("child", nil).Str)
			must(t, err)
			defer child.Close()
			end()
			must(t, child.SetReadDeadline(time.Now().Add(30*time.Second)))
			_, err = io.ReadAll(child)
			if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
				t.Fatal("the extension's child is still running")
			}
		}
	})
}

// Nine is one more than may start at a time, and none of these joins until all have begun.
func TestSlowStartsGiveUpTheirTurns(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var want []string
	arrivals := strconv.Quote(t.TempDir())
	for n := range 9 {
		id := "user:e" + strconv.Itoa(n)
		w.write(id, `import { mkdtempSync, readdirSync } from "node:fs";
			mkdtempSync(`+arrivals+` + "/e");
			while (readdirSync(`+arrivals+`).length < 9) await new Promise((again) => setTimeout(again, 50));
			await joinSession({});`)
		want = append(want, id+"=running")
	}
	w.start()
	w.wantStatuses(strings.Join(want, " "))
}
