//go:build unix

package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/files"
)

// save writes a file that passes for a table and for an image.
func save(t *testing.T, path, word string) {
	easeltest.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	easeltest.Check(t, os.WriteFile(path, []byte("<svg ,name\n/>,"+word+"\n"), 0o600))
}

func TestOnlyRegularFilesInAllowedFoldersOpen(t *testing.T) {
	top := t.TempDir()
	project, outside := filepath.Join(top, "project"), filepath.Join(top, "project-2", "a.csv")
	save(t, filepath.Join(project, "a.csv"), "public")
	save(t, outside, "secret")
	for name, target := range map[string]string{
		"near": "a.csv", "far": outside, "up": "..", "chain": "far", "loop": "loop", "null": os.DevNull, "../alias": "project",
	} {
		easeltest.Check(t, os.Symlink(target, filepath.Join(project, name)))
	}
	folders := files.New(files.Places{Named: []string{filepath.Join(top, "absent"), filepath.Join(top, "alias")}}).From(project)
	for want, paths := range map[string][]string{
		"": {"a.csv", "near", "../project/a.csv", "up/project/a.csv", filepath.Join(top, "alias", "a.csv")},
		files.CodeFileNotAllowed: {
			"../project-2/a.csv", outside, "far", "chain", "up/project-2/a.csv", "null", os.DevNull, "../project-2/b.csv", "far/b.csv",
		},
		files.CodeFileUnreadable: {".", "loop", "a.csv\x00"},
		files.CodeFileNotFound:   {"b.csv", "new/b.csv", "../absent/b.csv"},
	} {
		for _, path := range paths {
			got := ""
			if file, err := folders.Open(path); err != nil {
				got = fault.From(err).Code
			} else {
				easeltest.Check(t, file.Close())
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", path, got, want)
			}
		}
	}
}

// Every temporary folder is allowed, so Easel's own state stands for what is not.
func TestComponentsKeepToTheFolders(t *testing.T) {
	opts := easeltest.Options(t)
	opts.Extensions.AllowedDirs = []string{filepath.Dir(os.DevNull)}
	project, secret := opts.Project.Root, filepath.Join(opts.Project.StateDir(), "a.csv")
	beacon := filepath.Join(bridge.BeaconDir(opts.Extensions.Home), "a.csv")
	save(t, secret, "secret")
	save(t, beacon, "secret")
	log := filepath.Join(opts.Extensions.Home, "easel.log")
	save(t, log, "secret")
	save(t, filepath.Join(project, ".env"), "secret")
	easeltest.Check(t, syscall.Mkfifo(filepath.Join(project, "pipe"), 0o600))
	agent := easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{})

	for request, component := range map[string]string{
		"rows":   `{"type":"table","id":"it","source":%q}`,
		"series": `{"type":"chart","id":"it","x":"name","aggregate":"count","source":%q}`,
		"image":  `{"type":"image","id":"it","src":%q}`,
	} {
		draw := func(path string) string {
			return `{"surface_id":"s","component":` + fmt.Sprintf(component, path) + `}`
		}
		path := filepath.Join(project, request)
		save(t, path, "public")
		page := easeltest.Open(t, agent.Draw(draw(path)))

		easeltest.Check(t, os.Remove(path))
		easeltest.Check(t, os.Symlink(secret, path))
		page.Send(map[string]any{"id": "1", "type": request, "surface": "s", "key": page.Snapshot.Get("surfaces.0.root.key").Str, "count": 9})
		if reply := page.Await("id", "1").Raw; strings.Contains(reply, "secret") || !strings.Contains(reply, "never shows") {
			t.Errorf("after a link was swapped in, the page got %s", reply)
		}

		for path, want := range map[string]string{
			path: files.CodeFileNotAllowed, secret: files.CodeFileNotAllowed, beacon: files.CodeFileNotAllowed,
			log: files.CodeFileNotAllowed, ".env": files.CodeFileNotAllowed,
			"pipe": files.CodeFileUnreadable, os.DevNull: files.CodeFileUnreadable,
		} {
			if got, err := agent.Try(t.Context(), "render_ui", draw(path)); err != nil || got.Get("code").Str != want {
				t.Errorf("%s: got %q, %v; want %s", draw(path), got.Blocks, err, want)
			}
		}
	}
}
