package exthost

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// maxAttachedBytes bounds what extensions add to the user's next message.
const maxAttachedBytes = 64 << 10

// guests is the session as extensions see it.
type guests struct{ *Host }

func (g guests) Log(e extension.LogEntry) error {
	// Storing brings the session into being, and `easel open` must find a running one served.
	if !e.Ephemeral {
		if _, err := g.cfg.Page.Origin(); err != nil {
			return err
		}
	}
	return g.cfg.Session.Notify(session.Notice{Level: e.Level, Text: e.Message, From: e.ExtensionName, Ephemeral: e.Ephemeral})
}

func (g guests) Send(m extension.Message) (string, error) {
	if _, err := g.cfg.Page.Origin(); err != nil {
		return "", err
	}
	envelope := jsonx.Object{}.With("source", "extension").With("extensionId", m.ExtensionID)
	sent := session.Sent{From: m.ExtensionName, Summary: cmp.Or(m.DisplayPrompt, m.Prompt), Body: m.Prompt}
	if sent.Summary != m.Prompt {
		sent.Details = append(sent.Details, surface.Detail{Label: "Prompt", Value: m.Prompt})
	}
	for i, a := range m.Attachments {
		a, err := g.asFile(a)
		if err != nil {
			return "", err
		}
		m.Attachments[i] = a
		sent.Details = append(sent.Details, surface.Detail{Label: "Attached", Value: cmp.Or(a.DisplayName, a.Path, a.FilePath, a.Type)})
	}
	if len(m.Attachments) > 0 {
		envelope = envelope.With("attachments", m.Attachments)
	}
	sent.Envelope = jsonx.Marshal(envelope)
	sent.Looping = g.chat != nil && g.chat.Looping(m.ExtensionID, m.ExtensionName)
	seq, err := g.cfg.Session.Send(sent)
	return strconv.FormatInt(seq, 10), err
}

// asFile saves a blob in the workspace, where any agent can read it and its bytes cost no tokens until then.
func (h *Host) asFile(a extension.Attachment) (extension.Attachment, error) {
	if a.Type != "blob" {
		return a, nil
	}
	data, err := base64.StdEncoding.DecodeString(a.Data)
	if err != nil {
		return a, fault.New(fault.InvalidArgument, "A blob attachment's data must be base64: %v.", err)
	}
	dir := filepath.Join(h.Extensions.Scopes().Workspace(), "attachments")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return a, err
	}
	pattern := "blob-*"
	if suffixes, _ := mime.ExtensionsByType(a.MIMEType); len(suffixes) > 0 {
		pattern += suffixes[len(suffixes)-1]
	}
	f, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return a, err
	}
	_, err = f.Write(data)
	a.Type, a.Path, a.Data = "file", f.Name(), ""
	return a, errors.Join(err, f.Close())
}

func (g guests) Attach(extensionID string, attachments json.RawMessage) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	size := len(attachments)
	for _, r := range g.attached {
		size += len(r.Text)
	}
	if size > maxAttachedBytes {
		return fault.New(fault.LimitExceeded, "At most %d kB can wait for the user's next message. Attach a file by its path.", maxAttachedBytes>>10)
	}
	g.attached = append(g.attached, extension.HookText{ExtensionID: extensionID, Text: "Attached to the user's message: " + string(attachments)})
	text := fmt.Sprintf("%s attached something to your next message.", extensionID)
	return g.cfg.Session.Notify(session.Notice{Level: session.Info, Text: text, Ephemeral: true})
}

func (g guests) Abort() error {
	if g.chat != nil {
		g.chat.Stop()
		return nil
	}
	return errors.New("session.abort is not supported here: Easel cannot stop an agent that runs in a terminal")
}

func (g guests) History() []extension.Event {
	if g.chat != nil {
		return g.chat.History()
	}
	var events []extension.Event
	for _, m := range g.cfg.Session.Delivered() {
		event := UserMessage(m, m.Text)
		event.ID, event.Timestamp = strconv.FormatInt(m.Seq, 10), time.UnixMilli(m.At).UTC()
		events = append(events, event)
	}
	return events
}

func (g guests) Changed(change extension.Change) {
	if change.List {
		g.publishExtensions()
	}
	if change.Commands && g.chat != nil {
		g.chat.CommandsChanged()
	}
	if change.SystemMessage {
		g.briefings.Add(1)
	}
	if g.cfg.Changed != nil {
		g.cfg.Changed(change)
	}
}
