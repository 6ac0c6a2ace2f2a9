package tools

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/turn"
)

func renderTool(mode turn.Mode) Definition {
	var wait string
	if mode == turn.Waiting {
		wait = `"wait":true,`
	}
	return Definition{
		Name: "render_ui", Title: "Draw on the canvas", Display: true, ReadOnly: true, Prominent: true, run: render,
		Description: `Show interactive UI in the user's browser: tables, charts, forms, documents, diffs, logs, custom HTML. Drawing the same surface_id again replaces that surface. To ask the user to choose, draw inline buttons` + mode.Asking() + `.

A component is {"type": ..., fields}, and may have an "id" that keeps its state across draws. Types, with their common fields (? is optional; describe_ui has the rest):
` + surface.Index() + `

Example: {"surface_id":"deploy","target":"inline",` + wait + `"component":{"type":"stack","children":[{"type":"text","content":"Deploy where?"},{"type":"button","label":"Staging","action":"deploy","context":{"env":"staging"}},{"type":"button","label":"Not now","action":"cancel","variant":"secondary"}]}}

A click comes back as [canvas: action] "label", and a form as [canvas: action] {answers}.
html has localStorage but no network (the user must allow a CDN), and answers with parent.postMessage({type:"a2ui:action",action:"name",context:{}},"*").
In the result, "repairs" lists slips that were put right, and "problems" errors on the page that you should fix.`,
		Schema: `{"type":"object","required":["surface_id","component"],"properties":{
			"surface_id":{"type":"string","description":"A stable slug, such as \"results\""},
			"component":{"type":"object","additionalProperties":true,"description":"The root component"},
			"title":{"type":"string","description":"The tab's label"},
			"target":{"type":"string","enum":["canvas","inline"],"description":"canvas (the default) is a lasting tab; inline sits in the conversation, for questions"},
			"wait":{"type":"boolean","description":"Also wait for the user's answer, as wait_for_user does"},
			"review":{"type":"boolean","description":"Ask the user to approve a plan, diff or mock-up, or request changes. Their comments come back as one [canvas: review] message"}}}`,
	}
}

func render(ctx context.Context, c *call) (result, error) {
	draw, found, err := c.Prepare(ctx, c.args)
	if err != nil {
		return result{}, err
	}
	link, err := c.link()
	if err != nil {
		return result{}, err
	}
	drawn, err := c.Session.Draw(c.Audience, draw)
	if err != nil {
		return result{}, err
	}
	r := c.drawn(ctx, drawn, link, draw.Repairs, found)
	if directed := c.direct(ctx, &r, draw.Wait); draw.Wait && !directed {
		var wait session.Wait
		if c.Audience == session.Shell {
			wait.Surface, wait.Revision = drawn.ID, drawn.Revision // several scripts may be asking at once
		}
		if r.text, err = c.wait(ctx, wait, c.Agent.MaxWait); err != nil && c.Audience == session.Shell {
			return result{}, err
		} else if err != nil {
			r.text = "The surface is drawn, but waiting failed: " + err.Error()
		} else if c.delivery != nil && answersOthers(c.delivery.Messages, drawn.ID) {
			r.fields = r.fields.With("note", "What follows is from another surface. This one has no answer yet: call wait_for_user for it.")
		}
	}
	return r, nil
}

// Prepare reads render_ui's arguments, checks the files that they name, and reports on those.
func (s *Service) Prepare(ctx context.Context, arguments json.RawMessage) (draw *surface.Draw, found Findings, err error) {
	if draw, err = surface.Parse(arguments, s.Files.Base); err != nil {
		return nil, Findings{}, err
	}
	if found, err = s.checkFiles(ctx, draw.ID, surface.Tree{}, draw.Root); err != nil {
		return nil, Findings{}, err
	}
	draw.Content = s.contentOf(draw.Root, found.Sources)
	return draw, found, nil
}

// contentOf returns a digest that changes with the files and documents that a tree quotes, or "" if there are none.
func (s *Service) contentOf(t surface.Tree, sources []any) string {
	var states []byte
	for _, file := range t.Quoted() {
		if info := s.Files.From(file.Dir).Stat(file.Path); info != nil {
			states = fmt.Appendln(states, info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, report := range sources {
		if v, ok := report.(document.Versioned); ok {
			states = fmt.Appendln(states, v.Version())
		}
	}
	if states == nil {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256(states))
}

// answersOthers reports whether there are clicks among the messages, and none of them on one surface.
func answersOthers(messages []session.Message, id string) bool {
	clicks := slices.DeleteFunc(slices.Clone(messages), func(m session.Message) bool { return m.Source == nil })
	return len(clicks) > 0 && !slices.ContainsFunc(clicks, func(m session.Message) bool { return m.Source.Surface == id })
}

// Findings are the reports on a tree's sources, and the notes on what its tables and charts skip, merge or assume
// and on what its frames wait for.
type Findings struct {
	Sources []any
	Notes   []string
}

// checkFiles looks at the images, data and documents that a tree names anew, before anything is committed, and reports
// on its sources. What it named before is left out, so that a file which is gone blocks no update.
func (s *Service) checkFiles(ctx context.Context, id string, before, after surface.Tree) (Findings, error) {
	known := before.Images()
	for _, image := range after.Images() {
		if slices.Contains(known, image) {
			continue
		}
		if err := s.Files.From(image.Dir).CheckImage(image.Path); err != nil {
			return Findings{}, err
		}
	}
	data, err := s.Tables.Check(before, after)
	if err != nil {
		return Findings{}, err
	}
	reports, err := s.Documents.Check(ctx, before, after)
	if err != nil {
		return Findings{}, err
	}
	notes, err := s.Frames.Check(ctx, id, after.Since(before), reports)
	for _, report := range data.Reports {
		reports = append(reports, report)
	}
	return Findings{reports, slices.Concat(data.Notes, notes)}, err
}

// drawn shows a new revision to the user, and returns the result that says so.
func (c *call) drawn(ctx context.Context, f session.Surface, link string, repairs []string, found Findings) result {
	c.Page.Show()
	r := result{about: f.ID, fields: jsonx.Object{}.
		With("surface_id", f.ID).
		With("revision", f.Revision).
		With("painted", c.Session.AwaitPaint(ctx, f)).
		Unless("page", link)}
	if len(found.Sources) > 0 {
		r.fields = r.fields.With("sources", found.Sources)
	}
	if len(found.Notes) > 0 {
		r.fields = r.fields.With("notes", found.Notes)
	}
	if len(repairs) > 0 {
		r.fields = r.fields.With("repairs", repairs)
	}
	return r
}

func closeTool() Definition {
	return Definition{
		Name: "close_ui", Title: "Close a surface", Display: true, ReadOnly: true, run: closeSurface,
		Description: "Remove a surface that render_ui drew.",
		Schema:      `{"type":"object","required":["surface_id"],"properties":{"surface_id":{"type":"string"}}}`,
	}
}

func closeSurface(_ context.Context, c *call) (result, error) {
	id, err := surface.ParseID("close_ui", c.args)
	if err == nil {
		err = c.Session.CloseSurface(id)
	}
	return result{fields: jsonx.Object{}.With("surface_id", id).With("closed", true)}, err
}
