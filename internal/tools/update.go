package tools

import (
	"context"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

func updateTool() Definition {
	return Definition{
		Name: "update_ui", Title: "Change a surface", Display: true, ReadOnly: true, run: update,
		Description: `Change components of a surface by their "id", without sending the rest again. All updates apply, in order, or none.`,
		Schema: `{"type":"object","required":["surface_id"],"properties":{
			"surface_id":{"type":"string"},
			"updates":{"type":"array","items":{"type":"object","required":["id"],"properties":{
				"id":{"type":"string"},
				"set":{"type":"object","additionalProperties":true,"description":"Fields to replace; null removes one"},
				"append":{"type":"array","items":{"anyOf":[{"type":"object","additionalProperties":true},{"type":"string"}]},"description":"Rows, list items, children, or lines of a text or log to add"},
				"remove":{"type":"boolean"}}}},
			"replies":{"type":"array","description":"Answers to the user's comments","items":{"type":"object","required":["comment"],"properties":{
				"comment":{"type":"string","description":"Its id"},"text":{"type":"string"},"resolved":{"type":"boolean"}}}}}}`,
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
	if u.OnlyReplies() {
		return c.reply(u, link)
	}
	var revision surface.Revision
	var found Findings
	var drawn session.Surface
	revise := func() (err error) {
		drawn, err = c.Session.Revise(c.Audience, u.ID, func(t surface.Tree) (_ surface.Revision, err error) {
			if revision, err = u.Revise(t); err != nil {
				return revision, err
			}
			found, err = c.checkFiles(ctx, u.ID, t, revision.Tree)
			return revision, err
		})
		return err
	}
	if len(u.Replies) > 0 {
		err = c.Reviews.Reply(u.ID, u.Replies, revise)
	} else {
		err = revise()
	}
	if err != nil {
		return result{}, err
	}
	return c.drawn(ctx, drawn, link, revision.Repairs, found), nil
}

// reply answers comments and changes nothing else, so the surface keeps its revision, and may even be closed.
func (c *call) reply(u *surface.Update, link string) (result, error) {
	if err := c.Reviews.Reply(u.ID, u.Replies, nil); err != nil {
		return result{}, err
	}
	c.Page.Show()
	fields := jsonx.Object{}.With("surface_id", u.ID)
	if f, _, err := c.Session.Read(u.ID); err == nil {
		fields = fields.With("revision", f.Revision)
	}
	return result{about: u.ID, fields: fields.With("replied", len(u.Replies)).Unless("page", link)}, nil
}
