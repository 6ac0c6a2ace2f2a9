package chat

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/easel/easel/internal/acp"
)

func TestAToolsSVGIsHeldToTheLimitOfSurfaces(t *testing.T) {
	for groups, want := range map[int]string{100: "image", 60_000: "text"} {
		markup := "<svg>" + strings.Repeat("<g/>", groups) + "</svg>"
		var call tool
		call.Content = []acp.Content{{Type: "image", MIMEType: "image/svg+xml", Data: base64.StdEncoding.EncodeToString([]byte(markup))}}
		for _, whole := range []bool{false, true} {
			if got := new(Chat).viewOf(&call, whole).Content[0].Type; got != want {
				t.Errorf("an SVG of %d groups is shown as %s", groups, got)
			}
		}
	}
}
