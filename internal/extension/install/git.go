package install

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
)

const gitTimeout = 5 * time.Minute

// The modes of git's tree entries, other than a plain file's.
const (
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// A clone is a bare repository in a temporary folder. Files are read from its objects and never checked
// out, so no hook or filter runs, no line ending changes, and names that clash do not overwrite each other.
type clone struct{ dir string }

type treeEntry struct{ mode, object, path string }

func fetchGit(ctx context.Context, src source) (*download, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	dir, err := os.MkdirTemp("", "easel-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	c := clone{dir}
	refs, err := c.run(ctx, "", "ls-remote", "--heads", "--tags", "--", src.repo)
	if err != nil {
		return nil, fault.New(CodeGit, "%v\nCheck the address and your access to it.", err)
	}
	// Git fetches only between repositories of one hash function, and the user's default may be either.
	format := "sha1"
	if strings.Index(refs, "\t") == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := c.run(ctx, "", "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return nil, err
	}
	if _, err := c.run(ctx, "", "remote", "add", "--", "origin", src.repo); err != nil {
		return nil, err
	}
	if src.tree != "" {
		src.ref, src.folder = split(refs, src.tree)
	}
	ref, folder := cmp.Or(src.ref, "HEAD"), path.Clean(strings.Trim(strings.ReplaceAll(src.folder, `\`, "/"), "/"))
	if !fs.ValidPath(folder) || strings.ContainsAny(ref, ":*") || strings.ContainsAny(ref[:1], "-+^") {
		return nil, fault.New(fault.InvalidArgument, "%q is not a ref and a folder inside the repository.", ref+":"+src.folder)
	}
	// Contents come later, and only the folder's: a repository of many extensions is large.
	if _, err := c.run(ctx, "", "fetch", "--quiet", "--no-tags", "--depth=1", "--filter=blob:none", "--", "origin", ref); err != nil {
		return nil, fault.New(CodeGit, "%v\nCheck the address and your access to it. A ref is a branch, a tag or a commit's full hash.", err)
	}
	commit, err := c.run(ctx, "", "rev-parse", "FETCH_HEAD^{commit}")
	if err != nil {
		return nil, err
	}
	commit = strings.TrimSpace(commit)
	entries, err := c.list(ctx, commit, folder)
	if err != nil {
		return nil, err
	}
	d := &download{origin: Origin{Kind: "git", Address: redacted(src.repo), Ref: src.ref, Commit: commit}}
	if d.name = strings.TrimSuffix(path.Base(strings.NewReplacer(`\`, "/", ":", "/").Replace(src.repo)), ".git"); folder != "." {
		d.name, d.origin.Folder = path.Base(folder), folder
	}
	d.bundle, d.problems, err = c.read(ctx, entries)
	return d, err
}

// split parts "feature/x/tools/board" into the longest branch or tag that starts it, and a folder.
func split(refs, tree string) (ref, folder string) {
	ref, _, _ = strings.Cut(tree, "/")
	for at := tree; strings.Contains(at, "/") && at != "/"; at = path.Dir(at) {
		if strings.Contains(refs, "\trefs/heads/"+at+"\n") || strings.Contains(refs, "\trefs/tags/"+at+"\n") {
			ref = at
			break
		}
	}
	return ref, strings.TrimPrefix(tree, ref)
}

// list returns a folder's files with paths relative to it. If it is no extension, the error names those that are.
func (c clone) list(ctx context.Context, commit, folder string) (entries []treeEntry, err error) {
	out, err := c.run(ctx, "", "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var others []string
	for line := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 {
			continue
		}
		if path.Base(name) == discover.EntryName {
			others = append(others, fmt.Sprintf("%q", path.Dir(name)))
		}
		if rest, inside := strings.CutPrefix(name, folder+"/"); inside || folder == "." {
			entries = append(entries, treeEntry{fields[0], fields[2], rest})
		}
	}
	switch {
	case slices.ContainsFunc(entries, func(e treeEntry) bool { return isEntry(e.path) }):
		return entries, nil
	case len(others) == 0:
		return nil, fault.New(CodeNotExtension, "The repository has no %s.", discover.EntryName)
	}
	return nil, fault.New(CodeNotExtension,
		"The folder %q of the repository has no %s. End the URL with #REF:FOLDER, or #:FOLDER, for one of: %.2000s.",
		folder, discover.EntryName, strings.Join(others, ", "))
}

func (c clone) read(ctx context.Context, entries []treeEntry) (*bundle.Bundle, bundle.Problems, error) {
	b := new(bundle.Bundle)
	var wanted []treeEntry
	var objects strings.Builder
	for _, e := range entries {
		switch {
		case bundle.IsArtifact(e.path):
			b.Skipped = append(b.Skipped, bundle.Artifacts+"/")
		case e.mode == modeSubmodule:
			b.Skipped = append(b.Skipped, fmt.Sprintf("the submodule %q", e.path))
		default:
			wanted = append(wanted, e)
			objects.WriteString(e.object + "\n")
		}
	}
	b.Skipped = slices.Compact(b.Skipped)
	if len(wanted) > bundle.MaxFiles {
		return nil, nil, bundle.ErrTooLarge()
	}
	// This asks for all contents in one request. If it fails, cat-file asks for each, or says what is wrong.
	_, _ = c.run(ctx, objects.String(), "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet",
		"--no-tags", "--filter=blob:none", "--stdin", "origin")

	var links []bundle.File
	err := c.stream(ctx, objects.String(), []string{"cat-file", "--batch=%(objectsize)"}, func(out *bufio.Reader) error {
		for _, e := range wanted {
			var size int64
			if _, err := fmt.Fscanln(out, &size); err != nil {
				return fault.New(CodeGit, "git did not deliver %q.", e.path)
			}
			if err := b.Fits(size); err != nil {
				return err
			}
			data := make([]byte, size+1) // a newline follows
			if _, err := io.ReadFull(out, data); err != nil {
				return fault.New(CodeGit, "git did not deliver %q.", e.path)
			}
			f := bundle.File{Path: e.path, Data: data[:size], Executable: e.mode == modeExecutable}
			if e.mode == modeLink {
				links = append(links, f)
			} else if err := b.Add(f); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	problems, err := copyLinks(b, links)
	return b, problems, err
}

// copyLinks adds a copy of the file or folder that each link leads to. A link's data is its target.
func copyLinks(b *bundle.Bundle, links []bundle.File) (problems bundle.Problems, err error) {
	files := slices.Clone(b.Files)
	for _, link := range links {
		target, before := path.Join(path.Dir(link.Path), string(link.Data)), len(b.Files)
		if path.IsAbs(string(link.Data)) || !fs.ValidPath(target) {
			problems.Add(link.Path, "is a link that leaves the folder")
			continue
		}
		for _, f := range files {
			if f.Path == target || strings.HasPrefix(f.Path, target+"/") {
				f.Path = link.Path + f.Path[len(target):]
				if err := b.Add(f); err != nil {
					return nil, err
				}
			}
		}
		if len(b.Files) == before {
			problems.Add(link.Path, "is a link that does not lead straight to a file or folder of the extension")
		}
	}
	return problems, nil
}

func (c clone) run(ctx context.Context, stdin string, args ...string) (string, error) {
	var text strings.Builder
	err := c.stream(ctx, stdin, args, func(out *bufio.Reader) error {
		_, err := out.WriteTo(&text)
		return err
	})
	return text.String(), err
}

// stream runs git with the user's settings, for their credentials and proxies, and hands its output to read.
func (c clone) stream(ctx context.Context, stdin string, args []string, read func(*bufio.Reader) error) error {
	cmd := exec.CommandContext(ctx, "git",
		append([]string{"--git-dir=" + c.dir, "-c", "core.hooksPath=" + os.DevNull, "-c", "maintenance.auto=false"}, args...)...)
	// In a git hook, these lead to the user's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE"}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = c.dir, strings.NewReader(stdin), &stderr, time.Second
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fault.New(CodeGit, "Installing from a repository needs git, which is not on the PATH.")
	} else if err != nil {
		return fmt.Errorf("run git: %w", err)
	}
	if err := read(bufio.NewReader(out)); err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait() // what went wrong is known
		return err
	}
	if err := cmd.Wait(); err != nil {
		said := strings.Join(strings.Fields(redacted(stderr.String())), " ")
		return fault.New(CodeGit, "git failed (%v): %.600q", cmp.Or(ctx.Err(), err), said)
	}
	return nil
}
