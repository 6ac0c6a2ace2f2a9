package app

import (
	"os"
	"slices"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/tables"
)

// Folders returns where the files that the session's surfaces name may lie.
func (d *Desk) Folders() files.Folders {
	runtime := d.opts.Extensions
	own := []string{discover.ProjectRoot(runtime.Dir), workspaceDir(runtime, d.store.Info().ID), os.TempDir()}
	// Agents write to /tmp wherever the system's own temp folder is, as on macOS.
	if os.PathSeparator == '/' {
		own = append(own, "/tmp")
	}
	private := []string{d.opts.Project.StateDir(), bridge.BeaconDir(runtime.Home)}
	return files.Folders{Base: runtime.Dir, Allowed: slices.Concat(own, runtime.AllowedDirs), Private: private}
}

// Tables returns the rows of the session's tables and charts.
func (d *Desk) Tables() *tables.Service { return d.feeds }
