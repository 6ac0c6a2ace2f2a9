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

// An Entry is one item of the timeline, as the page sees it.
type Entry struct {
	Kind string `json:"kind"`
	Seq  int64  `json:"seq"`
	// At is in milliseconds since the epoch.
	At int64 `json:"at"`
	// From names the extension that wrote it.
	From string `json:"from,omitempty"`
	// About is the id of the extension whose trouble a notice reports. Its text goes on from the name in From.
	About string `json:"about,omitempty"`

	// Of a message:

	Origin  string           `json:"origin,omitempty" ts:"'typed'|'button'|'form'|'html'|'chart'|'review'|'extension'|'hook'|'app'"`
	Summary string           `json:"summary,omitempty"`
	Details []surface.Detail `json:"details,omitempty"`
	State   State            `json:"state,omitempty"`
	Reason  Reason           `json:"reason,omitempty"`
	// After is the latest seq when the agent took it, if that was not its own.
	After int64 `json:"after,omitempty"`
	// Redelivered is set if the agent has, or may have, seen it before.
	Redelivered bool     `json:"redelivered,omitempty"`
	Source      *Source  `json:"source,omitempty"`
	Audience    Audience `json:"audience,omitempty"`
	Images      []Image  `json:"images,omitempty"`
	// Local marks one that was not for the agent.
	Local bool `json:"local,omitempty"`

	// Of a notice:

	Level string `json:"level,omitempty" ts:"'info' | 'warning' | 'error'"`
	Text  string `json:"text,omitempty"`

	// Of the kinds that a chat adds, which may also have Text:

	Data json.RawMessage `json:"data,omitempty"`
	// Live is set while text is coming, the tool is running or the question is open.
	Live bool `json:"live,omitempty"`
	// Interrupted is set if it was live when its turn was stopped, or when the agent or Easel ended.
	Interrupted bool `json:"interrupted,omitempty"`
}

// A Source is the control that a message came from.
type Source struct {
	Surface  string `json:"surface"`
	Key      string `json:"key"`
	Revision int    `json:"revision"`
	// Lead quotes what a question asked, for when it has changed or gone.
	Lead []surface.Passage `json:"lead,omitempty"`
}

// An entry is an [Entry] with what the page does not see. It is stored as its JSON.
type entry struct {
	Entry
	// Body and Envelope are what the agent reads. An empty Body stands for the summary.
	Body     string          `json:"body,omitempty"`
	Envelope json.RawMessage `json:"envelope,omitempty"`
	// Request is the id under which the page asked for it.
	Request string `json:"request,omitempty"`
	// Sending marks a message that is on its way to the agent.
	Sending bool `json:"sending,omitempty"`
	// Outdated is set if its surface had changed when it was taken, so that it names the revision that the user saw.
	Outdated bool `json:"outdated,omitempty"`
	// Confirmed is set if the user sent it knowing that its question had changed.
	Confirmed bool `json:"confirmed,omitempty"`
	// Approval is set if it approves an agent's plan, which it does once and only as that was shown.
	Approval bool `json:"approval,omitempty"`
	// Files and Command are those of a [Typed].
	Files   []string `json:"files,omitempty"`
	Command bool     `json:"command,omitempty"`

	// with is stored in the commit that adds the entry.
	with []store.Record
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
	if e.State == Waiting || e.Sending {
		e.State, e.Reason = Held, cmp.Or(e.Reason, ReasonRestart)
		e.Redelivered, e.Sending = e.Redelivered || e.Sending, false
	}
	e.Live, e.Interrupted = false, e.Live || e.Interrupted
	// In format 1, only its messages tell how far the revisions of a closed surface had come.
	if id := e.surface(); id != "" && s.surfaces[id] == nil && s.closed[id].Revision < e.Source.Revision {
		s.closed[id] = Surface{ID: id, Revision: e.Source.Revision}
	}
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
	return s.saveWith(nil, entries)
}

// saveWith is save with more records in the same commit.
func (s *Session) saveWith(records []store.Record, entries []entry) error {
	for _, e := range entries {
		records = append(records, e.record())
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
		if !e.Sending || e.State == Delivered {
			s.publish(entryChanged.Event(e.Entry))
		}
	}
	s.wake()
}

// A Notice is something that Easel or an extension tells the user.
type Notice struct {
	Level, Text string
	// From names the extension that says it.
	From string
	// About is as in [Entry].
	About string
	// Ephemeral keeps it out of the store, so that it lasts only as long as the process.
	Ephemeral bool
}

// Notify adds a notice to the timeline. One that cannot be stored is still shown.
func (s *Session) Notify(n Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.stamp(entry{Entry: Entry{Kind: KindNotice, Level: n.Level, Text: n.Text, From: n.From, About: n.About}})
	if n.Ephemeral || s.save(e) != nil {
		s.apply(e)
	}
}
