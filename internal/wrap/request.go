package wrap

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/mcpapp"
)

// ownRequests are those that Easel and the apps put to the server, on the agent's connection. The agent sees nothing of them.
type ownRequests struct {
	server Server
	// prefix sets their ids apart from the agent's.
	prefix string

	mu      sync.Mutex
	count   int
	waiting map[string]chan []byte
	// meta is what each must carry, in the generation of the protocol that has no session. It is nil in the other.
	meta   jsonx.Object
	closed bool
}

// setMeta takes the version and the client's name from one of the agent's requests. Its capabilities stay out, since nobody would
// answer a server that asked for input.
func (o *ownRequests) setMeta(agents gjson.Result) {
	var meta jsonx.Object
	if agents.Exists() {
		meta = meta.With(capabilities, map[string]any{"extensions": map[string]any{mcpapp.Extension: appsCapability}})
	}
	for _, name := range []string{protocolMeta + "protocolVersion", protocolMeta + "clientInfo"} {
		if value := agents.Get(gjson.Escape(name)); value.Exists() {
			meta = meta.With(name, json.RawMessage(value.Raw))
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.meta = meta
}

// call returns the result of a request. The server's own error is an [rpc.Error].
func (o *ownRequests) call(ctx context.Context, method string, params json.RawMessage) (gjson.Result, error) {
	answered := make(chan []byte, 1)
	o.mu.Lock()
	if o.closed {
		o.mu.Unlock()
		return gjson.Result{}, errServerEnded
	}
	if o.waiting == nil {
		o.waiting = map[string]chan []byte{}
	}
	o.count++
	id, meta := fmt.Sprint(o.prefix, o.count), o.meta
	o.waiting[id] = answered
	o.mu.Unlock()
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		delete(o.waiting, id)
	}()

	if err := o.send(jsonx.Object{}.With("id", id), method, params, meta); err != nil {
		return gjson.Result{}, err
	}
	select {
	case answer, ok := <-answered:
		if !ok {
			return gjson.Result{}, errServerEnded
		}
		if failure := gjson.GetBytes(answer, "error"); failure.IsObject() {
			return gjson.Result{}, &rpc.Error{Code: int(failure.Get("code").Int()), Message: failure.Get("message").Str}
		}
		return gjson.GetBytes(answer, "result"), nil
	case <-ctx.Done():
		_ = o.send(nil, "notifications/cancelled", jsonx.Marshal(map[string]string{"requestId": id}), nil) // nobody waits any more
		return gjson.Result{}, ctx.Err()
	}
}

func (o *ownRequests) send(message jsonx.Object, method string, params json.RawMessage, meta jsonx.Object) (err error) {
	if meta != nil {
		if params, err = sjson.SetRawBytes(params, "_meta", jsonx.Marshal(meta)); err != nil {
			return err
		}
	}
	return o.server.Send(jsonx.Marshal(message.With("jsonrpc", "2.0").With("method", method).With("params", params)))
}

// take reports whether an answer is to one of these requests, even one that is no longer waited for.
func (o *ownRequests) take(id string, answer []byte) bool {
	id, isText := strings.CutPrefix(id, `"`)
	if !isText || !strings.HasPrefix(id, o.prefix) {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if answered := o.waiting[id]; answered != nil {
		answered <- answer
		delete(o.waiting, id)
	}
	return true
}

// close fails those that wait, and any later one.
func (o *ownRequests) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, answered := range o.waiting {
		close(answered)
	}
	o.waiting, o.closed = nil, true
}
