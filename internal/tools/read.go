package tools

import (
	"context"
	"slices"

	"github.com/easel/easel/internal/jsonx"
)

// readBudget keeps a result of read_ui under 10 kB, with room for its problems and counts.
const readBudget = 8000

func readTool() Definition {
	return Definition{
		Name: "read_ui", Title: "Read the canvas", Display: true, ReadOnly: true, run: withArgs(read),
		Description: "List the open surfaces, or outline one with what the user has typed or selected there and not yet sent.",
		Schema:      `{"type":"object","properties":{"surface_id":{"type":"string"}}}`,
	}
}

func read(ctx context.Context, c *call, args struct{ SurfaceID string }) (result, error) {
	if args.SurfaceID == "" {
		return listSurfaces(c), nil
	}
	f, drafts, err := c.Session.Read(args.SurfaceID)
	if err != nil {
		return result{}, err
	}
	head := jsonx.Object{}.With("surface_id", f.ID).With("title", f.Title).With("target", f.Target).With("revision", f.Revision)
	if selections := c.Tables.Selections(f.Root, drafts, readBudget/2); len(selections) > 0 {
		head = head.With("selections", selections)
	}
	head = append(head, c.Reviews.Outline(ctx, f.ID, (readBudget-len(jsonx.Marshal(head)))*2/3)...)
	outline := f.Root.Outline(drafts, readBudget-len(jsonx.Marshal(head)))
	return result{about: f.ID, fields: append(head, jsonx.Members(outline)...)}, nil
}

// listSurfaces lists the newest surfaces that fit, in their order on the page.
func listSurfaces(c *call) result {
	all, listed, budget := c.Session.Surfaces(), []jsonx.Object{}, readBudget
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
