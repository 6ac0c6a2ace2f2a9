package web

import (
	"context"
	"encoding/json"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
	"github.com/easel/easel/internal/tables"
)

// A request is a message from the page. ui/src/wire.ts describes them.
type request struct {
	Type string `json:"type"`
	// ID is empty on a report, which gets no reply.
	ID string `json:"id"`

	page *session.Page
	body []byte
}

// codeNotOwner is the code of the error for a request that only the owner's link may make.
const codeNotOwner = "not_owner"

// A handler serves one type of request.
type handler struct {
	run func(context.Context, request) (any, error)
	// slow is set if it may wait for an extension or an agent. It then runs beside later requests.
	slow bool
	// approves is set if it agrees to something in the user's name, which the link that the agent sees cannot.
	approves bool
}

// handle makes a handler that returns at once, and with no result.
func handle[Params any](run func(request, Params) error) handler {
	return handler{run: func(_ context.Context, r request) (any, error) {
		params, err := decode[Params](r)
		if err != nil {
			return nil, err
		}
		return nil, run(r, params)
	}}
}

// handleSlow makes a handler that may take its time.
func handleSlow[Params any](run func(context.Context, Params) (any, error)) handler {
	return handler{slow: true, run: func(ctx context.Context, r request) (any, error) {
		params, err := decode[Params](r)
		if err != nil {
			return nil, err
		}
		return run(ctx, params)
	}}
}

func (h handler) forOwner() handler {
	h.approves = true
	return h
}

func decode[Params any](r request) (params Params, err error) {
	if err := json.Unmarshal(r.body, &params); err != nil {
		return params, fault.New(fault.InvalidArgument, "The %s request is malformed: %v", r.Type, err)
	}
	return params, nil
}

func sessionRequests(s *session.Session, feeds *tables.Service) map[string]handler {
	type act struct {
		surface.Act
		Surface string
	}
	type params struct {
		surface.DraftPath
		Surface, Text string
		Seq           int64
		Revision      int
		Value         json.RawMessage
	}
	return map[string]handler{
		"act": handle(func(r request, p act) error {
			if rows := p.Rows; rows != nil {
				rows.Rows, rows.Err = feeds.Pick(tables.Ref{Surface: p.Surface, Key: p.Key}, rows.IDs)
			}
			return s.Act(r.ID, p.Surface, p.Act)
		}),
		"say":      handle(func(r request, p params) error { return s.Say(r.ID, p.Text) }),
		"resend":   handle(func(r request, p params) error { return s.Resend(r.ID, p.Seq) }),
		"release":  handle(func(_ request, p params) error { return s.Release(p.Seq) }),
		"withdraw": handle(func(_ request, p params) error { return s.Withdraw(p.Seq) }),
		"message_text": handleSlow(func(_ context.Context, p params) (any, error) {
			return s.MessageText(p.Seq)
		}),
		"close": handle(func(_ request, p params) error {
			if err := s.CloseSurface(p.Surface); err != nil && fault.From(err).Code != session.CodeSurfaceNotFound {
				return err
			}
			return nil
		}),
		"painted": handle(func(r request, p params) error {
			r.page.Painted(p.Surface, p.Revision)
			return nil
		}),
		"draft": handle(func(_ request, p params) error {
			s.NoteDraft(p.Surface, p.DraftPath, p.Value)
			return nil
		}),
		"problem": handle(func(_ request, p params) error {
			s.Problem(p.Surface, p.Text)
			return nil
		}),
	}
}
