package extension_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
)

const plain = `await joinSession({ canvases: [canvas("plain")] });`

func TestNoExtensionsCostNothing(t *testing.T) {
	w := newWorld(t)
	w.cfg.Node = "no-such-node"
	w.start()
	must(t, w.Reload(w.ctx(), ""))
	w.Emit(extension.Event{Type: "user.message", Data: func() {}}) // would panic if it were encoded
	equal(t, w.SystemMessage(w.ctx(), []extension.Section{{ID: "tone", Content: "Be brief."}}), "Be brief.")
	w.Close(w.ctx())

	equal(t, w.List(), []extension.Info{})
	equal(t, w.host.read().changes, nil)
	made, err := filepath.Glob(filepath.Join(w.root, "*"))
	must(t, err)
	equal(t, made, []string{w.cfg.Dir})
}

func TestDiscovery(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, id := range []string{"project:twin", "user:twin", "session:s1:brief", "user:bridge"} {
		w.write(id, plain)
	}
	w.writeFile("user:misnamed", "index.mjs", "")
	w.writeFile("user:typed", "extension.ts", "")
	w.writeFile("user:nested", "inner/extension.mjs", "")
	w.writeFile("user:data", "artifacts/notes.txt", "")
	w.cfg.Skip, w.cfg.TrustProject = []string{"bridge"}, true
	w.cfg.Dir = filepath.Join(w.cfg.Dir, "below", "the root")
	must(t, os.MkdirAll(w.cfg.Dir, 0o700))
	w.start()

	w.wantStatuses("project:twin=running session:s1:brief=running user:misnamed=failed user:nested=failed user:twin=running user:typed=failed")
	contains(t, w.inspect("misnamed").Problem, "Rename index.mjs to extension.mjs")
	contains(t, w.inspect("typed").Problem, "TypeScript")
	contains(t, w.inspect("nested").Problem, "inner up one level")
	_, err := w.Inspect("twin")
	wantFault(t, err, extension.CodeAmbiguous, "project:twin, user:twin")
	wantFault(t, w.Reload(w.ctx(), "absent"), extension.CodeNotFound, "user:twin")
}

func TestOnlyOneFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("project:chosen", plain)
	w.write("user:other", plain)
	w.cfg.Only = w.dir("project:chosen")
	for range 2 {
		w.start()
		w.wantStatuses("project:chosen=running")
	}
	w.cfg.Only = ""
	w.start()
	w.wantStatuses("project:chosen=untrusted user:other=running")
}

func TestReload(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:leaving", plain)
		w.startProbe()
		w.open("plain", "orphan")
		before := w.inspect("probe").PID

		must(t, os.RemoveAll(w.dir("user:leaving")))
		w.write("user:arriving", `await joinSession({ canvases: [canvas("fresh")] });`)
		must(t, w.Reload(w.ctx(), ""))
		w.wantStatuses("user:arriving=running user:probe=running")
		instances := w.canvases.Instances()
		if instances[0].State != canvas.Ready || !instances[1].Dormant || w.inspect("probe").PID == before {
			t.Errorf("after a reload: %+v, %+v", instances, w.List())
		}
		equal(t, w.act("state", nil).Get("opened").Raw, `[{"instanceId":"p","afterJoin":true}]`)
		w.open("fresh", "f")

		bystander := w.inspect("arriving").PID
		hung := background(func() (any, error) { return w.try(w.ctx(), "spin", nil) })
		w.awaitLog("probe", "spinning")
		must(t, w.Restart(w.ctx(), "probe"))
		_, err := hung()
		wantFault(t, err, canvas.CodeProviderUnavailable, "reloaded")
		equal(t, w.inspect("arriving").PID, bystander)
		equal(t, w.act("echo", 1).Raw, "1")
	})
}

func TestIdle(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.install("user:probe", "probe")
	w.write("user:tool", `const s = await joinSession({ tools: [{ name: "hi", handler: () => "hello" }] }); await s.log("up");`)
	w.write("user:listens", `(await joinSession({ canvases: [canvas("a")] })).on("session.idle", () => {});`)
	w.write("user:sends", `joinSession({ canvases: [canvas("b")] }).then((s) => s.send("hi"));`)
	w.write("user:hooks", `await joinSession({ canvases: [canvas("c")], hooks: { onSessionStart() {} } });`)
	w.start()
	eventually(t, "the message is sent", func() bool { return len(w.host.read().messages) == 1 })
	w.writeFile("user:probe", "artifacts/drawing.js", "the user's data")

	const busy = "user:hooks=running user:listens=running "
	w.start()
	must(t, w.Reload(w.ctx(), ""))
	w.wantStatuses(busy + "user:probe=idle user:sends=running user:tool=idle")
	equal(t, w.inspect("probe").PID, 0)

	w.open("probe", "p")
	equal(t, w.act("state", nil).Get("opened").Raw, `[{"instanceId":"p","afterJoin":true}]`)
	w.act("listen", nil) // after a use, so it does not count against being idle
	result, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "hi"})
	must(t, err)
	equal(t, result.Text, "hello")
	w.wantStatuses(busy + "user:probe=running user:sends=running user:tool=running")
	instances := w.canvases.Instances()

	w.cfg.Skip = []string{"hooks", "listens", "sends"}
	w.writeFile("user:tool", "lib/helper.mjs", "// a change to the code")
	w.start()
	w.wantStatuses("user:probe=idle user:tool=running")

	w.restore = instances
	w.start()
	w.wantStatuses("user:probe=running user:tool=idle")
	equal(t, w.canvases.Instances()[0].State, canvas.Ready)
}

func TestIdleExtensionThatNoLongerStarts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("user:a", plain)
	w.start()
	w.cfg.Node = "no-such-node"
	w.start()
	w.wantStatuses("user:a=idle")
	_, err := w.canvases.Open(w.ctx(), canvas.OpenRequest{CanvasID: "plain"})
	wantFault(t, err, canvas.CodeProviderUnavailable, "no-such-node", "EASEL_NODE")
	w.wantStatuses("user:a=failed")
}

func BenchmarkFirstOpen(b *testing.B) {
	w := newWorld(b)
	w.write("user:a", plain)
	w.start()
	for b.Loop() {
		b.StopTimer()
		w.start()
		b.StartTimer()
		w.open("plain", "p")
	}
}

func BenchmarkReload(b *testing.B) {
	w := newWorld(b)
	w.startProbe()
	for b.Loop() {
		must(b, w.Reload(b.Context(), ""))
	}
}

func BenchmarkAction(b *testing.B) {
	w := newWorld(b)
	w.startProbe()
	for b.Loop() {
		_, err := w.try(b.Context(), "echo", 1)
		must(b, err)
	}
}
