package canvas

import (
	"cmp"
	"context"
	"encoding/json"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
)

// maxInstances bounds the open instances, each of which holds a port and a frame.
const maxInstances = 500

// An OpenRequest asks for an instance of a canvas.
type OpenRequest struct {
	CanvasID    string          `json:"canvasId"`
	ExtensionID string          `json:"extensionId,omitempty"` // needed only if the canvas id is shared
	InstanceID  string          `json:"instanceId,omitempty"`
	Input       json.RawMessage `json:"input,omitempty"`
	// From is the id of the calling extension, if an extension calls. A provider is never made to
	// wait for its own open handler, which may be the caller.
	From string `json:"-"`
}

// An attempt is one running call of a provider's open handler.
type attempt struct {
	input json.RawMessage
	epoch int
	done  chan struct{}
}

// Open opens an instance. If it is open already with the same input, or none is given, it is only
// focused. Without an instance id, Open looks for such an instance, or else makes up an id.
func (r *Registry) Open(ctx context.Context, req OpenRequest) (Opening, error) {
	if err := checkInstanceID(req.InstanceID); err != nil {
		return Opening{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.cfg.OpenTimeout, errOverdue)
	defer cancel()
	opening, err := r.open(ctx, req)
	return opening, orTimeout(ctx, err, r.cfg.OpenTimeout, "canvas", req.CanvasID)
}

func (r *Registry) open(ctx context.Context, req OpenRequest) (Opening, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	for {
		if p := r.panel(req.InstanceID); p != nil && p.closed != nil {
			if err := r.await(ctx, p.closed); err != nil {
				return Opening{}, err
			}
			continue
		}
		p, input, err := r.place(req)
		if err != nil {
			return Opening{}, err
		}
		same := p.State != "" && sameInput(p.Input, input)
		if same && p.State == Ready {
			opening := Opening{Instance: p.Instance, Reopen: true}
			return opening, r.cfg.Observer.Opened(opening)
		}
		running := r.running(p)
		if running == nil || !sameInput(running.input, input) {
			return r.attempt(ctx, p, input, Opening{Reopen: same})
		}
		if req.From == p.ExtensionID {
			return Opening{Instance: r.asStale(p.Instance, ""), Reopen: true}, nil
		}
		if err := r.await(ctx, running.done); err != nil {
			return Opening{}, err
		}
	}
}

// place finds or adds the panel that a request means, and returns the checked input for it.
func (r *Registry) place(req OpenRequest) (*panel, json.RawMessage, error) {
	p := r.panel(req.InstanceID)
	if p != nil && p.CanvasID == req.CanvasID && req.ExtensionID == "" && !p.Dormant {
		req.ExtensionID = p.ExtensionID
	}
	extensionID, c, err := r.resolve(req.CanvasID, req.ExtensionID)
	if err != nil {
		return nil, nil, err
	}
	ofCanvas := func(p *panel) bool { return p.ExtensionID == extensionID && p.CanvasID == c.ID }
	if p != nil && !ofCanvas(p) {
		return nil, nil, fault.New(CodeInstanceConflict,
			"The instance id %q is in use by canvas %q of %s. Choose another id, or close that instance first.",
			p.InstanceID, p.CanvasID, p.ExtensionID)
	}
	if p != nil && len(req.Input) == 0 {
		req.Input = p.Input
	}
	input, err := checkInput(c.input, req.Input, "canvas", c.ID)
	if err != nil || p != nil {
		return p, input, err
	}
	if req.InstanceID == "" {
		for _, p := range r.panels {
			if ofCanvas(p) && p.closed == nil && sameInput(p.Input, input) {
				return p, input, nil
			}
		}
		req.InstanceID = r.newInstanceID(c.ID)
	}
	if len(r.panels) >= maxInstances {
		return nil, nil, fault.New(fault.LimitExceeded,
			"At most %d canvas instances can be open. Close some with close_canvas.", maxInstances)
	}
	p = &panel{Instance: Instance{
		InstanceID: req.InstanceID, ExtensionID: extensionID, ExtensionName: r.extensions[extensionID].name,
		CanvasID: c.ID, Title: c.DisplayName, Input: input,
	}}
	r.write(func() { r.panels = append(r.panels, p) })
	return p, input, nil
}

// running returns the latest attempt on p, unless it went to a provider that has since gone down.
func (r *Registry) running(p *panel) *attempt {
	if n := len(p.attempts); n > 0 && p.attempts[n-1].epoch == r.extensions[p.ExtensionID].epoch {
		return p.attempts[n-1]
	}
	return nil
}

// attempt calls the provider's open handler and records its answer, under the flags in opening.
// The canvas must be declared. It gives up r.changing while the provider runs.
func (r *Registry) attempt(ctx context.Context, p *panel, input json.RawMessage, opening Opening) (Opening, error) {
	ext := r.extensions[p.ExtensionID]
	a := &attempt{input: input, done: make(chan struct{})}
	defer close(a.done)
	r.write(func() { p.attempts, p.started = append(p.attempts, a), p.started+1 })
	number, params := p.started, p.params()
	params.Input = input

	var answer json.RawMessage
	var provider Provider
	var err error
	for {
		r.write(func() { a.epoch, provider = ext.epoch, ext.provider })
		answer, err = r.call(ctx, provider, MethodOpen, params)
		// If the provider went down meanwhile, the answer may name a dead server. Ask again.
		if err != nil || a.epoch == ext.epoch || p.closed != nil || r.declared(p.Instance) == nil {
			break
		}
	}
	r.write(func() { p.attempts = slices.DeleteFunc(p.attempts, func(b *attempt) bool { return b == a }) })
	held := err == nil && a.epoch == ext.epoch // the provider now holds something for the instance

	switch {
	case p.closed != nil:
		err = fault.New(CodeInstanceNotFound, "The canvas instance %q was closed while it was opening.", p.InstanceID)
	case err != nil:
	case r.declared(p.Instance) == nil:
		err = errDormant(p.Instance)
	case number < p.committed: // a later request has been answered, and its input stands
		opening.Instance = p.Instance
	default:
		if opening.Instance, err = r.opened(p.Instance, input, answer); err == nil {
			err = r.cfg.Observer.Opened(opening)
		}
		if err == nil {
			r.write(func() { p.Instance, p.committed = opening.Instance, number })
		}
	}
	if err == nil {
		return opening, nil
	}

	if p.State == Stale && p.closed == nil && a.epoch == ext.epoch && ctx.Err() != context.Canceled {
		r.markStale(p, orTimeout(ctx, err, r.cfg.OpenTimeout, "canvas", p.CanvasID).Error())
	}
	if p.State == "" && len(p.attempts) == 0 {
		r.remove(p)
	}
	if now := r.panel(p.InstanceID); held && (now == nil || now.closed != nil) {
		r.release(ctx, provider, p.Instance)
	}
	return Opening{}, err
}

// opened returns inst as the answer of its open handler describes it.
func (r *Registry) opened(inst Instance, input, answer json.RawMessage) (Instance, error) {
	fields := gjson.ParseBytes(answer) // Str is empty for a field that is not a string
	if isLoopback(fields.Str) {
		return Instance{}, fault.New(CodeHandlerError, "Canvas %q returned its URL as a string. Return an object from open: { url }.",
			inst.CanvasID)
	}
	address := fields.Get("url")
	if address.Type == gjson.String && !isLoopback(address.Str) {
		return Instance{}, fault.New(CodeURLNotLoopback, "Canvas %q returned the URL %.200q. Only a server on this "+
			"machine can be shown: return a URL like http://127.0.0.1:<port>/.", inst.CanvasID, address.Str)
	}
	inst.ExtensionName = r.extensions[inst.ExtensionID].name
	inst.Title = cmp.Or(fields.Get("title").Str, r.declared(inst).DisplayName)
	inst.Status, inst.URL, inst.Input = fields.Get("status").Str, address.Str, input
	inst.State, inst.Dormant, inst.Problem = Ready, false, ""
	return inst, nil
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// Revive opens an extension's stale instances again with their stored input, and returns when each
// is ready or has an [Instance.Problem]. It leaves alone an instance that is being opened: that
// call may be what started the extension, and may be waiting for Revive's caller.
func (r *Registry) Revive(ctx context.Context, extensionID string) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.cfg.OpenTimeout, errOverdue)
	defer cancel()
	r.mu.RLock()
	panels := r.panelsOf(extensionID)
	r.mu.RUnlock()

	var wg safe.Group
	for _, p := range panels {
		wg.Go(func() {
			r.changing.Lock()
			defer r.changing.Unlock()
			if p.State == Stale && !p.Dormant && p.closed == nil && r.running(p) == nil {
				_ = r.revive(ctx, p) // the failure is now the instance's Problem
			}
		})
	}
	wg.Wait()
}

// revive opens a stale panel whose canvas is declared, perhaps with a schema that has changed.
func (r *Registry) revive(ctx context.Context, p *panel) error {
	input, err := checkInput(r.declared(p.Instance).input, p.Input, "canvas", p.CanvasID)
	if err != nil {
		r.markStale(p, err.Error())
		return err
	}
	_, err = r.attempt(ctx, p, input, Opening{Revived: true})
	return err
}

func errDormant(inst Instance) error {
	return fault.New(CodeProviderUnavailable, "The extension %s does not offer canvas %q at present, so instance %q "+
		"cannot be used.", inst.ExtensionID, inst.CanvasID, inst.InstanceID)
}
