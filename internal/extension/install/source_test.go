package install

import (
	"path/filepath"
	"testing"
)

func TestSourcesAsTheyArePasted(t *testing.T) {
	const id, commit = "aa5a315d61ae9438b18d", "1111111111111111111111111111111111111111"
	dir := tree{"my board/extension.mjs": "x"}.Write(t, t.TempDir())
	board := filepath.Join(dir, "my board")
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	for text, want := range map[string]source{
		id:                                       {gist: id},
		"gist:" + id:                             {gist: id},
		"gist.github.com/" + id:                  {gist: id},
		"https://gist.github.com/" + id + ".git": {gist: id},
		" <https://gist.github.com/octo-cat/" + id + "/>\r\n":    {gist: id},
		"https://gist.github.com/octocat/" + id + "#file-a-js":   {gist: id},
		"https://gist.github.com/octocat/" + id + "/" + commit:   {gist: id, revision: commit},
		"https://api.github.com/gists/" + id:                     {gist: id},
		"https://example.com/gist/octocat/" + id:                 {gist: id},
		"github.com/o/r":                                         {repo: "https://github.com/o/r"},
		"https://github.com/o/r.git#feature/x:tools/a":           {repo: "https://github.com/o/r.git", ref: "feature/x", folder: "tools/a"},
		"git+ssh://git@example.com/r#v2":                         {repo: "ssh://git@example.com/r", ref: "v2"},
		"git@example.com:o/r.git#:a":                             {repo: "git@example.com:o/r.git", folder: "a"},
		"https://github.com/o/r/tree/main/a%20b/?tab=readme":     {repo: "https://github.com/o/r", tree: "main/a b"},
		"https://github.com/o/tree/blob/main/a/extension.mjs#L3": {repo: "https://github.com/o/tree", tree: "main/a"},
		"https://gitlab.com/g/sub/r/-/tree/main/a":               {repo: "https://gitlab.com/g/sub/r", tree: "main/a"},
		"my board/": {dir: board}, `"` + board + `"`: {dir: board}, "~/my board/extension.mjs": {dir: board},
		"my board#v1": {repo: board, ref: "v1"},
		"":            {}, "missing": {}, "--upload-pack=x": {}, "ext::true": {}, "ssh://-oProxyCommand=x/r": {},
		"https://example.com/\x1b[2J": {},
	} {
		if got, err := parse(text, dir); got != want || (err != nil) != (want == source{}) {
			t.Errorf("parse(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestPasswordsAreNotShown(t *testing.T) {
	if got := redacted("unable to access 'https://me:p@ss@example.com/r'"); got != "unable to access 'https://example.com/r'" {
		t.Error(got)
	}
}
