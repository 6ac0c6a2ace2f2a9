package exthost

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/install"
	"github.com/easel/easel/internal/extension/scaffold"
	"github.com/easel/easel/internal/fault"
)

// Lookup returns a canvas. If there is none of that id, it waits for extensions that are still starting,
// and then says which ones are not running and why.
func (h *Host) Lookup(ctx context.Context, canvasID, extensionID string) (canvas.Canvas, error) {
	c, err := h.Canvases.Lookup(canvasID, extensionID)
	if err == nil || fault.From(err).Code != canvas.CodeNotFound {
		return c, err
	}
	if err := h.Extensions.Wait(ctx); err != nil {
		return c, err
	}
	if c, err = h.Canvases.Lookup(canvasID, extensionID); err == nil || fault.From(err).Code != canvas.CodeNotFound {
		return c, err
	}
	const most = 5
	absent := h.Installs.absences()
	for _, info := range h.Extensions.List() {
		if info.Status == extension.Running || info.Status == extension.Idle || len(absent) >= most {
			continue
		}
		absent = append(absent, strings.TrimSuffix(fmt.Sprintf("%s is %s: %.300s", info.ID, info.Status, info.Problem), ": "))
		if info.Status == extension.Untrusted || len(info.Asks.Env) > 0 {
			h.ask()
		}
	}
	return c, fault.New(canvas.CodeNotFound, "%s", strings.Join(append([]string{err.Error()}, absent...), "\n"))
}

// ask shows the page, on which the user can agree to what an extension waits for.
func (h *Host) ask() {
	if h.Serve() == nil {
		h.cfg.Page.Show()
	}
}

// Open is [canvas.Registry.Open] with the patience and the explanations of [Host.Lookup].
func (h *Host) Open(ctx context.Context, req canvas.OpenRequest) (canvas.Opening, error) {
	opening, err := h.Canvases.Open(ctx, req)
	if err == nil || fault.From(err).Code != canvas.CodeNotFound {
		return opening, err
	}
	if _, err := h.Lookup(ctx, req.CanvasID, req.ExtensionID); err != nil {
		return opening, err
	}
	return h.Canvases.Open(ctx, req)
}

// Scaffold writes a new extension in one of the scopes, trusted but not yet loaded, and returns its folder.
func Scaffold(home string, scopes discover.Scopes, location, name, kind string) (discover.Folder, error) {
	source := discover.Source(strings.ToLower(location))
	dir := scopes.Dir(source)
	if dir == "" {
		return discover.Folder{}, fault.New(fault.InvalidArgument,
			"location must be project (committed, for the team), user (this user's, in every project) "+
				"or session (thrown away with a running session), not %q. Ask the user if it is not obvious.", location)
	}
	entry, err := scaffold.Create(dir, name, kind)
	if err != nil {
		return discover.Folder{}, err
	}
	folder := scopes.Folder(source, filepath.Dir(entry))
	if source == discover.Project {
		// What an earlier extension of this name was granted is not for this one.
		store := discover.TrustStore{Home: home}
		if err = store.Forget(folder.Dir); err == nil {
			err = store.TrustFolder(folder.Dir)
		}
	}
	return folder, err
}

// Scaffold is the function [Scaffold] in this session's scopes. Until the session ends, the trust follows edits.
func (h *Host) Scaffold(location, name, kind string) (discover.Folder, error) {
	folder, err := Scaffold(h.cfg.Extensions.Home, h.Extensions.Scopes(), location, name, kind)
	if err == nil {
		h.Extensions.TrustEdits(folder.Dir)
	}
	return folder, err
}

// Remove deletes an extension with its data, and ends its process. Only the user may call for it.
func (h *Host) Remove(name string) error {
	details, err := h.Extensions.Inspect(name)
	if err != nil {
		return err
	}
	defer h.Extensions.Refresh()
	return install.Remove(h.cfg.Extensions.Home, details.Dir)
}
