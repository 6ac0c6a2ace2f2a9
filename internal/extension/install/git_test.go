package install

import (
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/bundle/bundletest"
	"github.com/easel/easel/internal/fault"
)

// A repo is a repository on disk, which git's own server also offers at url.
type repo struct {
	t        *testing.T
	dir, url string
}

func newRepo(t *testing.T) repo {
	root := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(&cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(server.Close)
	r := repo{t, tree{"README": "x"}.Write(t, filepath.Join(root, "owner", "tools")), server.URL + "/owner/tools"}
	r.git("init", "--initial-branch=main")
	return r
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git",
		append([]string{"-C", r.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %q: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) commit(files tree) string {
	files.Write(r.t, r.dir)
	r.git("add", "--all")
	r.git("commit", "--message=change")
	return r.git("rev-parse", "HEAD")
}

func TestRefsAndFolders(t *testing.T) {
	r := newRepo(t)
	first := r.commit(tree{"all/board/extension.mjs": "first"})
	r.git("tag", "--annotate", "--message=release", "v1")
	r.commit(tree{"all/board/extension.mjs": "main"})
	r.git("switch", "--create", "feature/x")
	r.commit(tree{"all/board/extension.mjs": "feature"})
	r.git("switch", "main")
	r.git("config", "uploadpack.allowFilter", "true")
	for source, want := range map[string]string{
		r.url + "#:all/board": "main", r.url + "#v1:/all/board/": "first", r.url + "#" + first + ":all/board": "first",
		r.url + "/tree/feature/x/all/board": "feature", r.url + "/blob/" + first + "/all/board/extension.mjs": "first",
		r.dir + "#feature/x:all/board": "feature",
	} {
		m := newMachine(t)
		if p := m.install(Request{Source: source}); (p.Origin.Commit == first) != (want == "first") {
			t.Errorf("%s came from %s", source, p.Origin)
		}
		m.has(tree{"board/extension.mjs": want})
	}
	m := newMachine(t)
	for _, tt := range [][3]string{
		{r.url, CodeNotExtension, `one of: "all/board"`},
		{r.url + "#nope", CodeGit, "nope"},
		{r.url + "-missing", CodeGit, "Check the address"},
		{r.url + "#main:../x", fault.InvalidArgument, "inside the repository"},
		{r.url + "#--depth=2", fault.InvalidArgument, "not a ref"},
	} {
		_, err := m.fetch(Request{Source: tt[0]})
		bundletest.WantFault(t, err, tt[1], tt[2])
	}
}

func TestARepositoryArrivesAsItWasCommitted(t *testing.T) {
	r, m := newRepo(t), newMachine(t)
	big := strings.Repeat("\x00\xff", 1<<20)
	r.commit(tree{
		"extension.mjs": "a\nb\n", ".gitattributes": "*.mjs text eol=crlf", "bin/run*": "#!", "dist/big": big, "empty": "",
		"scripts@": "bin", "dist/main@": "../extension.mjs", "artifacts/theirs": "x",
	})
	m.install(Request{Source: "file://" + filepath.ToSlash(r.dir)})
	m.has(tree{
		"tools/README": "x", "tools/extension.mjs": "a\nb\n", "tools/.gitattributes": "*.mjs text eol=crlf", "tools/bin/run*": "#!",
		"tools/dist/big": big, "tools/empty": "", "tools/scripts/run*": "#!", "tools/dist/main": "a\nb\n",
	})

	r.commit(tree{"out@": "../other", "absolute@": r.dir})
	r.git("update-index", "--add", "--cacheinfo", "100644,"+r.git("rev-parse", "HEAD:README")+",readme")
	r.git("commit", "--message=clash")
	_, err := m.fetch(Request{Source: r.url, Force: true})
	bundletest.WantFault(t, err, bundle.CodeRefused, `"out" is a link that leaves`, `"absolute" is a link that leaves`, `"readme" clashes`)
}

func TestEitherHashFunctionInstallsWhateverGitDefaultsTo(t *testing.T) {
	for remote, local := range map[string]string{"sha1": "sha256", "sha256": "sha1"} {
		t.Setenv("GIT_DEFAULT_HASH", remote)
		r := newRepo(t)
		r.commit(tree{"extension.mjs": remote})
		t.Setenv("GIT_DEFAULT_HASH", local)
		m := newMachine(t)
		m.install(Request{Source: r.url})
		m.has(tree{"tools/extension.mjs": remote, "tools/README": "x"})
	}
}
