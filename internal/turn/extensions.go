package turn

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// maxAttachedBytes bounds what extensions add to the user's next message.
const maxAttachedBytes = 64 << 10

// Send queues an extension's message, and returns its id.
func (d *Dispatcher) Send(m extension.Message) (string, error) {
	envelope := jsonx.Object{}.With("source", "extension").With("extensionId", m.ExtensionID)
	sent := session.Sent{Origin: session.OriginExtension, From: m.ExtensionName, Summary: cmp.Or(m.DisplayPrompt, m.Prompt), Body: m.Prompt}
	if sent.Summary != m.Prompt {
		sent.Details = append(sent.Details, surface.Detail{Label: "Prompt", Value: m.Prompt})
	}
	for i, a := range m.Attachments {
		a, err := d.asFile(a)
		if err != nil {
			return "", err
		}
		m.Attachments[i] = a
		sent.Details = append(sent.Details, surface.Detail{Label: "Attached", Value: cmp.Or(a.DisplayName, a.Path, a.FilePath, a.Type)})
	}
	if len(m.Attachments) > 0 {
		envelope = envelope.With("attachments", m.Attachments)
	}
	sent.Envelope, sent.Looping = jsonx.Marshal(envelope), d.looping(m.ExtensionID, m.ExtensionName)
	if sent.Looping {
		d.Host.Extensions.Note(m.ExtensionID, "it is paused for sending in a loop; its messages are held until the user lets them go")
	}
	seq, err := d.enqueue(sent)
	return strconv.FormatInt(seq, 10), err
}

func (d *Dispatcher) enqueue(m session.Sent) (int64, error) {
	if err := d.Host.Serve(); err != nil {
		return 0, err
	}
	return d.Session.Send(m)
}

// asFile saves a blob in the workspace.
func (d *Dispatcher) asFile(a extension.Attachment) (extension.Attachment, error) {
	if a.Type != "blob" {
		return a, nil
	}
	data, err := base64.StdEncoding.DecodeString(a.Data)
	if err != nil {
		return a, fault.New(fault.InvalidArgument, "A blob attachment's data must be base64: %v.", err)
	}
	a.Type, a.Data = "file", ""
	a.Path, err = d.Host.Save("attachments", "blob-*"+exthost.Suffix(a.MIMEType), data)
	return a, err
}

// Attach keeps an extension's attachments for the next message that the user types.
func (d *Dispatcher) Attach(extensionID string, attachments json.RawMessage) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	size := len(attachments)
	for _, n := range d.notes {
		if n.needs == typedMessage {
			size += len(n.text)
		}
	}
	if size > maxAttachedBytes {
		return fault.New(fault.LimitExceeded, "At most %d kB can wait for the user's next message. Attach a file by its path.",
			maxAttachedBytes>>10)
	}
	text := label(extension.HookText{ExtensionID: extensionID, Text: "Attached to the user's message: " + string(attachments)})
	d.notes = append(d.notes, note{text: text, needs: typedMessage})
	d.Session.Notify(session.Notice{Level: session.Info, Text: extensionID + " attached something to your next message.", Ephemeral: true})
	return nil
}

// Tell has the agent learn how an extension is doing. Only the latest word on each waits, however often it crashes.
func (d *Dispatcher) Tell(extensionID, text string) {
	const lead = "Easel reports on this extension: "
	block := label(extension.HookText{ExtensionID: extensionID, Text: lead + text})
	start, _, _ := strings.Cut(block, lead)
	d.mu.Lock()
	d.notes = slices.DeleteFunc(d.notes, func(n note) bool { return strings.HasPrefix(n.text, start+lead) })
	d.mu.Unlock()
	d.queue(anyDelivery, []string{block})
}

// Abort stops the agent's turn for an extension.
func (d *Dispatcher) Abort() error {
	if d.Driver == nil {
		return errors.New("session.abort is not supported here: Easel cannot stop an agent that runs in a terminal")
	}
	d.Driver.Stop()
	return nil
}

// History returns the conversation so far, as far as Easel has seen it.
func (d *Dispatcher) History() (events []extension.Event) {
	if d.Driver != nil {
		return d.Driver.History()
	}
	for _, m := range d.Session.Timeline() {
		events = AppendMessage(events, m)
	}
	return events
}

// AppendMessage adds an entry of the timeline to a history, if it is a message that the agent was given.
func AppendMessage(history []extension.Event, m session.Message) []extension.Event {
	if m.State != session.Delivered || m.Audience != session.Agent || m.Local || m.Origin == session.OriginHook {
		return history
	}
	event := userMessage(m, m.Text)
	event.ID, event.Timestamp = strconv.FormatInt(m.Seq, 10), time.UnixMilli(m.At).UTC()
	return append(history, event)
}
