package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/realpath"
)

// A Comparison is what a diff is between. Its ends are ids, so that no revision is ever taken for an option.
type Comparison struct {
	// About says what is compared.
	About string
	// Message is that of the commit, if one is shown.
	Message string

	repo *Repository
	// to is "" for the work tree, or for the index if staged is set.
	from, to  string
	staged    bool
	pathspecs []string
}

// Compare resolves "worktree", "staged", "branch", a commit or a range. Paths narrow it, and start from the folder
// that the repository was opened in.
func (r *Repository) Compare(ctx context.Context, what string, paths []string) (c *Comparison, err error) {
	c = &Comparison{repo: r, staged: what == "staged"}
	for _, given := range paths {
		specs, err := r.pathspecs(given)
		if err != nil {
			return nil, err
		}
		c.pathspecs = append(c.pathspecs, specs...)
	}
	switch {
	case what == "worktree" || what == "staged" || what == "branch":
		c.About = map[bool]string{true: "staged changes", false: "uncommitted changes"}[c.staged]
		if c.from, err = r.verify(ctx, "HEAD"); errors.Is(err, errNone) {
			c.from, err = r.emptyTree(ctx)
		} else if err == nil && what == "branch" {
			err = c.branch(ctx)
		}
	case strings.Contains(what, ".."):
		err = c.between(ctx, what)
	case r.isBase(ctx, what):
		return r.Compare(ctx, "branch", paths)
	default:
		err = c.commit(ctx, what)
	}
	return c, err
}

// InWorkTree reports whether the new side is the files on disk.
func (c *Comparison) InWorkTree() bool { return c.to == "" && !c.staged }

// has reports whether the work tree has a file or folder at a path from its top.
func (r *Repository) has(name string) bool {
	_, err := os.Lstat(r.Path(name))
	return err == nil && filepath.IsLocal(name)
}

// pathspecs match a file or a folder by a path in which only "*" is special. Of git's magic they keep the ways to exclude.
func (r *Repository) pathspecs(given string) ([]string, error) {
	name, exclude := Excluded(given)
	magic := "top"
	if exclude {
		magic += ",exclude"
	}
	wild := strings.Contains(name, "*")
	if filepath.IsAbs(name) {
		if dir, err := realpath.Of(filepath.Dir(name)); err == nil {
			name = filepath.Join(dir, filepath.Base(name))
		}
		if inside, err := filepath.Rel(r.Root, name); err == nil {
			name = filepath.ToSlash(inside)
		}
	} else if here := path.Join(r.prefix, filepath.ToSlash(name)); r.has(here) || !r.has(name) {
		name = here
	} else {
		name = path.Clean(filepath.ToSlash(name)) // as git prints it, from the top
	}
	if !filepath.IsLocal(name) || strings.Contains(name, "\x00") {
		return nil, fault.New(fault.InvalidArgument, `%q in "paths" is outside the repository, which is %s.`, given, r.Root)
	}
	if name == "." {
		name = ""
	}
	if !wild {
		return []string{":(" + magic + ",literal)" + name}, nil
	}
	// A "*" crosses folders here, so "**/" could only keep what lies directly in a folder from matching.
	pattern := ":(" + magic + ")" + strings.NewReplacer("**/", "*", "[", `\[`, "?", `\?`, `\`, `\\`).Replace(name)
	// Git holds a pattern against whole paths, and so would miss the files of a folder that matches.
	return []string{pattern, pattern + "/*"}, nil
}

// Excluded takes from a path the prefix with which git leaves it out, and reports whether it had one.
func Excluded(given string) (name string, excluded bool) {
	for _, prefix := range []string{":!", ":^", ":(exclude)"} {
		if name, ok := strings.CutPrefix(given, prefix); ok {
			return name, true
		}
	}
	return given, false
}

func (r *Repository) word(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimSpace(out), err
}

func (r *Repository) emptyTree(ctx context.Context) (string, error) {
	return r.word(ctx, "hash-object", "-t", "tree", "--stdin")
}

func (r *Repository) verify(ctx context.Context, revision string) (string, error) {
	id, err := r.word(ctx, "rev-parse", "--verify", "-q", "--end-of-options", revision+"^{commit}")
	if strings.HasPrefix(id, "^") {
		return "", errNone
	}
	return id, err
}

func (r *Repository) resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.verify(ctx, revision)
	if err != nil && ctx.Err() == nil {
		return "", fault.New(CodeNoRevision, `%q is not a commit in %s. "git" takes "worktree", "staged", "branch", a commit, `+
			`or a range such as "main..topic".`, revision, r.Root)
	}
	return id, err
}

func (r *Repository) mergeBase(ctx context.Context, of string, ids ...string) (string, error) {
	id, err := r.word(ctx, append([]string{"merge-base"}, ids...)...)
	if errors.Is(err, errNone) {
		return "", fault.New(CodeNoRevision, "%s have no commit in common. If the clone is shallow, fetch more of it.", of)
	}
	return id, err
}

const local, remote = "refs/heads/", "refs/remotes/origin/"

// defaultBranch returns that branch's name, the ref that is checked out, and the commit of each branch's ref.
func (r *Repository) defaultBranch(ctx context.Context) (name, current string, ids map[string]string, err error) {
	out, err := r.run(ctx, "", "for-each-ref", "--format=%(refname) %(objectname) %(symref) %(HEAD)", local, remote)
	if err != nil {
		return "", "", nil, err
	}
	ids = map[string]string{}
	names := []string{"main", "master", "trunk", "develop"}
	for line := range strings.Lines(out) {
		f := strings.SplitN(line, " ", 4)
		if ids[f[0]] = f[1]; f[0] == remote+"HEAD" && f[2] != "" {
			names = slices.Insert(names, 0, strings.TrimPrefix(f[2], remote))
		} else if f[3] == "*\n" {
			current = f[0]
		}
	}
	i := slices.IndexFunc(names, func(name string) bool { return ids[local+name]+ids[remote+name] != "" })
	if i < 0 {
		return "", "", nil, fault.New(CodeNoRevision, `%s has no default branch: no origin/HEAD, main, master, trunk or develop. `+
			`Name the base in a range, as "BASE...HEAD".`, r.Root)
	}
	return names[i], current, ids, nil
}

// isBase reports whether a revision is the default branch, seen from elsewhere. Whoever names it means what
// "git diff main" is used for, and not its last commit.
func (r *Repository) isBase(ctx context.Context, revision string) bool {
	name, current, ids, err := r.defaultBranch(ctx)
	return err == nil && (revision == name && current != local+name || revision == "origin/"+name && ids[remote+name] != "")
}

// branch starts from where HEAD left the default branch, whichever of the local one and origin's that is later in.
func (c *Comparison) branch(ctx context.Context) error {
	name, current, ids, err := c.repo.defaultBranch(ctx)
	if err != nil {
		return err
	}
	tips := []string{c.from, ids[remote+name], ids[local+name]}
	if current == local+name && tips[1] != "" {
		name, tips = "origin/"+name, tips[:2] // on the default branch itself, the work is what is not pushed
	}
	tips = slices.DeleteFunc(tips, func(id string) bool { return id == "" })
	if c.from, err = c.repo.mergeBase(ctx, "HEAD and "+name, tips...); err != nil {
		return err
	}
	c.About = fmt.Sprintf("the work tree against %.7s, its merge base with %s", c.from, name)
	return nil
}

func (c *Comparison) between(ctx context.Context, span string) (err error) {
	from, to, _ := strings.Cut(span, "..")
	to, fromBase := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	if c.from, err = c.repo.resolve(ctx, from); err != nil {
		return err
	}
	if c.to, err = c.repo.resolve(ctx, to); err == nil && fromBase {
		c.from, err = c.repo.mergeBase(ctx, from+" and "+to, c.from, c.to)
	}
	c.About = fmt.Sprintf("commit %.7s against %.7s", c.to, c.from)
	return err
}

// commit reads the parents from the object itself, where a shallow clone has not hidden them.
func (c *Comparison) commit(ctx context.Context, revision string) (err error) {
	if c.to, err = c.repo.resolve(ctx, revision); err != nil {
		return err
	}
	object, err := c.repo.run(ctx, "", "cat-file", "commit", c.to)
	if err != nil {
		return err
	}
	head, message, _ := strings.Cut(object, "\n\n")
	var parents []string
	for line := range strings.SplitSeq(head, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, id)
		}
	}
	if c.About = fmt.Sprintf("commit %.7s", c.to); len(parents) > 1 {
		c.About += ", a merge, against its first parent"
	}
	c.Message = strings.TrimSpace(c.About + "\n\n" + message)
	if len(parents) == 0 {
		c.from, err = c.repo.emptyTree(ctx)
	} else if c.from, err = c.repo.verify(ctx, parents[0]); errors.Is(err, errNone) {
		return fault.New(CodeNoRevision, "The parent of %q is not in this clone, which is shallow. Fetch more of it.", revision)
	}
	return err
}
