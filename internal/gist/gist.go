// Package gist reads and writes GitHub gists.
//
// A gist is read whole or not at all, and the user's token goes to the API's own origin and nowhere else.
package gist

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/easel/easel/internal/fault"
)

// MaxFiles is how many files the API lists of one gist.
const MaxFiles = 300

const (
	// maxRawBytes is the size of the largest file that a raw_url serves.
	maxRawBytes = 10 << 20
	// maxBytes bounds one answer, and the files of one gist together.
	maxBytes = 64 << 20
)

// A Gist is what the API says of one.
type Gist struct {
	ID     string
	URL    string `json:"html_url"`
	Public bool
	Owner  struct{ Login string }
	// Files are by key.
	Files map[string]File
	// Truncated is set if there are more files than those listed.
	Truncated bool
}

// A File is an entry of a [Gist]. Its content may be cut short: see [Client.Contents].
type File struct {
	Size      int
	Content   string
	Truncated bool
	RawURL    string `json:"raw_url"`
}

// Whole reports whether Content is the file. A file that is not UTF-8 arrives recoded, which its size gives away.
func (f File) Whole() bool { return !f.Truncated && len(f.Content) == f.Size }

// CanHold reports whether the API takes this as a file's content. It refuses a blank file in a new gist,
// and in an update takes it for an order to delete.
func CanHold(content string) bool { return strings.TrimSpace(content) != "" }

// Get returns a gist, at a revision if that is not empty. It needs no token, not even for a secret gist.
func (c *Client) Get(ctx context.Context, id, revision string) (Gist, error) {
	path := "/gists/" + url.PathEscape(id)
	if revision != "" {
		path += "/" + url.PathEscape(revision)
	}
	token := c.token(ctx)
	g, err := c.call(ctx, http.MethodGet, path, token, nil)
	if refused, ok := errors.AsType[*refusal](err); ok && token.value != "" &&
		refused.status < http.StatusInternalServerError && !refused.limited() {
		// A token that has expired, or lacks the scope, must not hide what anyone can read.
		token = credential{}
		g, err = c.call(ctx, http.MethodGet, path, token, nil)
	}
	return g, explain(err, token, fault.New(CodeNotFound,
		"%s has no gist %s. Check the link, and that GITHUB_API_URL names the GitHub that it is on.", c.api.Host, id))
}

// Contents returns every file of a gist in full, by key.
func (c *Client) Contents(ctx context.Context, g Gist) (map[string]string, error) {
	if g.Truncated {
		return nil, errTruncated(g)
	}
	total := 0
	for key, f := range g.Files {
		if total += f.Size; f.Size < 0 || f.Size > maxRawBytes || total > maxBytes {
			return nil, fault.New(fault.LimitExceeded,
				"With %q the gist is too large to read: the limits are %d MiB a file and %d MiB in all. Use a git repository.",
				key, maxRawBytes>>20, maxBytes>>20)
		}
	}
	contents, fetched := map[string]string{}, map[string]*string{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for key, f := range g.Files {
		if f.Whole() {
			contents[key] = f.Content
			continue
		}
		content := new(string)
		fetched[key] = content
		group.Go(func() (err error) {
			*content, err = c.raw(ctx, key, f)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for key, content := range fetched {
		contents[key] = *content
	}
	return contents, nil
}

func (c *Client) raw(ctx context.Context, key string, f File) (string, error) {
	resp, err := c.send(ctx, http.MethodGet, f.RawURL, c.token(ctx), nil)
	var data []byte
	if err == nil {
		defer resp.Body.Close()
		data, err = io.ReadAll(io.LimitReader(resp.Body, int64(f.Size)+1))
	}
	if err == nil && len(data) != f.Size {
		err = errors.New("it does not have the size that the gist lists")
	}
	if err != nil {
		return "", fault.New(CodeFailed, "Cannot download %q of the gist: %v.", key, err)
	}
	return string(data), nil
}

func errTruncated(g Gist) error {
	return fault.New(fault.LimitExceeded, "%s has more than %d files, and GitHub lists only the first %[2]d. Put them in "+
		"a git repository, and use that.", g.URL, MaxFiles)
}

// A change is a file's new content. In an update, nil deletes the file.
type change struct {
	Content string `json:"content"`
}

func changes(contents map[string]string) map[string]*change {
	files := map[string]*change{}
	for key, content := range contents {
		files[key] = &change{content}
	}
	return files
}

// Create makes a gist. Each content must satisfy [CanHold].
func (c *Client) Create(ctx context.Context, description string, public bool, contents map[string]string) (Gist, error) {
	body := map[string]any{"description": description, "public": public, "files": changes(contents)}
	return c.write(ctx, http.MethodPost, "/gists", body, "")
}

// Replace makes contents the only files of an existing gist.
func (c *Client) Replace(ctx context.Context, g Gist, contents map[string]string) (Gist, error) {
	if g.Truncated {
		return Gist{}, errTruncated(g)
	}
	files := map[string]*change{}
	for key := range g.Files {
		files[key] = nil // one that an update leaves out would stay
	}
	maps.Copy(files, changes(contents))
	return c.write(ctx, http.MethodPatch, "/gists/"+url.PathEscape(g.ID), map[string]any{"files": files},
		", or is not of the account that owns "+g.URL)
}

func (c *Client) write(ctx context.Context, method, path string, body any, orElse string) (Gist, error) {
	token := c.token(ctx)
	if token.value == "" {
		return Gist{}, fault.New(CodeAuth, "Sharing needs a GitHub token with the gist scope. Run `gh auth login`, or set GH_TOKEN.")
	}
	g, err := c.call(ctx, method, path, token, body)
	// To a token without the scope, the route does not exist.
	return g, explain(err, token, fault.New(CodeAuth, "GitHub answered 404, so the token from %s lacks the gist scope%s. "+
		"Run `gh auth refresh --scopes gist`, or set GH_TOKEN to a token that has it.", token.from, orElse))
}
