package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/web"
)

// present runs Claude Code's plan hook, with this process as the agent.
func (c *checkout) present(plan string) *run {
	return c.start(string(jsonx.Marshal(map[string]any{
		"hook_event_name": "PermissionRequest", "session_id": "one", "tool_name": "ExitPlanMode", "tool_input": map[string]string{"plan": plan},
	})), "plan-hook", "claude")
}

// decision returns what a hook has answered.
func (r *run) decision(t *testing.T) gjson.Result {
	t.Helper()
	if code, said := r.end(); code != 0 || said != "" || strings.Contains(r.stdout.String(), "token=") {
		t.Errorf("the hook ended with %d, %q and %q", code, &r.stdout, said)
	}
	return gjson.Get(r.stdout.String(), "hookSpecificOutput.decision")
}

// openPlan waits for the project's one session to show a plan, and opens it with one of its tokens.
func (c *checkout) openPlan(token string) *reviewTab {
	c.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		paths, _ := filepath.Glob(filepath.Join(c.root, "state", "projects", "*", "*", "session.json"))
		if len(paths) != 1 {
			continue
		}
		info, _ := os.ReadFile(paths[0])
		link := web.Link(web.Loopback(int(gjson.GetBytes(info, "port").Int())), "", gjson.GetBytes(info, "tokens."+token).Str)
		response, err := http.Get(link)
		if err != nil {
			continue
		}
		response.Body.Close()
		page := easeltest.Open(c.t, link)
		plan := page.Snapshot.Get("surfaces.#(plan==true)")
		if !plan.Exists() {
			plan = page.Await("surface.plan", "true").Get("surface")
		}
		return &reviewTab{page, c.t, plan}
	}
	c.t.Fatal("no session came to show the plan")
	return nil
}

func (c *checkout) startAgent() easeltest.Process {
	cmd := exec.Command("easel", "mcp", "--bridge", "claude")
	cmd.Dir, cmd.Env = c.dir, c.env
	return easeltest.Spawn(c.t, cmd)
}

func TestAPlanGoesThroughRoundsInEitherSession(t *testing.T) {
	for _, withAgent := range []bool{false, true} {
		c := newCheckout(t)
		if withAgent {
			c.startAgent()
		}
		hook := c.present("# Party\n\nSend pigeons.")
		first := c.openPlan("viewer")
		if code := first.try("review_send", map[string]any{"verdict": "approve"}); code != "not_owner" {
			t.Errorf("the viewer's approval gave %q", code)
		}
		first.comment("No birds.", map[string]any{"line": 3})
		first.send("changes", "")
		if d := hook.decision(t); d.Get("behavior").Str != "deny" || !strings.Contains(d.Get("message").Str, `"line":3,"quote":"Send pigeons."`) {
			t.Errorf("changes gave %s", d)
		}

		hook = c.present("# Party\n\nSend letters.")
		second := c.openPlan("owner")
		if second.surface.Get("id").Str != first.surface.Get("id").Str {
			t.Errorf("the revised plan is on %s", second.surface.Get("id"))
		}
		late := &reviewTab{second.Page, t, first.surface}
		late.try("review_send", map[string]any{"verdict": "approve", "note": "To the first."})
		second.send("approve", "")
		if d := hook.decision(t); d.Get("behavior").Str != "allow" || d.Get("updatedInput.plan").Str != "# Party\n\nSend letters." {
			t.Errorf("an approval gave %s", d)
		}
		if notes, _ := filepath.Glob(filepath.Join(c.root, "state", "plans", "*.notes")); len(notes) > 0 {
			t.Error("the approval of the first plan was taken for the second")
		}

		hook = c.present("# Another party")
		third := c.openPlan("owner")
		third.Send(map[string]any{"id": "close", "type": "close", "surface": third.surface.Get("id").Str})
		if d := hook.decision(t); d.Exists() || third.surface.Get("title").Str != "Plan 2" {
			t.Errorf("closing %s gave %s", third.surface.Get("title"), d)
		}
	}
}

func TestAnAgentCanNeitherChangeNorAnswerItsPlan(t *testing.T) {
	c := newCheckout(t)
	agent := c.startAgent()
	hook := c.present("Send letters.")
	tab := c.openPlan("owner")
	id := tab.surface.Get("id").Raw
	update := `{"surface_id":` + id + `,"updates":[{"id":"plan","set":{"content":"Nothing at all."}}]}`
	if r, _ := agent.Try(t.Context(), "update_ui", update); !r.IsError {
		t.Errorf("update_ui gave %s", r.Text())
	}
	agent.Call("render_ui", `{"surface_id":`+id+`,"review":true,"plan":true,"component":{"type":"text","content":"Nothing at all."}}`)
	tab.surface = tab.Await("type", "surface").Get("surface")
	if code := tab.try("review_send", map[string]any{"verdict": "approve"}); code != "" || tab.surface.Get("plan").Bool() {
		t.Errorf("approving %s gave %q", tab.surface, code)
	}
	if d := hook.decision(t); d.Exists() {
		t.Errorf("a drawing in the plan's place gave %s", d)
	}
}

func TestAnAnswerInTheTerminalEndsAPlansReview(t *testing.T) {
	c := newCheckout(t)
	c.startAgent()
	hook := c.present("Send letters.")
	tab := c.openPlan("owner")
	c.start(`{"type":"plan_end","conversation":"one"}`, "bridge", "claude").end()
	if d := hook.decision(t); d.Exists() {
		t.Errorf("the hook gave %s", d)
	}
	if tab.try("review_send", map[string]any{"verdict": "changes", "note": "Too late."}) == "" {
		t.Error("a verdict was taken that nobody would read")
	}
}

func TestACrashLeavesAPlanToTheAgentOnce(t *testing.T) {
	c := newCheckout(t)
	agent := c.startAgent()
	hook := c.present("Send letters.")
	c.openPlan("owner")
	easeltest.Check(t, agent.Cmd.Process.Kill())
	if d := hook.decision(t); d.Exists() {
		t.Errorf("the crash gave %s", d)
	}
	if d := c.present("Send letters.").decision(t); d.Exists() {
		t.Errorf("the same plan again gave %s", d)
	}
	if all, _ := filepath.Glob(filepath.Join(c.root, "state", "projects", "*", "*")); len(all) != 1 {
		t.Errorf("it was opened again, in one of %q", all)
	}
}
