package exthost

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/session"
)

// An Agent is the way to the agent, as extensions use it. Its methods but Tell are those of [extension.Host].
type Agent interface {
	Send(extension.Message) (id string, err error)
	Attach(extensionID string, attachments json.RawMessage) error
	// Tell has the agent learn how an extension is doing, with whatever it is sent next.
	Tell(extensionID, text string)
	Abort() error
	History() []extension.Event
	AgentState() extension.AgentState
	Query(ctx context.Context, question string, chunk func(string)) (answer string, err error)
}

// SetAgent connects the extensions to the agent. Call it before [Host.Start].
func (h *Host) SetAgent(a Agent) { h.runtime.Agent = a }

// runtimeHost is the session as the extension runtime sees it.
type runtimeHost struct {
	Agent
	host *Host
}

func (r *runtimeHost) Log(e extension.LogEntry) error {
	if !e.Ephemeral {
		if err := r.host.Serve(); err != nil {
			return err
		}
	}
	r.host.cfg.Session.Notify(session.Notice{Level: e.Level, Text: e.Message, From: e.ExtensionName, Ephemeral: e.Ephemeral})
	return nil
}

// Report stores nothing, so that a crash alone starts no page.
func (r *runtimeHost) Report(t extension.Trouble) {
	r.host.cfg.Session.Notify(session.Notice{Level: t.Level, Text: t.Message, From: t.ExtensionName, About: t.ExtensionID, Ephemeral: true})
	r.Tell(t.ExtensionID, "It "+t.Message)
}

func (r *runtimeHost) Ask(ctx context.Context, d extension.Dialog) (any, error) {
	fields, err := dialog.Fields(gjson.ParseBytes(d.Schema))
	if err != nil {
		return nil, err
	}
	asker := dialog.Asker{Name: d.ExtensionName, Extension: d.ExtensionID}
	return r.host.Dialogs.Ask(ctx, asker, dialog.Question{Message: d.Message, Fields: fields})
}

func (r *runtimeHost) Changed(change extension.Change) {
	if change.List {
		r.host.publishExtensions()
	}
	if change.Commands {
		r.host.publishCommands()
	}
	if change.SystemMessage {
		r.host.offerVersion.Add(1)
	}
	r.host.cfg.Changed(change)
}

// Serve serves the page. It goes before anything that stores the session, which `easel open` takes to be served.
func (h *Host) Serve() error {
	_, err := h.cfg.Page.Link()
	return err
}

// reveal brings the page before the user.
func (h *Host) reveal() error {
	err := h.Serve()
	if err == nil {
		h.cfg.Page.Show()
	}
	return err
}

// OfferVersion changes whenever the extensions' instructions or canvases do.
func (h *Host) OfferVersion() int64 { return h.offerVersion.Load() }
