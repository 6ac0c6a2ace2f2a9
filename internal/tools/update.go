package tools

import (
	"context"

	"github.com/easel/easel/internal/surface"
)

func updateTool() Definition {
	return Definition{
		Name: "update_ui", Title: "Change a surface", Display: true, ReadOnly: true, run: update,
		Description: `Change components of a surface by their "id", without sending the rest again. All updates apply, in order, or none.`,
		Schema: `{"type":"object","required":["surface_id","updates"],"properties":{
			"surface_id":{"type":"string"},
			"updates":{"type":"array","items":{"type":"object","required":["id"],"properties":{
				"id":{"type":"string"},
				"set":{"type":"object","additionalProperties":true,"description":"Fields to replace; null removes one"},
				"append":{"type":"array","items":{"anyOf":[{"type":"object","additionalProperties":true},{"type":"string"}]},"description":"Rows, list items, children, or lines of a text or log to add"},
				"remove":{"type":"boolean"}}}}}}`,
	}
}

func update(ctx context.Context, c *call) (result, error) {
	u, err := surface.ParseUpdate(c.args, c.Files.Base)
	if err != nil {
		return result{}, err
	}
	link, err := c.link()
	if err != nil {
		return result{}, err
	}
	var revision surface.Revision
	var sources []any
	drawn, err := c.Session.Revise(c.Audience, u.ID, func(t surface.Tree) (_ surface.Revision, err error) {
		if revision, err = u.Revise(t); err != nil {
			return revision, err
		}
		sources, err = c.checkFiles(ctx, t, revision.Tree)
		return revision, err
	})
	if err != nil {
		return result{}, err
	}
	return c.drawn(ctx, drawn, link, revision.Repairs, sources), nil
}
