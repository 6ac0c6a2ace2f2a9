package wrap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
)

const (
	// orderTime is how long a message waits for the one before it to be taken, so that they arrive in order.
	orderTime = time.Second
	// lingerTime is how long a stream may stay open after its answer. One that ends by itself leaves its connection for the next.
	lingerTime = time.Second
	// resumeTries is how often in a row a request's stream may fail to be resumed.
	resumeTries = 5
)

// remote is a server on streamable HTTP, made to look like one on standard streams: every request gets one answer.
type remote struct {
	*Endpoint
	stderr   io.Writer
	ctx      context.Context
	stop     context.CancelFunc
	received chan []byte
	// renewing is held while a session that has expired is replaced.
	renewing sync.Mutex

	mu      sync.Mutex
	session httpSession
	// greeting is the agent's initialize request, and greeted is closed once that has its answer.
	greeting      []byte
	greeted       <-chan struct{}
	stopListening context.CancelFunc
	mirrors       map[string][]mirror
	// exchanges has those that have no answer yet.
	exchanges map[*exchange]bool
}

// An exchange is one message's POST, and whatever comes in reply.
type exchange struct {
	header
	message []byte
	// ctx ends with the exchange, and sent once the message has been written.
	ctx, sent context.Context
	abandon   context.CancelFunc
	// hidden is set for an initialize that renews a session, of which the agent sees nothing.
	hidden bool
	// session is the one that the message went to, or that it opened.
	session  httpSession
	answered bool
}

// Connect returns the server. Nothing is sent until the agent speaks, and what no answer can carry goes to stderr.
func (e *Endpoint) Connect(stderr io.Writer) Server {
	r := &remote{Endpoint: e, stderr: stderr, received: make(chan []byte), mirrors: map[string][]mirror{}, exchanges: map[*exchange]bool{}}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

func (r *remote) Send(message []byte) error {
	x := &exchange{header: headerOf(message), message: message}
	r.mu.Lock()
	greeted, stateless := r.greeted, r.session.stateless()
	r.mu.Unlock()
	if greeted != nil && x.method != "" && x.method != "notifications/cancelled" {
		<-greeted // which gives the session that this belongs to
	}
	if x.method == "notifications/cancelled" {
		id := idOf(x.params.Get("requestId"))
		for _, cancelled := range r.pending(func(p *exchange) bool { return p.isRequest() && p.id == id }) {
			awaitBriefly(cancelled.sent.Done())
			defer cancelled.abandon()
		}
		if stateless {
			return nil // with no session, closing the stream is what cancels
		}
	}
	done := r.start(x)
	if !x.isRequest() {
		awaitBriefly(done)
	}
	return r.ctx.Err()
}

func (x *exchange) isRequest() bool { return x.id != "" && x.method != "" }

func awaitBriefly(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(orderTime):
	}
}

func (r *remote) pending(match func(*exchange) bool) (found []*exchange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for x := range r.exchanges {
		if match(x) {
			found = append(found, x)
		}
	}
	return found
}

// start runs an exchange in the background.
func (r *remote) start(x *exchange) (done <-chan struct{}) {
	x.ctx, x.abandon = context.WithCancel(r.ctx)
	sent, markSent := context.WithCancel(x.ctx)
	x.sent = sent
	r.mu.Lock()
	defer r.mu.Unlock()
	r.exchanges[x] = true
	if version := x.params.Get("_meta." + gjson.Escape(protocolMeta+"protocolVersion")).Str; version != "" && r.session.id == "" {
		x.session.version, r.session.version = version, version
	} else if x.method == "initialize" {
		r.greeting, r.greeted = x.message, x.ctx.Done()
	} else {
		x.session = r.session
	}
	safe.Go(func() {
		defer markSent()
		defer r.forget(x)
		ctx := httptrace.WithClientTrace(x.ctx, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { markSent() }})
		err := r.post(ctx, x)
		// The server did nothing with a request for a session that it does not know, so that can go again.
		if statusOf(err) == http.StatusNotFound && x.session.id != "" && x.isRequest() {
			if x.session, err = r.renew(ctx, x.session); err == nil {
				err = r.post(ctx, x)
			}
		}
		if err != nil && x.ctx.Err() == nil {
			r.fail(x, err)
		}
	})
	return x.ctx.Done()
}

func (r *remote) forget(x *exchange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.exchanges, x)
	x.abandon()
}

// post sends a message and passes on what comes in reply. For a request, it returns nil only if that included the answer.
func (r *remote) post(ctx context.Context, x *exchange) error {
	protocol := x.session.header()
	if x.session.stateless() && x.method != "" {
		var mirrors []mirror
		if x.method == "tools/call" {
			r.mu.Lock()
			mirrors = r.mirrors[x.params.Get("name").Str]
			r.mu.Unlock()
		}
		describe(protocol, x.header, mirrors)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	resp, err := r.do(ctx, http.MethodPost, protocol, x.message)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if x.method == "initialize" {
		if x.session.id = resp.Header.Get(sessionHeader); !x.hidden {
			r.setSession(x.session) // the server may ask something before it answers
		}
	}
	handle := func(message []byte) {
		if r.receive(x, message); x.answered {
			safe.AfterFunc(lingerTime, cancel)
		}
	}
	if mediaType(resp) == "text/event-stream" {
		err = r.follow(ctx, x, resp.Body, handle)
	} else if body, failure := io.ReadAll(resp.Body); failure != nil {
		err = r.failure(failure)
	} else if parsed := gjson.ParseBytes(body); (x.isRequest() || parsed.IsArray()) && gjson.ValidBytes(body) {
		r.receive(x, bytes.TrimSpace(body))
	}
	switch {
	case x.method == "notifications/initialized":
		r.listen(x.session)
	case x.answered:
		return nil
	case x.isRequest():
		return cmp.Or(err, fmt.Errorf("%s sent no answer, but HTTP status %s and %q", r.Host(), resp.Status, mediaType(resp)))
	}
	return err
}

// follow reads an exchange's stream, and resumes it for as long as the answer is missing and the server lets it.
func (r *remote) follow(ctx context.Context, x *exchange, stream io.Reader, handle func([]byte)) error {
	at := cursor{retry: firstRetry}
	readEvents(stream, &at, handle)
	for failures := 0; x.isRequest() && !x.answered; {
		if at.lastID == "" || x.session.stateless() || !sleep(ctx, at.retry<<failures) {
			return fmt.Errorf("the connection to %s ended before the answer came; the request may have taken effect", r.Host())
		}
		err := r.get(ctx, x.session, &at, func() {}, handle)
		if failures++; err == nil {
			failures = 0
		} else if failures == resumeTries || isFinal(err) {
			// The cause is not wrapped, or a status of 404 would have the request sent again.
			return errors.New("the connection ended before the answer came, and the request may have taken effect: " + err.Error())
		}
	}
	return nil
}

// receive passes on a message that came in reply to an exchange, and learns from its answer.
func (r *remote) receive(x *exchange, message []byte) {
	if h := headerOf(message); x.isRequest() && h.method == "" && h.id == x.id {
		x.answered = true
		r.learn(x, gjson.GetBytes(message, "result"))
		if x.hidden {
			return
		}
	}
	r.emit(message)
}

func (r *remote) learn(x *exchange, result gjson.Result) {
	switch x.method {
	case "initialize":
		if x.session.version = result.Get("protocolVersion").Str; !x.hidden {
			r.setSession(x.session)
		}
	case "tools/list":
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, tool := range result.Get("tools").Array() {
			r.mirrors[tool.Get("name").Str] = mirrorsOf(tool.Get("inputSchema"), "arguments")
		}
	}
}

// emit hands a message to [remote.Receive], on one line. In JSON a line break can only be white space.
func (r *remote) emit(message []byte) {
	for i, b := range message {
		if b == '\n' || b == '\r' {
			message[i] = ' '
		}
	}
	select {
	case r.received <- message:
	case <-r.ctx.Done():
	}
}

// fail answers a request with the server's own error if there is one, since agents tell the generations apart by that.
func (r *remote) fail(x *exchange, err error) {
	failure := jsonx.Marshal(rpc.Error{Code: rpc.InternalError, Message: err.Error()})
	if refusal, ok := errors.AsType[*statusError](err); ok && refusal.own != "" {
		failure = json.RawMessage(refusal.own)
	}
	if !x.isRequest() || statusOf(err) == http.StatusUnauthorized { // an agent that cannot connect may show only this
		fmt.Fprintln(r.stderr, "easel:", err)
	}
	if x.isRequest() {
		id := json.RawMessage(gjson.GetBytes(x.message, "id").Raw)
		r.emit(jsonx.Marshal(jsonx.Object{}.With("jsonrpc", "2.0").With("id", id).With("error", failure)))
	}
}

func (r *remote) Receive(handle func([]byte)) error {
	for {
		select {
		case message := <-r.received:
			handle(message)
		case <-r.ctx.Done():
			ctx, cancel := context.WithTimeout(context.Background(), answerTime)
			defer cancel()
			r.end(ctx, r.currentSession())
			r.client.CloseIdleConnections()
			return nil
		}
	}
}

// Finish leaves the requests that are under way some time for their answers. A subscription has none.
func (r *remote) Finish() {
	defer safe.AfterFunc(stopTime, r.stop).Stop()
	for _, x := range r.pending(func(x *exchange) bool { return x.method != "subscriptions/listen" }) {
		<-x.ctx.Done()
	}
	r.stop()
}

func (r *remote) Stop() { r.stop() }
