package overview

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/git"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

const (
	// gatherTime is how long changes are gathered, so that a busy session writes its status seldom.
	gatherTime = 100 * time.Millisecond
	// branchTime is how long the branch is taken to stay the same.
	branchTime    = 10 * time.Second
	maxNeedLength = 200
)

// needsChanged tells a session's own pages, which may not see the list.
const needsChanged session.Topic[[]Need] = "needs"

// A Status is what a session tells the list. Releases read each other's, so its fields keep their meaning.
type Status struct {
	Agent  string             `json:"agent,omitempty"`
	State  session.AgentState `json:"state,omitempty"`
	Branch string             `json:"branch,omitempty"`
	Title  string             `json:"title,omitempty"`
	// Needs has the oldest first.
	Needs []Need `json:"needs,omitempty"`
	// Requested is set if the user started it with a command, and so expects to see it.
	Requested bool `json:"requested,omitempty"`
}

// A Need is something that waits for the user.
type Need struct {
	// ID is another each time that something is asked.
	ID   string `json:"id"`
	Kind string `json:"kind" ts:"'question' | 'review' | 'permission'"`
	Text string `json:"text"`
	// Surface is where it is asked, unless that is in the timeline.
	Surface string `json:"surface,omitempty"`
	// Since is in milliseconds since the epoch.
	Since int64 `json:"since"`
}

// A Reporter keeps the status of one running session.
type Reporter struct {
	Session *session.Session
	Store   *store.Store
	// Dir is the working folder, whose branch is reported.
	Dir       string
	Requested bool

	status   Status
	written  []byte
	branchAt time.Time
}

// Run reports until ctx ends, and once more then.
func (r *Reporter) Run(ctx context.Context) {
	_ = json.Unmarshal(r.Store.Status(), &r.status) // the agent's name comes only with its first call
	r.status.Requested = r.Requested
	r.report()
	for ctx.Err() == nil {
		select {
		case <-time.After(gatherTime):
		case <-ctx.Done():
		}
		if time.Since(r.branchAt) > branchTime && ctx.Err() == nil {
			r.status.Branch, r.branchAt = git.Branch(ctx, r.Dir), time.Now()
		}
		select {
		case <-r.report():
		case <-ctx.Done():
		}
	}
	r.report()
}

// report writes the status if it has changed, and returns a channel that is closed when it may have again.
func (r *Reporter) report() <-chan struct{} {
	sum := r.Session.Summary()
	needs := needsOf(sum)
	for i, n := range needs {
		needs[i].Text, needs[i].Since = excerpt.Start(n.Text, maxNeedLength), time.Now().UnixMilli()
		if known := slices.IndexFunc(r.status.Needs, func(old Need) bool { return old.ID == n.ID }); known >= 0 {
			needs[i].Since = r.status.Needs[known].Since
		}
	}
	slices.SortStableFunc(needs, func(a, b Need) int { return cmp.Compare(a.Since, b.Since) })
	if len(needs)+len(r.status.Needs) > 0 {
		needsChanged.Publish(r.Session, needs)
	}
	s := &r.status
	s.Agent, s.State, s.Title, s.Needs = cmp.Or(sum.Agent.Name, s.Agent), sum.Agent.State, sum.Title, needs
	if data := jsonx.Marshal(s); !bytes.Equal(data, r.written) {
		if err := r.Store.SetStatus(data); err != nil {
			slog.Warn("the list of sessions was not told of a change", "error", err)
		} else {
			r.written = data
		}
	}
	return sum.Changed
}

func needsOf(sum session.Summary) []Need {
	needs := []Need{}
	for _, f := range sum.Questions {
		n := Need{ID: fmt.Sprint(f.ID, "@", f.Posed()), Kind: "question", Text: f.Asking(), Surface: f.ID}
		if f.Review {
			n.Kind, n.Text = "review", f.Title
		}
		needs = append(needs, n)
	}
	for _, e := range sum.Live {
		var permission page.Permission
		var asked dialog.Dialog
		switch {
		case e.Kind == page.KindPermission && json.Unmarshal(e.Data, &permission) == nil && permission.Plan == "":
			needs = append(needs, Need{ID: fmt.Sprint(e.Seq), Kind: "permission", Text: permission.Tool.Title})
		case e.Kind == dialog.Kind && json.Unmarshal(e.Data, &asked) == nil:
			needs = append(needs, Need{ID: fmt.Sprint(e.Seq), Kind: "question", Text: asked.Message})
		}
	}
	return needs
}
