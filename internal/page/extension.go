package page

import (
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/install"
)

// maxShownBytes is how much of one file of an extension the page is sent.
const maxShownBytes = 1 << 20

type (
	instanceRef struct {
		InstanceID string `json:"instanceId"`
	}
	framing struct {
		instanceRef
		// Origin is the page's.
		Origin string `json:"origin"`
	}
	extensionRef struct {
		Extension string `json:"extension"`
	}
	reloadRef struct {
		// Extension is left out for all of them.
		Extension string `json:"extension,omitempty"`
	}
	reviewedCode struct {
		extensionRef
		// Digest is that of the review which the user was shown.
		Digest string `json:"digest"`
	}
	trustDecision struct {
		Extensions []reviewedCode `json:"extensions"`
		// Edits lets the trust follow any change to the code until the session ends.
		Edits bool `json:"edits,omitempty"`
	}
	toolCall struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	accessDecision struct {
		extensionRef
		Access extension.Access `json:"access"`
		Allow  bool             `json:"allow"`
	}
	installPath struct {
		Ticket string `json:"ticket"`
		Path   string `json:"path"`
	}
	installDecision struct {
		Ticket string `json:"ticket"`
		Accept bool   `json:"accept"`
	}
)

// An InstallFile is a file of an extension that waits to be installed.
type InstallFile struct {
	Text   string `json:"text"`
	Binary bool   `json:"binary,omitempty"`
	// Cut is set if the file is longer than the text.
	Cut bool `json:"cut,omitempty"`
}

// extensionRequests are about canvases, extensions, and those that wait to be installed.
func extensionRequests() map[string]handler {
	change := func(do func(*extension.Manager, string) error) handler {
		return command(func(_ context.Context, r request, p extensionRef) error { return do(r.Host.Extensions, p.Extension) }).forOwner()
	}
	return map[string]handler{
		"open_canvas": query(func(ctx context.Context, r request, p canvas.OpenRequest) (instanceRef, error) {
			opening, err := r.Host.Open(ctx, p)
			return instanceRef{opening.InstanceID}, canvas.ForUser(err)
		}),
		"invoke_action": query(func(ctx context.Context, r request, p canvas.InvokeRequest) (json.RawMessage, error) {
			result, err := r.Host.Invoke(ctx, p)
			return result, canvas.ForUser(err)
		}),
		"canvas_port": query(func(_ context.Context, r request, p framing) (int, error) {
			return r.Host.CanvasPort(p.InstanceID, p.Origin)
		}),
		"close_canvas": command(func(ctx context.Context, r request, p instanceRef) error {
			return r.Host.Canvases.Close(ctx, p.InstanceID)
		}),
		"inspect_extension": query(func(_ context.Context, r request, p extensionRef) (extension.Details, error) {
			return r.Host.Extensions.Inspect(p.Extension)
		}),
		"reload_extensions": command(func(ctx context.Context, r request, p reloadRef) error {
			return r.Host.Extensions.Reload(ctx, p.Extension)
		}).forOwner(),
		"call_extension_tool": query(func(ctx context.Context, r request, p toolCall) (extension.ToolResult, error) {
			return r.Host.Extensions.CallTool(ctx, extension.ToolCall{Name: p.Name, Arguments: p.Arguments})
		}).forOwner(),
		"review_extension": query(func(_ context.Context, r request, p extensionRef) (discover.Review, error) {
			return r.Host.Extensions.Review(p.Extension)
		}).forOwner(),
		"plan_removal": query(func(_ context.Context, r request, p extensionRef) (install.Removal, error) {
			return r.Host.Removal(p.Extension)
		}).forOwner(),
		"remove_extension": command(func(_ context.Context, r request, p extensionRef) error {
			return r.Host.Remove(p.Extension)
		}).forOwner(),
		"refresh_extensions": command(func(_ context.Context, r request, _ struct{}) error {
			r.Host.Extensions.Refresh()
			return nil
		}),
		"trust_extensions":  command(trustExtensions).forOwner(),
		"revoke_extension":  change((*extension.Manager).Revoke),
		"decide_access":     command(decideAccess).forOwner(),
		"disable_extension": change((*extension.Manager).Disable),
		"enable_extension":  change((*extension.Manager).Enable),
		"unpause_extension": ordered(func(r request, p extensionRef) error { return r.Turn.Unpause(p.Extension) }).forOwner(),
		// With the agent's link, this would read folders that its own sandbox keeps from it.
		"read_install": query(readInstall).forOwner(),
		"decide_install": command(func(_ context.Context, r request, p installDecision) error {
			return r.Host.Installs.Decide(p.Ticket, p.Accept)
		}).forOwner(),
	}
}

func trustExtensions(_ context.Context, r request, p trustDecision) error {
	for _, code := range p.Extensions {
		if err := r.Host.Extensions.Trust(code.Extension, code.Digest, p.Edits); err != nil {
			return err
		}
	}
	return nil
}

func decideAccess(_ context.Context, r request, p accessDecision) error {
	if p.Allow {
		return r.Host.Extensions.Grant(p.Extension, p.Access)
	}
	return r.Host.Extensions.Deny(p.Extension, p.Access)
}

func readInstall(_ context.Context, r request, p installPath) (InstallFile, error) {
	data, err := r.Host.Installs.Read(p.Ticket, p.Path)
	// Node runs a script that has stray bytes in it, so those must not hide one.
	if !utf8.Valid(data) && !strings.HasSuffix(strings.ToLower(p.Path), "js") {
		return InstallFile{Binary: true}, err
	}
	return InstallFile{Text: string(data[:min(len(data), maxShownBytes)]), Cut: len(data) > maxShownBytes}, err
}
