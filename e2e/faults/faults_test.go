// Package faults tries to make the built binary lose, repeat or leak something. docs/reliability.md says how.
//
// It is quick by default. Run it at full size, and with other choices, as:
//
//	go test ./e2e/faults -v -long -seed 7
package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/easel/easel/internal/cli" // so that a change to the binary outdates cached results
	"github.com/easel/easel/internal/easeltest"
)

var (
	long = flag.Bool("long", false, "run at full size")
	seed = flag.Uint64("seed", 1, "decides where the faults fall")

	// binary is built without the race detector, whose memory would hide Easel's own.
	binary string
)

func TestMain(m *testing.M) {
	if address := os.Getenv(relayVariable); address != "" {
		os.Exit(relay(address))
	}
	dir, err := os.MkdirTemp("", "easel-faults")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	binary = filepath.Join(dir, "easel.exe")
	code := 1
	if out, err := exec.Command("go", "build", "-o", binary, "../..").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build easel: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

func size(quick, full int) int {
	if *long {
		return full
	}
	return quick
}

func random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, stream)) }

// start runs `easel mcp` with dir as its project and home. With a script, a shell runs that first.
func start(t *testing.T, dir, script string) easeltest.Process {
	t.Helper()
	return easeltest.Spawn(t, command(dir, script))
}

func command(dir, script string) *exec.Cmd {
	cmd := exec.Command(binary, "mcp")
	if script != "" {
		cmd = exec.Command("sh", "-c", script+` && exec "$0" mcp`, binary)
	}
	cmd.Dir, cmd.Env = dir, append(easeltest.Environment(dir), "PATH="+os.Getenv("PATH"))
	return cmd
}
