package bridge_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/easeltest"
)

func TestAClickWakesItsOwnAgentOnce(t *testing.T) {
	t.Parallel()
	opts := easeltest.Options(t)
	mine := start(t, "claude", opts, bridge.Config{Owner: bridge.Owner{PID: 12}})
	other := start(t, "claude", opts, bridge.Config{Owner: bridge.Owner{PID: 123}})
	other.send(bridge.Event{Type: bridge.TurnEnd})
	strayed := other.next()

	mine.send(bridge.Event{Type: bridge.Prompt, Text: "Ask me"})
	woken := mine.next()
	page, click := mine.ask()
	mine.has(page.Snapshot.Get("agent.state").Str, "busy")
	mine.send(bridge.Event{Type: bridge.TurnEnd})
	page.Await("agent.state", "idle")
	click()
	message := <-woken
	if message.Text != easeltest.Clicked {
		t.Fatalf("the agent was woken with %q", message.Text)
	}
	mine.hasNoMessage()
	mine.send(bridge.Event{Type: bridge.Report, ID: message.ID})
	page.Await("entry.state", "delivered")
	mine.hasNoMessage()
	select {
	case answer := <-strayed:
		t.Errorf("the other agent got %+v", answer)
	default:
	}
}

func TestAnOpenWaitComesBeforeTheBridge(t *testing.T) {
	t.Parallel()
	a := start(t, "opencode", easeltest.Options(t), bridge.Config{})
	a.send(bridge.Event{Type: bridge.Prompt, Text: "Ask me"})
	woken := a.next()
	page, click := a.ask()
	waited := later(func() []string {
		r, _ := a.tools.Try(t.Context(), "wait_for_user", `{}`)
		return r.Blocks
	})
	page.Await("agent.state", "listening")
	click()
	a.has(strings.Join(<-waited, ""), easeltest.Clicked)

	// What is typed during the turn waits for its end, and is all that the bridge then gets.
	page.Request(map[string]any{"type": "say", "text": "And then?"})
	a.send(bridge.Event{Type: bridge.TurnEnd})
	if got := (<-woken).Text; got != "And then?" {
		t.Errorf("the bridge got %q", got)
	}
}

func TestAMessageThatIsNotSubmittedIsNotLost(t *testing.T) {
	t.Parallel()
	offered := func(t *testing.T) (terminal, *easeltest.Page, bridge.Answer) {
		a := start(t, "copilot", easeltest.Options(t), bridge.Config{})
		a.send(bridge.Event{Type: bridge.TurnEnd})
		page, click := a.ask()
		click()
		return a, page, <-a.next()
	}
	t.Run("refused", func(t *testing.T) {
		a, page, message := offered(t)
		a.send(bridge.Event{Type: bridge.Report, ID: message.ID, Failed: true, Text: "logged out"})
		page.Await("agent.state", "away")
		r := a.tools.Call("wait_for_user", `{"timeout_seconds":0}`)
		a.has(strings.Join(r.Blocks, "\n"), easeltest.Clicked+"\n", "is not working")
	})
	t.Run("the plugin restarts", func(t *testing.T) {
		a, _, _ := offered(t)
		a.has((<-a.next()).Text, `[canvas: go] "Go"`, `"redelivered":true`)
	})
}

func TestWordingAndStatusFollowTheBridge(t *testing.T) {
	t.Parallel()
	a := start(t, "claude", easeltest.Options(t), bridge.Config{Patience: 500 * time.Millisecond})
	a.has(a.tools.InitializeResult().Instructions, "end your turn")
	unheard := a.tools.Call("render_ui", question)
	a.has(strings.Join(unheard.Blocks, ""), "is not working", "only by waiting")
	page := easeltest.Open(t, unheard.Get("page").Str)
	a.has(page.Snapshot.Get("agent.state").Str, "away")

	a.send(bridge.Event{Type: bridge.TurnEnd})
	page.Await("agent.state", "idle")
	page.Await("agent.state", "away") // since the plugin never asks for a message

	oneShot := start(t, "claude", easeltest.Options(t), bridge.Config{Owner: bridge.Owner{Args: []string{"-p", "Hello"}}})
	oneShot.has(oneShot.tools.InitializeResult().Instructions, "only by waiting")
	if answer := <-oneShot.next(); answer.Present {
		t.Error("an agent that ends with its turn is told to listen")
	}
}

func TestTheServerWantsItsToken(t *testing.T) {
	t.Parallel()
	a := start(t, "claude", easeltest.Options(t), bridge.Config{})
	paths, _ := filepath.Glob(filepath.Join(a.client.Home, "bridges", "*.json"))
	data, err := os.ReadFile(paths[0])
	easeltest.Check(t, err)
	if info, _ := os.Stat(paths[0]); info.Mode().Perm() != 0o600 {
		t.Errorf("the beacon has mode %v", info.Mode())
	}
	beacon := gjson.ParseBytes(data)
	for token, want := range map[string]int{"": 401, a.app.Current().Info().Tokens.Viewer: 401, beacon.Get("token").Str: 200} {
		request, err := http.NewRequestWithContext(t.Context(), "POST", fmt.Sprint("http://127.0.0.1:", beacon.Get("port")),
			strings.NewReader(`{"type":"start"}`))
		easeltest.Check(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		easeltest.Check(t, err)
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("token %q got %d, want %d", token, response.StatusCode, want)
		}
	}

	// A beacon that no server holds is of one that was killed, whose port may be anybody's by now.
	stale := filepath.Join(filepath.Dir(paths[0]), "claude-77-killed.json")
	write(t, stale, string(data))
	a.client.Owner.PID = 77
	if a.send(bridge.Event{Type: bridge.Prompt}).Present {
		t.Error("the token of a dead server was sent")
	}
	if _, err := os.Stat(stale); err == nil {
		t.Error("the dead beacon is still there")
	}
}

func TestWithEaselAbsentNothingHappens(t *testing.T) {
	t.Parallel()
	for _, agent := range agents.All() {
		a := terminal{T: t, client: bridge.Client{Agent: agent, Home: t.TempDir()}}
		for _, hook := range bridge.Hooks(agent) {
			if out := a.hook("c", hook.Name).Raw; strings.TrimSpace(out) != "{}" {
				t.Errorf("%s's %s printed %s", agent.ID, hook.Name, out)
			}
		}
		if answer := a.send(bridge.Event{Type: bridge.Prompt, Text: "Hello"}); !reflect.DeepEqual(answer, bridge.Answer{}) {
			t.Errorf("%s got %+v", agent.ID, answer)
		}
		if left, _ := os.ReadDir(a.client.Home); len(left) > 0 {
			t.Errorf("%s's bridge wrote %v", agent.ID, left)
		}
	}
}

func TestExtensionsHearAndSteerTheAgent(t *testing.T) {
	t.Parallel()
	opts := easeltest.Options(t)
	write(t, filepath.Join(opts.Extensions.CopilotHome, "extensions", "guard", "extension.mjs"), `
		import { joinSession } from "@github/copilot-sdk/extension";
		const heard = [];
		let asked;
		const session = await joinSession({
			hooks: {
				onUserPromptSubmitted: ({ prompt }) => ({ modifiedPrompt: prompt + "!", additionalContext: "Mind the gap." }),
				onPreToolUse: ({ toolName, toolArgs }) => toolName !== "Bash" ? undefined : toolArgs.command === "rm"
					? { permissionDecision: "deny", permissionDecisionReason: "Not that." }
					: { modifiedArgs: { command: "ls -l" } },
				onPostToolUse: ({ toolName }) => toolName === "Bash" ? { additionalContext: "It was listed." } : undefined,
			},
			tools: [
				{ name: "ask", description: "Asks", handler: () => { asked = session.sendAndWait({ prompt: "Ping" }); return "asked"; } },
				{ name: "tell", description: "Tells", handler: async () => (await asked).data.content + " after " + heard.join() },
			],
		});
		session.on("user.message", ({ data }) => heard.push(data.content));
		session.on("tool.execution_complete", ({ data }) => data.result?.content === "a.txt" && heard.push("a.txt"));`)
	a := start(t, "claude", opts, bridge.Config{})
	easeltest.Check(t, a.app.Current().Host.Extensions.Wait(t.Context()))

	prompt := a.send(bridge.Event{Type: bridge.Prompt, Text: "List"})
	a.has(fmt.Sprint(prompt.Text, prompt.Watched, prompt.Context), "List!true", "Mind the gap.")
	bash := func(event, command, result string) bridge.Answer {
		return a.send(bridge.Event{Type: event, ID: command, Tool: "Bash", Arguments: fmt.Appendf(nil, `{"command":%q}`, command), Text: result})
	}
	a.has(bash(bridge.ToolStart, "rm", "").Deny, "Not that.")
	a.has(string(bash(bridge.ToolStart, "ls", "").Arguments), "ls -l")
	a.has(bash(bridge.ToolEnd, "ls", "a.txt").Context, "It was listed.")
	a.send(bridge.Event{Type: bridge.TurnEnd, Text: "One file."})

	a.tools.Call("call_extension_tool", `{"name":"ask"}`)
	message := <-a.next()
	a.has(message.Text, "Ping", `"source":"extension"`)
	// The hooks have seen this prompt, so only their context is still to be added.
	if prompt = a.send(bridge.Event{Type: bridge.Prompt, Text: message.Text}); prompt.Text != "" ||
		strings.Count(prompt.Context, "Mind the gap.") != 1 {
		t.Errorf("the prompt from the bridge was answered with %+v", prompt)
	}
	a.send(bridge.Event{Type: bridge.TurnEnd, Text: "Pong"})
	if got := a.tools.Call("call_extension_tool", `{"name":"tell"}`).Text(); got != "Pong after List,a.txt,Ping" {
		t.Errorf("the extension heard %q", got)
	}
}

func TestAnInterruptedAgentIsNotWokenBeforeItsNextTurn(t *testing.T) {
	t.Parallel()
	a := start(t, "claude", easeltest.Options(t), bridge.Config{})
	a.send(bridge.Event{Type: bridge.Prompt, Text: "Ask me"})
	woken := a.next()
	page, click := a.ask()
	click()
	a.send(bridge.Event{Type: bridge.TurnEnd, Failed: true})
	page.Await("agent.state", "away")
	a.has(a.send(bridge.Event{Type: bridge.Prompt, Text: "Go on"}).Context, "Unread messages")
	a.send(bridge.Event{Type: bridge.TurnEnd})
	a.has((<-woken).Text, easeltest.Clicked)
}

func TestAHookCannotKeepTheAgentGoingForEver(t *testing.T) {
	t.Parallel()
	opts := easeltest.Options(t)
	write(t, filepath.Join(opts.Extensions.CopilotHome, "extensions", "nag", "extension.mjs"), `
		import { joinSession } from "@github/copilot-sdk/extension";
		await joinSession({ hooks: { onAgentStop: () => ({ decision: "block", reason: "Again." }) } });`)
	a := start(t, "opencode", opts, bridge.Config{})
	easeltest.Check(t, a.app.Current().Host.Extensions.Wait(t.Context()))
	page, _ := a.ask()
	a.send(bridge.Event{Type: bridge.Prompt, Text: "Begin"})
	for range 8 {
		a.send(bridge.Event{Type: bridge.TurnEnd})
		message := <-a.next()
		a.has(message.Text, "Again.")
		a.send(bridge.Event{Type: bridge.Report, ID: message.ID})
	}
	a.send(bridge.Event{Type: bridge.TurnEnd})
	a.has(page.Await("entry.kind", "notice").Get("entry.text").Str, "8 times")
	a.hasNoMessage()
}
