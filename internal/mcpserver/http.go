package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

// ShellHeader marks the requests of `easel call`, which has an inbox apart from the agent's.
const ShellHeader = "Easel-Shell"

// An httpRequest is one request, as the tool that it calls finds it in its context.
type httpRequest struct {
	// abandoned ends when the client hangs up, or cancels the call in another request. With no
	// session to tie those to the call, the SDK notices neither from most clients.
	abandoned context.Context
	tools     *tools.Service
	receipt   receipt
	shell     bool
	userAgent string
}

type httpRequestKey struct{}

func httpRequestOf(ctx context.Context) *httpRequest {
	x, _ := ctx.Value(httpRequestKey{}).(*httpRequest)
	return x
}

// Handler returns one session's tools over HTTP. It checks no credentials.
func (s *Server) Handler(service *tools.Service) http.Handler {
	return &httpHandler{tools: service,
		next: mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{
			Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: -1,
		})}
}

type httpHandler struct {
	tools   *tools.Service
	next    http.Handler
	cancels sync.Map // a callKey to the *context.CancelFunc of that call
}

// A callKey tells calls apart as well as a stateless server can.
type callKey struct{ userAgent, id string }

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxLineBytes))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, "limit_exceeded: "+tools.TooLarge().Error(), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		return // the client is gone
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	abandoned, cancel := context.WithCancel(r.Context())
	defer cancel()
	x := &httpRequest{abandoned: abandoned, tools: h.tools, shell: r.Header.Get(ShellHeader) != "", userAgent: r.UserAgent()}
	defer x.receipt.close(turn.NotSent)
	if gate := h.tools.Gate; gate != nil && !x.shell {
		gate.Connected()
	}
	switch method := gjson.GetBytes(body, "method").Str; {
	case x.shell: // every run numbers its calls alike, and cancels by hanging up
	case method == "tools/call":
		key := callKey{x.userAgent, gjson.GetBytes(body, "id").Raw}
		h.cancels.Store(key, &cancel)
		defer h.cancels.CompareAndDelete(key, &cancel)
	case method == "notifications/cancelled":
		if cancel, ok := h.cancels.Load(callKey{x.userAgent, gjson.GetBytes(body, "params.requestId").Raw}); ok {
			(*cancel.(*context.CancelFunc))()
		}
	}
	h.next.ServeHTTP(&receiptWriter{w, x}, r.WithContext(context.WithValue(r.Context(), httpRequestKey{}, x)))
}

// A receiptWriter closes a request's receipt when the result is written. After that would be too
// late to ask, since a client that has its result may hang up at once.
type receiptWriter struct {
	http.ResponseWriter
	request *httpRequest
}

func (w *receiptWriter) Write(data []byte) (int, error) {
	isResult := w.request.receipt.expected() && !bytes.HasPrefix(data, []byte(":")) // a comment only keeps the stream alive
	wanted := w.request.abandoned.Err() == nil
	if isResult && !wanted {
		return 0, context.Canceled
	}
	n, err := w.ResponseWriter.Write(data)
	if isResult {
		outcome := turn.Unknown // some of it may have left
		if err == nil && http.NewResponseController(w.ResponseWriter).Flush() == nil {
			outcome = turn.Delivered
		}
		w.request.receipt.close(outcome)
	}
	return n, err
}

// Unwrap lets [http.ResponseController] flush.
func (w *receiptWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
