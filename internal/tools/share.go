package tools

import (
	"context"

	"github.com/easel/easel/internal/extension/install"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
)

func sharingTools() []Definition {
	return []Definition{{
		Name: "share_extension", Title: "Share an extension", run: withArgs(shareExtension),
		Description: "Publish an extension's files as a gist, secret unless public. Sharing again updates it.",
		Schema:      `{"type":"object","required":["name"],"properties":{"name":{"type":"string"},"public":{"type":"boolean"}}}`,
	}, {
		Name: "install_extension", Title: "Install an extension", run: withArgs(installExtension),
		Description: "Install from a gist URL, a git URL[#ref:folder] or a local folder, once the user agrees. force replaces one of that name.",
		Schema: `{"type":"object","required":["source"],"properties":{"source":{"type":"string"},
			"location":{"type":"string","enum":["user","project","session"],"description":"user by default"},"name":{"type":"string"},"force":{"type":"boolean"}}}`,
	}}
}

type shareArgs struct {
	Name   string
	Public bool
}

func shareExtension(ctx context.Context, c *call, args shareArgs) (result, error) {
	parcel, shared, err := c.Host.Share(ctx, args.Name, args.Public)
	if err != nil {
		return result{}, err
	}
	fields := jsonx.Members(shared).With("files", parcel.Paths())
	if len(parcel.Skipped) > 0 {
		fields = fields.With("skipped", parcel.Skipped)
	}
	return result{fields: fields}, nil
}

type installArgs struct {
	Source, Location, Name string
	Force                  bool
}

func installExtension(ctx context.Context, c *call, args installArgs) (result, error) {
	req := install.Request{Source: args.Source, Location: args.Location, Name: args.Name, Force: args.Force}
	p, err := c.Host.Installs.Propose(ctx, req, c.Audience)
	if err != nil {
		return result{}, err
	}
	next := "Nothing runs until the user agrees, on the page that `easel open` opens or with `easel ext install --pending`."
	if c.Audience == session.Agent {
		next += " Ask them to, and never do it for them. Their decision comes as a message."
	}
	return result{fields: jsonx.Object{}.With("id", p.ID).With("status", "awaiting_consent").With("origin", p.Origin).With("next", next)}, nil
}
