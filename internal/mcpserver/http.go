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
)

// ShellHeader marks the requests of `easel call`, which has an inbox apart from the agent's.
const ShellHeader = "Easel-Shell"

// An exchange is one HTTP request, as the tool that it calls finds it in its context.
type exchange struct {
	// abandoned ends when the client hangs up, or cancels the call in another request. With no
	// session to tie those to the call, the SDK notices neither from most clients.
	abandoned context.Context
	receipt   receipt
	shell     bool
	userAgent string
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

// Handler returns the server over HTTP. It checks no credentials.
func (s *Server) Handler() http.Handler {
	return &httpHandler{next: mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: -1,
	})}
}

type httpHandler struct {
	next    http.Handler
	cancels sync.Map // a callKey to the *context.CancelFunc of that call
}

// A callKey tells calls apart as well as a stateless server can.
type callKey struct{ userAgent, id string }

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxLineBytes))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, "limit_exceeded: "+errTooLarge().Error(), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		return // the client is gone
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	abandoned, cancel := context.WithCancel(r.Context())
	defer cancel()
	x := &exchange{abandoned: abandoned, shell: r.Header.Get(ShellHeader) != "", userAgent: r.UserAgent()}
	defer x.receipt.settle(false)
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
	h.next.ServeHTTP(&receiptWriter{w, x}, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x)))
}

// A receiptWriter settles an exchange's receipt when the result is written. After that would be too
// late to ask, since a client that has its result may hang up at once.
type receiptWriter struct {
	http.ResponseWriter
	exchange *exchange
}

func (w *receiptWriter) Write(data []byte) (int, error) {
	isResult := w.exchange.receipt.expected() && !bytes.HasPrefix(data, []byte(":")) // a comment only keeps the stream alive
	wanted := w.exchange.abandoned.Err() == nil
	if isResult && !wanted {
		return 0, context.Canceled
	}
	n, err := w.ResponseWriter.Write(data)
	if isResult {
		w.exchange.receipt.settle(err == nil && http.NewResponseController(w.ResponseWriter).Flush() == nil)
	}
	return n, err
}

// Unwrap lets [http.ResponseController] flush.
func (w *receiptWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
