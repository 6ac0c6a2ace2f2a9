package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/easel/easel/internal/gateway"
)

// ParseOrigin returns the origin that a public URL names, as a browser writes it.
func ParseOrigin(text string) (string, error) {
	u, err := url.Parse(strings.ToLower(text))
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http":
		return "", fmt.Errorf("%q is not an address such as https://name.example", text)
	case u.Scheme == "http" && !isLoopback(u.Hostname()) && !strings.HasSuffix(u.Hostname(), ".localhost"):
		return "", errors.New("it must begin with https://, or the page's token would cross the network in the clear")
	case strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil:
		return "", errors.New("it must end after the host and port, since Easel cannot be served under a path")
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]), nil
}

func isLoopback(host string) bool {
	return slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host)
}

// Admit has every door let in the page at an origin from [ParseOrigin], for as long as this process serves.
func (d Door) Admit(origin string) error {
	u, err := url.Parse(origin)
	for _, admitted := range []string{origin, u.Hostname()} {
		if err == nil {
			_, err = d.Gateway.Mount(fmt.Sprint(admittedPrefix(admitted), d.Gateway.OwnPort()), http.NotFoundHandler())
		}
	}
	return err
}

func admittedPrefix(originOrHost string) string {
	return fmt.Sprintf("public-%.12x-", sha256.Sum256([]byte(originOrHost)))
}

func (d Door) admits(originOrHost string) bool {
	return d.Gateway.Find(admittedPrefix(originOrHost)) != ""
}

// refuse says why a request may not come in, or returns "". It turns away those that were addressed to another name, as after DNS
// rebinding, or that come from another site's page. Any port will do, since a forwarded one may have another number.
func (d Door) refuse(r *http.Request) string {
	local := isLoopback(hostName(r))
	if !local && !d.admits(hostName(r)) {
		return "Easel answers only at 127.0.0.1 and localhost, and at the address that --public-url names"
	}
	// A proxy may rewrite either header to the address that it forwards to.
	switch origin := strings.ToLower(r.Header.Get("Origin")); {
	case origin == "", local && origin == "http://"+strings.ToLower(r.Host), d.admits(origin):
	case !local && origin == "http://localhost:"+gateway.Entry(r):
	default:
		return "Easel answers only its own page"
	}
	return ""
}
