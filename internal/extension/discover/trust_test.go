package discover

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestStoredDecisionsOpen(t *testing.T) {
	got, err := TrustStore{Home: "testdata/format1"}.Load()
	if err != nil {
		t.Fatal(err)
	}
	want := Consents{"/project/.github/extensions/board": {
		Trusted: true, Disabled: true, Permissions: new(false), Env: map[string]bool{"GH_TOKEN": true, "NPM_TOKEN": false},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAStoredDigestStillCoversItsCode(t *testing.T) {
	all, err := TrustStore{Home: "testdata/format2"}.Load()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write(t, dir, files{"extension.mjs": "board"})
	stored, digest := all.For("/project/.github/extensions/board"), readCode(dir, nil, nil).code.Digest
	want := Consent{
		Trusted: true, Disabled: true, Permissions: new(false), Env: map[string]bool{"GH_TOKEN": true, "NPM_TOKEN": false}, Code: digest,
	}
	if diff := cmp.Diff(want, stored.Covering(digest)); diff != "" {
		t.Error(diff)
	}
	want = Consent{Disabled: true, Permissions: new(false), Env: map[string]bool{"NPM_TOKEN": false}, Code: "other"}
	want.Others = []Allowance{{Code: digest, Trusted: true, Env: []string{"GH_TOKEN"}}}
	if diff := cmp.Diff(want, stored.Covering("other")); diff != "" {
		t.Error(diff)
	}
}

func TestADecisionIsFoundUnderAnotherSpelling(t *testing.T) {
	root := realPath(t.TempDir())
	write(t, root, files{"code/extension.mjs": "x"})
	_ = os.Symlink("code", filepath.Join(root, "Code")) // on a disk that ignores case, it is there already
	if !(Consents{filepath.Join(root, "Code"): {Trusted: true}}).For(filepath.Join(root, "code")).Trusted {
		t.Error("the decision was lost")
	}
}

func TestTheLastVersionsAreKeptAndEditsDoNotPushThemOut(t *testing.T) {
	var c Consent
	for n := range keptVersions + 1 {
		c.Decide(strconv.Itoa(n), func(c *Consent) { c.Trusted = true })
	}
	for n := range 50 {
		c.carry("edit " + strconv.Itoa(n))
	}
	for code, want := range map[string]bool{"1": false, "2": true, "10": true, "edit 48": false, "edit 49": true} {
		if c.Covering(code).Trusted != want {
			t.Errorf("trust in %s is not %t", code, want)
		}
	}
}
