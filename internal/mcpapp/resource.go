package mcpapp

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/store"
)

const (
	// MaxDocumentBytes is the size of the largest app.
	MaxDocumentBytes = 16 << 20
	// ReadTime is how long a server may take to hand one over. The agent's result waits for that.
	ReadTime = 10 * time.Second
)

// A resource is an app's document. Its JSON is what the store keeps.
type resource struct {
	Digest string `json:"digest"`
	HTML   string `json:"html"`
	Access Access `json:"access"`
}

func (r *resource) record() store.Record {
	return store.Record{Kind: resourceKind, ID: r.Digest, Data: jsonx.Marshal(r)}
}

func (s *Service) loadResource(data []byte) error {
	var r resource
	err := json.Unmarshal(data, &r)
	s.resources[r.Digest] = &r
	return err
}

type requester func(ctx context.Context, method string, params any) (gjson.Result, error)

// readResource fetches an app from its server. An error is a sentence for the user and the model.
func readResource(ctx context.Context, request requester, uri string) (*resource, error) {
	ctx, cancel := context.WithTimeout(ctx, ReadTime)
	defer cancel()
	result, err := request(ctx, "resources/read", map[string]string{"uri": uri})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, sentence("Its server did not hand over %.200s within %v.", uri, ReadTime)
	} else if err != nil {
		return nil, sentence("Its server did not hand over %.200s: %.500v.", uri, err)
	}
	contents := result.Get("contents").Array()
	i := slices.IndexFunc(contents, func(c gjson.Result) bool {
		kind, params, _ := mime.ParseMediaType(c.Get("mimeType").Str)
		return kind == "text/html" && params["profile"] == "mcp-app"
	})
	if i < 0 {
		return nil, sentence("%.200s has the type %.100q, and an app must have %q.", uri, result.Get("contents.0.mimeType").Str, MIMEType)
	}
	html := contents[i].Get("text").Str
	if blob := contents[i].Get("blob"); html == "" && blob.Exists() {
		data, err := base64.StdEncoding.DecodeString(blob.Str)
		if err != nil {
			return nil, sentence("The blob of %.200s is not base64.", uri)
		}
		html = strings.ToValidUTF8(string(data), "\uFFFD")
	}
	if strings.TrimSpace(html) == "" {
		return nil, sentence("%.200s is empty.", uri)
	} else if len(html) > MaxDocumentBytes {
		return nil, sentence("%.200s is larger than %d MiB, which is the limit for an app.", uri, MaxDocumentBytes>>20)
	}
	declared := contents[i].Get("_meta.ui")
	if !declared.Exists() {
		declared = listedMeta(ctx, request, uri)
	}
	r := &resource{HTML: html, Access: accessOf(declared)}
	r.Digest = fmt.Sprintf("%.16x", sha256.Sum256(append(jsonx.Marshal(r.Access), html...)))
	return r, nil
}

// listedMeta returns what the first page of the server's list declares for a resource. It need not be listed at all.
func listedMeta(ctx context.Context, request requester, uri string) gjson.Result {
	list, _ := request(ctx, "resources/list", struct{}{})
	for _, listed := range list.Get("resources").Array() {
		if listed.Get("uri").Str == uri {
			return listed.Get("_meta.ui")
		}
	}
	return gjson.Result{}
}

func sentence(format string, args ...any) error { return fault.New("app_unreadable", format, args...) }
