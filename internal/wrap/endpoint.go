package wrap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/easel/easel/internal/excerpt"
)

// probeTime is how long a server has to answer [Endpoint.Probe].
const probeTime = 15 * time.Second

// An Endpoint is a server on streamable HTTP. Its headers, and its address beyond the origin, may be secrets: no error has them.
type Endpoint struct {
	url    *url.URL
	header http.Header
	client *http.Client
}

// NewEndpoint checks an address, and the headers that are to go with every request.
func NewEndpoint(address string, header http.Header) (*Endpoint, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the server's address is not an http:// or https:// URL")
	}
	for name, values := range header {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, errors.New("a header's name has a space or another character that is not allowed there")
		} else if !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return nil, fmt.Errorf("the header %s has a line break or another control character", name)
		}
	}
	e := &Endpoint{url: u, header: header}
	e.client = &http.Client{CheckRedirect: e.checkRedirect}
	return e, nil
}

// Host returns the server's name and port.
func (e *Endpoint) Host() string { return e.url.Host }

func origin(u *url.URL) string {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + port
}

func (e *Endpoint) checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case origin(next.URL) != origin(e.url):
		return fmt.Errorf("it redirects to another origin, %s://%s, where Easel takes neither your headers nor the request; "+
			"if you trust that, register its address", next.URL.Scheme, next.URL.Host)
	case next.Method != via[0].Method:
		return errors.New("it redirects in a way that drops the request; register the address that it has moved to")
	case len(via) >= 10:
		return errors.New("it redirects in a circle")
	}
	return nil
}

// do sends a request with the user's headers and the protocol's. A status other than success is a [statusError].
func (e *Endpoint) do(ctx context.Context, method string, protocol http.Header, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, e.failure(err)
	}
	maps.Copy(req.Header, e.header)
	maps.Copy(req.Header, protocol)
	req.Host = cmp.Or(e.header.Get("Host"), req.Host)
	req.Header.Set("Accept", "text/event-stream")
	if method == http.MethodPost {
		req.Header.Set("Accept", "application/json, text/event-stream")
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := e.client.Do(req)
	if err != nil {
		return nil, e.failure(err)
	} else if resp.StatusCode/100 == 2 {
		return resp, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // the status says enough
	refusal := &statusError{status: resp.StatusCode, message: fmt.Sprintf("%s answered with HTTP status %s", e.Host(), resp.Status)}
	switch own := gjson.GetBytes(text, "error"); {
	case resp.StatusCode == http.StatusUnauthorized && req.Header.Get("Authorization") != "":
		refusal.message += ": it did not accept the Authorization header. Renew the token; `easel wrap` cannot sign in with OAuth"
	case resp.StatusCode == http.StatusUnauthorized:
		refusal.message += ": it needs a sign-in, and `easel wrap` cannot sign in with OAuth. " +
			"Use this server unwrapped, or give it a token in a header"
	case gjson.ValidBytes(text) && own.Get("code").Type == gjson.Number && own.Get("message").Type == gjson.String:
		refusal.own = own.Raw
	case mediaType(resp) != "text/html" && len(bytes.TrimSpace(text)) > 0:
		refusal.message += ": " + excerpt.Start(strings.Join(strings.Fields(string(text)), " "), 300)
	}
	return nil, refusal
}

// failure names the server by its host, in place of the whole address.
func (e *Endpoint) failure(err error) error {
	if named, ok := errors.AsType[*url.Error](err); ok {
		err = named.Err
	}
	return fmt.Errorf("reach %s: %w", e.Host(), err)
}

func mediaType(resp *http.Response) string {
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")) // what is malformed is no type
	return kind
}

// A statusError is an answer with a status other than success.
type statusError struct {
	status  int
	message string
	// own is the server's JSON-RPC error, if it gave one.
	own string
}

func (e *statusError) Error() string { return e.message }

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return refusal.status
	}
	return 0
}

// Probe returns why the server cannot be wrapped, if it cannot. It opens a session and ends it.
func (e *Endpoint) Probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	resp, err := e.do(ctx, http.MethodPost, nil, []byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":`+
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"easel-setup","version":"1"}}}`))
	refusal, _ := errors.AsType[*statusError](err)
	switch {
	case refusal != nil && refusal.own != "" && refusal.status != http.StatusForbidden:
		return nil // it speaks only the other generation
	case statusOf(err) == http.StatusNotFound, statusOf(err) == http.StatusMethodNotAllowed:
		return fmt.Errorf("%w; Easel wraps streamable HTTP, and not the older SSE transport", err)
	case err != nil:
		return err
	}
	_ = resp.Body.Close() // the answer does not matter
	if kind := mediaType(resp); kind != "application/json" && kind != "text/event-stream" {
		return fmt.Errorf("%s answered with %q, so it is no MCP server or wants a sign-in", e.Host(), kind)
	}
	e.end(ctx, httpSession{id: resp.Header.Get(sessionHeader)})
	return nil
}

// end tells the server that a session is no longer needed. It may refuse, and then lets it expire.
func (e *Endpoint) end(ctx context.Context, s httpSession) {
	if s.id == "" {
		return
	}
	if resp, err := e.do(ctx, http.MethodDelete, s.header(), nil); err == nil {
		_ = resp.Body.Close() // it is empty
	}
}
