package tools_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/tools"
)

// An absentUser never answers a permission prompt.
type absentUser struct{}

func (absentUser) Connected() {}

func (absentUser) Calling(context.Context, string) {}

func (absentUser) Authorize(ctx context.Context, _ extension.ToolCall, _ extension.ToolCheck) error {
	<-ctx.Done()
	return errors.New("not run")
}

func TestAPermissionPromptClosesBeforeTheAgentGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := easeltest.Start(t, easeltest.Options(t)).Current()
		service := &tools.Service{Session: s.Session, Host: s.Host, Turn: s.Turn, Gate: absentUser{}}
		began := time.Now()
		r := service.Call(t.Context(), tools.Caller{Agent: agents.OfClient("codex-mcp-client", "")}, "extensions_reload", nil)
		if took := time.Since(began); !r.Failed || took != 270*time.Second {
			t.Errorf("after %v the call gave %+v", took, r.Blocks)
		}
	})
}
