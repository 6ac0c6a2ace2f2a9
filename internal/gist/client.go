package gist

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/easel/easel/internal/fault"
)

const (
	defaultAPI = "https://api.github.com"
	// patience is how long a request may make no progress. GitHub itself gives up on one after ten seconds.
	patience = 15 * time.Second
	// ghTimeout leaves time to unlock a keychain.
	ghTimeout = 30 * time.Second
)

// A Client talks to one GitHub. It is safe for concurrent use.
type Client struct {
	api      *url.URL
	patience time.Duration

	lookup sync.Once
	found  credential
}

// A credential is a token, and where it was found.
type credential struct{ value, from string }

// FromEnv returns a client for the API that GITHUB_API_URL names, by default that of github.com.
// It looks for a token only when it first needs one.
func FromEnv() (*Client, error) {
	api, err := url.Parse(strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv("GITHUB_API_URL")), defaultAPI), "/"))
	if err != nil || !secure(api) {
		return nil, fault.New(fault.InvalidArgument,
			"GITHUB_API_URL must be an https address such as %s, or an http one on this machine.", defaultAPI)
	}
	return &Client{api: api, patience: patience}, nil
}

// API returns the API's address.
func (c *Client) API() string { return c.api.Redacted() }

func secure(u *url.URL) bool {
	addr, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && (addr.IsLoopback() || u.Hostname() == "localhost")
}

func (c *Client) token(ctx context.Context) credential {
	c.lookup.Do(func() { c.found = findToken(ctx, strings.TrimPrefix(c.api.Host, "api.")) })
	return c.found
}

// findToken looks where gh does. Unlike gh it takes GITHUB_TOKEN for any host, because Actions on an
// Enterprise Server sets that together with GITHUB_API_URL.
func findToken(ctx context.Context, host string) credential {
	names := []string{"GH_TOKEN", "GITHUB_TOKEN"}
	if host != "github.com" && !strings.HasSuffix(host, ".ghe.com") {
		names = append([]string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, names...)
	}
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return credential{value, name}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	gh := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host)
	gh.WaitDelay = time.Second
	out, err := gh.Output()
	if err != nil {
		return credential{}
	}
	return credential{strings.TrimSpace(string(out)), "gh"}
}

// call makes a request of the API that a gist answers.
func (c *Client) call(ctx context.Context, method, path string, token credential, body any) (g Gist, err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return g, err
		}
	}
	resp, err := c.send(ctx, method, c.api.String()+path, token, data)
	if err != nil {
		return g, err
	}
	defer resp.Body.Close()
	if data, err = io.ReadAll(io.LimitReader(resp.Body, maxBytes)); err != nil {
		return g, err
	}
	if json.Unmarshal(data, &g) != nil || g.ID == "" {
		return g, fmt.Errorf("the answer from %s is not a gist; check GITHUB_API_URL", c.api.Host)
	}
	return g, nil
}

// send returns a successful response, or else an error, which is a [refusal] if the server answered.
func (c *Client) send(ctx context.Context, method, address string, token credential, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "easel")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := doWhileMoving(&http.Client{Transport: transport{c.api, token.value}}, req, c.patience)
	if err != nil || resp.StatusCode < http.StatusMultipleChoices {
		return resp, err
	}
	defer resp.Body.Close()
	return nil, readRefusal(resp)
}

// A transport decides on the token for each hop. On a redirect, net/http would also pass it to
// subdomains and other ports.
type transport struct {
	api   *url.URL
	token string
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !secure(req.URL) || t.api.Scheme == "https" && req.URL.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an https address", req.URL.Redacted())
	}
	if req.URL.Scheme == t.api.Scheme && req.URL.Host == t.api.Host {
		req = req.Clone(req.Context())
		req.Header.Set("Accept", "application/vnd.github+json")
		req.Header.Set("X-GitHub-Api-Version", "2022-11-28")
		if t.token != "" {
			req.Header.Set("Authorization", "Bearer "+t.token)
		}
	}
	return http.DefaultTransport.RoundTrip(req)
}
