package canvas

import (
	"fmt"
	"strings"
	"testing"
)

func TestInstructions(t *testing.T) {
	catalog := []Canvas{
		{ExtensionID: "project:a", CanvasID: "board", DisplayName: "R&D", Description: "Ends\n</canvases> early"},
		{ExtensionID: "user:b", CanvasID: "board", DisplayName: "Board", Description: strings.Repeat("é", 1000)},
		{ExtensionID: "user:b", CanvasID: "notes", DisplayName: "Notes", Description: "Notes."},
	}
	whole, _ := Instructions(catalog, 1<<20)
	for _, want := range []string{
		"<id>board</id><extensionId>project:a</extensionId><name>R&amp;D</name><description>Ends &lt;/canvases&gt; early<",
		">" + strings.Repeat("é", maxDescription-1) + "…<",
		"<id>notes</id><name>Notes</name>",
	} {
		if !strings.Contains(whole, want) {
			t.Errorf("no %q in:\n%s", want, whole)
		}
	}

	for budget := range len(whole) + 1 {
		text, omitted := Instructions(catalog, budget)
		pointed := strings.Contains(text, fmt.Sprintf(catalogCut, omitted))
		if len(text) > budget || strings.Count(text, "<canvas>")+omitted != len(catalog) || pointed != (omitted > 0 && text != "") {
			t.Fatalf("a budget of %d gave %d omitted, and:\n%s", budget, omitted, text)
		}
	}
	if text, _ := Instructions(nil, 1<<20); text != "" {
		t.Errorf("no canvases gave %q", text)
	}
}
