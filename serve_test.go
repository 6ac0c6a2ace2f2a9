package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/easel/easel/internal/easeltest"
)

func TestAScriptAsksAQuestionThroughServe(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	easel := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "easel", args...)
		cmd.Dir, cmd.Env = dir, easeltest.Environment(dir)
		return cmd
	}
	serve := easel("serve")
	stderr, err := serve.StderrPipe()
	easeltest.Check(t, errors.Join(err, serve.Start()))
	t.Cleanup(func() { _ = serve.Wait() }) // if the test fails, it is killed
	lines := bufio.NewScanner(stderr)
	address := func(prefix string) string {
		lines.Scan()
		url, ok := strings.CutPrefix(lines.Text(), prefix)
		if !ok {
			t.Fatalf("easel serve printed %q", lines.Text())
		}
		return url
	}
	page, tools := easeltest.Open(t, address("Easel is at ")), address("MCP is at ")
	agent := easeltest.ConnectOver(t, &mcp.StreamableClientTransport{Endpoint: tools, DisableStandaloneSSE: true}, easeltest.Client{})

	var answer strings.Builder
	ask := easel("call", "render_ui", `{"wait":true,`+easeltest.Button[1:])
	ask.Stdout = &answer
	easeltest.Check(t, ask.Start())
	page.Click(page.Await("type", "surface").Get("surface"))
	easeltest.Check(t, ask.Wait())
	if _, message, _ := strings.Cut(answer.String(), "\n"); message != easeltest.Clicked+"\n" {
		t.Errorf("easel call printed %q", &answer)
	}
	if got := agent.Call("wait_for_user", `{"timeout_seconds":0}`).Text(); !strings.HasPrefix(got, "No message") {
		t.Errorf("the agent got %q", got)
	}

	for want, args := range map[string][]string{
		"surface_not_found": {"close_ui", `{"surface_id":"none"}`}, "read_ui, render_ui": {"draw"}, "one JSON object": {"read_ui", "[]"},
	} {
		if out, err := easel(append([]string{"call"}, args...)...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("easel call %v ended with %v, and printed %q", args, err, out)
		}
	}

	withoutToken, _, _ := strings.Cut(tools, "?")
	if _, err := mcp.NewClient(&mcp.Implementation{}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: withoutToken}, nil); err == nil {
		t.Error("a client with no token connected")
	}

	// A script is told that its answer is held, and never gets the answer to another's question.
	ask = easel("call", "render_ui", `{"surface_id":"h","wait":true,"component":{"type":"html","html":"Staging?"}}`)
	answer.Reset()
	ask.Stdout = &answer
	told, err := ask.StderrPipe()
	easeltest.Check(t, errors.Join(err, ask.Start()))
	html := page.Await("type", "surface").Get("surface.root")
	page.Request(map[string]any{"type": "act", "surface": "h", "key": html.Get("key").Str, "sig": html.Get("sig").Str, "action": "go"})
	if line, _ := bufio.NewReader(told).ReadString('\n'); !strings.Contains(line, "held on the page") {
		t.Errorf("with its answer held, easel call said %q", line)
	}
	easeltest.Check(t, easel("call", "render_ui", `{"surface_id":"h","component":{"type":"html","html":"Production?"}}`).Run())
	page.Await("type", "surface")
	if err := ask.Wait(); err == nil || !strings.Contains(answer.String(), "question_replaced") {
		t.Errorf("with its question replaced, easel call ended with %v, and printed %q", err, &answer)
	}

	var complaint strings.Builder
	ask = easel("call", "render_ui", `{"wait":true,`+easeltest.Button[1:])
	ask.Stderr = &complaint
	easeltest.Check(t, ask.Start())
	page.Await("type", "surface")
	easeltest.Check(t, errors.Join(serve.Process.Signal(os.Interrupt), serve.Wait()))
	if err := ask.Wait(); err == nil || !strings.Contains(complaint.String(), "ended before") {
		t.Errorf("with its session gone, easel call ended with %v, and printed %q", err, &complaint)
	}
}

func TestTheRegisteredServerIsInertUnderChat(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	list, err := start(t, dir, append(easeltest.Environment(dir), "EASEL_CHAT=1"), "--bridge", "claude").ListTools(t.Context(), nil)
	easeltest.Check(t, err)
	if written, _ := os.ReadDir(dir); len(list.Tools) > 0 || len(written) > 0 {
		t.Errorf("it offers %d tools, and wrote %v", len(list.Tools), written)
	}
}
