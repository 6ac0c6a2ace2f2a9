// Package acp launches a coding agent and speaks the Agent Client Protocol with it.
//
// It evens out what agents do differently, and keeps the protocol's types to itself. No agent, and nothing
// that one starts, outlives Easel.
package acp

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/proc"
	"github.com/easel/easel/internal/safe"
)

const (
	// exitGrace is how long an agent gets to save its session, once its input has closed and again once it is told to end.
	exitGrace    = time.Second
	maxLineBytes = 64 << 20
	// tokenVariable has the token, for an agent that would show it otherwise. Which agent it is, is known only once it runs.
	tokenVariable = "EASEL_CHAT_TOKEN"
)

// A Listener hears from an agent.
type Listener interface {
	// Update is called for one update after another. The agent is held back until it returns.
	Update(Update)
	// Permit returns the id of the option that was chosen, or "" if the question was called off.
	Permit(context.Context, Question) string
	// Elicit returns the user's answer, or why the question cannot be shown.
	Elicit(context.Context, Elicitation) (dialog.Result, error)
}

// Config configures an [Agent].
type Config struct {
	Dir     string
	Version string // Easel's
	// Token is what it must show to call Easel's tools.
	Token    string
	Listener Listener

	env []string // added to the agent's
}

// An Agent is safe for concurrent use.
type Agent struct {
	// Name is what to call it.
	Name string

	spec    Spec
	cfg     Config
	conn    *sdk.Connection
	process *proc.Process // nil for an agent in this process
	in      *input
	out     io.ReadCloser
	log     tail
	can     sdk.AgentCapabilities
	workers safe.Group
	// showsHeaders is set if a header must name the token's variable, and not hold the token.
	showsHeaders bool
	// asides has the listener of each side conversation, by its id.
	asides sync.Map
}

// Launch starts an agent. It fails with a [Failure], and otherwise the caller must call [Agent.Initialize], and
// in the end [Agent.Stop].
func Launch(spec Spec, cfg Config) (*Agent, error) {
	a := &Agent{Name: spec.Name, spec: spec, cfg: cfg}
	if err := a.launch(); err != nil {
		return nil, spec.unstartable(err)
	}
	rest, forward := io.Pipe()
	a.conn = sdk.NewConnection(a.handle, a.in, rest)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	a.workers.Go(func() { a.read(forward) })
	a.workers.Go(func() {
		<-a.conn.Done()
		rest.Close() // or a write to it could block for ever
	})
	return a, nil
}

func (a *Agent) launch() error {
	childIn, in, err := os.Pipe()
	if err != nil {
		return err
	}
	out, childOut, err := os.Pipe()
	if err != nil {
		return errors.Join(err, childIn.Close(), in.Close())
	}
	a.in, a.out = &input{WriteCloser: in}, out
	release := func() {
		childIn.Close()
		childOut.Close()
	}
	if a.spec.Serve != nil {
		a.workers.Go(func() {
			defer release()
			a.spec.Serve(childIn, childOut)
		})
		return nil
	}
	defer release()
	cmd := a.command()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, &a.log
	if a.process, err = proc.Start(cmd); err != nil {
		in.Close()
		out.Close()
	}
	return err
}

func (a *Agent) command(args ...string) *exec.Cmd {
	cmd := exec.Command(a.spec.Command[0], slices.Concat(a.spec.Command[1:], args)...)
	cmd.Dir = a.cfg.Dir
	// The agent may also be set up to start `easel mcp`, which must then stay out of the way.
	cmd.Env = slices.Concat(cmd.Environ(), []string{"EASEL_CHAT=1", tokenVariable + "=" + a.cfg.Token}, bypassProxy(os.Getenv), a.cfg.env)
	return cmd
}

// authorization returns the header with which the agent calls Easel's tools.
func (a *Agent) authorization() string {
	if a.showsHeaders {
		return "Bearer ${" + tokenVariable + "}"
	}
	return "Bearer " + a.cfg.Token
}

// bypassProxy returns the variables that keep the agent's calls to Easel, and the token in them, from a proxy.
// Programs differ in which spelling they read, so both get all of the user's entries.
func bypassProxy(getenv func(string) string) []string {
	var hosts []string
	for host := range strings.SplitSeq(getenv("NO_PROXY")+","+getenv("no_proxy")+",127.0.0.1,localhost", ",") {
		if host = strings.TrimSpace(host); host != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	list := strings.Join(hosts, ",")
	if slices.Contains(hosts, "*") {
		list = "*" // which means every host only when it stands alone
	}
	return []string{"NO_PROXY=" + list, "no_proxy=" + list}
}

// Initialize greets the agent, and learns what it can do.
func (a *Agent) Initialize(ctx context.Context) error {
	hello, err := request[sdk.InitializeResponse](ctx, a, sdk.AgentMethodInitialize, object{
		"protocolVersion": sdk.ProtocolVersionNumber,
		"clientInfo":      sdk.Implementation{Name: "easel", Title: new("Easel"), Version: a.cfg.Version},
		// Without notices, an agent puts its own warnings among the model's words.
		"clientCapabilities": object{"elicitation": object{"form": object{}}, "session": object{"notices": object{}}},
	})
	switch {
	case err != nil:
		return err
	case hello.ProtocolVersion != sdk.ProtocolVersionNumber:
		return fmt.Errorf("it speaks version %d of the protocol, and Easel version %d", hello.ProtocolVersion, sdk.ProtocolVersionNumber)
	case !hello.AgentCapabilities.McpCapabilities.Http:
		return errors.New("it takes no MCP server over HTTP, which is how Easel gives it the canvas")
	}
	a.can = hello.AgentCapabilities
	a.showsHeaders = hello.AgentInfo != nil && agents.ShowsHeaders(hello.AgentInfo.Name)
	if info := hello.AgentInfo; info != nil && a.spec.ID == Custom {
		a.Name = fmt.Sprintf("%.40s", cmp.Or(text(info.Title), info.Name, a.Name))
	}
	return nil
}

// read hands updates to the listener, and requests and responses to the connection. The connection would
// queue updates, and hang up once 1,024 were waiting; this way a fast agent is simply held back.
func (a *Agent) read(forward io.WriteCloser) {
	defer forward.Close()
	lines := bufio.NewScanner(a.out)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		line := lines.Text()
		if !gjson.Valid(line) {
			fmt.Fprintln(&a.log, line) // a banner, or the usage of a program that speaks no ACP
			continue
		}
		switch method := gjson.Get(line, "method").Str; {
		case method == sdk.ClientMethodSessionUpdate:
			u := readUpdate(gjson.Get(line, "params"))
			a.listener(u.Conversation).Update(u)
		case method == "$/cancel_request" || gjson.Get(line, "id").Exists():
			if _, err := io.WriteString(forward, line+"\n"); err != nil {
				return
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		fmt.Fprintf(&a.log, "easel: the agent wrote a message of more than %d MiB\n", maxLineBytes>>20)
	}
}

// handle answers the agent's requests. It reads files and runs commands by its own means.
func (a *Agent) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	switch method {
	case sdk.ClientMethodElicitationCreate:
		return a.elicit(ctx, gjson.ParseBytes(params))
	case sdk.ClientMethodSessionRequestPermission:
		q, outcome := readQuestion(gjson.ParseBytes(params)), object{"outcome": "cancelled"}
		if option := a.listener(q.Conversation).Permit(ctx, q); option != "" {
			outcome = object{"outcome": "selected", "optionId": option}
		}
		return object{"outcome": outcome}, nil
	}
	return nil, sdk.NewMethodNotFound(method)
}

func request[Result any](ctx context.Context, a *Agent, method string, params any) (Result, error) {
	// An agent that has stopped reading would block the write past the end of ctx.
	defer context.AfterFunc(ctx, a.in.abandon)()
	result, err := sdk.SendRequest[Result](a.conn, ctx, method, params)
	return result, a.explain(ctx, err)
}

// Log returns the last lines that the agent wrote outside the protocol.
func (a *Agent) Log() string { return a.log.String() }

// Done is closed once the agent can no longer be heard.
func (a *Agent) Done() <-chan struct{} { return a.conn.Done() }

func (a *Agent) broken() bool {
	select {
	case <-a.Done():
		return true
	default:
		return a.in.failed.Load()
	}
}

// Stop ends the agent's process tree, and returns when its last update has been handled.
func (a *Agent) Stop() {
	a.in.Close()
	if a.process != nil {
		select {
		case <-a.process.Done():
		case <-time.After(exitGrace):
		}
		a.process.Stop(exitGrace)
	}
	a.out.Close()
	a.workers.Wait()
}

// An input is the agent's standard input.
type input struct {
	io.WriteCloser
	failed atomic.Bool
	// steps counts the starts and ends of writes, which come one at a time. So it is odd during one.
	steps atomic.Int64
	// prompted has, by conversation, the function to call once its prompt has been written.
	prompted sync.Map
}

func (in *input) Write(p []byte) (int, error) {
	in.steps.Add(1)
	defer in.steps.Add(1)
	n, err := in.WriteCloser.Write(p)
	if err != nil {
		in.failed.Store(true)
	} else if gjson.GetBytes(p, "method").Str == sdk.AgentMethodSessionPrompt {
		if written, ok := in.prompted.LoadAndDelete(gjson.GetBytes(p, "params.sessionId").Str); ok {
			written.(func())()
		}
	}
	return n, err
}

// stuckTime tells a write that the agent does not read from one that only happens to be under way.
const stuckTime = time.Second

// abandon ends a write that is stuck, after which the stream is of no use.
func (in *input) abandon() {
	if step := in.steps.Load(); step%2 == 1 {
		time.Sleep(stuckTime)
		if in.steps.Load() == step {
			in.Close()
		}
	}
}

type object = map[string]any

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
