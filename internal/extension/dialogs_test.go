package extension_test

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension"
)

func TestDialogs(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		accept := func(content object) object { return object{"action": "accept", "content": content} }
		for _, c := range []struct {
			call        []any
			field, want string
			result      object
		}{
			{[]any{"ui.confirm", "Sure?"}, "confirmed", "true", accept(object{"confirmed": true})},
			{[]any{"ui.confirm", "\x1b[1mSure?\x1b[0m"}, "confirmed", "false", object{"action": "decline"}},
			{[]any{"ui.select", "Sure?", []string{"a", "b"}}, "selection", `"b"`, accept(object{"selection": "b"})},
			{[]any{"ui.select", "Sure?", []string{"a", "b"}}, "selection", "null", object{"action": "cancel"}},
			{[]any{"ui.input", "Sure?", object{"maxLength": 3}}, "value", `""`, accept(object{"value": ""})},
			{
				[]any{"ui.elicitation", object{"message": "Sure?", "requestedSchema": object{"required": []string{"n"}}}},
				"n", `{"action":"accept","content":{"n":1}}`, accept(object{"n": 1}),
			},
		} {
			answer := background(func() (gjson.Result, error) { return w.try(w.ctx(), "call", c.call) })
			d := <-w.host.dialogs
			equal(t, []string{d.ExtensionID, d.Message, gjson.GetBytes(d.Schema, "required.0").Str}, []string{"user:probe", "Sure?", c.field})
			w.host.results <- c.result
			got, err := answer()
			must(t, err)
			equal(t, got.Get("value").Raw, c.want)
		}
	})
}

func TestAHookHasNoDeadlineWhileTheUserIsAsked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.HookTimeout = time.Second
	w.write("user:guard", `const session = await joinSession({ hooks: {
		onPreToolUse: async () => ({ permissionDecision: (await session.ui.confirm("Run it?")) ? "allow" : "deny" }),
	} });`)
	w.start()
	check := background(func() (extension.ToolCheck, error) {
		return w.PreToolUse(w.ctx(), extension.ToolCall{Name: "bash"}), nil
	})
	<-w.host.dialogs
	<-time.After(w.cfg.HookTimeout * 3 / 2) // the user thinks it over
	w.host.results <- object{"action": "decline"}
	got, _ := check()
	equal(t, got.Decision, extension.Deny)
}

func TestSideQuestions(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.startProbe()
		w.act("listen", nil)
		ask := func(question string) gjson.Result {
			return w.call("rpc.ui.ephemeralQuery", object{"question": question})
		}
		equal(t, ask("Why?").Get("value.answer").Str, "Because.")
		equal(t, ask("fail").Get("error").Str, "session.ui.ephemeralQuery was not answered: the model is away.")
		contains(t, ask(" ").Get("error").Str, "needs a question")
		equal(t, w.act("events", nil).Get("#.data.phase").Raw, `["started","chunk","completed","started","failed"]`)
		for range 28 {
			ask("Why?")
		}
		eventually(t, "a loop is refused", func() bool { return ask("Why?").Get("error").Exists() })
	})
}
