package app_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/store"
)

func TestARelativePathKeepsItsFolder(t *testing.T) {
	opts := easeltest.Options(t)
	folders := map[string]string{}
	for _, name := range []string{"first", "second"} {
		folders[name] = filepath.Join(opts.Project.Root, name)
		easeltest.Check(t, os.Mkdir(folders[name], 0o700))
		easeltest.Check(t, os.WriteFile(filepath.Join(folders[name], "a.csv"), []byte("name\n"+name+"\n"), 0o600))
		easeltest.Check(t, os.WriteFile(filepath.Join(folders[name], "a.svg"), []byte("<svg "+name+"/>"), 0o600))
	}
	opts.Extensions.Dir = folders["first"]
	before := easeltest.Start(t, opts)
	easeltest.Connect(t, before, easeltest.Client{}).
		Draw(`{"surface_id":"s","component":[{"type":"table","id":"t","source":"a.csv"},{"type":"image","src":"a.svg"}]}`)
	easeltest.Check(t, before.Close())

	opts.Extensions.Dir = folders["second"]
	agent := easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{})
	ask := func(set, request string, child int) string {
		page := easeltest.Open(t, agent.Call("update_ui", `{"surface_id":"s","updates":[{"id":"t","set":`+set+`}]}`).Get("page").Str)
		key := page.Snapshot.Get(fmt.Sprintf("surfaces.0.root.children.%d.key", child)).Str
		page.Send(map[string]any{"id": "1", "type": request, "surface": "s", "key": key, "count": 9})
		return page.Await("id", "1").Get("result").Raw
	}
	if got := ask(`{"title":"T"}`, "rows", 0); !strings.Contains(got, `[["first"]]`) {
		t.Errorf("the table has %s", got)
	}
	if got := ask(`{}`, "image", 1); !strings.Contains(got, base64.StdEncoding.EncodeToString([]byte("<svg first/>"))) {
		t.Errorf("the image is %s", got)
	}
	if got := ask(`{"source":"a.csv"}`, "rows", 0); !strings.Contains(got, `[["second"]]`) {
		t.Errorf("named again, the table has %s", got)
	}
}

func TestNothingIsAcknowledgedOnceTheStateIsDeleted(t *testing.T) {
	opts := easeltest.Options(t)
	agent := easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{})
	page := easeltest.Open(t, agent.Draw(easeltest.Button))
	easeltest.Check(t, os.RemoveAll(opts.Extensions.Home))
	page.Send(map[string]any{"id": "1", "type": "say", "text": "Hello"})
	if refusal := page.Await("id", "1").Get("error.message").Str; !strings.Contains(refusal, "deleted") {
		t.Errorf("the page was told %q", refusal)
	}
	if r, err := agent.Try(t.Context(), "render_ui", easeltest.Button); err != nil || !r.IsError {
		t.Errorf("the agent got %q, %v", r.Blocks, err)
	}
}

// stored returns the description of one of the project's sessions.
func stored(t *testing.T, opts app.Options, name string) store.Info {
	list, err := opts.Project.List()
	easeltest.Check(t, err)
	return list[slices.IndexFunc(list, func(l store.Listing) bool { return l.Name == name })].Info
}

// post calls a tool over HTTP, from a conversation, and returns the response's body.
func post(ctx context.Context, info store.Info, conversation, tool string) (string, error) {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"_meta":{"threadId":%q}}}`, tool, conversation)
	address := fmt.Sprintf("http://127.0.0.1:%d/mcp?token=%s", info.Port, info.Tokens.Caller)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(response.Status)
	}
	return string(answer), err
}

// A callOnWrite calls a function when Easel prints its link, which is the moment at which it listens.
type callOnWrite func()

func (call callOnWrite) Write(p []byte) (int, error) {
	call()
	return len(p), nil
}

func TestAResumedSessionAnswersAsSoonAsItListens(t *testing.T) {
	opts := easeltest.Options(t)
	opts.Session = "s"
	visit(t, opts, "")
	info, answers := stored(t, opts, "s"), make(chan string, 1)
	opts.Stderr = callOnWrite(func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			answer, err := post(t.Context(), info, "", "read_ui")
			answers <- fmt.Sprint(answer, err)
		}()
		// The start is held up for as long as the request can get on without it.
		select {
		case <-done:
		case <-time.After(200 * time.Millisecond):
		}
	})
	easeltest.Start(t, opts)
	if answer := <-answers; !strings.Contains(answer, "surface_id") {
		t.Errorf("got %s", answer)
	}
}

func TestACallOverHTTPStaysInTheSessionOfItsAddress(t *testing.T) {
	opts := easeltest.Options(t)
	for _, name := range []string{"earlier", "later"} {
		opts.Session = name
		visit(t, opts, name)
	}
	opts.Session = ""
	easeltest.Start(t, opts)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if answer, err := post(ctx, stored(t, opts, "later"), "earlier", "read_ui"); err != nil || !strings.Contains(answer, "surface_id") {
		t.Errorf("got %s, %v", answer, err)
	}
}

func TestASessionIsExchangedWhileItIsBeingCalled(t *testing.T) {
	opts := easeltest.Options(t)
	opts.Session = "earlier"
	earlier := visit(t, opts, "a")
	opts.Session = "later"
	later := visit(t, opts, "b")
	opts.Session = ""
	agent := easeltest.Connect(t, easeltest.Start(t, opts), easeltest.Client{})

	var callers sync.WaitGroup
	defer callers.Wait()
	info, page := stored(t, opts, "later"), easeltest.Open(t, later)
	for _, tool := range []string{"wait_for_user", "read_ui", "read_ui", "read_ui"} {
		callers.Go(func() {
			for err := error(nil); err == nil; {
				_, err = post(t.Context(), info, "", tool)
			}
		})
	}
	page.Await("agent.state", "listening")
	agent.Conversation = "a"
	if got := agent.Draw(easeltest.Button); got != earlier {
		t.Errorf("got %s, want %s", got, earlier)
	}
}
