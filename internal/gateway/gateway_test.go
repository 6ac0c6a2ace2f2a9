package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A process routes each request by its path, and hears when the shared port moves.
type process struct {
	*Gateway
	moved chan bool
}

// start joins a home, with a name that answers with itself and the request's entry.
func start(t *testing.T, home, name string) process {
	t.Helper()
	p := process{moved: make(chan bool, 10)}
	var err error
	p.Gateway, err = Listen(Config{Home: home, Moved: func(evicted bool) { p.moved <- evicted }, Handler: func(g *Gateway) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			g.Route(w, r, r.URL.Path[1:], func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "absent") })
		})
	}})
	check(t, err)
	t.Cleanup(func() { check(t, p.Close()) })
	_, err = p.Mount(name, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, name, " by ", Entry(r), r.Header.Get(entryHeader))
	}))
	check(t, err)
	p.Port()
	return p
}

func get(t *testing.T, network, address, name string) string {
	t.Helper()
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return net.Dial(network, address) },
	}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/"+name, nil)
	check(t, err)
	request.Header.Set(entryHeader, "1 forged")
	response, err := client.Do(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return string(body)
}

func expect(t *testing.T, port int, name, want string) {
	t.Helper()
	if got := get(t, "tcp", fmt.Sprint("127.0.0.1:", port), name); got != strings.ReplaceAll(want, "PORT", strconv.Itoa(port)) {
		t.Errorf("%s on port %d answered %q, want %q", name, port, got, want)
	}
}

// awaitHolder returns when one of a home's processes holds the shared port.
func awaitHolder(t *testing.T, home string) {
	for status := (Status{}); !status.Held; {
		var err error
		status, err = Inspect(t.Context(), home)
		check(t, err)
	}
}

func TestThePortLeadsToEveryProcessAndOutlivesItsHolder(t *testing.T) {
	home := t.TempDir()
	first, second, third := start(t, home, "a"), start(t, home, "b"), start(t, home, "c")
	port := first.Port()
	expect(t, port, "a", "a by PORT")
	expect(t, port, "c", "c by PORT")
	expect(t, second.OwnPort(), "c", "c by PORT")
	check(t, first.Close())
	awaitHolder(t, home)
	if second.Port() != port || third.Port() != port {
		t.Errorf("the port went from %d to %d and %d", port, second.Port(), third.Port())
	}
	expect(t, port, "a", "absent")
	expect(t, port, "b", "b by PORT")
	expect(t, port, "c", "c by PORT")
}

func TestTheHolderAnswersOnASocket(t *testing.T) {
	home, err := os.MkdirTemp("", "") //nolint:usetesting // the test's own folder is too long for a socket's path
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	start(t, home, "a")
	start(t, home, "b")
	if got := get(t, "unix", folderIn(home).socket(), "b"); got != "b by socket" {
		t.Errorf("got %q", got)
	}
}

func TestANameBelongsToOneProcess(t *testing.T) {
	home := t.TempDir()
	first, second := start(t, home, "a"), start(t, home, "b")
	if _, err := second.Mount("a", http.NotFoundHandler()); !errors.Is(err, ErrTaken) {
		t.Errorf("mounting it again gave %v", err)
	}
	if first.Name("x") != second.Name("x") || first.Name("x") == start(t, t.TempDir(), "a").Name("x") {
		t.Error("names must be the same within a home, and differ between homes")
	}
	check(t, first.Close())
	_, err := second.Mount("a", http.NotFoundHandler())
	check(t, err)
}

// stranger takes a port, passes every request on to a real Easel, and returns what it has been asked for.
func stranger(t *testing.T, address string, to int) (paths func() string) {
	l, err := net.Listen("tcp", address)
	check(t, err)
	var mu sync.Mutex
	var seen string
	s := http.Server{Handler: &httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		mu.Lock()
		defer mu.Unlock()
		seen += p.In.URL.Path + p.In.URL.Query().Get("name")
		p.SetURL(&url.URL{Scheme: "http", Host: fmt.Sprint("127.0.0.1:", to)})
		p.Out.Host = p.In.Host
	}}}
	go s.Serve(l) //nolint:errcheck // it ends with the test
	t.Cleanup(func() { s.Close() })
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

func TestAStrangerOnTheSharedPortMovesItAndEndsTheOwnersToken(t *testing.T) {
	hosts := []string{"127.0.0.1"}
	if l, err := net.Listen("tcp6", "[::1]:0"); err == nil {
		hosts = append(hosts, "::1")
		l.Close()
	}
	for _, host := range hosts {
		home := t.TempDir()
		first := start(t, home, "a")
		port, token := first.Port(), first.OwnerToken()
		check(t, first.Close())
		stranger(t, net.JoinHostPort(host, strconv.Itoa(port)), 1)
		next := start(t, home, "a")
		if next.Port() == port || next.OwnerToken() == token || !<-next.moved {
			t.Errorf("with a stranger on %s, the port is %d and was %d", host, next.Port(), port)
		}
	}
}

func TestNothingIsForwardedToAStrangerOnADeadProcessesPort(t *testing.T) {
	home := t.TempDir()
	holder, dead := start(t, home, "a"), start(t, home, "hidden")
	check(t, dead.Close())
	check(t, os.WriteFile(holder.folder.path("names", "hidden"), []byte(strconv.Itoa(dead.OwnPort())), 0o600))
	seen := stranger(t, fmt.Sprint("127.0.0.1:", dead.OwnPort()), holder.OwnPort())
	expect(t, holder.Port(), "hidden", "absent")
	if holder.Serves("hidden") || seen() == "" || strings.Contains(seen(), "hidden") {
		t.Errorf("the stranger was asked for %q", seen())
	}
}
