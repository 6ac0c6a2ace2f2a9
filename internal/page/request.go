package page

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
)

// handlers has every request that a page can make, by its type.
var handlers = sync.OnceValue(func() map[string]handler {
	all := map[string]handler{}
	for _, group := range []map[string]handler{
		readable(sessionRequests()), readable(dataRequests()), readable(fileRequests()), readable(logRequests()),
		readable(diffRequests()), readable(reviewRequests()),
		extensionRequests(), frameRequests(), appRequests(), chatRequests(), dialogRequests(),
	} {
		maps.Copy(all, group)
	}
	return all
})

// A handler serves one type of request.
type handler struct {
	run func(context.Context, request) (any, error)
	// params and result are the types that cross the wire. The result is nil if there is none.
	params, result reflect.Type
	// slow is set if it may take its time. It then runs beside later requests, and the others in order.
	slow bool
	// lingers, if set, tells a request that must keep its place in the order, but takes too long for the socket to wait.
	lingers func(body []byte) bool
	// needsOwner is set if it agrees to something in the user's name, which the link that the agent sees cannot.
	needsOwner bool
	needsChat  bool
	// reads is set if it changes nothing and needs only the session's content, so that it works after the session has ended.
	reads bool
}

type header struct {
	Type string
	// ID is empty on a report, which gets no reply.
	ID string
}

// A request is one message from a page.
type request struct {
	*Client
	header
	body []byte
}

func (r request) reply(ctx context.Context, result any, err error) {
	if r.ID == "" {
		return
	}
	reply := Reply{Type: "reply", ID: r.ID, Result: result}
	if err != nil {
		reply.Result, reply.Error = nil, fault.From(err)
	}
	select {
	case r.replies <- reply:
	case <-ctx.Done():
	}
}

// query makes a slow handler that has a result.
func query[Params, Result any](run func(context.Context, request, Params) (Result, error)) handler {
	h := handler{params: reflect.TypeFor[Params](), result: reflect.TypeFor[Result](), slow: true}
	h.run = func(ctx context.Context, r request) (any, error) {
		var params Params
		if err := json.Unmarshal(r.body, &params); err != nil {
			return nil, fault.New(fault.InvalidArgument, "The %s request is malformed: %v", r.Type, err)
		}
		return run(ctx, r, params)
	}
	return h
}

// command makes a slow handler that has no result.
func command[Params any](run func(context.Context, request, Params) error) handler {
	h := query(func(ctx context.Context, r request, p Params) (any, error) { return nil, run(ctx, r, p) })
	h.result = nil
	return h
}

// ordered makes a handler that returns at once, and with no result.
func ordered[Params any](run func(request, Params) error) handler {
	return command(func(_ context.Context, r request, p Params) error { return run(r, p) }).inOrder()
}

// report makes a handler that returns at once, and cannot fail.
func report[Params any](run func(request, Params)) handler {
	return ordered(func(r request, p Params) error {
		run(r, p)
		return nil
	})
}

// readingRows marks the handler of acts, since one on a table's rows checks them against the whole file.
func (h handler) readingRows() handler {
	h.lingers = func(body []byte) bool {
		return gjson.GetBytes(body, "rows").Exists() || gjson.GetBytes(body, "edits").Exists()
	}
	return h
}

func (h handler) forOwner() handler {
	h.needsOwner = true
	return h
}

// inOrder makes later requests wait for this one.
func (h handler) inOrder() handler {
	h.slow = false
	return h
}

// readable marks the queries of a group as ones that only read.
func readable(group map[string]handler) map[string]handler {
	for name, h := range group {
		h.reads = h.result != nil
		group[name] = h
	}
	return group
}
