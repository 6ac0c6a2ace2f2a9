package extension_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// A world is a project, a home and a session, with real Node. EASEL_NODE chooses which.
type world struct {
	*extension.Manager
	t        testing.TB
	root     string
	cfg      extension.Config
	host     *host
	canvases *canvas.Registry
	restore  []canvas.Instance
}

func newWorld(t testing.TB) *world {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	w := &world{t: t, root: root, cfg: extension.Config{
		Dir: filepath.Join(root, "project"), Home: filepath.Join(root, "state"), CopilotHome: filepath.Join(root, "copilot"),
		SessionID: "s1", Node: os.Getenv("EASEL_NODE"), ReservedTools: []string{"render_ui"}, RestartDelay: time.Millisecond,
		Environ: []string{"HOME=" + root, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "GH_TOKEN=gh", "NPM_TOKEN=npm", "COLOUR=teal"},
	}}
	must(t, os.MkdirAll(filepath.Join(w.cfg.Dir, ".git"), 0o700))
	return w
}

func officialSDK(t *testing.T) string {
	path, err := filepath.Abs("../../node_modules/@github/copilot-sdk")
	must(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run npm ci first: %v", err)
	}
	return path
}

// eachSDK runs a test with our modules, and with the official package in their place.
func eachSDK(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	for name, path := range map[string]string{"embedded": "", "official": officialSDK(t)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.cfg.SDKPath = path
			test(t, w)
		})
	}
}

func (w *world) dir(id string) string {
	source, name, _ := strings.Cut(id, ":")
	switch source {
	case "project":
		return filepath.Join(w.cfg.Dir, ".github", "extensions", name)
	case "user":
		return filepath.Join(w.cfg.CopilotHome, "extensions", name)
	}
	return filepath.Join(w.cfg.CopilotHome, "session-state", "s1", "extensions", strings.TrimPrefix(name, "s1:"))
}

func (w *world) writeFile(id, name, content string) {
	path := filepath.Join(w.dir(id), name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(path, []byte(content), 0o600))
}

// write makes an extension whose code can use the SDK's names, and canvas(id) for a plain canvas.
func (w *world) write(id, code string) {
	w.writeFile(id, "extension.mjs", `import { createCanvas, joinSession } from "@github/copilot-sdk/extension";
const canvas = (id, more) => createCanvas({ id, displayName: id, description: id, open: () => ({}), ...more });
`+code)
}

func (w *world) install(id, fixture string) {
	must(w.t, os.CopyFS(w.dir(id), os.DirFS(filepath.Join("testdata", fixture))))
}

// start ends the session, if there is one, begins another and waits for its extensions.
func (w *world) start() {
	w.t.Helper()
	if w.Manager != nil {
		w.Close(w.ctx())
	}
	relay := new(struct{ canvas.Observer })
	w.host = &host{dialogs: make(chan extension.Dialog), results: make(chan object)}
	w.canvases = canvas.NewRegistry(canvas.Config{Observer: relay})
	w.canvases.Restore(w.restore)
	w.cfg.Host, w.cfg.Canvases = w.host, w.canvases
	m := extension.New(w.cfg)
	w.Manager, relay.Observer = m, m.CanvasEvents()
	w.t.Cleanup(func() { m.Close(context.Background()) })
	m.Start()
	w.wait()
}

func (w *world) wait() {
	w.t.Helper()
	must(w.t, w.Wait(w.ctx()))
}

// startProbe starts a session with the probe open as instance "p".
func (w *world) startProbe() {
	w.t.Helper()
	w.install("user:probe", "probe")
	w.start()
	w.open("probe", "p")
}

func (w *world) ctx() context.Context {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	w.t.Cleanup(cancel)
	return ctx
}

func (w *world) open(canvasID, instanceID string) canvas.Opening {
	w.t.Helper()
	opening, err := w.canvases.Open(w.ctx(), canvas.OpenRequest{CanvasID: canvasID, InstanceID: instanceID})
	must(w.t, err)
	return opening
}

// try runs an action of instance "p".
func (w *world) try(ctx context.Context, action string, input any) (gjson.Result, error) {
	result, err := w.canvases.Invoke(ctx, canvas.InvokeRequest{InstanceID: "p", ActionName: action, Input: jsonx.Marshal(input)})
	return gjson.ParseBytes(result), err
}

func (w *world) act(action string, input any) gjson.Result {
	w.t.Helper()
	result, err := w.try(w.ctx(), action, input)
	must(w.t, err)
	return result
}

// call has the probe call a member of its session.
func (w *world) call(pathAndArgs ...any) gjson.Result {
	w.t.Helper()
	return w.act("call", pathAndArgs)
}

func (w *world) inspect(name string) extension.Details {
	w.t.Helper()
	details, err := w.Inspect(name)
	must(w.t, err)
	return details
}

// wantStatuses compares the list with "id=status id=status".
func (w *world) wantStatuses(want string) {
	w.t.Helper()
	var got []string
	for _, info := range w.List() {
		got = append(got, fmt.Sprintf("%s=%s", info.ID, info.Status))
	}
	if strings.Join(got, " ") != want {
		w.t.Fatalf("want statuses %s, got %+v", want, w.List())
	}
}

func (w *world) awaitLog(name, text string) {
	w.t.Helper()
	eventually(w.t, "the log has "+text, func() bool { return strings.Contains(w.inspect(name).LogTail, text) })
}

// A host records what extensions ask of the session.
type host struct {
	mu   sync.Mutex
	seen record
	// dialogs takes each dialog, and results gives the answers.
	dialogs chan extension.Dialog
	results chan object
	agent   extension.AgentState
}

type record struct {
	logs     []extension.LogEntry
	messages []extension.Message
	attached []string
	changes  []extension.Change
	troubles []string
	aborts   int
}

func (h *host) note(change func(*record)) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.seen)
	return nil
}

func (h *host) read() (seen record) {
	_ = h.note(func(r *record) { seen = *r })
	return seen
}

func (h *host) Log(e extension.LogEntry) error {
	return h.note(func(r *record) { r.logs = append(r.logs, e) })
}

func (h *host) Report(t extension.Trouble) {
	_ = h.note(func(r *record) { r.troubles = append(r.troubles, t.Level+": "+t.Message) })
}

func (h *host) Send(m extension.Message) (string, error) {
	return "m1", h.note(func(r *record) { r.messages = append(r.messages, m) })
}

func (h *host) Attach(_ string, attachments json.RawMessage) error {
	return h.note(func(r *record) { r.attached = append(r.attached, string(attachments)) })
}

func (h *host) Abort() error { return h.note(func(r *record) { r.aborts++ }) }

func (h *host) History() []extension.Event {
	return []extension.Event{{Type: "user.message", Data: map[string]string{"content": "earlier"}}}
}

func (h *host) AgentState() extension.AgentState { return h.agent }

func (h *host) Ask(ctx context.Context, d extension.Dialog) (any, error) {
	h.dialogs <- d
	select {
	case result := <-h.results:
		return result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *host) Query(_ context.Context, question string, chunk func(string)) (string, error) {
	if question == "fail" {
		return "", errors.New("the model is away")
	}
	chunk("Because.")
	return "Because.", nil
}

func (h *host) Changed(c extension.Change) {
	_ = h.note(func(r *record) { r.changes = append(r.changes, c) })
}

func (h *host) heard(of func(extension.Change) bool) bool {
	return slices.ContainsFunc(h.read().changes, of)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

func wantFault(t testing.TB, err error, code string, parts ...string) {
	t.Helper()
	if err == nil || fault.From(err).Code != code {
		t.Fatalf("want %s, got %#v", code, err)
	}
	contains(t, err.Error(), parts...)
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	poll, deadline := time.Tick(5*time.Millisecond), time.After(30*time.Second)
	for !done() {
		select {
		case <-poll:
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// background runs a call that is meant to block, and returns a function that waits for its outcome.
func background[T any](call func() (T, error)) func() (T, error) {
	outcome := sync.OnceValues(call)
	go func() { _, _ = outcome() }()
	return outcome
}
