package mcpserver

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A receipt tells a handler whether its response reached the client. The SDK cannot: it cancels a
// handler's context only some time after it has read the cancellation, and writes the response anyway,
// which the client then throws away together with the user's messages in it.
type receipt struct {
	// arguments are those that the transport kept from the SDK, if any.
	arguments json.RawMessage

	mu        sync.Mutex
	cancelled bool
	settled   bool
	report    func(delivered bool)
}

// receipts finds the receipt of a request on stdio by its Extra, the one thing that the SDK passes from a
// transport to a handler.
type receipts struct {
	byExtra sync.Map // *mcp.RequestExtra to *receipt
}

// arguments returns those that the client sent with req.
func (rs *receipts) arguments(req *mcp.CallToolRequest) json.RawMessage {
	if found, ok := rs.byExtra.Load(req.Extra); ok && found.(*receipt).arguments != nil {
		return found.(*receipt).arguments
	}
	return req.Params.Arguments
}

// expect has report called once it is known whether the response to req was delivered.
func (rs *receipts) expect(ctx context.Context, req *mcp.CallToolRequest, report func(delivered bool)) {
	var r *receipt
	if x := exchangeOf(ctx); x != nil {
		r = &x.receipt
	} else if found, ok := rs.byExtra.Load(req.Extra); ok {
		r = found.(*receipt)
	} else {
		report(false) // its id is in use, so the client could not tell the response from another
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.settled {
		report(false)
	} else {
		r.report = report
	}
}

func (r *receipt) expected() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report != nil && !r.settled
}

func (r *receipt) cancel() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cancelled = true
}

func (r *receipt) wanted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.cancelled
}

func (r *receipt) settle(delivered bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.settled && r.report != nil {
		r.report(delivered)
	}
	r.settled = true
}
