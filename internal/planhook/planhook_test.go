package planhook

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/verdict"
)

const planText = "# Plan\n\n1. Book the pier.\n"

// A fixture is a hook whose user gives the next verdict, with a plan in a hidden folder of the home.
type fixture struct {
	Hook
	t     *testing.T
	path  string
	shown []string
	next  func() *verdict.Verdict
}

func newFixture(t *testing.T, id string) *fixture {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	agent, _ := agents.Lookup(id)
	f := &fixture{t: t, path: filepath.Join(home, ".agent", "plans", "party.md")}
	f.Hook = Hook{
		Agent: agent, Home: t.TempDir(), Getenv: func(string) string { return filepath.Dir(f.path) },
		Review: func(_ context.Context, p verdict.Plan) (*verdict.Verdict, bool) {
			f.shown = append(f.shown, p.Text)
			return f.next(), true
		},
	}
	f.write(f.path, planText)
	f.give("", false)
	return f
}

func (f *fixture) write(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.t.Fatal(err)
	} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) give(kind review.Verdict, commented bool) {
	f.next = func() *verdict.Verdict {
		if kind == "" {
			return nil
		}
		return &verdict.Verdict{Kind: kind, Message: "MESSAGE", Commented: commented}
	}
}

type object = map[string]any

func (f *fixture) send(event string, more object) gjson.Result {
	in := object{"hook_event_name": event, "session_id": "one", "tool_name": f.Agent.Plans.Tool}
	maps.Copy(in, more)
	var out bytes.Buffer
	_ = f.Run(f.t.Context(), bytes.NewReader(jsonx.Marshal(in)), &out) // the answer says it too
	if !gjson.Parse(out.String()).IsObject() {
		f.t.Fatalf("the answer is %q", &out)
	}
	return gjson.Parse(out.String())
}

// present sends the event in which any of the agents presents the plan.
func (f *fixture) present() gjson.Result {
	return f.send(f.Agent.Plans.Event, object{
		"tool_input":             object{"plan": "An older one.", "planFilePath": f.path, "plan_filename": "party.md"},
		"last_assistant_message": "So:\n<proposed_plan>\n" + planText + "</proposed_plan>", "plan": planText,
	})
}

func TestEachAgentGetsTheVerdictInItsOwnForm(t *testing.T) {
	for id, want := range map[string]struct{ decision, refused, approved, reason, silence string }{
		"claude":  {"hookSpecificOutput.decision.behavior", "deny", "allow", "hookSpecificOutput.decision.message", "{}"},
		"codex":   {"decision", "block", "", "reason", "{}"},
		"gemini":  {"decision", "deny", "", "reason", `{"decision":"ask"}`},
		"copilot": {"approved", "false", "true", "feedback", "{}"},
	} {
		t.Run(id, func(t *testing.T) {
			f := newFixture(t, id)
			for _, kind := range []review.Verdict{review.Changes, review.Comments} {
				f.give(kind, true)
				if out := f.present(); out.Get(want.decision).String() != want.refused || !strings.HasSuffix(out.Get(want.reason).Str, "\nMESSAGE") {
					t.Errorf("%s gave %s", kind, out)
				}
			}
			f.give(review.Approve, true)
			out := f.present()
			notes := out.Get("feedback").Str
			if after := f.Agent.Plans.After; after != "" {
				notes = f.send(after, nil).Get("hookSpecificOutput.additionalContext").Str
				if again := f.send(after, nil); again.Raw != "{}\n" {
					t.Errorf("the comments came twice: %s", again)
				}
			}
			if out.Get(want.decision).String() != want.approved || !strings.HasSuffix(notes, "\nMESSAGE") {
				t.Errorf("an approval gave %s, with the comments %q", out, notes)
			}
			if input := out.Get("hookSpecificOutput.decision.updatedInput"); id == "claude" && input.Get("plan").Str != planText {
				t.Errorf("the approved input is %s", input)
			}
			if len(f.shown) != 3 || f.shown[0] != planText {
				t.Errorf("the user was shown %q", f.shown)
			}

			f = newFixture(t, id)
			for range 2 {
				if out := f.present(); strings.TrimSpace(out.Raw) != want.silence || len(f.shown) != 1 {
					t.Errorf("no verdict gave %s, after %d showings", out, len(f.shown))
				}
			}
		})
	}
}

func TestAPlanThatChangesMeanwhileIsNotApproved(t *testing.T) {
	f := newFixture(t, "claude")
	f.next = func() *verdict.Verdict {
		f.write(f.path, planText+"2. Sink it.\n")
		return &verdict.Verdict{Kind: review.Approve}
	}
	if out := f.present(); out.Get("hookSpecificOutput").Exists() || !strings.Contains(out.Get("systemMessage").Str, "has changed") {
		t.Errorf("the answer is %s", out)
	}
}

func TestOnlyThePlansOwnFileIsRead(t *testing.T) {
	f := newFixture(t, "gemini")
	dir := filepath.Dir(f.path)
	f.write(filepath.Join(dir, "..", "settings.md"), "secret")
	f.write(filepath.Join(dir, ".env"), "secret")
	_ = os.Symlink(filepath.Join(dir, "..", "settings.md"), filepath.Join(dir, "link.md")) // without it, there is no such file
	for _, name := range []string{"../settings.md", filepath.Join(dir, "..", "settings.md"), ".env", "link.md", "none.md", ""} {
		out := f.send("BeforeTool", object{"tool_input": object{"plan_filename": name}})
		if out.Get("decision").Str != "ask" || !out.Get("systemMessage").Exists() || len(f.shown) > 0 {
			t.Errorf("%q gave %s, and showed %q", name, out, f.shown)
		}
	}
}

func TestCodexsPlanIsThatOfTheLastReply(t *testing.T) {
	said := func(role, text string) string {
		return string(jsonx.Marshal(object{"type": "response_item", "payload": object{"role": role, "content": []object{{"text": text}}}})) + "\n"
	}
	proposal := said("assistant", "So:\n<proposed_plan>\n"+planText+"</proposed_plan>\n")
	for transcript, want := range map[string]string{
		"cut off\n" + said("user", "Plan it") + proposal:                  planText,
		proposal + said("user", "Why?") + said("assistant", "Because."):   "",
		said("assistant", "It is `<proposed_plan>\nx\n</proposed_plan>`"): "",
	} {
		f := newFixture(t, "codex")
		f.write(f.path, transcript)
		if f.send("Stop", object{"transcript_path": f.path}); strings.Join(f.shown, "") != want {
			t.Errorf("%s showed %q", transcript, f.shown)
		}
	}
}

func TestOtherInputIsAnsweredWithNoDecision(t *testing.T) {
	f := newFixture(t, "claude")
	f.give(review.Approve, false)
	for _, input := range []string{"", "{", "[]", `{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"plan":"x"}}`} {
		var out bytes.Buffer
		_ = f.Run(t.Context(), strings.NewReader(input), &out) // some are errors
		if !gjson.Valid(out.String()) || strings.Contains(out.String(), "decision") {
			t.Errorf("%q gave %s", input, &out)
		}
	}
}

func TestUnreadableInputLeavesThePlanToGeminisDialog(t *testing.T) {
	var out bytes.Buffer
	err := newFixture(t, "gemini").Run(t.Context(), strings.NewReader(`{"hook_event_name":"Bef`), &out)
	if err == nil || gjson.Get(out.String(), "decision").Str != "ask" {
		t.Errorf("got %s and %v", &out, err)
	}
}
