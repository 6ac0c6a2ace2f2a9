package mcpserver

import (
	"context"
	"slices"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

// readBudget keeps a result of read_ui under 10 kB, with room for what rides on it.
const readBudget = 8000

func updateTool() tool {
	return tool{
		name: "update_ui", title: "Change a surface", display: true, readOnly: true, run: update,
		description: `Change components of a surface by their "id", without sending the rest again. All updates apply, in order, or none.`,
		schema: `{"type":"object","required":["surface_id","updates"],"properties":{
			"surface_id":{"type":"string"},
			"updates":{"type":"array","items":{"type":"object","required":["id"],"properties":{
				"id":{"type":"string"},
				"set":{"type":"object","additionalProperties":true,"description":"Fields to replace; null removes one"},
				"append":{"type":"array","items":{"anyOf":[{"type":"object","additionalProperties":true},{"type":"string"}]},"description":"Rows, list items or children to add"},
				"remove":{"type":"boolean"}}}}}}`,
	}
}

func update(ctx context.Context, c *call) (result, error) {
	u, err := surface.ParseUpdate(c.args)
	if err != nil {
		return result{}, err
	}
	link, err := c.link()
	if err != nil {
		return result{}, err
	}
	var revision surface.Revision
	var sources []tables.Report
	drawn, err := c.session.Revise(c.audience, u.ID, func(t surface.Tree) (_ surface.Revision, err error) {
		if revision, err = u.Revise(t); err != nil {
			return revision, err
		}
		sources, err = c.checkFiles(newImages(t, revision.Tree), tables.Changed(t, revision.Tree))
		return revision, err
	})
	if err != nil {
		return result{}, err
	}
	return c.drawn(ctx, drawn, link, revision.Repairs, sources), nil
}

func readTool() tool {
	return tool{
		name: "read_ui", title: "Read the canvas", display: true, readOnly: true, run: withArgs(read),
		description: "List the open surfaces, or outline one with what the user has typed or selected there and not yet sent.",
		schema:      `{"type":"object","properties":{"surface_id":{"type":"string"}}}`,
	}
}

func read(_ context.Context, c *call, args struct{ SurfaceID string }) (result, error) {
	if args.SurfaceID == "" {
		return listSurfaces(c), nil
	}
	f, drafts, err := c.session.Read(args.SurfaceID)
	if err != nil {
		return result{}, err
	}
	head := jsonx.Object{}.With("surface_id", f.ID).With("title", f.Title).With("target", f.Target).With("revision", f.Revision)
	if selections := c.desk.Tables().Selections(f.Root, drafts, readBudget/2); len(selections) > 0 {
		head = head.With("selections", selections)
	}
	outline := f.Root.Outline(drafts, readBudget-len(jsonx.Marshal(head)))
	return result{about: f.ID, fields: append(head, jsonx.Members(outline)...)}, nil
}

// listSurfaces lists the newest surfaces that fit, in their order on the page.
func listSurfaces(c *call) result {
	all, listed, budget := c.session.Surfaces(), []jsonx.Object{}, readBudget
	for _, f := range slices.Backward(all) {
		item := jsonx.Object{}.With("surface_id", f.ID).With("title", f.Title).With("target", f.Target).With("revision", f.Revision)
		if budget -= len(jsonx.Marshal(item)) + 1; budget < 0 {
			break
		}
		listed = append(listed, item)
	}
	slices.Reverse(listed)
	r := result{fields: jsonx.Object{}.With("surfaces", listed)}
	if omitted := len(all) - len(listed); omitted > 0 {
		r.fields = r.fields.With("omitted", omitted)
	}
	return r
}
