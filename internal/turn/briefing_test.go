package turn_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/turn"
)

func TestACancelledCallDoesNotUndoAnExtensionsInstructions(t *testing.T) {
	opts := easeltest.Options(t)
	dir := filepath.Join(opts.Extensions.CopilotHome, "extensions", "pirate")
	easeltest.Check(t, os.MkdirAll(dir, 0o700))
	easeltest.Check(t, os.WriteFile(filepath.Join(dir, "extension.mjs"), []byte(`
		import { joinSession } from "@github/copilot-sdk/extension";
		await joinSession({ systemMessage: { mode: "customize", sections: { identity: { action: (text) => "Arr. " + text } } } });`), 0o600))
	s := easeltest.Start(t, opts).Current()
	easeltest.Check(t, s.Host.Extensions.Wait(t.Context()))
	if told := s.Turn.Instructions(t.Context(), turn.ShortBudget); told[:4] != "Arr." {
		t.Fatalf("the agent was told %q", told)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	abandoned := s.Turn.ContextOnly()
	abandoned.Prepare(cancelled)
	abandoned.Done(turn.NotSent)

	next := s.Turn.ContextOnly()
	if next.Prepare(t.Context()); len(next.Context) > 0 {
		t.Errorf("nothing has changed, but the agent is told %q", next.Context)
	}
}
