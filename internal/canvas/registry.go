package canvas

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/fault"
)

// Config configures a [Registry].
type Config struct {
	Observer      Observer      // by default nobody is told
	OpenTimeout   time.Duration // by default 30 seconds
	CloseTimeout  time.Duration // by default 5 seconds
	ActionTimeout time.Duration // by default 10 minutes
}

// A Registry routes calls to canvases. It is safe for concurrent use.
type Registry struct {
	cfg Config

	// changing is held across a change and its report to the observer. Writing a field below needs
	// both locks and reading needs either, so that actions never wait for the observer.
	changing   sync.Mutex
	mu         sync.RWMutex
	extensions map[string]*extension
	panels     []*panel // in the order of opening
}

// An extension is never forgotten, so that its epoch never repeats.
type extension struct {
	name     string
	set      *Set // nil while withdrawn
	provider Provider
	epoch    int // how often the provider has gone down
}

// A panel is an instance, with the calls that are changing it.
type panel struct {
	Instance                // State is empty until the first open succeeds
	attempts  []*attempt    // the calls to open that are running
	started   int           // how many attempts there have been
	committed int           // the number of the attempt that Instance comes from
	closed    chan struct{} // made when closing begins, closed when it ends
}

// NewRegistry returns an empty [Registry].
func NewRegistry(cfg Config) *Registry {
	cfg.OpenTimeout = cmp.Or(cfg.OpenTimeout, 30*time.Second)
	cfg.CloseTimeout = cmp.Or(cfg.CloseTimeout, 5*time.Second)
	cfg.ActionTimeout = cmp.Or(cfg.ActionTimeout, 10*time.Minute)
	if cfg.Observer == nil {
		cfg.Observer = nobody{}
	}
	return &Registry{cfg: cfg, extensions: map[string]*extension{}}
}

type nobody struct{}

func (nobody) Opened(Opening) error { return nil }
func (nobody) Stale(Instance)       {}
func (nobody) Closing(Instance)     {}
func (nobody) Closed(Instance)      {}
func (nobody) CatalogChanged()      {}

// write runs a change to the fields. The caller holds r.changing.
func (r *Registry) write(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// Declare sets an extension's canvases, in place of any it had. Instances of a canvas that is no
// longer declared become dormant. Stale ones stay stale until [Registry.Revive] or their next use.
func (r *Registry) Declare(extensionID, extensionName string, set *Set, p Provider) {
	r.changing.Lock()
	defer r.changing.Unlock()
	before := r.catalog()
	r.write(func() {
		ext := cmp.Or(r.extensions[extensionID], new(extension))
		ext.name, ext.set, ext.provider = extensionName, set, p
		r.extensions[extensionID] = ext
	})
	for _, p := range r.panelsOf(extensionID) {
		if p.State == Stale || set.find(p.CanvasID) == nil {
			r.markStale(p, p.Problem)
		}
	}
	if !reflect.DeepEqual(before, r.catalog()) {
		r.cfg.Observer.CatalogChanged()
	}
}

// Withdraw removes an extension's canvases. Their instances stay, dormant, in case they return.
func (r *Registry) Withdraw(extensionID string) {
	r.ProviderDown(extensionID)
	r.Declare(extensionID, "", nil, nil)
}

// ProviderDown makes an extension's instances stale. Its canvases stay in the catalog.
func (r *Registry) ProviderDown(extensionID string) {
	r.changing.Lock()
	defer r.changing.Unlock()
	if ext := r.extensions[extensionID]; ext != nil {
		r.write(func() { ext.epoch++ })
	}
	for _, p := range r.panelsOf(extensionID) {
		r.markStale(p, "")
	}
}

// Restore adds instances from storage, as stale, and does not tell the observer. It skips an id
// that is in use.
func (r *Registry) Restore(instances []Instance) {
	r.changing.Lock()
	defer r.changing.Unlock()
	for _, inst := range instances {
		if r.panel(inst.InstanceID) == nil {
			r.write(func() { r.panels = append(r.panels, &panel{Instance: r.asStale(inst, "")}) })
		}
	}
}

// Instances returns every instance, dormant ones included, in the order of opening.
func (r *Registry) Instances() []Instance {
	r.mu.RLock()
	defer r.mu.RUnlock()
	instances := []Instance{}
	for _, p := range r.panels {
		if p.State != "" {
			instances = append(instances, p.Instance)
		}
	}
	return instances
}

// Instance returns an open instance, or fails with [CodeInstanceNotFound].
func (r *Registry) Instance(instanceID string) (Instance, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if p := r.panel(instanceID); p != nil && p.State != "" {
		return p.Instance, nil
	}
	return Instance{}, r.noInstance(instanceID)
}

func (r *Registry) panel(instanceID string) *panel {
	for _, p := range r.panels {
		if p.InstanceID == instanceID {
			return p
		}
	}
	return nil
}

// panelsOf returns those of an extension's panels that have opened and are not closing.
func (r *Registry) panelsOf(extensionID string) []*panel {
	return slices.DeleteFunc(slices.Clone(r.panels), func(p *panel) bool {
		return p.ExtensionID != extensionID || p.State == "" || p.closed != nil
	})
}

func (r *Registry) remove(p *panel) {
	r.write(func() { r.panels = slices.DeleteFunc(r.panels, func(q *panel) bool { return q == p }) })
}

// declared returns the canvas behind an instance, or nil while it is dormant.
func (r *Registry) declared(inst Instance) *compiled {
	if ext := r.extensions[inst.ExtensionID]; ext != nil {
		return ext.set.find(inst.CanvasID)
	}
	return nil
}

func (r *Registry) asStale(inst Instance, problem string) Instance {
	inst.State, inst.URL, inst.Problem, inst.Dormant = Stale, "", problem, r.declared(inst) == nil
	return inst
}

func (r *Registry) markStale(p *panel, problem string) {
	if inst := r.asStale(p.Instance, problem); !reflect.DeepEqual(inst, p.Instance) {
		r.write(func() { p.Instance = inst })
		r.cfg.Observer.Stale(inst)
	}
}

// Close closes an instance, whether or not its provider is up and whatever onClose does. Closing an
// instance that is already closing returns at once, since the caller may be its onClose.
func (r *Registry) Close(ctx context.Context, instanceID string) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	p := r.panel(instanceID)
	if p == nil {
		return r.noInstance(instanceID)
	}
	if p.closed != nil {
		return nil
	}
	r.write(func() { p.closed = make(chan struct{}) })
	inst := p.Instance
	if inst.State != "" {
		r.cfg.Observer.Closing(inst)
	}
	if inst.State == Ready {
		r.release(ctx, r.extensions[inst.ExtensionID].provider, inst)
	}
	r.remove(p)
	if inst.State != "" {
		r.cfg.Observer.Closed(inst)
	}
	close(p.closed)
	return nil
}

// release tells a provider to let go of an instance. It gives up r.changing meanwhile.
func (r *Registry) release(ctx context.Context, provider Provider, inst Instance) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.cfg.CloseTimeout)
	defer cancel()
	_, _ = r.call(ctx, provider, MethodClose, inst.params()) // onClose cannot refuse
}

// call runs a provider's method. It gives up r.changing meanwhile.
func (r *Registry) call(ctx context.Context, provider Provider, method string, params Params) (json.RawMessage, error) {
	r.changing.Unlock()
	defer r.changing.Lock()
	return provider.Call(ctx, method, params)
}

// await waits for done or for the end of ctx. It gives up r.changing meanwhile.
func (r *Registry) await(ctx context.Context, done <-chan struct{}) error {
	r.changing.Unlock()
	defer r.changing.Lock()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// errOverdue ends a context whose deadline was ours and not the caller's.
var errOverdue = errors.New("deadline passed")

// orTimeout turns err into a [CodeTimeout] if our own deadline caused it.
func orTimeout(ctx context.Context, err error, limit time.Duration, subject, name string) error {
	if err == nil || !errors.Is(context.Cause(ctx), errOverdue) {
		return err
	}
	return fault.New(CodeTimeout, "The %s %q did not answer within %s.", subject, name, limit)
}

func (r *Registry) noInstance(instanceID string) error {
	var open []string
	for _, p := range r.panels {
		if p.State != "" && p.closed == nil && !p.Dormant {
			open = append(open, p.InstanceID)
		}
	}
	return fault.New(CodeInstanceNotFound, "No canvas instance %q is open; open one with open_canvas. Open instances: %s.",
		instanceID, quoteAll(open))
}

// quoteAll lists names for an error message.
func quoteAll(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
