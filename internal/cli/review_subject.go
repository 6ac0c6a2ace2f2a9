package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/atomicfile"
	"github.com/easel/easel/internal/diff"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/git"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/patch"
	"github.com/easel/easel/internal/realpath"
	"github.com/easel/easel/internal/safe"
)

// A subject is what `easel review` was asked to show: a file, a folder's uncommitted work, a revision or a patch.
type subject struct {
	// key is the same for each round of one review, and label is its short form.
	key, label, title string

	file, folder, revision string
	patch                  []byte
}

func reviewSubject(cmd *cobra.Command, opts app.Options, args []string) (subject, error) {
	uncommitted := subject{key: "git worktree", label: "uncommitted", title: "Uncommitted work", revision: "worktree"}
	if len(args) == 0 || args[0] == "-" {
		input, err := readPatch(cmd, len(args) > 0)
		if err != nil || len(input) > 0 || len(args) > 0 {
			return subject{key: "patch", label: "patch", title: "Patch", patch: input}, err
		}
		return uncommitted, nil
	}
	given := args[0]
	path := given
	if !filepath.IsAbs(path) {
		path = filepath.Join(opts.Extensions.Dir, path)
	}
	info, err := os.Stat(path)
	target, _ := realpath.Of(path)
	switch name := filepath.Base(path); {
	case given == "":
		return subject{}, errors.New("the argument is empty; name a file or a revision, or leave it out")
	case given == uncommitted.revision && err != nil || target == opts.Project.Root:
		return uncommitted, nil
	case err != nil:
		return subject{key: "git " + given, label: given, title: given, revision: given}, nil
	case info.IsDir():
		return subject{key: "folder " + target, label: name, title: "Uncommitted work in " + name, revision: "worktree", folder: target}, nil
	case !info.Mode().IsRegular():
		return subject{}, fmt.Errorf("%s is a pipe or a device; send a patch on standard input instead", given)
	default:
		return subject{key: "file " + target, label: name, title: name, file: filepath.Clean(path)}, nil
	}
}

// inputPatience is how long standard input may stay silent before that is worth a word, or is taken to be empty.
const inputPatience = time.Second

// readPatch returns standard input. Unless that was asked for by name, it is taken to be empty if it is a terminal,
// or a silent socket, which is what many programs leave open for whatever they start.
func readPatch(cmd *cobra.Command, named bool) ([]byte, error) {
	info, err := os.Stdin.Stat()
	if !named && (err != nil || info.Mode()&os.ModeCharDevice != 0) {
		return nil, nil
	}
	var input []byte
	var unread error
	begun, ended := make(chan struct{}), make(chan struct{})
	safe.Go(func() { // nothing can interrupt the read, so nothing waits for it
		defer close(ended)
		in := bufio.NewReader(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)))
		_, _ = in.Peek(1) // the next read has the error
		close(begun)
		input, unread = io.ReadAll(io.LimitReader(in, git.MaxBytes+1))
	})
	select {
	case <-begun:
	case <-time.After(inputPatience):
		if !named && info.Mode()&os.ModeSocket != 0 {
			return nil, nil
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Waiting for a patch on standard input. For the uncommitted work, run `easel review .`")
	}
	select {
	case <-cmd.Context().Done():
		return nil, errors.New("stopped before standard input had ended")
	case <-ended:
	}
	switch {
	case unread != nil:
		return nil, fmt.Errorf("read standard input: %w", unread)
	case len(input) > git.MaxBytes:
		return nil, fmt.Errorf("the patch is larger than %d MiB, which is the limit", git.MaxBytes>>20)
	case len(input) == 0 && named:
		return nil, errors.New("there is nothing to review: standard input is empty")
	case len(input) == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "Standard input is empty, so this is the uncommitted work.")
	case len(patch.Parse(string(input)).Files) == 0:
		return nil, errors.New("standard input is not a unified diff; to review other text, name its file")
	}
	return input, nil
}

// component returns what shows the subject in a session.
func (s subject) component(in *app.OpenSession) (jsonx.Object, error) {
	of := func(typ, field string, value any) jsonx.Object {
		return jsonx.Object{}.With("type", typ).With(field, value)
	}
	switch extension := strings.ToLower(filepath.Ext(s.file)); {
	case s.patch != nil:
		dir := in.Host.Extensions.Scopes().Workspace()
		path := filepath.Join(dir, "input.patch")
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		return of("diff", "source", path), atomicfile.Write(path, s.patch, 0o600)
	case s.folder != "":
		return of("diff", "git", s.revision).With("paths", []string{s.folder}), nil
	case s.revision != "":
		return of("diff", "git", s.revision), nil
	case extension == ".patch" || extension == ".diff":
		return of("diff", "source", s.file), nil
	case extension == ".html" || extension == ".htm":
		return of("html", "source", s.file), nil
	case in.Verdicts.Tools.Files.CheckImage(s.file) == nil:
		return of("image", "src", s.file).With("alt", s.title), nil
	}
	return of("text", "source", s.file), nil
}

// refused words the reason why the subject cannot be shown.
func (s subject) refused(why *fault.Error) error {
	message := why.Message
	switch why.Code { // their advice is for a model
	case git.CodeNoRepository:
		message = "This folder is not in a git repository. Name a file, or send a patch on standard input."
	case git.CodeNoGit:
		message = "This needs git 2.31 or later on the PATH."
	}
	if s.revision != "" && s.revision != "worktree" {
		return fmt.Errorf("%q is no file, and cannot be shown as a revision. %s", s.revision, message)
	}
	return errors.New(message)
}

// empty is the error for a diff that has no files.
func (s subject) empty(r diff.Report) error {
	if s.file != "" {
		return fmt.Errorf("there is nothing to review: %s has no changes in the form of a unified diff", s.title)
	}
	return fmt.Errorf("there is nothing to review: the diff is empty (%s)", r.Shows)
}
