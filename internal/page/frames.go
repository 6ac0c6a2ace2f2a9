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
	portDecision struct {
		Port  int  `json:"port"`
		Allow bool `json:"allow"`
	}
)

// frameRequests are about where the frames of components are, and what they may reach.
func frameRequests() map[string]handler {
	return map[string]handler{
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
