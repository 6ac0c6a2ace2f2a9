package web

import (
	"context"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/surface"
)

// surfaceRequests give the page what a surface only names. The page says which component it means, and
// never which file.
func surfaceRequests(cfg Config) map[string]handler {
	type params struct{ Surface, Key, Version string }
	return map[string]handler{
		"image": handleSlow(func(_ context.Context, p params) (any, error) {
			f, _, err := cfg.Session.Read(p.Surface)
			if err != nil {
				return nil, err
			}
			path, ok := f.Root.ImageFiles()[p.Key]
			if !ok {
				return nil, fault.New(surface.CodeControlChanged, "The agent has changed this image.")
			}
			return cfg.Folders.ReadImage(path, p.Version)
		}),
	}
}
