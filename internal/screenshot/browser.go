package screenshot

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/proc"
)

// errGone is the error of a call that the browser did not live to answer.
var errGone = errors.New("the browser has ended")

// A browser is a running Chromium, and the client of its DevTools protocol: JSON messages, each ended by a
// zero byte. It takes one call at a time.
type browser struct {
	process  *proc.Process
	dir      string
	requests *os.File
	replies  *os.File
	reader   *bufio.Reader
	release  func() bool

	calls int
	// tab is the session of the tab that calls go to, once there is one.
	tab string
}

type params map[string]any

// launch starts a browser, which ends with ctx at the latest. The caller must call [browser.close].
func launch(ctx context.Context, path string) (_ *browser, err error) {
	b := new(browser)
	defer func() {
		if err != nil {
			b.discard()
		}
	}()
	if b.dir, err = os.MkdirTemp("", "easel-capture-"); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(b.dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	var in, out *os.File
	if in, b.requests, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer in.Close()
	if b.replies, out, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer out.Close()

	cmd := exec.Command(path, "--headless", "--remote-debugging-pipe", "--user-data-dir="+filepath.Join(b.dir, "profile"),
		"--no-first-run", "--no-startup-window", "--hide-scrollbars", "--mute-audio", "--disable-gpu", "--disable-dev-shm-usage",
		"--disable-extensions", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-breakpad", "--password-store=basic", "--use-mock-keychain", "--force-color-profile=srgb",
		"--disable-features=MacAppCodeSignClone") // or each browser that is killed leaves a copy of itself on macOS
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // as root it does not start otherwise
	}
	// A browser that is killed leaves its temporary files behind.
	cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+b.dir), log
	if err := passPipes(cmd, in, out); err != nil {
		return nil, err
	}
	if b.process, err = proc.Start(cmd); err != nil {
		return nil, err
	}
	b.reader = bufio.NewReader(b.replies)
	b.release = context.AfterFunc(ctx, func() { b.process.Stop(0) })
	return b, nil
}

// close ends the browser, removes its files, and returns the end of what it logged.
func (b *browser) close() (lastWords string) {
	b.release()
	b.process.Stop(0)
	log, _ := os.ReadFile(filepath.Join(b.dir, "log")) // it only explains another error
	b.discard()
	return strings.ToValidUTF8(strings.TrimSpace(string(log[max(0, len(log)-600):])), "")
}

func (b *browser) discard() {
	// Any of these may not have been made, and nobody can act on a failure.
	_, _, _ = b.requests.Close(), b.replies.Close(), os.RemoveAll(b.dir)
}

// call runs a method, and decodes its result into result unless that is nil.
func (b *browser) call(method string, p params, result any) error {
	id, err := b.send(method, p)
	for err == nil {
		var data []byte
		if data, err = b.reader.ReadBytes(0); err != nil {
			return errGone
		}
		var m struct {
			ID     int
			Method string
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		switch err = json.Unmarshal(data[:len(data)-1], &m); {
		case m.Method == "Page.javascriptDialogOpening":
			_, err = b.send("Page.handleJavaScriptDialog", params{"accept": false})
		case m.ID != id:
		case m.Error != nil:
			return fmt.Errorf("%s: %s", method, m.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
	return err
}

func (b *browser) send(method string, p params) (id int, err error) {
	b.calls++
	message := jsonx.Object{}.With("id", b.calls).With("method", method).With("params", p).Unless("sessionId", b.tab)
	if _, err := b.requests.Write(append(jsonx.Marshal(message), 0)); err != nil {
		return 0, errGone
	}
	return b.calls, nil
}
