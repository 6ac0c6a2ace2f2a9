//go:build unix

package acp

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/agents"
)

// script returns an agent that answers one request after another, and then runs a shell command.
func script(last string, answers ...string) Spec {
	const answer = `for answer; do read -r line; id=${line#*'"id":'}; echo ` +
		`"{\"jsonrpc\":\"2.0\",\"id\":${id%%,*},$answer}"; done; read -r line; `
	return Spec{
		Name: "Ada", Chat: agents.Chat{Command: append([]string{"/bin/sh", "-c", answer + last, "sh"}, answers...), Login: "ada login"},
	}
}

// firstTurn takes an agent as far as it will go.
func firstTurn(t *testing.T, spec Spec) error {
	a, err := Launch(spec, Config{Dir: t.TempDir()})
	if err != nil {
		return err
	}
	defer a.Stop()
	if err := a.Initialize(t.Context()); err != nil {
		return a.Refused("start", err)
	}
	id, _, err := a.Open(t.Context(), Opening{})
	if err != nil {
		return a.Refused("open a conversation", err)
	}
	_, err = a.Prompt(t.Context(), id, Prompt{Text: "Hello"}, func() {})
	return err
}

func TestFailures(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if err := os.WriteFile(filepath.Join(bin, "ada"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	const (
		hello  = `"result":{"protocolVersion":1,"agentCapabilities":{"mcpCapabilities":{"http":true}}}`
		opened = `"result":{"sessionId":"s"}`
		check  = "Check that it works in a terminal and that its command speaks the Agent Client Protocol, then try again."
	)
	login := Failure{
		Kind: "login", Cause: "Authentication required: no key.", Next: "Log in with Ada in a terminal, then try again.", Command: "ada login",
	}
	const unknown = `"error":{"code":-32000,"message":"Authentication required","data":{"details":"no key"}}`

	for name, test := range map[string]struct {
		spec Spec
		want Failure
	}{
		"not installed": {
			Spec{Name: "Bob", Chat: agents.Chat{Command: []string{"bob"}, Install: "get bob"}},
			Failure{Kind: "missing", Cause: "There is no bob on the PATH.", Next: "Install it, then try again.", Command: "get bob"},
		},
		"no adapter": {
			Spec{Name: "Ada", ID: "ada", Chat: agents.Chat{Command: []string{"ada-acp"}, Install: "get ada-acp"}},
			Failure{
				Kind: "no_adapter", Cause: "Easel talks to Ada through ada-acp, which is not on the PATH.",
				Next: "Install it, then try again.", Command: "get ada-acp",
			},
		},
		"no login at the start": {script("", hello, unknown), login},
		"no login at a prompt":  {script("", hello, opened, unknown), login},
		"speaks no ACP": {
			script("echo 'Usage: ada FILE'; exit 2"),
			Failure{Kind: "crashed", Cause: "It ended unexpectedly (exit status 2).", Next: "Start it again to go on.", Log: "Usage: ada FILE"},
		},
		"killed in a turn": {
			script("echo 'out of memory' >&2; kill -9 $$", hello, opened),
			Failure{Kind: "crashed", Cause: "It ended unexpectedly (signal: killed).", Next: "Start it again to go on.", Log: "out of memory"},
		},
		"another version": {
			script("", `"result":{"protocolVersion":2}`),
			Failure{Kind: "protocol", Cause: "It could not start: it speaks version 2 of the protocol, and Easel version 1.", Next: check},
		},
		"no MCP over HTTP": {
			script("", `"result":{"protocolVersion":1}`),
			Failure{
				Kind: "protocol", Cause: "It could not start: it takes no MCP server over HTTP, which is how Easel gives it the canvas.", Next: check,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			err := firstTurn(t, test.spec)
			got, _ := errors.AsType[*Failure](err)
			if diff := cmp.Diff(&test.want, got); diff != "" {
				t.Errorf("failed with %v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestTheAgentReachesEaselPastAProxy(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "127.0.0.1,localhost"},
		{"corp.example, localhost", "", "corp.example,localhost,127.0.0.1"},
		{"a", "b,a", "a,b,127.0.0.1,localhost"},
		{"", "*", "*"},
	} {
		t.Setenv("NO_PROXY", c[0])
		t.Setenv("no_proxy", c[1])
		failure, _ := errors.AsType[*Failure](firstTurn(t, script(`echo "$NO_PROXY $no_proxy" >&2`)))
		if want := c[2] + " " + c[2]; failure == nil || failure.Log != want {
			t.Errorf("with %q, got %+v, want the log %q", c[:2], failure, want)
		}
	}
}
