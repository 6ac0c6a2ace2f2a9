package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tables"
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

// exportSource loads a session, with the way to the files that its surfaces name.
func exportSource(opts Options, st *store.Store) (export.Source, error) {
	runtime := opts.Extensions
	temp := []string{os.TempDir()}
	// Agents write to /tmp wherever the system's own temp folder is, as on macOS.
	if os.PathSeparator == '/' {
		temp = append(temp, "/tmp")
	}
	folders := files.New(files.Places{
		Start: runtime.Dir, Project: discover.ProjectRoot(runtime.Dir), Workspace: workspaceDir(runtime, st.Info().ID),
		Temp: temp, Named: runtime.AllowedDirs, State: []string{runtime.Home, opts.Project.StateDir()},
	})
	s, err := session.Open(st)
	return export.Source{Session: s, Info: st.Info(), Tables: tables.New(s, folders), Folders: folders}, err
}

// Export saves one of a stored session's surfaces, or for "" all of it. It serves nothing and starts no extension.
func Export(opts Options, name, surfaceID string) (_ export.File, err error) {
	st, err := opts.Project.Open(name)
	if err != nil {
		return export.File{}, err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	source, err := exportSource(opts, st)
	if err != nil {
		return export.File{}, err
	}
	defer source.Tables.Close()
	return source.File(surfaceID)
}
