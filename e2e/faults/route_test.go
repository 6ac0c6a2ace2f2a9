package faults

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/web"
)

// An agentEnd plays the agent at the end of one route, for one life of the binary.
type agentEnd interface {
	// receive waits for the next messages, acknowledges them and ends its turn. It returns them with their context.
	receive(context.Context) (string, error)
	// refuse sees to it that the message which send makes is taken, and certainly not delivered.
	refuse(send func()) (context string)
	// vanish takes the next message, and leaves Easel unable to tell whether it arrived.
	vanish(send func())
}

// routes are all the ways to an agent. Each starts the binary in a rig.
var routes = map[string]func(*rig) agentEnd{
	"wait":   startWaiter,
	"plugin": func(r *rig) agentEnd { return pluginEnd{startTerminal(r, "claude")} },
	"queue":  func(r *rig) agentEnd { return queueEnd{startTerminal(r, "codex")} },
	"hold":   func(r *rig) agentEnd { return holdEnd{startTerminal(r, "gemini")} },
	"chat":   startChat,
}

// A rig is a project and a home in which the binary lives one life after another.
type rig struct {
	*testing.T
	dir   string
	route func(*rig) agentEnd
	// relays has a connection from each program that Easel starts in the place of an agent.
	relays chan net.Conn
	env    []string

	agentEnd
	easeltest.Process
}

const relayVariable = "FAULTS_RELAY"

// relay is the test binary in the role of `codex queue` or of an ACP agent. It passes its arguments and its
// input to the test, prints what that says, and fails if that is "fail".
func relay(address string) int {
	conn, err := net.Dial("tcp", address)
	if err != nil || json.NewEncoder(conn).Encode(os.Args[1:]) != nil {
		return 1
	}
	go func() { _, _ = io.Copy(conn, os.Stdin) }()
	var said strings.Builder
	if _, err := io.Copy(io.MultiWriter(os.Stdout, &said), conn); err != nil || said.String() == "fail" {
		return 1
	}
	return 0
}

func newRig(t *testing.T, route func(*rig) agentEnd) *rig {
	r := &rig{T: t, dir: t.TempDir(), route: route, relays: make(chan net.Conn, 64)}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	easeltest.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			r.relays <- conn
		}
	}()
	bin := t.TempDir()
	self, errSelf := os.Executable()
	node, errNode := exec.LookPath("node")
	easeltest.Check(t, errors.Join(errSelf, errNode, os.Symlink(self, filepath.Join(bin, "codex"))))
	r.env = append(easeltest.Environment(r.dir), "PATH="+bin, "EASEL_NODE="+node, relayVariable+"="+listener.Addr().String())
	return r
}

func (r *rig) start() { r.agentEnd = r.route(r) }

func (r *rig) restart() {
	_, _ = r.Cmd.Process.Kill(), r.Cmd.Wait() // it may have ended already
	r.start()
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// info reads what the session has stored about itself.
func (r *rig) info() (info store.Info) {
	paths, _ := filepath.Glob(filepath.Join(r.dir, "state", "projects", "*", "*", "session.json"))
	if len(paths) != 1 {
		r.Fatalf("the sessions are %q", paths)
	}
	data, err := os.ReadFile(paths[0])
	easeltest.Check(r, errors.Join(err, json.Unmarshal(data, &info)))
	return info
}

// open connects a page with the owner's link.
func (r *rig) open() *easeltest.Page {
	return easeltest.Open(r, web.Link(web.Loopback(r.info().Port), "", r.info().Tokens.Owner))
}

// ask makes a request that must succeed.
func (r *rig) ask(page *easeltest.Page, request map[string]any) {
	r.Helper()
	if code := page.Request(request); code != "" {
		r.Fatalf("%.80v: %s", request, code)
	}
}

// release sends every held message.
func (r *rig) release(page *easeltest.Page) {
	for _, held := range page.Snapshot.Get(`entries.#(state=="held")#`).Array() {
		r.ask(page, map[string]any{"type": "release", "seq": held.Get("seq").Int(), "reason": held.Get("reason").Str})
	}
}

func (r *rig) until(what string, condition func() bool) {
	r.Helper()
	if !eventually(condition) {
		r.Fatalf("%s never happened", what)
	}
}

// nextRelay returns the next program that Easel starts, with its arguments.
func (r *rig) nextRelay(ctx context.Context) (conn net.Conn, in *json.Decoder, args []string, err error) {
	select {
	case conn = <-r.relays:
		in = json.NewDecoder(conn)
		err = in.Decode(&args)
		return conn, in, args, err
	case <-ctx.Done():
		return nil, nil, nil, ctx.Err()
	}
}

// A waiter gets messages by calling wait_for_user.
type waiter struct{ *rig }

func startWaiter(r *rig) agentEnd {
	r.Process = easeltest.SpawnAs(r, r.command("mcp"), easeltest.Client{Name: "codex"})
	return waiter{r}
}

func (w waiter) receive(ctx context.Context) (string, error) {
	result, err := w.Try(ctx, "wait_for_user", `{}`)
	return strings.Join(result.Blocks, "\n\n"), err
}

func (w waiter) refuse(send func()) string {
	ctx, cancel := context.WithCancel(w.Context())
	go func() { _, _ = w.receive(ctx) }()
	w.duringHook(send, func() {
		cancel()
		w.until("the message's return", func() bool { return w.Call("read_ui", `{}`).Get("pending").Int() == 1 })
	})
	return ""
}

func (w waiter) vanish(send func()) {
	agent := w.Agent
	go func() { _, _ = agent.Try(w.Context(), "wait_for_user", `{}`) }()
	w.duringHook(send, w.restart)
}
