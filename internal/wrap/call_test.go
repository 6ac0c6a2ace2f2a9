package wrap

import (
	"context"
	"io"
	"net"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/mcpapp"
)

func TestAMessageIsNotSpentOnACancelledCall(t *testing.T) {
	ours, theirs := net.Pipe()
	session, requests := rpc.New(theirs, theirs), make(chan rpc.Request, 9)
	go func() { _ = session.Serve(func(r rpc.Request) { requests <- r }, func([]byte) {}) }()
	next := func(method string) rpc.Request {
		for {
			if r := <-requests; r.Method == method {
				return r
			}
		}
	}
	in, agent := io.Pipe()
	w := &wire{T: t, agent: agent, toAgent: make(chan string, 9), toServer: make(chan string, 9), fromServer: make(chan string, 9)}
	done := make(chan error)
	go func() {
		join := func(context.Context, bool) (io.ReadWriteCloser, error) { return ours, nil }
		done <- Run(context.Background(), Config{In: in, Out: w, Stderr: io.Discard, Server: w, Join: join})
	}()
	defer func() { agent.Close(); <-done }()

	w.up(`{"id":1,"method":"tools/list"}`)
	w.down(`{"id":1,"result":` + listed + `}`)
	w.up(`{"id":2,"method":"tools/call","params":{"name":"show"}}`)
	session.Reply(next(mcpapp.MethodOpen), "1", nil)
	const answer = `{"id":2,"result":{"content":[]}}`
	w.fromServer <- answer
	finish := next(mcpapp.MethodFinish)
	w.up(`{"method":"notifications/cancelled","params":{"requestId":2}}`)
	session.Reply(finish, mcpapp.Addition{Texts: []string{"Ship it"}, Ticket: 1, Report: &mcpapp.Report{App: "show"}}, nil)

	if got := <-w.toAgent; got != answer {
		t.Errorf("the agent got %s", got)
	}
	if receipt := next(mcpapp.MethodWritten).Params; gjson.GetBytes(receipt, "written").Bool() {
		t.Errorf("the receipt is %s", receipt)
	}
}
