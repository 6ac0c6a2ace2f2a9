package web

import (
	"encoding/json"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/surface"
)

// A request is a message from the page. ui/src/wire.ts describes them.
type request struct {
	Type string `json:"type"`
	// ID is empty on a report, which gets no reply.
	ID string `json:"id"`

	page *session.Page
	body []byte
}

type handler func(request) error

// handle makes a handler that decodes the request's other members.
func handle[Params any](run func(request, Params) error) handler {
	return func(r request) error {
		var params Params
		if err := json.Unmarshal(r.body, &params); err != nil {
			return fault.New(fault.InvalidArgument, "The %s request is malformed: %v", r.Type, err)
		}
		return run(r, params)
	}
}

func sessionRequests(s *session.Session) map[string]handler {
	type act struct {
		surface.Act
		Surface string
	}
	type params struct {
		Surface, Text string
		Seq           int64
		Revision      int
	}
	return map[string]handler{
		"act":      handle(func(r request, p act) error { return s.Act(r.ID, p.Surface, p.Act) }),
		"say":      handle(func(r request, p params) error { return s.Say(r.ID, p.Text) }),
		"resend":   handle(func(r request, p params) error { return s.Resend(r.ID, p.Seq) }),
		"release":  handle(func(_ request, p params) error { return s.Release(p.Seq) }),
		"withdraw": handle(func(_ request, p params) error { return s.Withdraw(p.Seq) }),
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
		"problem": handle(func(_ request, p params) error {
			s.Problem(p.Surface, p.Text)
			return nil
		}),
	}
}
