package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/verdict"
)

const (
	// claimParameter offers an event's conversation to a server that has none yet. Without it, such a
	// server answers statusUnclaimed.
	claimParameter  = "claim"
	statusUnclaimed = http.StatusConflict

	// headerTime is the longest that a server which has stopped responding holds the agent up.
	headerTime = 2 * time.Second
	// startTime is how long a plugin waits for a server, which its agent starts at about the same time.
	startTime = 3 * time.Second
	// listenTime is the same for [Next], which holds nothing up.
	listenTime = 15 * time.Second
)

// A Client reports to the server that belongs to one agent's process.
type Client struct {
	Agent agents.Agent
	Owner Owner
	// Home is Easel's state folder, and Dir the agent's working folder.
	Home, Dir string
	// Inert has it report nothing, as when the agent is [Nested].
	Inert bool
}

// Send reports an event. Whatever goes wrong, the answer is merely empty.
func (c Client) Send(ctx context.Context, e Event) Answer {
	answer, _ := c.send(ctx, e)
	return answer
}

// Review has a plan reviewed in the agent's session, if a server is found. The verdict is nil if the user gave none.
func (c Client) Review(ctx context.Context, p verdict.Plan) (_ *verdict.Verdict, found bool) {
	answer, found := c.send(ctx, Event{Type: Plan, Conversation: p.Conversation, Text: p.Text})
	return answer.Verdict, found
}

func (c Client) send(ctx context.Context, e Event) (_ Answer, found bool) {
	if c.Inert {
		return Answer{}, false
	}
	var unclaimed []beacon
	for _, b := range c.find(ctx, map[string]time.Duration{Start: startTime, Next: listenTime}[e.Type]) {
		answer, status := post(ctx, b, e, "")
		if status == http.StatusOK {
			return answer, true
		} else if status == statusUnclaimed && b.Dir == c.Dir {
			unclaimed = append(unclaimed, b)
		}
	}
	if len(unclaimed) != 1 || e.Subagent || e.Type == Leave {
		return Answer{}, false
	}
	answer, status := post(ctx, unclaimed[0], e, claimParameter)
	return answer, status == http.StatusOK
}

// find returns the owner's servers, waiting a while for there to be one. An owner that serves several
// folders has a server in each.
func (c Client) find(ctx context.Context, patience time.Duration) []beacon {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		found := beacons(c.Home, beaconPrefix(c.Agent, c.Owner))
		if c.Agent.Bridge.PerFolder {
			found = slices.DeleteFunc(found, func(b beacon) bool { return b.Dir != c.Dir })
		}
		if len(found) > 0 {
			return found
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func post(ctx context.Context, b beacon, e Event, query string) (answer Answer, status int) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprintf("http://127.0.0.1:%d/?%s", b.Port, query),
		bytes.NewReader(jsonx.Marshal(e)))
	if err != nil {
		return Answer{}, 0
	}
	request.Header.Set("Authorization", "Bearer "+b.Token)
	unresponsive := safe.AfterFunc(headerTime, cancel)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	unresponsive.Stop()
	if err != nil {
		return Answer{}, 0
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&answer) != nil {
		answer = Answer{}
	}
	return answer, response.StatusCode
}
