package extension_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
)

func TestTrust(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const code = `await joinSession();`
	for _, name := range []string{"a", "b", "c"} {
		w.write("project:"+name, code)
	}
	w.start()
	must(t, w.Restart(w.ctx(), "a"))
	w.wantStatuses("project:a=untrusted project:b=untrusted project:c=untrusted")
	if _, err := os.Stat(w.cfg.Home); err == nil {
		t.Error("something was started, or written")
	}
	must(t, w.Enable("a"))
	equal(t, w.inspect("a").Status, extension.Untrusted)

	w.trust("a", false)
	must(t, discover.TrustStore{Home: w.cfg.Home}.TrustFolder(w.dir("project:b")))
	eventually(t, "trust from elsewhere is noticed", func() bool { return w.inspect("b").Status == extension.Running })
	w.wait()
	w.wantStatuses("project:a=running project:b=running project:c=untrusted")

	w.write("project:d", code)
	w.trust("c", false)
	must(t, w.Disable("b"))
	w.start()
	w.wantStatuses("project:a=running project:b=disabled project:c=running project:d=untrusted")
	must(t, w.Enable("b"))
	w.wait()
	equal(t, w.inspect("b").Status, extension.Running)

	must(t, os.WriteFile(filepath.Join(w.cfg.Home, "extensions", "trust.json"), []byte("{"), 0o600))
	w.start()
	equal(t, w.inspect("a").Status, extension.Untrusted)
	contains(t, w.inspect("a").Problem, "trust.json")
}

func TestAnExtensionCannotOverruleTheUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("project:stranger", plain)
	w.write("user:unwanted", plain)
	w.startProbe()
	must(t, w.Disable("unwanted"))
	for _, id := range []string{"project:stranger", "user:unwanted"} {
		w.call("rpc.extensions.disable", object{"id": id})
		w.call("rpc.extensions.enable", object{"id": id})
	}
	w.wantStatuses("project:stranger=untrusted user:probe=running user:unwanted=disabled")
}

func TestSecretsAreWithheld(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.cfg.PassEnv = []string{"NPM_TOKEN"}
	w.startProbe()
	for name, want := range map[string]string{"GH_TOKEN": "", "NPM_TOKEN": "npm", "COLOUR": "teal", "COPILOT_HOME": w.cfg.CopilotHome} {
		equal(t, w.act("env", name).Str, want)
	}
	equal(t, w.inspect("probe").Withheld, []string{"GH_TOKEN"})
}

func TestRequestedVariables(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:a", `await joinSession({
			requestedEnvironmentVariables: ["NPM_TOKEN", "GH_TOKEN", "COLOUR", "UNSET_TOKEN"],
			tools: [{ name: "tokens", handler: () => process.env.GH_TOKEN + " " + process.env.NPM_TOKEN }],
		});`)
		tokens := func() string {
			w.wait()
			result, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "tokens"})
			must(t, err)
			return result.Text
		}
		github, npm := extension.Access{Env: []string{"GH_TOKEN"}}, extension.Access{Env: []string{"NPM_TOKEN"}}
		w.start()
		equal(t, w.List()[0].Asks.Env, []string{"GH_TOKEN", "NPM_TOKEN"})
		must(t, w.Grant("a", github))
		w.wantStatuses("user:a=starting")
		contains(t, w.List()[0].Problem, "deny NPM_TOKEN")
		must(t, w.Deny("a", npm))
		equal(t, tokens(), "gh undefined")
		equal(t, w.inspect("a").Withheld, []string{"NPM_TOKEN"})

		w.start()
		equal(t, tokens(), "gh undefined")
		equal(t, w.List()[0].Denied, npm)
		must(t, w.Grant("a", npm))
		equal(t, tokens(), "gh npm")
	})
}

func TestPermissionRequests(t *testing.T) {
	eachSDK(t, func(t *testing.T, w *world) {
		w.write("user:a", `const session = await joinSession({
			tools: [{ name: "quiet", skipPermission: true, handler() {} }],
			onPermissionRequest: ({ toolName }) => toolName === "rm" ? { kind: "reject", feedback: "not that" } : { kind: "approve-once" },
		});
		session.on("permission.requested", () => console.error("asked"));`)
		w.start()
		equal(t, w.List()[0].Asks, extension.Access{Permissions: true})
		equal(t, w.Tools()[0].SkipPermission, false)
		request := w.RequestPermission(object{"kind": "custom-tool", "toolName": "ls"})
		w.awaitLog("a", "was ignored")
		equal(t, request.Expected || len(request.Answered) > 0, false)
		request.Complete(false)

		must(t, w.Grant("a", w.List()[0].Asks))
		equal(t, w.Tools()[0].SkipPermission, true)
		for tool, want := range map[string]extension.Verdict{
			"ls": {ExtensionID: "user:a", Kind: "approve-once", Approved: true},
			"rm": {ExtensionID: "user:a", Kind: "reject", Feedback: "not that"},
		} {
			request := w.RequestPermission(object{"kind": "custom-tool", "toolName": tool})
			eventually(t, "the handler answers", func() bool { return request.Expected && len(request.Answered) > 0 })
			equal(t, <-request.Answered, want)
			request.Complete(want.Approved)
		}
	})
}
