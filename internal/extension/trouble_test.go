package extension_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
)

func (w *world) awaitTrouble(text string) {
	w.t.Helper()
	eventually(w.t, "the host hears "+text, func() bool {
		troubles := w.host.read().troubles
		return len(troubles) > 0 && strings.Contains(troubles[len(troubles)-1], text)
	})
}

func TestAHangIsReportedAndSoIsItsEnd(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.cfg.HangTimeout = time.Second
		w.startProbe()
		release := filepath.Join(w.root, "release")
		blocked := background(func() (any, error) { return w.try(t.Context(), "block", release) })
		w.awaitLog("probe", "blocking")
		_, err := w.try(w.ctx(), "echo", nil) // before the hang is known
		wantFault(t, err, canvas.CodeProviderUnavailable, "stopped answering")
		w.awaitTrouble("warning: has not answered for over 1s")
		contains(t, w.inspect("probe").Problem, "stuck in a loop")
		_, err = w.try(w.ctx(), "echo", nil)
		wantFault(t, err, canvas.CodeProviderUnavailable, "stopped answering")

		must(t, os.WriteFile(release, nil, 0o600))
		_, err = blocked()
		must(t, err)
		w.awaitTrouble("info: is answering again.")
		equal(t, w.inspect("probe").Problem, "")
		equal(t, w.act("echo", "back").Str, "back")
	})
}

func TestAHandlerThatNeverReturnsIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.ToolTimeout = 50 * time.Millisecond
	w.write("user:a", `await joinSession({ tools: [{ name: "never", handler: () => new Promise(() => {}) }] });`)
	w.start()
	_, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "never"})
	wantFault(t, err, extension.CodeTimeout)
	w.awaitTrouble("did not finish its tool never in time")
}

func TestEachCrashIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startProbe()
	must(t, w.Restart(w.ctx(), "probe"))
	for range 4 {
		_, err := w.try(w.ctx(), "crash", nil)
		wantFault(t, err, canvas.CodeProviderUnavailable)
	}
	troubles := w.host.read().troubles
	equal(t, len(troubles), 4)
	contains(t, troubles[0], "warning: crashed and is being restarted", "exit status 7")
	contains(t, troubles[3], "error: has failed")
}

func TestANewerNodeIsSuggestedAtLoadAndInHandlers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("user:load", `import { later } from "node:fs";`)
	w.write("user:call", `await joinSession({ canvases: [canvas("c", { open: () => later() })] });`)
	for _, id := range []string{"user:load", "user:call"} {
		w.writeFile(id, "package.json", `{"engines":{"node":">=999"}}`)
	}
	w.start()
	contains(t, w.inspect("load").Problem, "'later'", "asks for Node.js >=999", "EASEL_NODE")
	_, err := w.canvases.Open(w.ctx(), canvas.OpenRequest{CanvasID: "c"})
	wantFault(t, err, canvas.CodeHandlerError, "later is not defined", "EASEL_NODE")
}
