package extension_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/easel/easel/internal/extension"
)

func texts(a, b string) []extension.HookText {
	return []extension.HookText{{ExtensionID: "user:a", Text: a}, {ExtensionID: "user:b", Text: b}}
}

func (w *world) startSteering() {
	w.install("user:a", "steer")
	w.install("user:b", "steer")
	w.start()
}

func TestHooksComposeInIDOrder(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startSteering()
		ctx := w.ctx()
		stopped, stop := context.WithCancel(ctx)
		stop()
		equal(t, w.SessionStart(stopped, "new", "never sent"), nil)
		equal(t, w.SessionStart(ctx, "new", "hi"), texts("new true true", "new true true"))
		must(t, w.Reload(ctx, "a"))
		equal(t, w.SessionStart(ctx, "new", "again"), nil)

		prompt, added := w.PromptSubmitted(ctx, "hi")
		equal(t, prompt, "hi +a +b")
		equal(t, added, texts("saw hi", "saw hi +a"))
		prompt, _ = w.PromptSubmitted(ctx, "a throws")
		equal(t, prompt, "a throws +b")

		call := extension.ToolCall{Name: "render_ui"}
		check := w.PreToolUse(ctx, call)
		equal(t, string(check.Arguments), `{"seen":"ab"}`)
		equal(t, check.ModifiedBy, []string{"user:a", "user:b"})
		equal(t, w.PostToolUse(ctx, call, extension.ToolResult{Text: "ok"}).Result, extension.ToolResult{Text: "ok +a +b", Type: "success"})
		equal(t, w.PostToolUse(ctx, call, extension.ToolResult{Text: "it", Type: "failure"}).Context, texts("about it", "about it"))
		equal(t, w.AgentStop(ctx, false), texts("go on", "go on"))
		equal(t, w.AgentStop(ctx, true), nil)
		equal(t, w.ErrorOccurred(ctx, "lost", "system", true), texts("sorry: lost", "sorry: lost"))

		w.Close(ctx)
		goodbye, err := os.ReadFile(filepath.Join(w.Scopes().Workspace(), "b.txt"))
		must(t, err)
		equal(t, string(goodbye), "user_exit\nroutine\n")
	})
}

func TestHookDecisions(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.startSteering()
	decide := func(arguments string) string {
		check := w.PreToolUse(w.ctx(), extension.ToolCall{Name: "bash", Arguments: json.RawMessage(arguments)})
		return string(check.Decision) + "/" + check.Reason
	}
	equal(t, w.inspect("a").Asks.Permissions, false)
	equal(t, decide(`{"a":"allow"}`), "/")
	must(t, w.Grant("a", w.inspect("a").Asks))
	equal(t, decide(`{"a":"allow"}`), "allow/a says so")
	equal(t, decide(`{"a":"allow","b":"ask"}`), "ask/b says so")
	equal(t, decide(`{"a":"allow","b":"deny"}`), "deny/b says so")
	equal(t, decide(`{"a":"deny","b":"ask"}`), "deny/a says so")
}

func TestHungHookDelaysOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.HookTimeout = time.Second
	w.startSteering()
	prompt, _ := w.PromptSubmitted(w.ctx(), "a hangs")
	equal(t, prompt, "a hangs +b")
	contains(t, w.host.read().logs[0].Message, "userPromptSubmitted hook did not answer")
	prompt, _ = w.PromptSubmitted(w.ctx(), "next")
	equal(t, prompt, "next +b")

	must(t, w.Restart(w.ctx(), "a"))
	prompt, _ = w.PromptSubmitted(w.ctx(), "next")
	equal(t, prompt, "next +a +b")
}

func TestSystemMessage(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:a", `await joinSession({ systemMessage: { mode: "customize", content: "a content", sections: {
			identity: { action: (text) => text.toUpperCase() },
			tone: { action: "append", content: "a tone" },
			safety: { action: "remove" },
			invented: { action: "replace", content: "a invented" },
		} } });`)
		w.write("user:b", `await joinSession({ systemMessage: { mode: "customize", sections: {
			identity: { action: "prepend", content: "b identity" },
			tone: { action: "replace", content: "b tone" },
			last_instructions: { action() { throw new Error("no"); } },
		} } });`)
		w.write("user:c", `await joinSession({ systemMessage: { mode: "replace", content: "c content" } });`)
		w.start()
		got := w.SystemMessage(w.ctx(), []extension.Section{
			{ID: "identity", Content: "identity"}, {ID: "tone", Content: "tone"},
			{ID: "safety", Content: "safety"}, {ID: "last_instructions", Content: "last"},
		})
		equal(t, got, "B IDENTITY\n\nIDENTITY\n\nb tone\n\na tone\n\na invented\n\nlast\n\na content\n\nc content")
		contains(t, w.inspect("c").LogTail, `treated as "append"`)
		equal(t, w.host.heard(func(c extension.Change) bool { return c.SystemMessage }), true)
	})
}
