package extension

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension/node"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
)

// Side questions cost the user tokens, and show nowhere. The rate is per second.
const (
	queryRate, queryBurst = 0.1, 30
	maxQueryBytes         = 1 << 20
	queryTimeout          = 5 * time.Minute
)

// A Dialog is a question for the user, from session.ui.
type Dialog struct {
	ExtensionID   string          `json:"-"`
	ExtensionName string          `json:"-"`
	Message       string          `json:"message"`
	Schema        json.RawMessage `json:"requestedSchema"`
}

// elicit has the user answer a dialog. The dialog ends with the process.
func (r *run) elicit(params json.RawMessage) (any, error) {
	e := r.ext
	d := Dialog{ExtensionID: e.id, ExtensionName: e.name}
	if err := decode(params, &d); err != nil {
		return nil, err
	}
	d.Message = node.Plain(d.Message)
	e.dialogs.Add(1)
	defer func() {
		e.answered.Store(new(time.Now()))
		e.dialogs.Add(-1)
	}()
	return r.m.cfg.Host.Ask(r.ctx, d)
}

// withDeadline returns a context that ends with [errOverdue] once the extension has had this long. The user has
// no deadline, so the time begins again whenever one of its dialogs ends. A hook that asks before it allows a tool
// would otherwise be skipped, and the tool run, while the user was still reading.
func (e *extension) withDeadline(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	safe.Go(func() {
		for left := limit; left > 0; {
			select {
			case <-time.After(left):
			case <-ctx.Done():
				return
			}
			if left = 0; e.dialogs.Load() > 0 {
				left = limit
			} else if at := e.answered.Load(); at != nil {
				left = limit - time.Since(*at)
			}
		}
		cancel(errOverdue)
	})
	return ctx, func() { cancel(nil) }
}

// consultModel answers ui.ephemeralQuery. Only the extension that asked hears how that goes.
func (r *run) consultModel(params json.RawMessage) (any, error) {
	question := gjson.GetBytes(params, "question").Str
	switch {
	case strings.TrimSpace(question) == "":
		return nil, fault.New(fault.InvalidArgument, "ui.ephemeralQuery needs a question.")
	case len(question) > maxQueryBytes:
		return nil, fault.New(fault.LimitExceeded, "The question of ui.ephemeralQuery may have at most %d MiB.", maxQueryBytes>>20)
	case !r.ext.queries.Allow():
		return nil, fault.New(fault.LimitExceeded, "An extension can call ui.ephemeralQuery %d times at once, and then %g times a minute.",
			queryBurst, queryRate*60)
	}
	id := uuid.NewString()
	tell := func(phase string, data object) {
		data["requestId"], data["phase"] = id, phase
		r.m.emit(Event{Type: "ui.ephemeral_query", Data: data, Ephemeral: true}, func(other *run) bool { return other == r && r.listens() })
	}
	ctx, cancel := context.WithTimeout(r.ctx, queryTimeout)
	defer cancel()
	tell("started", object{})
	answer, err := r.m.cfg.Host.Query(ctx, question, func(chunk string) { tell("chunk", object{"chunk": chunk}) })
	if err != nil {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = fault.New(CodeTimeout, "the model did not answer within %s", queryTimeout)
		}
		err = fault.New(fault.From(err).Code, "session.ui.ephemeralQuery was not answered: %s.", strings.TrimSuffix(err.Error(), "."))
		tell("failed", object{"error": err.Error()})
		return nil, err
	}
	tell("completed", object{"answer": answer})
	return object{"answer": answer}, nil
}
