package tools

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/screenshot"
)

func captureTool() Definition {
	return Definition{
		Name: "capture_ui", Title: "Look at the canvas", Display: true, ReadOnly: true, run: withArgs(takeScreenshot),
		Description: "See a surface, or an open canvas, as a PNG. Give one of the ids.",
		Schema:      `{"type":"object","properties":{"surface_id":{"type":"string"},"instanceId":{"type":"string"}}}`,
	}
}

func takeScreenshot(ctx context.Context, c *call, args struct{ SurfaceID, InstanceID string }) (result, error) {
	var address string
	var err error
	switch {
	case (args.SurfaceID == "") == (args.InstanceID == ""):
		err = fault.New(fault.InvalidArgument, "Give either surface_id, for what render_ui drew, or instanceId, for an open canvas.")
	case args.SurfaceID != "":
		address, err = surfaceAddress(c, args.SurfaceID)
	default:
		address, err = canvasAddress(c, args.InstanceID)
	}
	if err != nil {
		return result{}, err
	}
	shot, err := screenshot.Take(ctx, c.Chrome, address)
	if err != nil {
		return result{}, err
	}
	fields := jsonx.Object{}.Unless("surface_id", args.SurfaceID).Unless("instanceId", args.InstanceID)
	if shot.Taken < shot.Height {
		fields = fields.With("note", fmt.Sprintf("The picture shows the top %d of %d pixels.", shot.Taken, shot.Height))
	}
	return result{about: args.SurfaceID, fields: fields, binary: []extension.Binary{{Data: shot.PNG, MIMEType: "image/png"}}}, nil
}

// surfaceAddress returns a link to a page that shows one surface and nothing else.
func surfaceAddress(c *call, id string) (string, error) {
	if _, _, err := c.Session.Read(id); err != nil {
		return "", err
	}
	link, err := c.Page.LocalLink()
	return strings.Replace(link, "#", "?capture="+url.QueryEscape(id)+"#", 1), err
}

func canvasAddress(c *call, id string) (string, error) {
	instance, err := c.Host.Canvases.Instance(id)
	if err != nil {
		return "", err
	}
	if address := c.Host.CanvasURL(id); address != "" {
		return address, nil
	}
	return "", fault.New(screenshot.CodeFailed, "The canvas %q is %s and has no page to take a picture of. If it should "+
		"have one, call open_canvas again.", id, instance.State)
}
