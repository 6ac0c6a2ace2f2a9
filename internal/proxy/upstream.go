package proxy

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
	"syscall"

	"github.com/easel/easel/internal/safe"
)

// An upstream is one server of a provider, and the requests on their way to it.
type upstream struct {
	id                   string
	scheme, host, origin string
	transport            *http.Transport

	alive    context.Context
	cancel   context.CancelFunc
	requests safe.Group
}

func parseTarget(rawURL string) (*url.URL, error) {
	target, err := url.Parse(rawURL)
	if err != nil {
		return nil, fmt.Errorf("read the canvas URL: %w", err)
	}
	target.Host = strings.ToLower(target.Host)
	addr, _ := netip.ParseAddr(target.Hostname())
	web := target.Scheme == "http" || target.Scheme == "https"
	loopback := addr.IsLoopback() || target.Hostname() == "localhost"
	if !web || !loopback {
		return nil, fmt.Errorf("canvas URL %q is not an http address on loopback", rawURL)
	}
	return target, nil
}

func originOf(u *url.URL) string { return u.Scheme + "://" + u.Host }

func newUpstream(target *url.URL) *upstream {
	up := &upstream{id: rand.Text(), scheme: target.Scheme, host: target.Host, origin: originOf(target)}
	up.alive, up.cancel = context.WithCancel(context.Background())
	up.transport = &http.Transport{
		DialContext:        (&net.Dialer{Control: onlyLoopback}).DialContext,
		DisableCompression: true,
		// Node closes an idle connection after five seconds, and a POST that meets that close is
		// lost. A new connection on loopback costs less than a lost click.
		DisableKeepAlives: true,
	}
	return up
}

// onlyLoopback refuses a connection if "localhost" has resolved to some other machine.
func onlyLoopback(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !to.Addr().IsLoopback() {
		return fmt.Errorf("%q is not on loopback", address)
	}
	return nil
}

// close cuts off the open requests and waits for them. A nil upstream has none.
func (up *upstream) close() {
	if up != nil {
		up.cancel()
		up.requests.Wait()
	}
}

// forward passes r on.
func (up *upstream) forward(w http.ResponseWriter, r *http.Request, v visit, config Config) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(up.alive, func() {
		_ = v.conn.Close() // cancelling alone would not end a write to a client that has stopped reading
		cancel()
	})()

	own := "http://" + r.Host
	forwarder := httputil.ReverseProxy{
		Transport:     up.transport,
		FlushInterval: -1,
		ErrorLog:      debugLog(),
		Rewrite:       func(pr *httputil.ProxyRequest) { up.rewrite(pr, own, v.document) },
		ModifyResponse: func(resp *http.Response) error {
			for _, name := range []string{"Location", "Content-Location", "Access-Control-Allow-Origin"} {
				moveOrigin(resp.Header, name, up.origin, own)
			}
			if v.crossSite {
				partitionCookies(resp.Header)
			}
			// The origin outlives the provider, so a cached file would outlive an edit and a reload.
			if !strings.Contains(resp.Header.Get("Cache-Control"), "no-store") {
				resp.Header.Set("Cache-Control", "no-cache")
			}
			if v.document {
				allowFraming(resp.Header, strings.Join(v.embedders, " "))
				if config.OnlyInPage {
					resp.Header.Add(policyHeader, "frame-ancestors 'self' "+strings.Join(v.embedders, " "))
				}
				if len(config.Script) > 0 {
					injectScript(resp, own)
				}
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			config.unavailable(w, r, http.StatusBadGateway, "Its server did not answer: "+err.Error()+".")
		},
	}
	forwarder.ServeHTTP(w, r.WithContext(ctx))
}

func (up *upstream) rewrite(pr *httputil.ProxyRequest, own string, document bool) {
	out := pr.Out
	out.URL.Scheme, out.URL.Host, out.Host = up.scheme, up.host, up.host
	out.URL.RawQuery = pr.In.URL.RawQuery // ReverseProxy re-encodes a query that it cannot parse
	moveOrigin(out.Header, "Origin", own, up.origin)
	moveOrigin(out.Header, "Referer", own, up.origin)
	if document {
		// The script goes into plain HTML. A 304 would pair the cached nonce with a new policy.
		out.Header.Set("Accept-Encoding", "identity")
		out.Header.Del("If-None-Match")
		out.Header.Del("If-Modified-Since")
	}
}

// moveOrigin replaces the origin of the URL in a header, if it is exactly from.
func moveOrigin(header http.Header, name, from, to string) {
	rest, ok := strings.CutPrefix(header.Get(name), from)
	if ok && (rest == "" || strings.ContainsAny(rest[:1], "/?#")) {
		header.Set(name, to+rest)
	}
}

// debugLog takes net/http's complaints, which here are about streams that were cut on purpose.
func debugLog() *log.Logger {
	return slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug)
}
