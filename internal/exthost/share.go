package exthost

import (
	"context"

	"github.com/easel/easel/internal/extension/share"
)

// Share publishes one of the session's extensions, given by id or name, as a gist.
func (h *Host) Share(ctx context.Context, name string, public bool) (*share.Parcel, share.Result, error) {
	folder, err := share.Find(h.Extensions.Scopes(), name)
	if err != nil {
		return nil, share.Result{}, err
	}
	parcel, err := share.Pack(folder)
	if err != nil {
		return nil, share.Result{}, err
	}
	result, err := parcel.Publish(ctx, share.Options{Home: h.cfg.Extensions.Home, Public: public})
	return parcel, result, err
}
