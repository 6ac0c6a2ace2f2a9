// Package browser gets a link to the user's browser, which may be on another machine.
package browser

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	system "github.com/cli/browser"
)

// A Launcher opens links.
type Launcher struct {
	// Name says what it runs.
	Name string
	// Open may return only when the browser exits.
	Open func(link string) error
}

// Find returns the program that $BROWSER names, or else the system's default. The error says why there is none.
func Find() (Launcher, error) {
	if named := os.Getenv("BROWSER"); named != "" {
		return fromVariable(named)
	}
	if OverSSH() && cmp.Or(os.Getenv("DISPLAY"), os.Getenv("WAYLAND_DISPLAY")) == "" {
		return Launcher{}, errors.New("this is an SSH session, and BROWSER is not set")
	}
	programs := []string{"xdg-open", "x-www-browser", "www-browser", "wslview"}
	switch runtime.GOOS {
	case "windows":
		return Launcher{"the system's default", system.OpenURL}, nil
	case "darwin":
		programs = []string{"open"}
	}
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return command(path), nil
		}
	}
	return Launcher{}, errors.New("nothing here opens links")
}

// fromVariable reads a list like PATH's. Each item is a program's path, or a command in which %s stands for the link.
func fromVariable(list string) (Launcher, error) {
	for _, item := range filepath.SplitList(list) {
		for _, words := range [][]string{{item}, strings.Fields(item)} {
			if len(words) == 0 {
				continue
			}
			if path, err := exec.LookPath(words[0]); err == nil {
				return command(path, words[1:]...), nil
			}
		}
	}
	return Launcher{}, fmt.Errorf("BROWSER is %q, which is not a program", list)
}

// command gives the program none of our streams: standard output carries the protocol, and a browser would hold a pipe open.
func command(path string, args ...string) Launcher {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "%s") }) {
		args = append(args, "%s")
	}
	return Launcher{path, func(link string) error {
		cmd := exec.Command(path) //nolint:noctx // the browser outlives Easel
		for _, arg := range args {
			cmd.Args = append(cmd.Args, strings.ReplaceAll(arg, "%s", link))
		}
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
		return nil
	}}
}

// OverSSH reports whether the user has logged in from another machine.
func OverSSH() bool { return os.Getenv("SSH_CONNECTION") != "" }

// Forward returns the command by which the user's own machine reaches a port of this one under the same number.
func Forward(port int) string { return ForwardTo(port, fmt.Sprint("127.0.0.1:", port)) }

// ForwardTo is [Forward] for any address or socket.
func ForwardTo(port int, target string) string {
	host, _ := os.Hostname()
	words := []string{"ssh", "-L", fmt.Sprint(port, ":", target), "-N"}
	// It has the client's address and port, and then the server's.
	if connection := strings.Fields(os.Getenv("SSH_CONNECTION")); len(connection) == 4 {
		if host = connection[2]; connection[3] != "22" {
			words = append(words, "-p", connection[3])
		}
	}
	if me, err := user.Current(); err == nil {
		host = me.Username + "@" + host
	}
	words = append(words, host)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n'\"\\$`!&|;<>()*?[]{}#~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
