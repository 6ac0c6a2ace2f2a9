package node

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWithhold(t *testing.T) {
	secrets := []string{
		"AWS_ACCESS_KEY_ID=x", "AWS_SECRET_ACCESS_KEY=x", "COPILOT_GH_ACCOUNT_1=x", "DATABASE_URL=postgres://app:pw@db/app",
		"GH_TOKEN=x", "GITHUB_PAT=x", "MYSQL_PWD=x", "OPENAI_API_KEY=x", "PGPASSWORD=x", "STRIPE_KEY=x", "npm_config__authToken=x",
	}
	plain := []string{
		"PATH=/bin", "PWD=/src", "OLDPWD=/", "SSH_AUTH_SOCK=/run/agent", "GIT_CONFIG_KEY_0=user.name", "GIT_AUTHOR_NAME=x",
		"TOKENIZERS_PARALLELISM=1", "REMOTE=ssh://git@example.com:22/repo", "EMPTY_TOKEN=", "PASSED_TOKEN=x",
	}
	visible, withheld := Withhold(slices.Concat(secrets, plain), []string{"PASSED_TOKEN"})
	var got []string
	for _, name := range slices.Sorted(maps.Keys(withheld)) {
		got = append(got, name+"="+withheld[name])
	}
	if diff := cmp.Diff([][]string{plain, secrets}, [][]string{visible, got}); diff != "" {
		t.Error(diff)
	}
}

func TestLogRotates(t *testing.T) {
	log := &Log{Path: filepath.Join(t.TempDir(), "logs", "a.log")}
	defer log.Close()
	if tail := log.Tail(); tail != "" {
		t.Errorf("an unwritten log has the tail %q", tail)
	}
	mebibyte := bytes.Repeat([]byte("1234567\n"), 1<<17)
	for range 30 {
		_, _ = log.Write(mebibyte)
		log.Close()
	}
	_, _ = log.Write([]byte("unfinished \xff"))
	log.Printf("the end")

	files, _ := filepath.Glob(log.Path + "*")
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Size() > maxLog || len(files) != 2 {
			t.Errorf("%s of %v: %v, %v", file, files, info, err)
		}
	}
	tail := log.Tail()
	if strings.Count(tail, "\n") != tailLines-1 || !strings.Contains(tail, "1234567\nunfinished \uFFFD\n[easel ") {
		t.Errorf("the tail does not span both files: %q", tail)
	}
}
