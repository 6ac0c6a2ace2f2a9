package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

const (
	// maxLineBytes leaves room around the largest call for its envelope.
	maxLineBytes = tools.MaxCallBytes + 64<<10
	// maxLineDepth is below the depth at which the SDK's decoder gives up.
	maxLineDepth = 900
	// endBytes is how much of each end of an overlong line is searched for its id.
	endBytes = 4 << 10
)

// Serve answers one client, a message a line, until it leaves or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	t := &stdio{
		in: bufio.NewReaderSize(in, 64<<10), out: out, receipts: &s.receipts,
		incoming: make(chan jsonrpc.Message), done: make(chan struct{}), calls: map[jsonrpc.ID]*mcp.RequestExtra{},
	}
	// The end of input cancels the calls in flight, where closing the session would wait for them.
	defer context.AfterFunc(ctx, t.stopReading)()
	client, err := s.mcp.Connect(context.WithoutCancel(ctx), t, nil)
	if err != nil {
		return err
	}
	s.client.Store(client)
	return client.Wait()
}

// stdio is a transport. Where the SDK's would hang up on a line that is too long, too deep or not a
// message, this one answers it and goes on.
type stdio struct {
	in       *bufio.Reader
	receipts *sync.Map
	incoming chan jsonrpc.Message
	readErr  error // set before incoming is closed
	done     chan struct{}
	stop     sync.Once

	writing sync.Mutex
	out     io.Writer

	mu    sync.Mutex
	calls map[jsonrpc.ID]*mcp.RequestExtra // tool calls that await their response
}

func (t *stdio) Connect(context.Context) (mcp.Connection, error) {
	// Nothing waits for this goroutine, since nothing can interrupt a read of standard input.
	safe.Go(t.readLines)
	return t, nil
}

func (t *stdio) SessionID() string { return "" }

func (t *stdio) stopReading() { t.stop.Do(func() { close(t.done) }) }

func (t *stdio) Close() error {
	t.stopReading()
	t.mu.Lock()
	calls := t.calls
	t.calls = map[jsonrpc.ID]*mcp.RequestExtra{}
	t.mu.Unlock()
	for _, extra := range calls {
		t.receipt(extra).close(turn.NotSent)
	}
	return nil
}

func (t *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case r, ok := <-t.incoming:
		if !ok {
			return nil, t.readErr
		}
		t.track(r)
		return r, nil
	case <-t.done:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *stdio) track(msg jsonrpc.Message) {
	req, ok := msg.(*jsonrpc.Request)
	if !ok {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case req.Method == "tools/call" && req.IsCall() && t.calls[req.ID] == nil:
		extra := &mcp.RequestExtra{}
		req.Extra, t.calls[req.ID] = extra, extra
		t.receipts.Store(extra, &receipt{arguments: takeArguments(req)})
	case req.Method == "notifications/cancelled":
		id, _ := jsonrpc.MakeID(gjson.GetBytes(req.Params, "requestId").Value())
		if extra := t.calls[id]; extra != nil {
			t.receipt(extra).cancelled.Store(true)
		}
	}
}

// takeArguments moves a tool call's arguments out of the way of the SDK, which would scan them four times more. They can be megabytes.
func takeArguments(req *jsonrpc.Request) json.RawMessage {
	found := gjson.GetBytes(req.Params, "arguments")
	if !found.IsObject() {
		return nil
	}
	start, end := found.Index, found.Index+len(found.Raw)
	arguments := req.Params[start:end:end]
	req.Params = slices.Concat(req.Params[:start], []byte("{}"), req.Params[end:])
	return arguments
}

func (t *stdio) receipt(extra *mcp.RequestExtra) *receipt {
	r, _ := t.receipts.Load(extra)
	return r.(*receipt)
}

func (t *stdio) Write(_ context.Context, msg jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	var extra *mcp.RequestExtra
	if resp, ok := msg.(*jsonrpc.Response); ok {
		t.mu.Lock()
		extra = t.calls[resp.ID]
		delete(t.calls, resp.ID)
		t.mu.Unlock()
	}
	if extra == nil {
		return t.writeLine(line)
	}
	defer t.receipts.Delete(extra)
	r := t.receipt(extra)
	if r.cancelled.Load() {
		r.close(turn.NotSent)
		return nil
	}
	defer r.close(turn.NotSent) // a client cannot read a line that was cut short
	if err = t.writeLine(line); err == nil {
		r.close(turn.Delivered)
	}
	return err
}

func (t *stdio) writeLine(line []byte) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

func (t *stdio) readLines() {
	defer close(t.incoming)
	for t.readErr == nil {
		var line []byte
		var whole bool
		line, whole, t.readErr = t.readLine()
		if r := t.decode(bytes.TrimSpace(line), whole); r != nil {
			select {
			case t.incoming <- r:
			case <-t.done:
				t.readErr = io.EOF
			}
		}
	}
}

// readLine returns the next line or, if that is too long, its two ends.
func (t *stdio) readLine() (line []byte, whole bool, err error) {
	for whole = true; ; {
		var chunk []byte
		chunk, err = t.in.ReadSlice('\n')
		if len(line)+len(chunk) > cap(line) {
			line = slices.Grow(line, len(line)+len(chunk)) // append would grow it by a quarter at a time
		}
		line = append(line, chunk...)
		if whole = whole && len(line) <= maxLineBytes; !whole && len(line) > 2*endBytes {
			line = append(line[:endBytes], line[len(line)-endBytes:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, whole, err
		}
	}
}

// decode returns the message in a line, or else answers the line itself.
func (t *stdio) decode(line []byte, whole bool) jsonrpc.Message {
	switch {
	case len(line) == 0:
	case !whole:
		t.refuseCall(line, tools.TooLarge())
	case jsonx.Depth(line) > maxLineDepth:
		t.refuseCall(line, fault.New(fault.LimitExceeded, "The call nests too deeply; components may be 32 levels deep."))
	case line[0] == '[':
		t.refuse(nil, jsonrpc.CodeInvalidRequest, "batches are not supported: send one message a line")
	default:
		msg, err := jsonrpc.DecodeMessage(line)
		if err == nil {
			return msg
		}
		if json.Valid(line) {
			t.refuse(topLevel(line, "id"), jsonrpc.CodeInvalidRequest, "not a JSON-RPC message: "+err.Error())
		} else {
			t.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON")
		}
	}
	return nil
}

// refuseCall answers a request that cannot be decoded: a tool call with a result that the model can read.
func (t *stdio) refuseCall(line []byte, err error) {
	id := topLevel(line, "id")
	if id == nil || string(topLevel(line, "method")) != `"tools/call"` {
		t.refuse(id, jsonrpc.CodeInvalidRequest, err.Error())
		return
	}
	t.answer(id, "result", jsonx.Object{}.
		With("resultType", "complete").
		With("isError", true).
		With("content", translate(tools.Failure(err)).Content))
}

func (t *stdio) refuse(id json.RawMessage, code int64, message string) {
	t.answer(id, "error", jsonrpc.Error{Code: code, Message: message})
}

func (t *stdio) answer(id json.RawMessage, member string, value any) {
	// A client that has stopped reading also closes our input.
	_ = t.writeLine(jsonx.Marshal(jsonx.Object{}.With("jsonrpc", "2.0").With("id", id).With(member, value)))
}
