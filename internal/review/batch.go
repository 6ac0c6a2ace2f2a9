package review

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/surface"
)

// Headline starts the message that carries a batch, whose JSON fills the rest of that line.
const Headline = "[canvas: review] "

const commentHint = "The user wants answers, not edits. Reply with update_ui's replies, and change nothing unless a comment says so."

// A Batch is what the agent reads of a review.
type Batch struct {
	Verdict  Verdict `json:"verdict"`
	Note     string  `json:"note,omitempty"`
	Comments []Sent  `json:"comments"`
	// Stale is set if the files had changed since the user saw them.
	Stale bool `json:"stale,omitempty"`
	// Hidden has the private files of a diff that the user did not see.
	Hidden []string `json:"hidden,omitempty"`
	Hint   string   `json:"hint,omitempty"`
}

// A Sent is a comment as the agent reads it.
type Sent struct {
	ID      string `json:"id"`
	ReplyTo string `json:"reply_to,omitempty"`
	Location
	Body
}

// A Location tells the agent what a thread is about.
type Location struct {
	Component string `json:"component,omitempty"`
	Path      string `json:"path,omitempty"`
	Side      string `json:"side,omitempty"`
	// Line is where it is in the files as they are now, unless it is outdated.
	Line     int      `json:"line,omitempty"`
	EndLine  int      `json:"end_line,omitempty"`
	Row      int      `json:"row,omitempty"`
	X        *float64 `json:"x,omitempty"`
	Y        *float64 `json:"y,omitempty"`
	Route    string   `json:"route,omitempty"`
	Element  string   `json:"element,omitempty"`
	Quote    string   `json:"quote,omitempty"`
	Outdated bool     `json:"outdated,omitempty"`
}

// A located is a thread in a scene.
type located struct {
	*thread
	Standing
}

// locate returns some threads in reading order.
func (sc *scene) locate(r *review, wanted func(*thread) bool) (all []located) {
	for _, t := range r.threads {
		if wanted(t) {
			all = append(all, located{t, sc.standing(r, t)})
		}
	}
	slices.SortStableFunc(all, func(a, b located) int { return slices.Compare(a.order(), b.order()) })
	return all
}

func (t located) order() []int {
	if t.Order != nil {
		return t.Order
	}
	return t.place().Order
}

func (t located) place() Place {
	if places := slices.Concat(t.Places, t.Origins); len(places) > 0 {
		return places[0]
	}
	return Place{}
}

func (t located) location() Location {
	if len(t.Marks) == 0 {
		return Location{}
	}
	m, p := t.Marks[0], t.place()
	l := Location{Path: cmp.Or(t.Renamed, p.Path, m.Path), Side: p.Side, Row: m.Row, Quote: t.Quote, Outdated: t.Outdated}
	if p.Since > 0 && p.Side == "old" {
		// That was the new side when it was reviewed.
		l.Side = "new"
	}
	if !m.Part.Unnumbered {
		l.Line = p.Line
		if p.EndLine > p.Line {
			l.EndLine = p.EndLine
		}
	}
	if p.Row != "" && !t.Outdated {
		l.Row = p.Order[1]
	}
	if p.Pin != nil {
		l.X, l.Y, l.Route, l.Element = &p.Pin.X, &p.Pin.Y, p.Pin.Route, p.Pin.Element
	}
	if l.Path == "" || p.Pin != nil || p.Row != "" {
		l.Component = m.Label
	}
	return l
}

// label names a location in the timeline.
func (l Location) label() string {
	name := cmp.Or(l.Component, "Comment")
	if l.Path != "" {
		name = filepath.Base(l.Path)
	}
	if n := cmp.Or(l.Line, l.Row); n > 0 {
		return name + ":" + strconv.Itoa(n)
	}
	return name
}

// message words a batch for the agent and for the timeline.
func (b Batch) message(surfaceID string, revision int) surface.Message {
	const mostDetails, detailBytes = 10, 300
	m := surface.Message{
		Summary:  map[Verdict]string{Approve: "Approved", Changes: "Requested changes"}[b.Verdict],
		Headline: Headline + string(jsonx.Marshal(b)),
		Envelope: jsonx.Marshal(jsonx.Object{}.With("surface_id", surfaceID).With("revision", revision)),
	}
	count := english.Plural(len(b.Comments), "comment", "")
	switch {
	case m.Summary == "" && len(b.Comments) == 0:
		m.Summary = "Sent a note"
	case m.Summary == "":
		m.Summary = "Sent " + count
	case len(b.Comments) > 0:
		m.Summary += ", with " + count
	}
	if b.Stale {
		m.Summary += " (the files had changed)"
	}
	if b.Note != "" {
		m.Details = append(m.Details, surface.Detail{Label: "Note", Value: b.Note})
	}
	for i, c := range b.Comments {
		if i == mostDetails {
			m.Details = append(m.Details, surface.Detail{Label: "And", Value: fmt.Sprintf("%d more", len(b.Comments)-i)})
			break
		}
		text := c.Text
		if text == "" && c.Suggestion != nil {
			text = "Suggested: " + *c.Suggestion
		}
		m.Details = append(m.Details, surface.Detail{Label: c.label(), Value: excerpt.Start(cmp.Or(text, "A picture"), detailBytes)})
	}
	return m
}
