package install

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// A source is a gist, a repository or a folder.
type source struct {
	gist, revision string

	repo, ref, folder string
	// tree is a ref and a folder run together, as in a web page's address. Only the repository knows where the ref ends.
	tree string

	dir string
}

var (
	gistID   = lazy.Regexp(`^(?:gist:(\w+)|([0-9a-f]{20}|[0-9a-f]{32}))$`)
	gistPage = lazy.Regexp(`^https?://(?:gist\.[^/]+|[^/]+(?:/api/v3)?/gists?)/(?:[\w-]+/)??([0-9A-Za-z]+)` +
		`(?:\.git|/([0-9a-f]{40}))?/?(?:[?#].*)?$`)
	treePage = lazy.Regexp(`^(https?://[^/]+/[^/]+/[^?#]+?)(?:/-)?/(tree|blob)/([^?#]+)`)
	gitURL   = lazy.Regexp(`^(?:(?:https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:)[^-]`)
	userInfo = lazy.Regexp(`(https?://)[^/\s]*@`)
)

// parse reads what the user typed or pasted. A relative folder starts at dir.
func parse(text, dir string) (source, error) {
	text = strings.Trim(strings.TrimSpace(text), `"'<>`)
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return source{}, errSource(text)
	}
	if local, ok := localFolder(text, dir); ok {
		return source{dir: local}, nil
	}
	if strings.HasPrefix(text, "github.com/") || strings.HasPrefix(text, "gist.github.com/") {
		text = "https://" + text
	}
	if m := gistID().FindStringSubmatch(text); m != nil {
		return source{gist: m[1] + m[2]}, nil
	}
	if m := gistPage().FindStringSubmatch(text); m != nil {
		return source{gist: m[1], revision: m[2]}, nil
	}
	if m := treePage().FindStringSubmatch(text); m != nil {
		tree, err := url.PathUnescape(strings.TrimSuffix(m[3], "/"))
		if err != nil || strings.ContainsFunc(tree, unicode.IsControl) {
			return source{}, errSource(text)
		}
		if m[2] == "blob" {
			tree = path.Dir(tree)
		}
		return source{repo: m[1], tree: tree}, nil
	}
	repo, fragment, hasFragment := strings.Cut(strings.TrimPrefix(text, "git+"), "#")
	if local, ok := localFolder(repo, dir); ok && hasFragment {
		repo = local
	} else if !gitURL().MatchString(repo) {
		return source{}, errSource(text)
	}
	ref, folder, _ := strings.Cut(fragment, ":")
	return source{repo: repo, ref: ref, folder: folder}, nil
}

// localFolder returns the folder that text names, or whose entry file it names.
func localFolder(text, dir string) (string, bool) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(text), "~/"); ok { // an agent has no shell to expand it
		home, _ := os.UserHomeDir()
		text = filepath.Join(cmp.Or(home, "~"), rest)
	}
	if !filepath.IsAbs(text) {
		text = filepath.Join(dir, text)
	}
	if filepath.Base(text) == discover.EntryName {
		text = filepath.Dir(text)
	}
	info, err := os.Stat(text)
	return filepath.Clean(text), err == nil && info.IsDir()
}

// redacted takes passwords and tokens out of the addresses in a text.
func redacted(text string) string { return userInfo().ReplaceAllString(text, "$1") }

func errSource(text string) error {
	return fault.New(fault.InvalidArgument, "%q is not a folder that exists, a gist's link or a git URL. "+
		"Name a ref and a folder of a repository as in https://github.com/OWNER/REPO#REF:FOLDER.", redacted(text))
}
