package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/web"
)

// A chatEnd is an ACP agent that Easel has launched.
type chatEnd struct {
	*rig
	conn net.Conn
	in   *json.Decoder
	// prompt is the id of the prompt that it has yet to answer.
	prompt string
}

func startChat(r *rig) agentEnd {
	cmd := r.command("chat", "--", "codex")
	easeltest.Check(r, cmd.Start())
	r.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // it may have ended already
	c := &chatEnd{rig: r}
	c.greet()
	endpoint := web.ToolsURL(r.info().Port) + "?token=" + r.info().Tokens.Caller
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, DisableStandaloneSSE: true, MaxRetries: -1}
	r.Process = easeltest.Process{Agent: easeltest.ConnectOver(r, transport, easeltest.Client{}), Cmd: cmd}
	return c
}

// greet plays a new process of the agent until its conversation is open.
func (c *chatEnd) greet() {
	var err error
	c.conn, c.in, _, err = c.nextRelay(c.Context())
	easeltest.Check(c, err)
	c.prompt = ""
	for _, result := range []string{
		`{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"mcpCapabilities":{"http":true}}}`, `{"sessionId":"c"}`,
	} {
		request, err := c.read()
		easeltest.Check(c, errors.Join(err, c.answer(request.Get("id").Raw, result)))
	}
}

func (c *chatEnd) read() (gjson.Result, error) {
	var line json.RawMessage
	err := c.in.Decode(&line)
	return gjson.ParseBytes(line), err
}

func (c *chatEnd) answer(id, result string) error {
	_, err := fmt.Fprintf(c.conn, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", id, result)
	return err
}

// endTurn answers the last prompt. Until then the agent is busy, and messages wait.
func (c *chatEnd) endTurn() {
	if c.prompt != "" {
		_ = c.answer(c.prompt, `{"stopReason":"end_turn"}`) // the next read fails too
	}
}

func (c *chatEnd) receive(ctx context.Context) (string, error) {
	conn := c.conn
	defer context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Now().Add(time.Second)) })()
	c.endTurn()
	request, err := c.read()
	c.prompt = request.Get("id").Raw
	var texts []string
	for _, text := range request.Get("params.prompt.#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n\n"), err
}

// crash ends the agent's process, and has the user restart it.
func (c *chatEnd) crash() {
	page := c.open()
	c.conn.Close()
	page.Await("chat.status", "failed")
	c.ask(page, map[string]any{"type": "restart_agent"})
}

func (c *chatEnd) refuse(send func()) string {
	c.endTurn()
	c.duringHook(send, c.crash)
	c.greet()
	return ""
}

func (c *chatEnd) vanish(send func()) {
	send()
	_, err := c.receive(c.Context())
	easeltest.Check(c, err)
	c.crash()
	c.greet()
}
