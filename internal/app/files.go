package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
)

// Beside its own folder, a session has a workspace and logs, which extensions bring into being.

func workspaceDir(runtime extension.Config, sessionID string) string {
	return discover.Scopes{CopilotHome: runtime.CopilotHome, SessionID: sessionID}.Workspace()
}

func logDir(runtime extension.Config, sessionID string) string {
	return filepath.Join(runtime.Home, "extensions", "logs", sessionID)
}

func removeFiles(runtime extension.Config, sessionID string) error {
	return errors.Join(os.RemoveAll(workspaceDir(runtime, sessionID)), os.RemoveAll(logDir(runtime, sessionID)))
}

// release closes the store, and leaves nothing behind of a session that was never stored or is to be dropped.
// If an extension has saved something in its workspace, it is stored after all, so that can be found again.
func (s *OpenSession) release(drop bool) error {
	info, stored := s.Info(), s.store.Stored()
	saved, _ := os.ReadDir(workspaceDir(s.opts.Extensions, info.ID))
	switch {
	case len(saved) > 0 && !stored:
		return errors.Join(s.store.Commit(), s.store.Close())
	case len(saved) > 0 || stored && !drop:
		return s.store.Close()
	case stored:
		return cmp.Or(s.store.Close(), RemoveSession(s.opts, info.Name))
	}
	return errors.Join(s.store.Close(), removeFiles(s.opts.Extensions, info.ID))
}
