package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/extension/bundle"
	"github.com/easel/easel/internal/extension/bundle/bundletest"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/gist/gisttest"
)

type tree = bundletest.Tree

// A machine is a user's folders, empty at first.
type machine struct {
	*testing.T
	Queue
}

func newMachine(t *testing.T) machine {
	return machine{t, Queue{Home: t.TempDir(), Scopes: discover.Scopes{Project: t.TempDir(), CopilotHome: t.TempDir(), SessionID: "s"}}}
}

func (m machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) fetch(req Request) (*Package, error) {
	req.Home, req.Scopes = m.Home, m.Scopes
	return Fetch(m.Context(), req)
}

func (m machine) mustFetch(req Request) *Package {
	m.Helper()
	p, err := m.fetch(req)
	m.check(err)
	return p
}

func (m machine) install(req Request) *Package {
	m.Helper()
	p := m.mustFetch(req)
	m.check(p.Install(m.Home))
	return p
}

// has compares the whole of the user's scope, so that leftovers count too.
func (m machine) has(want tree) {
	m.Helper()
	if diff := cmp.Diff(want, bundletest.Read(m, m.Scopes.Dir(discover.User))); diff != "" {
		m.Error(diff)
	}
}

func (m machine) board(files tree) string { return files.Write(m, filepath.Join(m.TempDir(), "board")) }

func TestAFolderIsCopiedWithoutItsLocalParts(t *testing.T) {
	m := newMachine(t)
	const deps = "\ufeff" + `{"dependencies":{"ws":"8","@github/copilot-sdk":"1"},"scripts":{"postinstall":"touch ran"}}`
	p := m.install(Request{Source: m.board(tree{
		"extension.mjs": "x", "bin/run*": "#!", "dist/a.png": "\x00\xff", "package.json": deps, "alias@": "bin/run",
		"node_modules/ws/package.json": "{}", ".git/config": "x", "artifacts/theirs": "x",
	})})
	m.has(tree{
		"board/extension.mjs": "x", "board/bin/run*": "#!", "board/dist/a.png": "\x00\xff", "board/package.json": deps, "board/alias*": "#!",
	})
	if want := "It depends on ws, so run npm install in " + p.Dir + ". Easel runs no install scripts."; p.Advice() != want {
		t.Errorf("the advice is %q", p.Advice())
	}
}

func TestReplacing(t *testing.T) {
	m := newMachine(t)
	tree{"board/artifacts/mine": "data"}.Write(t, m.Scopes.Dir(discover.User)) // which does not take the name
	first := m.install(Request{Source: m.board(tree{"extension.mjs": "1", "old": "x"})})
	trust := discover.TrustStore{Home: m.Home}
	m.check(trust.Update(func(c *discover.Consent) { c.Env = map[string]bool{"GH_TOKEN": true} }, first.Dir))

	second := m.board(tree{"extension.mjs": "2", "artifacts/mine": "theirs"})
	_, err := m.fetch(Request{Source: second})
	bundletest.WantFault(t, err, CodeExists, "--force")
	_, err = m.fetch(Request{Source: second, Name: "Board", Force: true})
	bundletest.WantFault(t, err, CodeExists, "only in case")

	broken := m.mustFetch(Request{Source: second, Force: true})
	broken.bundle.Files = append(broken.bundle.Files, bundle.File{Path: "extension.mjs/cannot-be-written"})
	if broken.Install(m.Home) == nil {
		t.Error("a file below a file was written")
	}
	m.has(tree{"board/extension.mjs": "1", "board/old": "x", "board/artifacts/mine": "data"})

	m.install(Request{Source: second, Force: true})
	m.has(tree{"board/extension.mjs": "2", "board/artifacts/mine": "data"})
	if consents, _ := trust.Load(); len(consents.For(first.Dir).Env) > 0 {
		t.Error("the new code was left the secrets that the old was granted")
	}

	tree{"checkout/.git/HEAD": "x", "linked@": second}.Write(t, m.Scopes.Dir(discover.User))
	for _, name := range []string{"checkout", "linked"} {
		_, err = m.fetch(Request{Source: second, Name: name, Force: true})
		bundletest.WantFault(t, err, CodeExists, "never replaces")
	}
}

func TestASwapThatWasKilledLosesNothing(t *testing.T) {
	const swap = ".installing-board/swap/"
	for name, left := range map[string]tree{
		"while writing":          {"board/extension.mjs": "1", "board/artifacts/mine": "data", swap + "next/extension.mjs": "2"},
		"with the old set aside": {swap + "last/extension.mjs": "1", swap + "last/artifacts/mine": "data", swap + "next/extension.mjs": "2"},
		"with artifacts moved":   {swap + "last/extension.mjs": "1", swap + "next/artifacts/mine": "data", swap + "next/extension.mjs": "2"},
		"before cleaning up":     {swap + "last/extension.mjs": "1", "board/artifacts/mine": "data", "board/extension.mjs": "2"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			left.Write(t, m.Scopes.Dir(discover.User))
			for _, f := range m.Scopes.Scan() {
				if f.Name != "board" {
					t.Errorf("discovery found %s", f.Dir)
				}
			}
			m.install(Request{Source: m.board(tree{"extension.mjs": "3"}), Force: true})
			m.has(tree{"board/extension.mjs": "3", "board/artifacts/mine": "data"})
		})
	}
}

func TestRefusedGists(t *testing.T) {
	server := gisttest.New(t)
	server.Use(t, "")
	m := newMachine(t)
	for _, tt := range []struct {
		files      map[string]string
		code, text string
	}{
		{map[string]string{`..\evil`: "x"}, bundle.CodeRefused, `"..\\evil" does not name a file inside`},
		{map[string]string{`.. \evil`: "x"}, bundle.CodeRefused, "inside the folder"},
		{map[string]string{bundle.ExtrasName: `{"blank":{"../evil":""}}`}, bundle.CodeRefused, `"../evil"`},
		{map[string]string{`.GIT\config`: "x"}, bundle.CodeRefused, "git's own"},
		{map[string]string{"a\x1b[2J": "x"}, bundle.CodeRefused, "control character"},
		{map[string]string{"Extension.mjs": "x"}, bundle.CodeRefused, `"extension.mjs" clashes with "Extension.mjs"`},
		{map[string]string{`Lib\a`: "x", `lib\b`: "x"}, bundle.CodeRefused, `"lib/b" clashes with "Lib"`},
		{map[string]string{"caf\u00e9": "x", "cafe\u0301": "x"}, bundle.CodeRefused, "clashes"},
		{map[string]string{"a": "x", `a\b`: "x"}, bundle.CodeRefused, "clashes"},
		{map[string]string{bundle.ManifestName: `{"name":"../up","version":1}`}, fault.InvalidArgument, "cannot name"},
		{map[string]string{bundle.ManifestName: `{"name":"a","version":2}`}, bundle.CodeRefused, "Update Easel"},
		{map[string]string{bundle.ManifestName: `{"name"`}, bundle.CodeRefused, "cannot be read"},
		{map[string]string{bundle.ManifestName: `{"name":"a"}`, "package.json": "{,}"}, bundle.CodeRefused, "package.json cannot be read"},
		{map[string]string{}, fault.InvalidArgument, "--name"},
	} {
		tt.files["extension.mjs"] = "x"
		_, err := m.fetch(Request{Source: server.Add(tt.files)})
		bundletest.WantFault(t, err, tt.code, tt.text)
	}
	_, err := m.fetch(Request{Source: server.Add(map[string]string{"notes.md": "x"})})
	bundletest.WantFault(t, err, CodeNotExtension, "no extension.mjs")

	m.install(Request{Name: "plain", Source: server.Add(map[string]string{"extension.mjs": "x", `Artifacts\planted`: "x"})})
	m.has(tree{"plain/extension.mjs": "x"})
}

func TestTheQueueInstallsOnlyWhatWasShown(t *testing.T) {
	m := newMachine(t)
	source := m.board(tree{"extension.mjs": "1", "run*": "x"})
	add := func(location string) Pending {
		p, err := m.Add(m.mustFetch(Request{Source: source, Location: location}))
		m.check(err)
		return p
	}
	superseded, edited := add("user"), add("user")
	bundletest.WantFault(t, m.Decide(superseded.Ticket, true), CodeNotPending)
	tree{"extension.mjs": "changed"}.Write(t, m.FilesDir(edited))
	bundletest.WantFault(t, m.Decide(edited.Ticket, true), bundle.CodeRefused, "have changed")
	_, err := m.Read(edited.Ticket, "../pending.json")
	bundletest.WantFault(t, err, fault.InvalidArgument)
	m.check(m.Decide(edited.Ticket, false))
	if m.Installed(edited) {
		t.Error("what was declined counts as installed")
	}

	p, late := add("user"), add("project")
	add("session")
	for want, scopes := range map[int]discover.Scopes{3: m.Scopes, 2: {Project: m.Scopes.Project, SessionID: "other"}, 0: {Project: "other"}} {
		if got := len(Queue{m.Home, scopes}.List()); got != want {
			t.Errorf("%+v sees %d, want %d", scopes, got, want)
		}
	}
	if found := m.Scopes.Scan(); len(found) > 0 {
		t.Errorf("discovery found %v", found)
	}
	tree{"extension.mjs": "changed at the source"}.Write(t, source)
	tree{".DS_Store": "x"}.Write(t, m.FilesDir(p))
	m.check(m.Decide(p.Ticket, true))
	m.has(tree{"board/extension.mjs": "1", "board/run*": "x"})

	tree{"extension.mjs": "written meanwhile"}.Write(t, late.Dir)
	bundletest.WantFault(t, m.Decide(late.Ticket, true), CodeExists)
}

func TestStoredRequestOpens(t *testing.T) {
	m := newMachine(t)
	m.Scopes.Project = "/project"
	m.check(os.CopyFS(m.dir(""), os.DirFS("testdata/pending-1")))
	p, err := m.find("FIXTURE")
	m.check(err)
	if want := "https://example.com/tools.git, folder board, ref v2, commit " + strings.Repeat("1", 40); p.Origin.String() != want ||
		!p.Replaces {
		t.Errorf("got %+v", p)
	}
	p.Dir = filepath.Join(m.Scopes.Dir(discover.User), p.Name)
	m.check(m.Queue.install(p))
	m.has(tree{"board/extension.mjs": "export {};\n"})
}

func TestReplacingKeepsDataAndDecisions(t *testing.T) {
	m := newMachine(t)
	dir := m.install(Request{Source: m.board(tree{"extension.mjs": "1", "old.txt": "1", "seed.json": "1", "text.md": "1"})}).Dir
	tree{"data/state.json": "mine", "seed.json": "mine", "node_modules/ws/i.js": "x", "stale.mjs": "x"}.Write(t, dir)
	trust := discover.TrustStore{Home: m.Home}
	m.check(trust.Update(func(c *discover.Consent) { c.Disabled = true }, dir))

	next := Request{Source: m.board(tree{"extension.mjs": "2", "seed.json": "2", "text.md": "2"}), Force: true}
	p := m.install(next)
	m.has(tree{
		"board/extension.mjs": "2", "board/text.md": "2", "board/seed.json": "mine",
		"board/data/state.json": "mine", "board/node_modules/ws/i.js": "x",
	})
	want := [][]string{{"data/state.json", "node_modules/", "seed.json"}, {"old.txt", "stale.mjs"}, nil}
	if diff := cmp.Diff(want, [][]string{p.Keeps, p.Deletes, p.Overwrites}); diff != "" {
		t.Error(diff)
	}
	if consents, _ := trust.Load(); !consents.For(dir).Disabled {
		t.Error("it was enabled again")
	}
	m.check(os.Remove(receiptPath(m.Home, dir)))
	if diff := cmp.Diff([]string{"seed.json"}, m.mustFetch(next).Overwrites); diff != "" {
		t.Error(diff)
	}

	next.Location = "project"
	tree{"board/extension.mjs": "1", "board/node_modules/cloned/i.js": "x"}.Write(t, m.Scopes.Dir(discover.Project))
	if diff := cmp.Diff([]string{"node_modules/"}, m.install(next).Deletes); diff != "" {
		t.Errorf("packages that nobody agreed to are trusted: %s", diff)
	}
}

func TestAKilledSwapGivesTheDataBack(t *testing.T) {
	m := newMachine(t)
	const swap = ".installing-board/swap/"
	tree{
		swap + "kept":               "a/moved.json\x00left.json",
		swap + "last/extension.mjs": "1", swap + "last/left.json": "x", swap + "next/a/moved.json": "x",
	}.Write(t, m.Scopes.Dir(discover.User))
	m.install(Request{Source: m.board(tree{"extension.mjs": "3"}), Force: true})
	m.has(tree{"board/extension.mjs": "3", "board/a/moved.json": "x", "board/left.json": "x"})
}

func TestRemovingALinkLeavesItsTargetDisabled(t *testing.T) {
	m := newMachine(t)
	dir := m.install(Request{Source: m.board(tree{"extension.mjs": "1"})}).Dir
	link := filepath.Join(tree{"board@": dir}.Write(t, m.Scopes.Dir(discover.Project)), "board")
	trust := discover.TrustStore{Home: m.Home}
	m.check(trust.Update(func(c *discover.Consent) { c.Disabled, c.Trusted = true, true }, link))
	m.check(Remove(m.Home, "", discover.Folder{Source: discover.User, Dir: link}))
	m.has(tree{"board/extension.mjs": "1"})
	if consents, _ := trust.Load(); exists(link) || !consents.For(dir).Disabled || consents.For(dir).Allows() {
		t.Errorf("the link is there, or its target has %+v", consents.For(dir))
	}
}
