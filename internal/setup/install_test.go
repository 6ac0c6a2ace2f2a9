package setup_test

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSkillsThatSetupDidNotWriteAreLeftAlone(t *testing.T) {
	const skill = ".codex/skills/easel-ui/SKILL.md"
	own := files{skill: "My own notes on Easel.", ".codex/skills/easel-ui/notes.md": "More."}
	u := newUser(t, "codex", own)
	for range 2 {
		if u.run(false); u.files()[skill] != own[skill] {
			t.Fatal("setup wrote over the user's skill")
		}
	}
	u.run(true)
	u.unchanged("setting up and removing", own)

	u = newUser(t, "codex", nil)
	u.run(false)
	edited := files{skill: u.files()[skill] + "And be brief."}
	u.write(edited)
	u.run(false)
	u.run(true)
	u.unchanged("setting up and removing after an edit", edited)
}

//go:embed testdata/first-skill.txt
var firstSkill string

func TestAnEarlierSetupsSkillsAreReplaced(t *testing.T) {
	const skill = ".codex/skills/easel-ui/SKILL.md"
	u := newUser(t, "codex", nil)
	u.run(false)
	current := u.files()
	u.write(files{skill: firstSkill})
	u.check(os.RemoveAll(filepath.Join(u.State, "setup"))) // the first release listed no files
	u.run(false)
	u.unchanged("upgrading", current)

	u.write(files{skill: firstSkill + "Always use tables."})
	edited := u.files()
	u.check(os.RemoveAll(filepath.Join(u.State, "setup")))
	u.run(false)
	u.unchanged("upgrading after an edit", edited)
}

func TestAnUpgradeThatWasCutShortIsFinishedByTheNext(t *testing.T) {
	u := newUser(t, "codex", nil)
	u.run(false)
	current := u.files()
	u.write(files{".codex/skills/easel-ui/SKILL.md": firstSkill})
	u.check(os.RemoveAll(filepath.Join(u.State, "setup")))
	plan, err := u.Plan(u.agent, false)
	u.check(err)
	plan.Steps = nil
	u.check(plan.Apply(t.Context(), nil))
	u.run(false)
	u.unchanged("upgrading", current)
}

func TestAPluginThatSetupDidNotWriteStopsIt(t *testing.T) {
	own := files{".config/opencode/plugins/easel.js": "// My own Easel plugin"}
	u := newUser(t, "opencode", own)
	if _, err := u.Plan(u.agent, false); err == nil || !strings.Contains(err.Error(), "did not write") {
		t.Errorf("got %v", err)
	}
	u.run(true)
	u.unchanged("removing", own)
}

func TestGeminisTrustIsReadAndNeverGranted(t *testing.T) {
	for rules, want := range map[string]bool{
		`{}`:                             true,
		`{"/code":"TRUST_FOLDER"}`:       false,
		`{"/code/other":"TRUST_PARENT"}`: false,
		`{"/code/other":"TRUST_FOLDER"}`: true,
		`{"/code":"TRUST_FOLDER","/code/app":"DO_NOT_TRUST"}`: true,
	} {
		u := newUser(t, "gemini", files{".gemini/trustedFolders.json": rules})
		u.Dir = "/code/app"
		if u.run(false); u.Untrusted(u.agent) != want || u.files()[".gemini/trustedFolders.json"] != rules {
			t.Errorf("with %s, untrusted is not %t", rules, want)
		}
	}
}
