package discover

import (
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
