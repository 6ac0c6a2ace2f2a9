package session

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

const entryKind = "entry"

// The kinds of [Entry].
const (
	KindMessage = "message"
	KindNotice  = "notice"
)

// The levels of a notice.
const (
	Info    = "info"
	Warning = "warning"
	Error   = "error"
)

// An Entry is one item of the timeline, as the page sees it. ui/src/wire.ts describes the fields.
type Entry struct {
	Kind string `json:"kind"`
	Seq  int64  `json:"seq"`
	At   int64  `json:"at"`
	// From names the extension that wrote it.
	From string `json:"from,omitempty"`

	// Of a message:
	Origin      string           `json:"origin,omitempty"`
	Summary     string           `json:"summary,omitempty"`
	Details     []surface.Detail `json:"details,omitempty"`
	State       State            `json:"state,omitempty"`
	Reason      string           `json:"reason,omitempty"`
	After       int64            `json:"after,omitempty"`
	Redelivered bool             `json:"redelivered,omitempty"`
	Source      *Source          `json:"source,omitempty"`
	Audience    Audience         `json:"audience,omitempty"`
	Images      []Image          `json:"images,omitempty"`
	// Local marks one that was not for the agent.
	Local bool `json:"local,omitempty"`

	// Of a notice:
	Level string `json:"level,omitempty"`
	Text  string `json:"text,omitempty"`

	// Of the kinds that a chat adds, which may also have Text:
	Data        json.RawMessage `json:"data,omitempty"`
	Live        bool            `json:"live,omitempty"`
	Interrupted bool            `json:"interrupted,omitempty"`
}

// A Source is the control that a message came from.
type Source struct {
	Surface  string `json:"surface"`
	Key      string `json:"key"`
	Revision int    `json:"revision"`
}

// An entry is an [Entry] with what the page does not see. It is stored as its JSON.
type entry struct {
	Entry
	// Body and Envelope are what the agent reads. An empty Body stands for the summary.
	Body     string          `json:"body,omitempty"`
	Envelope json.RawMessage `json:"envelope,omitempty"`
	// Request is the id under which the page asked for it.
	Request string `json:"request,omitempty"`
	// Sending marks a waiting message that is on its way to the agent.
	Sending bool `json:"sending,omitempty"`
	// Files and Command are those of a [Typed].
	Files   []string `json:"files,omitempty"`
	Command bool     `json:"command,omitempty"`
}

func (e *entry) record() store.Record {
	return store.Record{Kind: entryKind, ID: strconv.FormatInt(e.Seq, 10), Data: jsonx.Marshal(e)}
}

type timeline struct {
	entries     []*entry // by seq
	undelivered []*entry // the waiting and held messages, by seq
	requests    map[string]bool
	lastMessage int64
}

func bySeq(e *entry, seq int64) int { return cmp.Compare(e.Seq, seq) }

func (t *timeline) find(seq int64) *entry {
	if i, ok := slices.BinarySearchFunc(t.entries, seq, bySeq); ok {
		return t.entries[i]
	}
	return nil
}

// put adds an entry, or replaces the one with its seq.
func (t *timeline) put(e *entry) {
	t.entries = place(t.entries, e, true)
	if e.Kind != KindMessage {
		return
	}
	t.undelivered = place(t.undelivered, e, e.State == Waiting || e.State == Held)
	t.lastMessage = max(t.lastMessage, e.Seq)
	if e.Request != "" {
		t.requests[e.Request] = true
	}
}

// place makes a list that is ordered by seq have e, or not have it.
func place(list []*entry, e *entry, wanted bool) []*entry {
	switch i, found := slices.BinarySearchFunc(list, e.Seq, bySeq); {
	case found && wanted:
		list[i] = e
	case found:
		return slices.Delete(list, i, i+1)
	case wanted:
		return slices.Insert(list, i, e)
	}
	return list
}

func (s *Session) loadEntry(data []byte) error {
	var e entry
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	// This is not written back, since every later start would come to the same.
	if e.State == Waiting {
		e.State, e.Reason = Held, ReasonRestart
		e.Redelivered, e.Sending = e.Redelivered || e.Sending, false
	}
	e.Live, e.Interrupted = false, e.Live || e.Interrupted
	s.timeline.put(&e)
	s.seq = max(s.seq, e.Seq)
	return nil
}

// stamp makes an entry the next of the timeline.
func (s *Session) stamp(e entry) entry {
	e.Seq, e.At = s.seq+1, time.Now().UnixMilli()
	return e
}

// save commits new or changed entries, and then applies them.
func (s *Session) save(entries ...entry) error {
	if len(entries) == 0 {
		return nil
	}
	records := make([]store.Record, len(entries))
	for i, e := range entries {
		records[i] = e.record()
	}
	if err := s.store.Commit(records...); err != nil {
		return err
	}
	s.apply(entries...)
	return nil
}

func (s *Session) apply(entries ...entry) {
	for _, e := range entries {
		s.timeline.put(&e)
		s.seq = max(s.seq, e.Seq)
		if !e.Sending {
			s.publish(event("entry", jsonx.Marshal(e.Entry)))
		}
	}
	s.wake()
}

// A Notice is something that Easel or an extension tells the user.
type Notice struct {
	Level, Text string
	// From names the extension that says it.
	From string
	// Ephemeral keeps it out of the store, so that it lasts only as long as the process.
	Ephemeral bool
}

// Notify adds a notice to the timeline.
func (s *Session) Notify(n Notice) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.stamp(entry{Entry: Entry{Kind: KindNotice, Level: n.Level, Text: n.Text, From: n.From}})
	if n.Ephemeral {
		s.apply(e)
		return nil
	}
	return s.save(e)
}
