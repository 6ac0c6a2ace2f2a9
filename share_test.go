package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/easel/easel/internal/easeltest"
	"github.com/easel/easel/internal/extension/bundle/bundletest"
	"github.com/easel/easel/internal/gist/gisttest"
	"github.com/easel/easel/internal/tools"
)

// sharedBoard has what a gist is likely to damage. Its canvas's title shows that its other files arrived.
func sharedBoard() bundletest.Tree {
	return bundletest.Tree{
		"extension.mjs": `import { createCanvas, joinSession } from "@github/copilot-sdk/extension";
			import { title } from "./lib/deep/title.mjs";
			await joinSession({ canvases: [createCanvas({ id: "board", displayName: "Board", description: "A board", open: () => ({ title }) })] });`,
		"lib/deep/title.mjs":     "\ufeffexport const title = 'Café <&> \u2028 🎨';\r\n",
		"copilot-extension.json": `{ "name": "board", "version": 1 }`,
		"data/just fits.txt":     strings.Repeat("é", 1<<19),
		"data/.gitkeep":          "",
		"data/blank":             " \r\n",
		"tools/run.sh*":          "#!/bin/sh\n",
	}
}

// A gistUser has a home and a project of their own. They see the stand-in, and neither this machine's tokens nor its gh.
type gistUser struct {
	*testing.T
	dir, board string
	env        []string
}

func newGistUser(t *testing.T, server *gisttest.Server, token string) gistUser {
	dir := t.TempDir()
	node, err := exec.LookPath("node")
	easeltest.Check(t, err)
	bundletest.Tree{"bin/node@": node}.Write(t, dir)
	env := append(easeltest.Environment(dir), "PATH="+filepath.Join(dir, "bin"), "GITHUB_API_URL="+server.URL, "GH_TOKEN="+token)
	return gistUser{t, dir, filepath.Join(dir, "copilot", "extensions", "board"), env}
}

func (u gistUser) run(stdin string, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, log strings.Builder
	cmd := exec.Command("easel", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = u.dir, u.env, strings.NewReader(stdin), &out, &log
	if err := cmd.Run(); err != nil {
		u.Fatalf("easel %q: %v\n%s", args, err, &log)
	}
	return strings.TrimSpace(out.String()), log.String()
}

func (u gistUser) says(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (u gistUser) opensBoard(agent easeltest.Process) {
	u.Helper()
	if want, got := sharedBoard(), bundletest.Read(u, u.board); !maps.Equal(want, got) {
		u.Errorf("the installed files differ: %.2000s", cmp.Diff(want, got))
	}
	if title := agent.Call("open_canvas", `{"canvasId":"board"}`).Get("title").Str; title != "Café <&> \u2028 🎨" {
		u.Errorf("the canvas is titled %q", title)
	}
}

func TestShareInstallAndOpenFromTheTerminal(t *testing.T) {
	t.Parallel()
	server := gisttest.New(t)
	author, reader := newGistUser(t, server, gisttest.Token), newGistUser(t, server, "")
	sharedBoard().Write(t, author.board)
	bundletest.Tree{"artifacts/private.json": "{}"}.Write(t, author.board)

	_, listing := author.run("", "ext", "share", "board", "--dry-run")
	author.says(listing, "1.0 MiB  data/just fits.txt", "Left out: artifacts/")
	if len(server.Gists()) > 0 {
		t.Error("a dry run made a gist")
	}
	link, report := author.run("", "ext", "share", "board")
	author.says(report, "Made a secret gist")
	if again, _ := author.run("", "ext", "share", author.board); again != link {
		t.Errorf("sharing again gave %s, not %s", again, link)
	}

	out, _ := reader.run("", "ext", "install", link)
	reader.says(out, link+", by octocat", "Installed user:board")
	reader.opensBoard(start(t, reader.dir, reader.env))
}

func TestWhatAnAgentInstallsWaitsForTheUser(t *testing.T) {
	t.Parallel()
	if isDisplay("share_extension") || isDisplay("install_extension") {
		t.Error("a sharing tool is pre-approved")
	}
	server := gisttest.New(t)
	author, reader := newGistUser(t, server, gisttest.Token), newGistUser(t, server, "")
	sharedBoard().Write(t, author.board)
	shared := start(t, author.dir, author.env).Call("share_extension", `{"name":"board","public":true}`)
	author.says(shared.Text(), `"public":true`, `"lib/deep/title.mjs"`)
	link := shared.Get("url").Str

	agent := start(t, reader.dir, reader.env)
	propose := func() {
		reader.says(agent.Call("install_extension", fmt.Sprintf(`{"source":%q}`, link)).Text(), `"id":"user:board","status":"awaiting_consent"`)
	}
	propose()
	agent.Call("extensions_reload", `{}`)
	refused, err := agent.Try(t.Context(), "open_canvas", `{"canvasId":"board"}`)
	easeltest.Check(t, err)
	reader.says(refused.Text(), "canvas_not_found", "until the user agrees")

	viewer := easeltest.Open(t, agent.Draw(easeltest.Button))
	ticket := viewer.Await("type", "installs").Get("installs.0.ticket").Str
	for _, request := range []string{"decide_install", "read_install"} {
		if code := viewer.Request(map[string]any{"type": request, "ticket": ticket, "accept": true,
			"path": "extension.mjs"}); code != "not_owner" {
			t.Errorf("with the agent's link, %s gave %q", request, code)
		}
	}
	out, _ := reader.run("", "ext", "install", "--pending")
	reader.says(out, link, "lib/deep/title.mjs", "still waits")
	reader.run("no\n", "ext", "install", "--pending")
	reader.says(agent.Call("wait_for_user", `{}`).Text(), `[canvas: install_extension] "Declined"`)
	if _, err := os.Stat(reader.board); !os.IsNotExist(err) {
		t.Fatalf("it was installed without consent: %v", err)
	}

	propose()
	reader.run("Y\r\n", "ext", "install", "--pending")
	reader.says(agent.Call("wait_for_user", `{}`).Text(), `[canvas: install_extension] "Installed"`,
		`"extensionId":"user:board","status":"running"`)
	reader.opensBoard(agent)
}

func isDisplay(name string) bool {
	tool, _ := tools.Lookup(name)
	return tool.Display
}
