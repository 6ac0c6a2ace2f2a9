package main

import (
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/easel/easel/internal/easeltest"
)

// A docPage is what the tests need of a markdown file.
type docPage struct {
	anchors, links []string
	examples       []docExample
}

// A docExample is JSON from the docs. Only a shell's `easel call` names its tool.
type docExample struct{ tool, json string }

var (
	htmlLink    = regexp.MustCompile(`\b(?:src|srcset|href)="([^"]+)"`)
	shellCall   = regexp.MustCompile(`easel call (\w+) (?:'([^']+)'|- <<'JSON'.*\n((?s:.*?))\nJSON)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func manualPages(t *testing.T) []string {
	top, err := filepath.Glob("*.md")
	easeltest.Check(t, err)
	docs, err := filepath.Glob("docs/*.md")
	easeltest.Check(t, err)
	return append(top, docs...)
}

func readDocPage(t *testing.T, path string) docPage {
	source, err := os.ReadFile(path)
	easeltest.Check(t, err)
	var page docPage
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	easeltest.Check(t, ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title := notInAnchor.ReplaceAllString(string(node.Lines().Value(source)), "")
			page.anchors = append(page.anchors, strings.ToLower(strings.ReplaceAll(title, " ", "-")))
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.HTMLBlock:
			for _, m := range htmlLink.FindAllSubmatch(node.Lines().Value(source), -1) {
				page.links = append(page.links, string(m[1]))
			}
		case *ast.FencedCodeBlock:
			code := string(node.Lines().Value(source))
			if string(node.Language(source)) == "json" {
				page.examples = append(page.examples, docExample{json: code})
			}
			for _, m := range shellCall.FindAllStringSubmatch(code, -1) {
				page.examples = append(page.examples, docExample{m[1], m[2] + m[3]})
			}
		}
		return ast.WalkContinue, nil
	}))
	return page
}

func TestDocsLinkToFilesAndHeadingsThatExist(t *testing.T) {
	pages := map[string]docPage{}
	for _, path := range manualPages(t) {
		pages[path] = readDocPage(t, path)
	}
	for path, page := range pages {
		for _, link := range page.links {
			u, err := url.Parse(link)
			easeltest.Check(t, err)
			if u.IsAbs() {
				continue
			}
			target := path
			if u.Path != "" {
				target = filepath.Join(filepath.Dir(path), u.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, link, err)
			} else if u.Fragment != "" && !slices.Contains(pages[target].anchors, u.Fragment) {
				t.Errorf("%s links to %s, which is no heading", path, link)
			}
		}
	}
}

// startManualProject starts an Easel in a git repository that has the files which the examples name.
func startManualProject(t *testing.T) *easeltest.Project {
	files := map[string]string{}
	folder := os.DirFS("testdata/manual")
	easeltest.Check(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = string(content)
		return err
	}))
	project := easeltest.StartProject(t, files)
	for _, args := range []string{"init -b main", "-c user.name=Test -c user.email=test@example.com commit --allow-empty -m Start"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = project.Dir, append(easeltest.Environment(t.TempDir()), "GIT_CONFIG_NOSYSTEM=1")
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	return project
}

// call returns the tool call that an example stands for. A result or a client's settings have none.
func (e docExample) call() (tool, arguments string) {
	has := func(key string) bool { return gjson.Get(e.json, key).Exists() }
	// Nobody is there to answer.
	arguments = strings.Replace(e.json, `"wait": true`, `"wait": false`, 1)
	switch {
	case e.tool != "":
		return e.tool, arguments
	case has("type"):
		return "render_ui", `{"surface_id":"example","component":` + e.json + `}`
	case has("component"):
		return "render_ui", arguments
	case has("updates"), has("replies"):
		return "update_ui", arguments
	}
	return "", ""
}

func TestDocsExamplesRunWithoutRepairs(t *testing.T) {
	project := startManualProject(t)
	calls := 0
	for _, path := range manualPages(t) {
		for _, example := range readDocPage(t, path).examples {
			if !json.Valid([]byte(example.json)) {
				t.Errorf("%s has an example that is not JSON:\n%s", path, example.json)
				continue
			}
			tool, arguments := example.call()
			if tool == "" {
				continue
			}
			calls++
			result, err := project.Try(t.Context(), tool, arguments)
			easeltest.Check(t, err)
			// A well-formed reply gets as far as looking for its comment, which nobody has written here.
			refused := result.IsError && result.Get("code").Str != "comment_not_found"
			if refused || result.Get("repairs").Exists() {
				t.Errorf("%s: %s %s\ngave %s", path, tool, arguments, result.Text())
			}
		}
	}
	if calls < 30 {
		t.Errorf("found only %d examples to run", calls)
	}
}
