package gist

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/easel/easel/internal/fault"
)

// The codes of the [fault.Error] values that a [Client] returns.
const (
	CodeNotFound    = "gist_not_found"
	CodeAuth        = "github_unauthorized"
	CodeRateLimited = "github_rate_limited"
	CodeFailed      = "github_failed"
)

// A refusal is an answer that is no success.
type refusal struct {
	status  int
	header  http.Header
	Message string
	Errors  json.RawMessage
}

func readRefusal(resp *http.Response) *refusal {
	r := &refusal{status: resp.StatusCode, header: resp.Header, Message: http.StatusText(resp.StatusCode)}
	_ = json.NewDecoder(io.LimitReader(resp.Body, 64<<10)).Decode(r) // a proxy answers in HTML
	return r
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%d %.300q %.300s", r.status, r.Message, r.Errors))
}

// limited reports whether this is the hourly rate limit or one of the secondary ones. Either may be a 403.
func (r *refusal) limited() bool {
	return r.status == http.StatusTooManyRequests || r.status == http.StatusForbidden &&
		(r.header.Get("X-RateLimit-Remaining") == "0" || r.header.Get("Retry-After") != "" || strings.Contains(r.Message, "rate limit"))
}

// wait returns how long a rate limit lasts. Without a header that says, GitHub asks for a minute.
func (r *refusal) wait() time.Duration {
	if seconds, err := strconv.Atoi(r.header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if reset, err := strconv.ParseInt(r.header.Get("X-RateLimit-Reset"), 10, 64); err == nil && r.header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)).Round(time.Second), time.Second)
	}
	return time.Minute
}

// explain words the error of a request that was made with token. A 404 has its own meaning on each route.
func explain(err error, token credential, notFound *fault.Error) error {
	r, answered := errors.AsType[*refusal](err)
	switch {
	case err == nil:
		return nil
	case !answered:
		return fault.New(CodeFailed, "Cannot talk to GitHub: %v.", err)
	case r.limited() && token.value == "":
		return fault.New(CodeRateLimited,
			"GitHub's rate limit is used up. Try again in %v, or raise it with `gh auth login` or GH_TOKEN.", r.wait())
	case r.limited():
		return fault.New(CodeRateLimited, "GitHub's rate limit is used up. Try again in %v.", r.wait())
	case r.status == http.StatusNotFound:
		return notFound
	case r.status != http.StatusUnauthorized && r.status != http.StatusForbidden:
		return fault.New(CodeFailed, "GitHub answered %v.", r)
	case token.value == "":
		return fault.New(CodeAuth, "GitHub answered %v, and wants a valid token. Run `gh auth login`, or set GH_TOKEN.", r)
	}
	return fault.New(CodeAuth, "GitHub answered %v to the token from %s. Use one that is valid and may write gists.", r, token.from)
}
