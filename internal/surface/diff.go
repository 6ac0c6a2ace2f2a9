package surface

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/lazy"
)

var diffKind = kind{
	record: record{name: "diff", finish: finishDiff, fields: []field{
		{
			name: "git", shape: shape{typescript: "string", read: readRevision}, rival: "source diff old new",
			aliases: "commit ref rev revision range",
			doc:     `worktree: all uncommitted; staged; branch: its commits and uncommitted; one commit; or a range, as "main...HEAD"`,
		},
		{
			name: "paths", shape: shape{typescript: "string[]", hint: "[string]", read: readPaths}, rival: "diff old new",
			aliases: "files pathspec pathspecs only include", doc: "narrow it", private: true,
		},
		{name: "source", shape: textShape, rival: "git diff old new", aliases: "src patch_file diff_file", doc: "a patch file"},
		{
			name: "diff", shape: textShape, aliases: "content text patch unified unified_diff code",
			doc: "unified text", rival: "git source new", private: true,
		},
		{
			name: "old", shape: textShape, aliases: "before old_text old_content original",
			doc: "text, not a file", rival: "git source diff", private: true,
		},
		{name: "new", shape: textShape, aliases: "after new_text new_content modified", rival: "git source diff", private: true},
		{name: "path", shape: textShape, aliases: "file filename file_path title", rival: "git source", doc: "labels old and new"},
	}},
	notes: `Prefer git or source: they cost no tokens and follow the files. "worktree" is all uncommitted work, untracked files too. ` +
		`"branch" is from the merge base with the default branch to the work tree, and so is that branch's name from another. ` +
		`A commit shows its own change; "A..B" compares two, and "A...B" starts from their merge base. paths are files, folders or ` +
		`patterns with "*", and ":!" before one leaves it out. To compare two files, write "git diff --no-index" to a source. ` +
		`The lines of private files, such as .env, are withheld. Unstaged changes cannot be named alone.`,
	example:  `{"type":"diff","git":"branch","paths":["src"]}`,
	synonyms: map[string]object{"patch": nil, "gitdiff": nil},
	telltale: "diff",
	reshape:  reshapeDiff,
	path:     "source",
	usesDir:  func(n *Node) bool { return n.text("git") != "" },
	needs:    always(Highlighter),
}

var (
	escapedDiff = lazy.Regexp(`@@.*\\n[-+ ]`)
	patchFile   = lazy.Regexp(`(?i)^[^\n]+\.(patch|diff)$`)
)

// reshapeDiff takes two ends as a range, and keeps a title from being read as a path that narrows the diff.
func reshapeDiff(r *reader, at string, given []member) []member {
	has := func(names string) bool {
		return slices.ContainsFunc(given, func(m member) bool { return among(m.name, names) && m.value.Raw != `""` })
	}
	if has("base from") && !has("git commit ref rev revision range source diff old new") {
		dots := ".."
		if has("base") {
			dots = "..."
		}
		from, _ := takeMember(&given, "base from")
		to, _ := takeMember(&given, "head to")
		r.repair(at, `read %q as the start of a range in "git"`, from.name)
		given = append(given, member{"git", gjson.ParseBytes(jsonx.Marshal(from.value.Str + dots + to.value.Str))})
	}
	if has("base from head to staged cached") && !has("diff old new") {
		r.refuse(at, `say all that is compared in "git", as "staged", "branch" or a range such as "main...topic"`)
	}
	if has("git commit ref rev revision range source") || !has("diff old new before after content text patch") {
		if _, ok := takeMember(&given, "title"); ok {
			r.repair(at, `ignored "title": put the diff in a card to give it one`)
		}
	}
	return given
}

func readRevision(r *reader, at string, v gjson.Result) any {
	text, ok := readText(r, at, v).(string)
	if !ok || v.Type == gjson.False {
		return nil
	}
	text = strings.TrimSpace(text)
	for word, synonyms := range map[string]string{"worktree": "true working working_tree uncommitted", "staged": "cached index"} {
		if text != word && among(text, word+" "+synonyms) {
			r.repair(at, "read %q as %q", text, word)
			return word
		}
	}
	if text == "" || strings.HasPrefix(text, "-") || !validName(text) {
		r.refuse(at, `must be "worktree", "staged", "branch", a commit or a range such as "main..topic", not %s`, clip(v.Raw))
		return nil
	}
	return text
}

func readPaths(r *reader, at string, v gjson.Result) any {
	paths := []any{v.Str}
	if v.Type != gjson.String || looksEncoded(v.Str) {
		paths, _ = listOf(textShape).read(r, at, v).([]any)
	}
	if paths = slices.DeleteFunc(paths, func(path any) bool { return path == "" }); len(paths) == 0 {
		return nil
	}
	return paths
}

func finishDiff(r *reader, at string, o object) {
	compared := o["old"] != nil || o["new"] != nil
	for _, name := range []string{"diff", "path"} {
		alone := !compared && o["git"] == nil && o["source"] == nil && (name == "diff" || o["diff"] == nil)
		if alone && patchFile().MatchString(o.text(name)) {
			r.repair(at, `read %q as "source"`, name)
			o["source"] = o[name]
			delete(o, name)
		}
	}
	var given []string
	for _, name := range []string{"git", "source", "diff"} {
		if o[name] != nil {
			given = append(given, `"`+name+`"`)
		}
	}
	if compared {
		given = append(given, "texts to compare")
	}
	switch {
	case len(given) == 0:
		r.refuse(at, `diff needs "git" (such as "worktree"), "source" (a patch file), "diff" (unified text), or else "old" and "new"`)
	case len(given) > 1:
		r.refuse(at, "has both %s and %s; send one", given[0], given[1])
	case compared && o["paths"] != nil:
		r.refuse(at, `"paths" narrows "git", "source" or "diff"; name the texts to compare with "path"`)
	case o["diff"] != nil:
		r.unescapeBreaks(at, o, "diff", escapedDiff())
		r.unfence(at, o, "diff")
	case !compared && o["path"] != nil:
		r.repair(at, `read "path" as one of "paths"`)
		paths, _ := o["paths"].([]any)
		o["paths"] = append(paths, o["path"])
		delete(o, "path")
	}
}
