package page

import (
	"context"

	"github.com/easel/easel/internal/frames"
	"github.com/easel/easel/internal/surface"
)

type (
	previewFraming struct {
		surface.Ref
		// Origin is the page's.
		Origin string `json:"origin"`
	}
	blockedLoads struct {
		surface.Ref
		// Addresses are those that the html was seen to ask for, or that its file names.
		Addresses []string `json:"addresses"`
	}
	hostDecision struct {
		Surface string `json:"surface"`
		// Hosts are added to those that are allowed. Without any, all are taken back.
		Hosts []string `json:"hosts,omitempty"`
	}
	portDecision struct {
		Port  int  `json:"port"`
		Allow bool `json:"allow"`
	}
)

// frameRequests are about where the frames of components are, and what they may reach.
func frameRequests() map[string]handler {
	return map[string]handler{
		"html_frame": query(func(_ context.Context, r request, ref surface.Ref) (frames.HTML, error) { return r.Frames.HTML(ref) }),
		"wanted_hosts": query(func(_ context.Context, r request, p blockedLoads) ([]string, error) {
			return r.Frames.WantedHosts(p.Ref, p.Addresses)
		}),
		"allow_hosts": command(func(_ context.Context, r request, p hostDecision) error {
			return r.Frames.AllowHosts(p.Surface, p.Hosts)
		}).forOwner(),
		"preview": query(func(ctx context.Context, r request, ref surface.Ref) (frames.Preview, error) {
			return r.Frames.Preview(ctx, ref)
		}),
		"preview_port": query(func(_ context.Context, r request, p previewFraming) (int, error) {
			return r.Frames.PreviewPort(p.Ref, p.Origin)
		}),
		"allow_port": command(func(_ context.Context, r request, p portDecision) error {
			return r.Frames.AllowPort(p.Port, p.Allow)
		}).forOwner(),
	}
}
