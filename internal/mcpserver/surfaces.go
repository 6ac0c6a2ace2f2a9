package mcpserver

import (
	"context"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

func renderTool() tool {
	return tool{
		name: "render_ui", title: "Draw on the canvas", display: true, readOnly: true, prominent: true, run: render,
		description: `Show interactive UI in the user's browser: tables, forms, buttons, status cards, custom HTML. Drawing the same surface_id again replaces that surface. To ask the user to choose, draw inline buttons with wait: true.

A component is {"type": ..., fields}, and may have an "id" that keeps its state across draws. Types (? is optional):
` + surface.Describe() + `

Example: {"surface_id":"deploy","target":"inline","wait":true,"component":{"type":"stack","children":[{"type":"text","content":"Deploy where?"},{"type":"button","label":"Staging","action":"deploy","context":{"env":"staging"}},{"type":"button","label":"Not now","action":"cancel","variant":"secondary"}]}}

A click comes back as [canvas: action] "label", and a form as [canvas: action] {answers}.
html must be self-contained: it has no network or storage. It can use the theme's CSS variables, such as --background-color-default, --text-color-default, --text-color-muted and --border-color-default, and answers with parent.postMessage({type:"a2ui:action",action:"name",context:{}},"*").
In the result, "repairs" lists slips that were put right, and "problems" errors on the page that you should fix.`,
		schema: `{"type":"object","required":["surface_id","component"],"properties":{
			"surface_id":{"type":"string","description":"A stable slug, such as \"results\""},
			"component":{"type":"object","additionalProperties":true,"description":"The root component"},
			"title":{"type":"string","description":"The tab's label"},
			"target":{"type":"string","enum":["canvas","inline"],"description":"canvas (the default) is a lasting tab; inline sits in the conversation, for questions"},
			"wait":{"type":"boolean","description":"Also wait for the user's answer, as wait_for_user does"}}}`,
	}
}

func render(ctx context.Context, c *call) (result, error) {
	draw, err := surface.Parse(c.args)
	if err != nil {
		return result{}, err
	}
	sources, err := c.checkFiles(draw.ImageFiles(), draw.Data())
	if err != nil {
		return result{}, err
	}
	link, err := c.link()
	if err != nil {
		return result{}, err
	}
	drawn, err := c.session.Draw(c.audience, draw)
	if err != nil {
		return result{}, err
	}
	r := c.drawn(ctx, drawn, link, draw.Repairs, sources)
	if draw.Wait {
		var wait session.Wait
		if c.audience == session.Shell {
			wait.Surface = drawn.ID // several scripts may be asking at once
		}
		if r.text, err = c.wait(ctx, wait, c.client.maxWait); err != nil && c.audience == session.Shell {
			return result{}, err
		} else if err != nil {
			r.text = "The surface is drawn, but waiting failed: " + err.Error()
		}
	}
	return r, nil
}

// drawn shows a new revision to the user, and returns the result that says so.
func (c *call) drawn(ctx context.Context, f session.Surface, link string, repairs []string, sources []tables.Report) result {
	c.desk.Show()
	r := result{about: f.ID, fields: jsonx.Object{}.
		With("surface_id", f.ID).
		With("revision", f.Revision).
		With("painted", c.session.AwaitPaint(ctx, f)).
		Unless("page", link)}
	if len(sources) > 0 {
		r.fields = r.fields.With("sources", sources)
	}
	if len(repairs) > 0 {
		r.fields = r.fields.With("repairs", repairs)
	}
	return r
}

func closeTool() tool {
	return tool{
		name: "close_ui", title: "Close a surface", display: true, readOnly: true, run: closeSurface,
		description: "Remove a surface that render_ui drew.",
		schema:      `{"type":"object","required":["surface_id"],"properties":{"surface_id":{"type":"string"}}}`,
	}
}

func closeSurface(_ context.Context, c *call) (result, error) {
	id, err := surface.ParseID("close_ui", c.args)
	if err == nil {
		err = c.session.CloseSurface(id)
	}
	return result{fields: jsonx.Object{}.With("surface_id", id).With("closed", true)}, err
}
