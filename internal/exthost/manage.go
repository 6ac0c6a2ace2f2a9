package exthost

import (
	"context"
	"encoding/json"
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
	return c, h.withAbsences(err, "")
}

// withAbsences adds to an error why an extension is not running, or with no id why any is not.
func (h *Host) withAbsences(err error, id string) error {
	const most = 5
	var absent []string
	if id == "" {
		absent = h.Installs.absences()
	}
	seen := map[string]bool{}
	for _, info := range h.Extensions.List() {
		seen[info.ID] = true
		if info.Status == extension.Running || info.Status == extension.Idle || len(absent) >= most || id != "" && id != info.ID {
			continue
		}
		if info.Status == extension.Disabled {
			info.Problem = "it stays off until the user enables it, on the page or with `easel ext enable`"
		}
		absent = append(absent, strings.TrimSuffix(fmt.Sprintf("%s is %s: %.300s", info.ID, info.Status, info.Problem), ": "))
		if info.Status == extension.Untrusted || len(info.Asks.Env) > 0 {
			h.ask()
		}
	}
	for _, i := range h.Canvases.Instances() {
		if !seen[i.ExtensionID] && len(absent) < most && (id == "" || id == i.ExtensionID) {
			seen[i.ExtensionID] = true
			absent = append(absent, i.ExtensionID+" is gone: its folder was deleted, or is not on this branch")
		}
	}
	return fault.New(fault.From(err).Code, "%s", strings.Join(append([]string{err.Error()}, absent...), "\n"))
}

// Invoke is [canvas.Registry.Invoke] with the patience and the explanations of [Host.Lookup].
func (h *Host) Invoke(ctx context.Context, req canvas.InvokeRequest) (json.RawMessage, error) {
	if before, _ := h.Canvases.Instance(req.InstanceID); before.Dormant {
		if err := h.Extensions.Wait(ctx); err != nil {
			return nil, err
		}
	}
	result, err := h.Canvases.Invoke(ctx, req)
	if err != nil && fault.From(err).Code == canvas.CodeProviderUnavailable {
		if now, _ := h.Canvases.Instance(req.InstanceID); now.Dormant {
			err = h.withAbsences(err, now.ExtensionID)
		}
	}
	return result, err
}

// ask shows the page, on which the user can agree to what an extension waits for.
func (h *Host) ask() {
	if h.Serve() == nil {
		h.cfg.Page.Show()
	}
}

// Open is [canvas.Registry.Open] with the patience and the explanations of [Host.Lookup].
func (h *Host) Open(ctx context.Context, req canvas.OpenRequest) (canvas.Opening, error) {
	// An instance that is open already is only shown again, with no call that would check its code.
	if c, err := h.Canvases.Lookup(req.CanvasID, req.ExtensionID); err == nil {
		h.Extensions.CheckCode(c.ExtensionID)
	}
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

// Removal says what [Host.Remove] would do.
func (h *Host) Removal(name string) (install.Removal, error) {
	folder, err := h.folderNamed(name)
	if err != nil {
		return install.Removal{}, err
	}
	return install.RemovalOf(h.Extensions.Scopes().CopilotHome, folder), nil
}

// Remove deletes an extension with its data, and ends its process. Only the user may call for it.
func (h *Host) Remove(name string) error {
	folder, err := h.folderNamed(name)
	if err != nil {
		return err
	}
	defer h.Extensions.Refresh()
	return install.Remove(h.cfg.Extensions.Home, h.Extensions.Scopes().CopilotHome, folder)
}

func (h *Host) folderNamed(name string) (discover.Folder, error) {
	details, err := h.Extensions.Inspect(name)
	return discover.Folder{ID: details.ID, Name: details.Name, Source: details.Source, Dir: details.Dir}, err
}
