package bridge_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/easeltest"
)

func TestGeminiIsHeldOnlyForAnOpenQuestion(t *testing.T) {
	t.Parallel()
	a := start(t, "gemini", easeltest.Options(t), bridge.Config{Hold: time.Hour})
	endsAtOnce := func(why string) {
		t.Helper()
		if out := a.hook("c", "AfterAgent"); out.Get("decision").Exists() {
			t.Errorf("%s, the turn went on: %s", why, out)
		}
	}
	a.hook("c", "BeforeAgent", `"prompt":"Show me"`)
	a.tools.Draw(easeltest.Button)
	endsAtOnce("with a button in a panel")

	a.hook("c", "BeforeAgent", `"prompt":"Ask me"`)
	page, click := a.ask()
	held := later(func() gjson.Result { return a.hook("c", "AfterAgent") })
	page.Await("agent.state", "listening")
	click()
	if out := <-held; out.Get("decision").Str != "block" || out.Get("reason").Str != easeltest.Clicked {
		t.Fatalf("the hook printed %s", out)
	}
	a.hook("c", "BeforeAgent", `"prompt":`+strconv.Quote(easeltest.Clicked))
	page.Await("entry.state", "delivered")
	endsAtOnce("with the question answered")
	page.Await("agent.state", "away")
	a.hasNoMessage()
}

func TestGeminiIsHeldForABoundedTime(t *testing.T) {
	t.Parallel()
	a := start(t, "gemini", easeltest.Options(t), bridge.Config{Hold: 50 * time.Millisecond})
	a.hook("c", "BeforeAgent", `"prompt":"Ask me"`)
	_, click := a.ask()
	if out := a.hook("c", "AfterAgent"); out.Get("decision").Exists() {
		t.Fatalf("the hook printed %s", out)
	}
	click()
	a.has(a.hook("c", "BeforeAgent", `"prompt":"Well?"`).Get("hookSpecificOutput.additionalContext").Str, "Unread messages", ": 1.")
	a.has(a.tools.Call("wait_for_user", `{}`).Text(), easeltest.Clicked)
}

func TestCodexQueuesForTheRightThread(t *testing.T) {
	t.Parallel()
	opts, codex := easeltest.Options(t), filepath.Join(t.TempDir(), "codex")
	write(t, codex, "#!/bin/sh\nprintf '%s|' \"$@\" >> \"$0.calls\"\n")
	// One process has two threads in one project, each with its Easel.
	cfg := bridge.Config{Owner: bridge.Owner{Program: codex}}
	first := start(t, "codex", opts, cfg)
	first.hook("one", "UserPromptSubmit", `"prompt":"Hello"`)
	second := start(t, "codex", opts, cfg)
	second.hook("two", "UserPromptSubmit", `"prompt":"Ask me"`)
	first.hook("one", "Stop")

	second.tools.Conversation = "two"
	page, click := second.ask()
	second.has(page.Snapshot.Get("agent.state").Str, "busy")
	click()
	second.hook("two", "Stop")
	page.Await("entry.state", "delivered")
	calls, err := os.ReadFile(codex + ".calls")
	easeltest.Check(t, err)
	if want := "queue|--thread=two|--message=" + easeltest.Clicked + "|"; string(calls) != want {
		t.Errorf("codex was run with %q, want %q", calls, want)
	}
	second.hasNoMessage()
}

func TestAHeldTurnRepeatsNoReply(t *testing.T) {
	t.Parallel()
	opts := easeltest.Options(t)
	write(t, filepath.Join(opts.Extensions.CopilotHome, "extensions", "ear", "extension.mjs"), `
		import { joinSession } from "@github/copilot-sdk/extension";
		const heard = [];
		const session = await joinSession({ tools: [{ name: "tell", description: "Tells", handler: () => heard.join("|") }] });
		session.on("assistant.message", ({ data }) => heard.push(data.content));`)
	a := start(t, "gemini", opts, bridge.Config{})
	easeltest.Check(t, a.app.Current().Host.Extensions.Wait(t.Context()))
	a.hook("c", "BeforeAgent", `"prompt":"Ask me"`)
	_, click := a.ask()
	click()
	a.hook("c", "BeforeAgent", `"prompt":`+a.hook("c", "AfterAgent", `"prompt_response":"Pick."`).Get("reason").Raw)
	a.hook("c", "AfterAgent", `"prompt_response":"Pick.\nDone."`)
	a.hook("c", "BeforeAgent", `"prompt":"Again"`)
	a.hook("c", "AfterAgent", `"prompt_response":"Pick.\nDone."`)
	if got := a.tools.Call("call_extension_tool", `{"name":"tell"}`).Text(); got != "Pick.|Done.|Pick.\nDone." {
		t.Errorf("the extension heard %q", got)
	}
}

func TestAnAnswerThatWasLostOnceDoesNotDoubleTheNext(t *testing.T) {
	t.Parallel()
	a := start(t, "gemini", easeltest.Options(t), bridge.Config{Hold: time.Hour})
	prompt := func(text string) { a.hook("c", "BeforeAgent", `"prompt":`+strconv.Quote(text)) }
	endTurn := func() string { return a.hook("c", "AfterAgent").Get("reason").Str }
	prompt("Ask me")
	_, click := a.ask()
	click()
	endTurn() // whose output the agent never reads
	prompt("Well?")
	again := endTurn()
	a.has(again, `"redelivered":true`)
	prompt(again)

	click()
	prompt(endTurn())
	if doubled := endTurn(); doubled != "" {
		t.Errorf("the agent had the second click, and was then given %q", doubled)
	}
}

func TestAnAnsweredQuestionsProgressHoldsNoTurn(t *testing.T) {
	t.Parallel()
	a := start(t, "gemini", easeltest.Options(t), bridge.Config{Hold: time.Hour})
	const form = `{"surface_id":"s","target":"inline","component":[{"type":"progress","id":"bar","value":1},
		{"type":"button","label":"Go","action":"go"}]}`
	a.tools.Draw(form)
	a.hook("c", "BeforeAgent", `"prompt":"Go"`)
	a.tools.Call("update_ui", `{"surface_id":"s","updates":[{"id":"bar","set":{"value":100}}]}`)
	a.hook("c", "AfterAgent") // or it would not return
}
