package gist

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/easel/easel/internal/safe"
)

// doWhileMoving makes a request, and gives it up once no byte has moved for a while. A deadline for the
// whole would have to be long enough for megabytes on a slow line.
func doWhileMoving(client *http.Client, req *http.Request, patience time.Duration) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	timer := safe.AfterFunc(patience, func() { cancel(fmt.Errorf("%s did not answer for %s", req.URL.Host, patience)) })
	moved := func() { timer.Reset(patience) }
	end := func() {
		timer.Stop()
		cancel(nil)
	}
	watched := req.WithContext(ctx)
	if req.ContentLength > 0 {
		watched.Body = watchedBody{req.Body, moved, func() {}}
	}
	resp, err := client.Do(watched)
	if err != nil {
		end()
		return nil, err
	}
	resp.Body = watchedBody{resp.Body, moved, end}
	return resp, nil
}

type watchedBody struct {
	io.ReadCloser
	moved, closed func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.moved()
	return b.ReadCloser.Read(p)
}

func (b watchedBody) Close() error {
	defer b.closed()
	return b.ReadCloser.Close()
}
