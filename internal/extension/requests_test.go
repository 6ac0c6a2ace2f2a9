package extension_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/jsonx"
)

type object = map[string]any

func TestCanvasCalls(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		equal(t, w.act("context", "<é>").Value(), any(object{
			"sessionId": "s1", "extensionId": "user:probe", "canvasId": "probe", "instanceId": "p",
			"actionName": "context", "input": "<é>", "session": object{"workingDirectory": w.cfg.Dir},
			"host": object{"capabilities": object{"canvases": true}},
		}))
		large := strings.Repeat("é", 1<<20)
		if w.act("echo", large).Str != large {
			t.Error("a large input came back changed")
		}
		for action, code := range map[string]string{
			"refuse": "out_of_paint", "throw": canvas.CodeHandlerError, "unwired": canvas.CodeActionNoHandler,
		} {
			_, err := w.try(w.ctx(), action, nil)
			wantFault(t, err, code)
		}
		workspace := w.act("state", nil).Get("workspacePath").Str
		equal(t, workspace, filepath.Join(w.cfg.CopilotHome, "session-state", "s1"))
		_, err := os.Stat(workspace)
		must(t, err)
	})
}

func TestSessionRPC(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:other", plain)
		w.startProbe()
		second := object{"canvasId": "probe", "instanceId": "q", "input": object{"title": "Second"}}
		for _, c := range []struct {
			call       []any
			path, want string
		}{
			{[]any{"rpc.canvas.list"}, "value.canvases.#.canvasId", `["plain","probe"]`},
			{[]any{"rpc.canvas.open", second}, "value.title", "Second"},
			{[]any{"rpc.canvas.listOpen"}, "value.openCanvases.#.instanceId", `["p","q"]`},
			{[]any{"rpc.canvas.action.invoke", object{"instanceId": "q", "actionName": "echo", "input": 5}}, "value.result", "5"},
			{[]any{"rpc.canvas.close", object{"instanceId": "q"}}, "value", ""},
			{[]any{"rpc.canvas.open", object{"canvasId": "browser", "instanceId": "b"}}, "error", `There is no canvas "browser"`},
			{[]any{"rpc.extensions.disable", object{"id": "user:other"}}, "value", ""},
			{[]any{"rpc.extensions.list"}, "value.extensions.#.status", `["disabled","running"]`},
			{[]any{"rpc.extensions.enable", object{"id": "user:other"}}, "value", ""},
			{[]any{"rpc.extensions.list"}, "value.extensions.#.status", `["running","running"]`},
			{[]any{"rpc.extensions.sendAttachmentsToMessage", object{"attachments": []int{1}}}, "value", ""},
			{[]any{"rpc.metadata.snapshot"}, "value.workingDirectory", w.cfg.Dir},
			{[]any{"rpc.permissions.paths.list"}, "value.primary", w.cfg.Dir},
			{[]any{"rpc.usage.getMetrics"}, "value.totalUserRequests", "0"},
			{[]any{"rpc.mode.get"}, "value", "interactive"},
			{[]any{"rpc.model.list"}, "error", "session.model.list is not supported by Easel: only Easel's chat knows"},
			{[]any{"rpc.mode.set", object{"mode": "autopilot"}}, "error", "session.mode.set is not supported by Easel: the agent's mode"},
			{[]any{"getEvents"}, "value.0.data.content", "earlier"},
			{[]any{"abort"}, "value", ""},
			{[]any{"connection.sendRequest", "account.getQuota", object{}}, "value.quotaSnapshots", "{}"},
			{[]any{"connection.sendRequest", "sessions.list", object{}}, "error", "sessions.list is not supported"},
		} {
			got := w.call(c.call...)
			if !strings.HasPrefix(got.Get(c.path).String(), c.want) || c.path != "error" && got.Get("error").Exists() {
				t.Errorf("%v gave %s, want %s at %s", c.call, got, c.want, c.path)
			}
		}
		equal(t, w.act("state", nil).Get("closed").Raw, `["q"]`)
		equal(t, w.host.read().attached, []string{"[1]"})
		equal(t, w.host.read().aborts, 1)

		w.host.agent = extension.AgentState{
			Known: true, Mode: "plan", Model: "small", Models: []extension.Model{{ID: "small", Name: "Small"}},
			Plan: []extension.Step{{Title: "Read", Status: "done"}, {Title: "Fix", Status: "pending"}},
		}
		for method, want := range map[string]string{
			"mode.get": `"plan"`, "model.getCurrent": `{"modelId":"small"}`, "model.list": `{"list":[{"id":"small","name":"Small"}]}`,
			"plan.read": `{"content":"- [x] Read\n- [ ] Fix\n","exists":true,"path":null}`,
		} {
			equal(t, w.call("rpc."+method).Get("value").Raw, want)
		}

		_, err := w.try(w.ctx(), "call", []any{"rpc.extensions.reload"})
		wantFault(t, err, canvas.CodeProviderUnavailable, "reloaded")
		equal(t, w.act("echo", 1).Raw, "1")
	})
}

func TestSessionRPCHasTheOfficialMethods(t *testing.T) {
	t.Parallel()
	ours, official := newWorld(t), newWorld(t)
	official.cfg.SDKPath = officialSDK(t)
	ours.startProbe()
	official.startProbe()
	methods := ours.act("methods", nil)
	equal(t, methods.Value(), official.act("methods", nil).Value())
	equal(t, len(methods.Array()), 266)
}

func TestOnlyARefusalMayGoUncaught(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		before := w.inspect("probe").PID
		w.act("uncaught", nil)
		equal(t, w.inspect("probe").PID, before)
		contains(t, w.inspect("probe").LogTail, "session.skills.reload is not supported by Easel")

		_, err := w.try(w.ctx(), "reject", nil)
		wantFault(t, err, canvas.CodeProviderUnavailable)
		w.awaitLog("probe", "nobody catches this")
	})
}

func TestLogAndSend(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		w.call("log", "plain")
		w.call("log", "careful", object{"level": "warn", "ephemeral": true})
		w.call("log", "detail", object{"level": "debug"})
		equal(t, w.host.read().logs, []extension.LogEntry{
			{ExtensionID: "user:probe", ExtensionName: "probe", Level: "info", Message: "plain"},
			{ExtensionID: "user:probe", ExtensionName: "probe", Level: "warning", Message: "careful", Ephemeral: true},
		})
		contains(t, w.inspect("probe").LogTail, "debug: detail")

		contains(t, w.call("send", " ").Get("error").Str, "needs a prompt")
		equal(t, w.call("send", object{"prompt": "look", "attachments": []object{{"type": "file", "path": "a.png"}}}).Get("value").Str, "m1")
		equal(t, w.host.read().messages, []extension.Message{{
			ExtensionID: "user:probe", ExtensionName: "probe", Prompt: "look",
			Attachments: []extension.Attachment{{Type: "file", Path: filepath.Join(w.cfg.Dir, "a.png")}},
		}})

		reply := background(func() (gjson.Result, error) { return w.try(w.ctx(), "call", []any{"sendAndWait", "well?"}) })
		eventually(t, "the question arrives", func() bool { return len(w.host.read().messages) == 2 })
		w.Emit(extension.Event{Type: "assistant.message", Data: object{"messageId": "a1", "content": "Yes."}})
		w.Emit(extension.Event{Type: "session.idle"})
		got, err := reply()
		must(t, err)
		equal(t, got.Get("value.data.content").Str, "Yes.")
	})
}

func TestEvents(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		equal(t, w.Listening(), w.cfg.SDKPath != "")
		w.act("listen", nil)
		w.Emit(extension.Event{Type: "user.message", Data: jsonx.Object{}.With("content", "hi")})
		w.open("probe", "q")
		w.open("probe", "q")
		must(t, w.canvases.Close(w.ctx(), "q"))

		events := w.act("events", nil)
		equal(t, events.Get("#.type").Raw, `["user.message","session.canvas.opened","session.canvas.recorded",`+
			`"session.canvas.opened","session.canvas.closed","session.canvas.removed"]`)
		equal(t, events.Get("#.data.reopen").Raw, `[false,true]`)
		equal(t, events.Get("1.parentId").Str, events.Get("0.id").Str)
	})
}
