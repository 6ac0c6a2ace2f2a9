package extension_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
)

// checkOut changes only the script of the extension's page, which its process never imports.
func (w *world) checkOut(version string) { w.writeFile("project:a", "page/app.js", "// "+version) }

func trustedWorld(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t)
	w.write("project:a", wantsToken)
	w.checkOut("v1")
	w.start()
	w.trustAndGrant(false)
	return w
}

func TestASessionFollowsTheCodeUnasked(t *testing.T) {
	w := trustedWorld(t)
	w.checkOut("v2")
	w.awaitStatus("a", extension.Untrusted)
	equal(t, w.List()[0].Rights, extension.Rights{Outdated: true})
	w.checkOut("v1")
	w.awaitStatus("a", extension.Running)
	w.wantToken()

	away := filepath.Join(w.root, "away")
	must(t, os.Rename(w.dir("project:a"), away))
	eventually(t, "it is gone", func() bool { return len(w.List()) == 0 })
	must(t, os.Rename(away, w.dir("project:a")))
	eventually(t, "it is back", func() bool { return len(w.List()) == 1 })
	w.wantToken()
}

func TestACallRightAfterAChangeDoesNotReachTheProcess(t *testing.T) {
	w := trustedWorld(t)
	w.checkOut("v2")
	_, err := w.CallTool(w.ctx(), extension.ToolCall{Name: "token"})
	if err == nil {
		t.Error("the call was answered")
	}
	w.wantStatuses("project:a=untrusted")
}

func TestReloadingAnotherExtensionDoesNotHideAChange(t *testing.T) {
	w := trustedWorld(t)
	w.write("user:b", `await joinSession({});`)
	w.checkOut("v2")
	must(t, w.Reload(w.ctx(), "b"))
	w.wantStatuses("project:a=untrusted user:b=running")
	must(t, w.Disable("b"))
	w.awaitStatus("b", extension.Disabled)
}

func TestEachTrustedVersionKeepsItsOwnGrants(t *testing.T) {
	w := trustedWorld(t)
	token := extension.Access{Env: []string{"GH_TOKEN"}}
	visit := func(version string) extension.Info {
		w.checkOut(version)
		w.wait()
		return w.List()[0]
	}
	visit("v2")
	w.trust("a", false)
	visit("v1")
	w.wantToken()
	equal(t, visit("v2").Asks, token)

	must(t, w.Deny("a", token))
	must(t, w.Grant("a", token))
	equal(t, visit("v1").Asks, token) // what is taken back is taken from every version

	must(t, w.Revoke("a"))
	equal(t, visit("v1").Status, extension.Untrusted)
	equal(t, visit("v2").Status, extension.Untrusted)
}

func TestTrustInEditsEndsWithTheSession(t *testing.T) {
	w := trustedWorld(t)
	store := discover.TrustStore{Home: w.cfg.Home}
	before, err := store.Load()
	must(t, err)
	w.checkOut("v2")
	w.trustAndGrant(true)
	w.checkOut("v3")
	must(t, w.Reload(w.ctx(), "a"))
	w.wantToken()
	equal(t, extension.Installed(w.cfg)[0].Status, extension.Untrusted)

	w.start()
	w.wantStatuses("project:a=untrusted")
	after, err := store.Load()
	must(t, err)
	equal(t, after, before)

	w.trust("a", true)
	must(t, store.Update((*discover.Consent).Revoke, w.dir("project:a")))
	w.awaitStatus("a", extension.Untrusted)
}
