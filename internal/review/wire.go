package review

import (
	"github.com/easel/easel/internal/anchor"
	"github.com/easel/easel/internal/document"
	"github.com/easel/easel/internal/session"
)

// Each of these comes for every review and thread after a snapshot, and then when one changes.
const (
	reviewChanged session.Topic[Review] = "review"
	threadChanged session.Topic[Thread] = "thread"
)

// A Review is what a surface has beside its threads. It outlasts the surface.
type Review struct {
	Surface string `json:"surface"`
	Title   string `json:"title"`
	// Seq is its place in the timeline.
	Seq int64 `json:"seq"`
	// Note is the one that has not been sent.
	Note   string   `json:"note,omitempty"`
	Viewed []Viewed `json:"viewed,omitempty"`
	// Rounds are those whose files are still kept, oldest first.
	Rounds []Round `json:"rounds,omitempty"`
}

// Viewed marks a file of a diff for as long as it has this digest.
type Viewed struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// A Verdict is what a batch asks of the agent.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Changes Verdict = "changes"
	// Comments asks for answers, and no edits.
	Comments Verdict = "comment"
)

// A Round is one batch that was sent.
type Round struct {
	// Number counts from 1.
	Number  int     `json:"number"`
	Verdict Verdict `json:"verdict"`
	// At is in milliseconds since the epoch.
	At int64 `json:"at"`
	// Seq is its message's, and Revision the surface's.
	Seq      int64 `json:"seq"`
	Revision int   `json:"revision"`
}

// A Thread is a comment with its replies.
type Thread struct {
	Surface string `json:"surface"`
	// ID is that of its first comment.
	ID string `json:"id"`
	// Origins are where it was made: one place for each component that a selection crosses, or none for the whole surface.
	Origins []Place `json:"origins,omitempty"`
	// Quote is what stood there.
	Quote    string    `json:"quote,omitempty"`
	Comments []Comment `json:"comments"`
	// Addressed is the agent's word that it has dealt with it. Only the user resolves one.
	Addressed bool `json:"addressed,omitempty"`
	Resolved  bool `json:"resolved,omitempty"`
	// Deleted is set in a thread's last event.
	Deleted bool `json:"deleted,omitempty"`
}

// A Body is what a comment says.
type Body struct {
	// Text is markdown.
	Text string `json:"text"`
	// Suggestion is to replace the quote. An empty one removes it.
	Suggestion *string `json:"suggestion,omitempty"`
	// Images are the paths of uploads.
	Images []string `json:"images,omitempty"`
}

// A Comment is one entry of a thread.
type Comment struct {
	// ID is left out of the agent's.
	ID string `json:"id,omitempty"`
	Body
	Agent bool `json:"agent,omitempty"`
	// At is in milliseconds since the epoch, and Revision the surface's at that time.
	At       int64 `json:"at"`
	Revision int   `json:"revision,omitempty"`
	// Seq is that of the message that carries it. One of the user's that has none is a draft.
	Seq int64 `json:"seq,omitempty"`
	// Request is the id under which a page added it.
	Request string `json:"request,omitempty"`
}

func (c Comment) isDraft() bool { return !c.Agent && c.Seq == 0 }

// A Spot is what the user points at in one component. With a key alone, it is the whole component.
type Spot struct {
	Key string `json:"key"`
	// The version and trail are those of a text, diff or html, and the name is that of a file in a diff.
	document.Shown
	document.Name
	// Since is the round that a diff is compared with, whose files are then its old side.
	Since int `json:"since,omitempty"`
	// Line and EndLine are the source's, of a text or diff. Without them, it is the whole file.
	Line    int `json:"line,omitempty"`
	EndLine int `json:"endLine,omitempty"`
	// Selection narrows those lines to some words. In other components, it stands alone.
	Selection *anchor.Selection `json:"selection,omitempty"`
	// Log has the first and last line of a log.
	Log *Offsets `json:"log,omitempty"`
	// Row is the id of a table's row. A new comment may give the row's number in the source instead.
	Row string `json:"row,omitempty"`
	Pin *Pin   `json:"pin,omitempty"`
}

// Offsets are where two lines of a log start.
type Offsets struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// A Pin is a point of a picture, chart, diagram or mock-up.
type Pin struct {
	// X and Y are shares of its width and height, from 0 to 1.
	X float64 `json:"x"`
	Y float64 `json:"y"`
	// Element tells the agent what is there, such as a selector with its text.
	Element string `json:"element,omitempty"`
	// Route is the path of the page that it is on, in a preview.
	Route string `json:"route,omitempty"`
	// Trace is whatever the page needs to find that element again. A pin that has one is followed by the page. Any other
	// holds only while its component stays the same.
	Trace string `json:"trace,omitempty"`
}

// A Place is a spot as the server has found it. Of a selection, it keeps the text and a little of what stands around it.
type Place struct {
	Spot
	// Order gives the reading order, when places are compared by one number after another.
	Order []int `json:"order"`
}

// A Showing is one document that a page shows. A text whose links were followed has one for each trail.
type Showing struct {
	Key string `json:"key"`
	document.Shown
}

// A View is a surface as one page shows it.
type View struct {
	Surface  string `json:"surface"`
	Revision int    `json:"revision"`
	// Shown leaves out the documents that the page has not read, which count as up to date.
	Shown []Showing `json:"shown,omitempty"`
	// Lost has the ids of the threads whose pins the page follows, and cannot find.
	Lost []string `json:"lost,omitempty"`
	// Owner is for the caller to set.
	Owner bool `json:"-"`
}

// A Standing says where a thread is in a view.
type Standing struct {
	// Places has one for each origin. An outdated thread has none, unless it is found in the round that was asked for.
	Places   []Place `json:"places,omitempty"`
	Outdated bool    `json:"outdated,omitempty"`
	// Order is set for an outdated thread whose text has a successor. It says about where the thread would be, for sorting.
	Order []int `json:"order,omitempty"`
	// Renamed is the path that an outdated thread's file has now, if that is another.
	Renamed string `json:"renamed,omitempty"`
	// Apart has the ids of its drafts that were written for an earlier draw, and are sent only if the user includes them.
	Apart []string `json:"apart,omitempty"`
}
