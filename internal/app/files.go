package app

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/store"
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

// RemoveSession deletes one of the project's sessions, with its workspace and logs.
func RemoveSession(opts Options, name string) error {
	list, err := opts.Project.List()
	if err == nil {
		err = opts.Project.Remove(name)
	}
	if i := slices.IndexFunc(list, func(l store.Listing) bool { return l.Name == name }); err == nil && i >= 0 && list[i].ID != "" {
		return removeFiles(opts.Extensions, list[i].ID)
	}
	return err
}

// settleFiles leaves nothing behind of a session that was never stored. If an extension has saved
// something in its workspace, it is stored after all, so that those files can be found again.
func (d *Desk) settleFiles() error {
	if d.store.Stored() {
		return nil
	}
	id := d.store.Info().ID
	if files, _ := os.ReadDir(workspaceDir(d.opts.Extensions, id)); len(files) > 0 {
		return d.store.Commit()
	}
	return removeFiles(d.opts.Extensions, id)
}
