package canvas

import (
	"context"
	"encoding/json"

	"github.com/easel/easel/internal/fault"
)

// An InvokeRequest asks an open instance to run an action.
type InvokeRequest struct {
	InstanceID string          `json:"instanceId"`
	ActionName string          `json:"actionName"`
	Input      json.RawMessage `json:"input,omitempty"`
	From       string          `json:"-"` // as in [OpenRequest]
}

// A route is where an action goes, as of one moment.
type route struct {
	params   Params
	canvas   *compiled
	provider Provider
	ready    bool
}

// Invoke runs an action and returns its handler's value. A stale instance is brought back first.
func (r *Registry) Invoke(ctx context.Context, req InvokeRequest) (json.RawMessage, error) {
	if err := checkActionName(req.ActionName); err != nil {
		return nil, err
	}
	r.mu.RLock()
	to, err := r.route(req)
	r.mu.RUnlock()
	if err == nil && !to.ready {
		to, err = r.awaitRoute(ctx, req, to.params.CanvasID)
	}
	if err != nil {
		return nil, err
	}

	inputSchema, ok := to.canvas.actions[req.ActionName]
	if !ok {
		var names []string
		for _, a := range to.canvas.Actions {
			names = append(names, a.Name)
		}
		return nil, fault.New(CodeActionNotFound, "Canvas %q has no action %q. Its actions: %s.",
			to.canvas.ID, req.ActionName, quoteAll(names))
	}
	to.params.ActionName = req.ActionName
	if to.params.Input, err = checkInput(inputSchema, req.Input, "action", req.ActionName); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeoutCause(ctx, r.cfg.ActionTimeout, errOverdue)
	defer cancel()
	result, err := to.provider.Call(ctx, MethodInvoke, to.params)
	if err == nil && len(result) == 0 {
		result = json.RawMessage("null")
	}
	return result, orTimeout(ctx, err, r.cfg.ActionTimeout, "action", req.ActionName)
}

func (r *Registry) route(req InvokeRequest) (route, error) {
	p := r.panel(req.InstanceID)
	if p == nil || p.closed != nil {
		return route{}, r.noInstance(req.InstanceID)
	}
	c := r.declared(p.Instance)
	if c == nil {
		return route{}, errDormant(p.Instance)
	}
	ready := p.State == Ready || req.From == p.ExtensionID && r.running(p) != nil
	return route{p.params(), c, r.extensions[p.ExtensionID].provider, ready}, nil
}

// awaitRoute waits for an instance that is opening, or opens one that is stale.
func (r *Registry) awaitRoute(ctx context.Context, req InvokeRequest, canvasID string) (route, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.cfg.OpenTimeout, errOverdue)
	defer cancel()
	r.changing.Lock()
	defer r.changing.Unlock()
	for {
		to, err := r.route(req)
		if err != nil || to.ready {
			return to, err
		}
		switch p := r.panel(req.InstanceID); {
		case r.running(p) != nil:
			err = r.await(ctx, r.running(p).done)
		case p.State == "":
			err = r.await(ctx, p.attempts[0].done)
		default:
			err = r.revive(ctx, p)
		}
		if err != nil {
			return route{}, orTimeout(ctx, err, r.cfg.OpenTimeout, "canvas", canvasID)
		}
	}
}
