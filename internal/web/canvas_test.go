package web_test

import (
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

func TestTheAgentsLinkDecidesNothingAboutExtensions(t *testing.T) {
	page := easeltest.Open(t, serve(t, easeltest.Options(t)))
	for _, kind := range []string{
		"trust_extensions", "decide_access", "reload_extensions", "disable_extension", "enable_extension",
		"review_extension", "revoke_extension", "remove_extension",
	} {
		if code := page.Request(map[string]any{"type": kind}); code != "not_owner" {
			t.Errorf("%s got %q", kind, code)
		}
	}
}
