package wrap

import (
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/mcpapp"
)

// startCall plays the session too, and has the agent make call 2, whose view opens. The function awaits a request to the session.
func startCall(t *testing.T) (*wire, *rpc.Conn, func(method string) rpc.Request) {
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
	w := startWith(t, func(context.Context, bool) (io.ReadWriteCloser, error) { return ours, nil })
	w.up(`{"id":1,"method":"tools/list"}`)
	w.down(`{"id":1,"result":` + listed + `}`)
	w.up(`{"id":2,"method":"tools/call","params":{"name":"show"}}`)
	session.Reply(next(mcpapp.MethodOpen), "1", nil)
	return w, session, next
}

func TestAViewEndsIfTheAgentNeverGivesTheInputThatWasAskedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, session, next := startCall(t)
		w.down(`{"id":2,"result":{"resultType":"input_required"}}`)
		finish := next(mcpapp.MethodFinish)
		session.Reply(finish, mcpapp.Addition{}, nil)
		if !strings.Contains(string(finish.Params), "gave none") {
			t.Errorf("the view ended with %s", finish.Params)
		}

		w.up(`{"id":3,"method":"tools/call","params":{"name":"show","inputResponses":{}}}`)
		session.Reply(next(mcpapp.MethodOpen), "2", nil)
	})
}

func TestAMessageIsNotSpentOnACancelledCall(t *testing.T) {
	w, session, next := startCall(t)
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
