package proxy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/google/go-cmp/cmp"
)

const testScript = "/* theme */"

func start(t *testing.T) *Proxy {
	t.Helper()
	p := New(Config{Script: []byte(testScript)})
	if err := p.Listen(0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

// provide starts a provider's server and makes it p's target.
func provide(t *testing.T, p *Proxy, entry string, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		p.ClearTarget()
		server.Close()
	})
	if err := p.SetTarget(server.URL + entry); err != nil {
		t.Fatal(err)
	}
	return server
}

func origin(p *Proxy) string { return fmt.Sprintf("http://127.0.0.1:%d", p.Port()) }

func address(p *Proxy) string { return origin(p) + p.Entry() }

// request sends a GET with headers given as names and values in turn, and follows no redirect.
func request(t *testing.T, url string, headers ...string) (*http.Response, error) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	return (&http.Transport{DisableKeepAlives: true, DisableCompression: true}).RoundTrip(req)
}

type answer struct {
	status int
	header http.Header
	body   string
}

func get(t *testing.T, url string, headers ...string) answer {
	t.Helper()
	resp, err := request(t, url, headers...)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer{resp.StatusCode, resp.Header, string(body)}
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

func TestProviderSeesItsOwnAddress(t *testing.T) {
	p := start(t)
	server := provide(t, p, "/app?token=a%2Fb#top", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, r.Host, r.RequestURI)
		_ = r.Header.WriteSubset(w, map[string]bool{"User-Agent": true, "Connection": true})
	})
	if got, want := address(p), origin(p)+"/app?token=a%2Fb#top"; got != want {
		t.Errorf("the address is %q, want %q", got, want)
	}

	const uri = "/a%2Fb//../c?z=1;y=%zz&a"
	for _, tt := range []struct{ sent, want string }{
		{origin(p), server.URL},
		{"null", "null"},
	} {
		got := get(t, origin(p)+uri, "Origin", tt.sent, "Referer", tt.sent+"/app", "Sec-Fetch-Site", "same-origin")
		want := fmt.Sprintf("%s %s\nOrigin: %s\r\nReferer: %[3]s/app\r\nSec-Fetch-Site: same-origin\r\n",
			server.Listener.Addr(), uri, tt.want)
		if diff := cmp.Diff(want, got.body); diff != "" {
			t.Errorf("from %s (-want +got):\n%s", tt.sent, diff)
		}
	}
}

func TestBrowserStaysOnTheProxy(t *testing.T) {
	p := start(t)
	provide(t, p, "/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		http.Redirect(w, r, strings.ReplaceAll(r.FormValue("to"), "SELF", r.Host), http.StatusFound)
	})
	for to, want := range map[string]string{
		"http://SELF/next":      origin(p) + "/next",
		"https://site.example/": "https://site.example/",
	} {
		got := get(t, origin(p)+"/?to="+to).header
		if got.Get("Location") != want || got.Get("Cache-Control") != "no-cache" || got.Get("Set-Cookie") != "" {
			t.Errorf("redirect to %s has headers %v", to, got)
		}
	}
}

func TestHostIsChecked(t *testing.T) {
	p := start(t)
	provide(t, p, "/", says("private"))
	for host, allowed := range map[string]bool{
		fmt.Sprint("127.0.0.1:", p.Port()):              true,
		fmt.Sprint("LocalHost:", p.Port()):              true,
		fmt.Sprint("site.example:", p.Port()):           false,
		fmt.Sprint("localhost.site.example:", p.Port()): false,
		"127.0.0.1": false,
	} {
		for path, content := range map[string]string{"/": "private", scriptPath: testScript} {
			got := get(t, origin(p)+path, "Host", host)
			if (got.body == content) != allowed || (got.status == http.StatusForbidden) == allowed {
				t.Errorf("Host %s, path %s: %d %q", host, path, got.status, got.body)
			}
		}
	}
}

// These checks only parse: nothing connects to the addresses.
func TestOnlyLoopbackIsATarget(t *testing.T) {
	for _, url := range []string{"http://127.0.0.1:1", "HTTP://LOCALHOST:1/", "http://[::1]:1/", "https://127.0.0.2:1/"} {
		if _, err := parseTarget(url); err != nil {
			t.Errorf("parseTarget(%q): %v", url, err)
		}
	}
	for _, url := range []string{
		"", "file:///index.html", "ws://127.0.0.1:1/", "http://0.0.0.0:1/", "http://192.0.2.1/",
		"http://127.0.0.1.site.example/", "http://127.0.0.1@site.example/", "http://[::1",
	} {
		if _, err := parseTarget(url); err == nil {
			t.Errorf("parseTarget(%q) succeeded", url)
		}
	}
	if onlyLoopback("tcp", "192.0.2.1:80", nil) == nil {
		t.Error("a name that resolves elsewhere would be dialled")
	}
}

func TestRefusedTargetChangesNothing(t *testing.T) {
	p := start(t)
	provide(t, p, "/first", says("first"))
	if err := p.SetTarget(origin(p) + "/loop"); err == nil {
		t.Fatal("the proxy took itself as its target")
	}
	if got := get(t, address(p)); got.body != "first" || !strings.HasSuffix(address(p), "/first") {
		t.Errorf("%s now answers %q", address(p), got.body)
	}
}

func TestPort(t *testing.T) {
	first, second := start(t), New(Config{})
	defer second.Close()
	if second.Listen(first.Port()) == nil {
		t.Error("two proxies share a port")
	}
	provide(t, first, "/", says("used"))
	get(t, address(first))
	first.Close()
	if err := second.Listen(first.Port()); err != nil {
		t.Errorf("the port did not come back: %v", err)
	}
}

func TestCookiesAreKeptInAFrameAndByItAlone(t *testing.T) {
	header := http.Header{"Set-Cookie": {"domain=a; DOMAIN = localhost; HttpOnly; SameSite=Strict"}}
	partitionCookies(header)
	if got, want := header.Get("Set-Cookie"), "domain=a; HttpOnly; SameSite=Strict; SameSite=None; Secure; Partitioned"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestStreamsEndWithTheirTarget(t *testing.T) {
	for name, end := range map[string]func(*testing.T, *Proxy){
		"clear": func(_ *testing.T, p *Proxy) { p.ClearTarget() },
		"close": func(_ *testing.T, p *Proxy) { p.Close() },
		"swap":  func(t *testing.T, p *Proxy) { provide(t, p, "/", says("new")) },
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			next := make(chan string, 1)
			server := provide(t, p, "/", func(w http.ResponseWriter, r *http.Request) {
				switch r.URL.Path {
				case "/socket":
					echo(w, r)
				case "/flood":
					for block := make([]byte, 1<<16); r.Context().Err() == nil; {
						_, _ = w.Write(block)
					}
				default:
					w.Header().Set("Content-Type", "text/event-stream")
					w.(http.Flusher).Flush()
					fmt.Fprintln(w, <-next)
					w.(http.Flusher).Flush()
					<-r.Context().Done()
				}
			})

			events, err := request(t, origin(p)+"/events")
			if err != nil {
				t.Fatal(err)
			}
			defer events.Body.Close()
			unread, err := request(t, origin(p)+"/flood")
			if err != nil {
				t.Fatal(err)
			}
			defer unread.Body.Close()
			//nolint:bodyclose // the socket owns the body
			socket, _, err := websocket.Dial(t.Context(), origin(p)+"/socket",
				&websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin(p)}}})
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = socket.CloseNow() }()

			// Another page of the same server is no reason to cut anything off.
			if err := p.SetTarget(server.URL + "/other"); err != nil {
				t.Fatal(err)
			}
			next <- "data: 1"
			lines := bufio.NewScanner(events.Body)
			if !lines.Scan() || lines.Text() != "data: 1" {
				t.Fatalf("first event: %q, %v", lines.Text(), lines.Err())
			}
			_ = socket.Write(t.Context(), websocket.MessageText, []byte("ping"))
			if _, got, err := socket.Read(t.Context()); string(got) != "ping" {
				t.Fatalf("echo: %q, %v", got, err)
			}

			end(t, p)
			if lines.Scan() {
				t.Errorf("the stream went on with %q", lines.Text())
			}
			if _, _, err := socket.Read(t.Context()); err == nil {
				t.Error("the socket is still open")
			}
			server.Close() // waits for its clients, as an extension's onClose does
		})
	}
}

func echo(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil) // refuses an Origin that is not its Host
	if err != nil {
		return
	}
	conn := websocket.NetConn(context.Background(), socket, websocket.MessageText)
	defer conn.Close()
	_, _ = io.Copy(conn, conn)
}

func TestWithoutAProvider(t *testing.T) {
	p := start(t)
	check := func(status int) {
		t.Helper()
		page := get(t, address(p), "Accept", "text/html")
		if page.status != status || page.header.Get("Refresh") == "" || !strings.Contains(page.body, "Waiting for the canvas") {
			t.Errorf("page: %+v", page)
		}
		if call := get(t, origin(p)+"/api"); call.status != status || strings.Contains(call.body, "<") {
			t.Errorf("call: %+v", call)
		}
		if resp, err := request(t, origin(p)+"/events", "Accept", "text/event-stream"); err == nil {
			resp.Body.Close()
			t.Errorf("an EventSource got %s, and would never retry", resp.Status)
		}
	}
	check(http.StatusServiceUnavailable)

	provide(t, p, "/", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	check(http.StatusBadGateway)

	provide(t, p, "/", says("back"))
	if got := get(t, address(p)); got.body != "back" {
		t.Errorf("after the provider returned: %+v", got)
	}
	p.ClearTarget()
	check(http.StatusServiceUnavailable)
}
