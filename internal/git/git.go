// Package git reads changes from a repository that may have come from anyone. It writes nothing there, and runs
// no program that the repository configures.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/fault"
)

// Codes of the errors about a repository.
const (
	CodeNoGit         = "git_not_found"
	CodeNoRepository  = "not_a_repository"
	CodeNoRevision    = "revision_not_found"
	CodeCommandFailed = "git_failed"
)

// MaxBytes is the most that is taken from git at once, and MaxFileBytes the size of the largest file that is
// compared. Git calls a larger one binary.
const (
	MaxBytes     = 32 << 20
	MaxFileBytes = 8 << 20
)

// ErrTooLarge is the error for an answer of more than [MaxBytes].
var ErrTooLarge = errors.New("it is too large")

const timeout = 30 * time.Second

// A Repository is a work tree. It is safe for concurrent use.
type Repository struct {
	// Root is the real path of the work tree's top.
	Root string
	// prefix leads from there to the folder that it was opened in.
	prefix string
	env    []string
}

// Open finds the work tree around a folder. It reads the settings, so a repository is opened anew for each use.
func Open(ctx context.Context, dir string) (*Repository, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fault.New(CodeNoRepository, "The folder %s, in which this diff was drawn, is gone.", dir)
	}
	r := &Repository{Root: dir, env: environment()}
	out, err := r.run(ctx, "", "rev-parse", "--is-inside-work-tree", "--show-prefix", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fault.New(CodeNoGit, `git is not installed, or is not on Easel's PATH. Install it, or send "source" or "diff".`)
	}
	inside, places, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if inside == "false" || err != nil && strings.Contains(err.Error(), "not a git repository") {
		return nil, fault.New(CodeNoRepository, `%s is not in a git repository's work tree. Send "source", "diff", or "old" and "new".`, dir)
	} else if err != nil {
		return nil, err
	}
	// Either may hold line breaks, but only a prefix ends in a slash.
	root, atTop := strings.CutPrefix(places, "\n")
	if !atTop {
		r.prefix, root, _ = strings.Cut(places, "/\n")
	}
	r.Root = filepath.FromSlash(root)
	if err := r.useHooksIndex(ctx); err != nil {
		return nil, err
	}
	return r, r.disarm(ctx)
}

// useHooksIndex reads the index that git has named to a hook, as long as that exists and is this repository's.
// `git commit -a` and `git commit PATH` stage into one of their own.
func (r *Repository) useHooksIndex(ctx context.Context) error {
	index := os.Getenv("GIT_INDEX_FILE")
	if _, err := os.Stat(index); err != nil || !filepath.IsAbs(index) {
		return nil //nolint:nilerr // the usual index stands
	}
	out, err := r.run(ctx, "", "rev-parse", "--absolute-git-dir")
	own, _ := os.Stat(strings.TrimSuffix(out, "\n"))
	if folder, _ := os.Stat(filepath.Dir(index)); os.SameFile(own, folder) {
		r.env = append(r.env, "GIT_INDEX_FILE="+index)
	}
	return err
}

// Branch returns the branch that is checked out around a folder, or "" if there is none or that cannot be told.
func Branch(ctx context.Context, dir string) string {
	name, _ := (&Repository{Root: dir, env: environment()}).run(ctx, "", "symbolic-ref", "--short", "--quiet", "HEAD")
	return strings.TrimSpace(name)
}

// environment leaves out the variables that would lead git to another repository, or have it write a trace.
func environment() []string {
	kept := []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES", "GIT_EXEC_PATH"}
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(kept, name)
	})
	// A partial clone would fetch what it lacks, through a program of its choice.
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0")
}

// disarm blanks the filters, which git runs on working files and has no flag against. The settings go into the
// environment, since -c cannot name one that has a "=" in it.
func (r *Repository) disarm(ctx context.Context) error {
	out, err := r.run(ctx, "", "config", "-z", "--name-only", "--list")
	if err != nil {
		return err
	}
	count, last := 0, ""
	for _, name := range fields(out) {
		if strings.HasPrefix(name, "filter.") {
			r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, name), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", count))
			count, last = count+1, name
		}
	}
	if count == 0 {
		return nil
	}
	r.env = append(r.env, fmt.Sprint("GIT_CONFIG_COUNT=", count))
	// An older git pays no heed to those variables.
	if out, err = r.run(ctx, "", "config", "-z", "--get", last); out != "\x00" {
		return cmp.Or[error](err, fault.New(CodeNoGit, "This git is too old to be kept from running filters. Install git 2.31 or later."))
	}
	return nil
}

// run returns what a command prints. It is an error if that is more than [MaxBytes].
func (r *Repository) run(ctx context.Context, input string, args ...string) (string, error) {
	var out strings.Builder
	err := r.stream(ctx, input, args, func(from io.Reader) error {
		if n, err := io.Copy(&out, io.LimitReader(from, MaxBytes+1)); n <= MaxBytes {
			return err
		}
		return ErrTooLarge
	})
	return out.String(), err
}

// stream runs a command and has read take all that it prints. An error from read ends the command.
func (r *Repository) stream(ctx context.Context, input string, args []string, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fault.New(CodeCommandFailed, `git %s took more than %v. Narrow the diff with "paths".`, args[0], timeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=true",
		"-c", "diff.suppressBlankEmpty=false", "-c", fmt.Sprint("core.bigFileThreshold=", MaxFileBytes),
	}, args...)...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.Root, r.env, strings.NewReader(input), &complaint, time.Second
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err = read(out); errors.Is(err, ErrTooLarge) {
		cancel()
	} else {
		_, _ = io.Copy(io.Discard, out) // how the command ended says more
	}
	switch ended := cmd.Wait(); {
	case ended == nil || errors.Is(err, ErrTooLarge):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case complaint.Len() == 0 && cmd.ProcessState.ExitCode() == 1:
		return errNone
	default:
		return fault.New(CodeCommandFailed, "git %s failed: %.500s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), ended.Error()))
	}
}

// errNone is how a command says that it found nothing.
var errNone = errors.New("git found nothing")

// fields splits the output of a command that was given -z.
func fields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
