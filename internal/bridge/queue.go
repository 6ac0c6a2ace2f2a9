package bridge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/easel/easel/internal/exthost"
	"github.com/easel/easel/internal/proc"
	"github.com/easel/easel/internal/turn"
)

// maxArgumentBytes leaves room for quoting within the 32 kB of a command line on Windows.
const maxArgumentBytes = 20 << 10

// runQueue hands each message to `codex queue`, until the server closes.
func (s *Server) runQueue() {
	for s.ctx.Err() == nil {
		if o := s.take(s.ctx); o != nil {
			ctx, cancel := context.WithTimeout(s.ctx, time.Minute)
			outcome := Event{ID: o.id, Conversation: o.conversation}
			if err := s.queue(ctx, o); err != nil {
				outcome.Failed, outcome.Text = true, err.Error()
			}
			if outcome.Failed && ctx.Err() != nil {
				o.Done(turn.Unknown) // it was killed, perhaps after it had queued the message
			}
			cancel()
			s.report(outcome)
		}
	}
}

func (s *Server) queue(ctx context.Context, o *offer) error {
	// The running Codex is the right version, starts without Node, and is no batch file.
	program := s.cfg.Owner.Program
	if _, err := os.Stat(program); err != nil || strings.TrimSuffix(filepath.Base(program), ".exe") != s.cfg.Agent.ID {
		program = s.cfg.Agent.ID
	}
	cmd := exec.CommandContext(ctx, program, "queue", "--thread="+o.conversation, "--message="+o.Text)
	if proc.IsBatchFile(cmd.Path) {
		return fmt.Errorf("%s is a batch file, which would read the message as commands", cmd.Path)
	}
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	output = bytes.TrimSpace(output)
	return fmt.Errorf("codex queue: %s", cmp.Or(string(output[bytes.LastIndexByte(output, '\n')+1:]), err.Error()))
}

// fitArgument returns a message that a command line can carry, or else one that says where it is saved.
func fitArgument(h *exthost.Host, text string) string {
	if len(text) <= maxArgumentBytes && !strings.ContainsRune(text, 0) {
		return text
	}
	path, err := h.Save("messages", "*.txt", []byte(text))
	if err != nil {
		return text // it may still fit, and if not the user is told
	}
	return "My message from the Easel page does not fit here. Read it in " + path
}
