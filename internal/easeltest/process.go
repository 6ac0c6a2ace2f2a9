package easeltest

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Environment keeps an easel process to a scratch folder, and away from the browser.
func Environment(dir string) []string {
	return []string{
		"HOME=" + dir, "EASEL_HOME=" + filepath.Join(dir, "state"), "COPILOT_HOME=" + filepath.Join(dir, "copilot"),
		"EASEL_NO_OPEN=1", "GORACE=atexit_sleep_ms=0",
	}
}

// A Process is `easel mcp` with an agent connected.
type Process struct {
	*Agent
	Cmd *exec.Cmd
}

// Spawn starts a command that serves MCP on its standard input and output, and connects to it.
func Spawn(t testing.TB, cmd *exec.Cmd) Process { return SpawnAs(t, cmd, Client{}) }

// SpawnAs is [Spawn] for a certain client.
func SpawnAs(t testing.TB, cmd *exec.Cmd, c Client) Process {
	t.Helper()
	in, err := cmd.StdinPipe()
	Check(t, err)
	out, err := cmd.StdoutPipe()
	Check(t, err)
	Check(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // it may have ended already
	return Process{ConnectOver(t, &mcp.IOTransport{Reader: out, Writer: in}, c), cmd}
}
