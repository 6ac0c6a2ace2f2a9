package proc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The test binary plays every process. ROLES names its own role and then those of its descendants.
// Each connects to the test, which sees the connection end when the process does, whoever reaps it.
func TestMain(m *testing.M) {
	if roles := os.Getenv("ROLES"); roles != "" {
		if err := play(roles); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(3)
	}
	os.Exit(m.Run())
}

func play(roles string) error {
	role, rest, _ := strings.Cut(roles, " ")
	if role == "stubborn" {
		signal.Ignore(syscall.SIGTERM, os.Interrupt)
	}
	if rest != "" {
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout = append(os.Environ(), "ROLES="+rest), os.Stdout
		if strings.HasPrefix(rest, "detached") {
			detach(child)
		}
		var err error
		if role == "host" {
			_, err = Start(child)
		} else {
			err = child.Start()
		}
		if err != nil {
			return err
		}
	}
	conn, err := net.Dial("tcp", os.Getenv("WITNESS"))
	if err != nil {
		return err
	}
	fmt.Fprintln(conn, role)
	_, err = io.Copy(io.Discard, conn) // so that even a failed test leaves nothing running
	fmt.Print("last words")
	return err
}

// A cast is the connection of each process, by role.
type cast map[string]net.Conn

// stage runs a chain of processes through start, and waits until all are up.
func stage(t *testing.T, roles string, start func(*exec.Cmd) error) cast {
	t.Helper()
	witness, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer witness.Close()
	_ = witness.SetDeadline(time.Now().Add(time.Minute))
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "ROLES="+roles, "WITNESS="+witness.Addr().String())
	if err := start(cmd); err != nil {
		t.Fatal(err)
	}
	c := cast{}
	for range strings.FieldsSeq(roles) {
		conn, err := witness.Accept()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		role, _ := bufio.NewReader(conn).ReadString('\n')
		c[strings.TrimSpace(role)] = conn
	}
	return c
}

func (c cast) expectGone(t *testing.T) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for role, conn := range c {
		_ = conn.SetReadDeadline(deadline)
		if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the %s process is still running", role)
		}
	}
}

func stageTree(t *testing.T, roles string, stdout io.Writer) (p *Process, c cast) {
	t.Helper()
	c = stage(t, roles, func(cmd *exec.Cmd) (err error) {
		cmd.Stdout = stdout
		p, err = Start(cmd)
		return err
	})
	t.Cleanup(func() { p.Stop(0) })
	return p, c
}

// descendants are the hardest to end that this system lets us reach.
func descendants() string {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return "stubborn detached grandchild"
	}
	return "stubborn grandchild"
}

func TestTreeEndsWithItsRoot(t *testing.T) {
	var output strings.Builder // the descendants hold its pipe open
	p, c := stageTree(t, "root "+descendants(), &output)
	if p.Err() != nil {
		t.Errorf("Err() = %v while running", p.Err())
	}
	c["root"].Close()
	delete(c, "root")
	<-p.Done()
	if exit, ok := errors.AsType[*exec.ExitError](p.Err()); !ok || exit.ExitCode() != 3 || exit.Pid() != p.Pid() {
		t.Errorf("Err() = %v", p.Err())
	}
	if output.String() != "last words" {
		t.Errorf("output = %q", &output)
	}
	c.expectGone(t)
}

func TestStop(t *testing.T) {
	for roles, ending := range map[string]string{
		"root " + descendants(): "signal: terminated",
		descendants():           "signal: killed",
	} {
		grace := time.Minute
		if ending == "signal: killed" || runtime.GOOS == "windows" {
			grace = 50 * time.Millisecond
		}
		p, c := stageTree(t, roles, nil)
		var stoppers sync.WaitGroup
		for range 3 {
			stoppers.Go(func() { p.Stop(grace) })
		}
		stoppers.Wait()
		if p.Err() == nil || runtime.GOOS != "windows" && p.Err().Error() != ending {
			t.Errorf("%s: Err() = %v, want %s", roles, p.Err(), ending)
		}
		c.expectGone(t)
	}
}

func TestStopSparesOtherTrees(t *testing.T) {
	var output strings.Builder
	other, c := stageTree(t, "root", &output)
	p, _ := stageTree(t, "root", nil)
	p.Stop(0)
	c["root"].Close()
	<-other.Done()
	if output.String() != "last words" {
		t.Errorf("the other tree ended early: %v", other.Err())
	}
}

func TestNothingOutlivesAKilledHost(t *testing.T) {
	var host *exec.Cmd
	c := stage(t, "host root "+descendants(), func(cmd *exec.Cmd) error {
		host = cmd
		return cmd.Start()
	})
	if err := host.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = host.Wait()
	c.expectGone(t)
}

func TestMissingProgram(t *testing.T) {
	if _, err := Start(exec.Command("easel-no-such-program")); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("Start = %v", err)
	}
}
