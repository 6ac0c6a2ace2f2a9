package tools_test

import (
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/logfile"
	"github.com/easel/easel/internal/tools"
)

// A brokenPage panics when it is asked for its link.
type brokenPage struct{ tools.Page }

func TestAPanicFailsItsCallAloneAndIsLogged(t *testing.T) {
	log := logfile.In(t.TempDir())
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	s := easeltest.Start(t, easeltest.Options(t)).Current()
	service := &tools.Service{Session: s.Session, Host: s.Host, Turn: s.Turn, Page: brokenPage{}}

	failed := service.Call(t.Context(), tools.Caller{}, "render_ui", []byte(easeltest.Button))
	if !failed.Failed || !strings.Contains(failed.Blocks[0].Text, "easel doctor") {
		t.Errorf("the call gave %+v", failed.Blocks)
	}
	if next := service.Call(t.Context(), tools.Caller{}, "read_ui", nil); next.Failed {
		t.Errorf("the next call gave %+v", next.Blocks)
	}
	if logged, err := os.ReadFile(string(log)); err != nil || !strings.Contains(string(logged), "tools/render.go") {
		t.Errorf("the log has no stack: %s, %v", logged, err)
	}
}
