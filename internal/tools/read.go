package tools

import (
	"context"
	"slices"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// readBudget keeps a result of read_ui under 10 kB, with room for its problems and counts.
const readBudget = 8000

// rowsBudget has room for fifty rows of a wide table, since the agent asked for them by name.
const rowsBudget = 20_000

func readTool() Definition {
	return Definition{
		Name: "read_ui", Title: "Read the canvas", Display: true, ReadOnly: true, run: withArgs(read),
		Description: "List the open surfaces, or outline one with what the user has typed or selected there and not yet sent. " +
			"With an id, the rows that a table, chart or metric shows now.",
		Schema: `{"type":"object","properties":{"surface_id":{"type":"string"},"id":{"type":"string"}}}`,
	}
}

func read(ctx context.Context, c *call, args struct{ SurfaceID, ID string }) (result, error) {
	if args.SurfaceID == "" && args.ID != "" {
		return result{}, fault.New(fault.InvalidArgument, `read_ui needs "surface_id" to find the component %.60q.`, args.ID)
	}
	if args.SurfaceID == "" {
		return listSurfaces(c), nil
	}
	f, drafts, err := c.Session.Read(args.SurfaceID)
	if err != nil {
		return result{}, err
	}
	head := jsonx.Object{}.With("surface_id", f.ID).With("title", f.Title).With("target", f.Target).With("revision", f.Revision)
	if filters := f.Root.Filters(c.Session.View(f.ID)); len(filters) > 0 {
		head = head.With("filters", filters)
	}
	if args.ID != "" {
		shown, err := c.Tables.Shown(f, args.ID, rowsBudget)
		return result{about: f.ID, fields: append(head.With("id", args.ID), jsonx.Members(shown)...)}, err
	}
	if selections := c.Tables.Selections(f, drafts, readBudget/2); len(selections) > 0 {
		head = head.With("selections", selections)
	}
	if edits := c.Tables.Edits(f, drafts, (readBudget-len(jsonx.Marshal(head)))/2); len(edits) > 0 {
		head = head.With("edits", edits)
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
