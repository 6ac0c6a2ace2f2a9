package app

import (
	"context"
	"errors"
	"os"

	"github.com/easel/easel/internal/diff"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/export"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/gateway"
	"github.com/easel/easel/internal/mockup"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/scrollback"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/internal/textfile"
	"github.com/easel/easel/internal/upload"
	"github.com/easel/easel/internal/watch"
)

// content is a loaded session, with the services that read what its surfaces name.
type content struct {
	page.Content
	session   *session.Session
	documents document.Readers
	watcher   *watch.Watcher
}

func loadContent(opts Options, st *store.Store) (*content, error) {
	s, err := session.Open(st)
	if err != nil {
		return nil, err
	}
	c := &content{session: s, documents: document.Readers{}, watcher: watch.New(s)}
	c.Files = foldersOf(opts, st)
	c.Uploads = upload.In(workspaceDir(opts.Extensions, st.Info().ID))
	c.Tables = tables.New(s, c.Files, c.watcher)
	c.Logs = scrollback.New(s, c.Files, c.watcher)
	c.documents["log"] = c.Logs
	c.Texts = &textfile.Service{Session: s, Folders: c.Files, Watcher: c.watcher}
	c.Mockups = &mockup.Service{Session: s, Folders: c.Files, Watcher: c.watcher}
	c.documents["text"], c.documents["html"] = c.Texts, c.Mockups
	c.Diffs = diff.New(s, c.Files, c.watcher)
	c.documents["diff"] = c.Diffs
	c.Reviews, err = review.Open(review.Config{
		Session: s, Store: st, Documents: c.documents, Folders: c.Files, Logs: c.Logs, Tables: c.Tables, Uploads: c.Uploads,
	})
	if err != nil {
		c.close()
		return nil, err
	}
	c.Diffs.Reviewed = c.Reviews.ReviewedDiff
	c.Export = export.Source{
		Session: s, Info: st.Info(), Tables: c.Tables, Folders: c.Files, Documents: c.documents, Diffs: c.Diffs, Reviews: c.Reviews,
		OwnerToken: func() string { return gateway.OwnerToken(opts.Project.Home()) },
	}
	return c, nil
}

func (c *content) close() {
	c.watcher.Close()
	c.Tables.Close()
	c.Diffs.Close()
}

func foldersOf(opts Options, st *store.Store) files.Folders {
	runtime := opts.Extensions
	temp := []string{os.TempDir()}
	// Agents write to /tmp wherever the system's own temp folder is, as on macOS.
	if os.PathSeparator == '/' {
		temp = append(temp, "/tmp")
	}
	return files.New(files.Places{
		Start: runtime.Dir, Project: discover.ProjectRoot(runtime.Dir), Workspace: workspaceDir(runtime, st.Info().ID),
		Temp: temp, Named: runtime.AllowedDirs, File: opts.File, State: []string{runtime.Home, opts.Project.StateDir()},
	})
}

// Export saves one of a stored session's surfaces, or for "" all of it. It serves nothing and starts no extension.
func Export(ctx context.Context, opts Options, name, surfaceID string) (_ export.File, err error) {
	st, err := opts.Project.Open(name)
	if err != nil {
		return export.File{}, err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	c, err := loadContent(opts, st)
	if err != nil {
		return export.File{}, err
	}
	defer c.close()
	return c.Export.File(ctx, surfaceID)
}
