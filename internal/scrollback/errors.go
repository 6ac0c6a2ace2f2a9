package scrollback

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// verdictBytes is how much of a line decides whether it is an error.
const verdictBytes = 400

// clues are in every error, in lower case. Most lines have none, and are spared the patterns.
var clues = [...]string{
	"err", "fail", "fatal", "panic", "exception", "traceback", "crit", "severe", "emerg", "not ok", ".go:", "***", "e   ", "fault",
	"undefined ref", `":5`, `":6`, `": 5`, `": 6`, "✘", "✖", "✗", "×", "●",
}

type patterns struct{ prefix, passed, level, failed *regexp.Regexp }

var errorPatterns = sync.OnceValue(func() patterns {
	anyOf := func(all ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(all, "|")) }
	return patterns{
		// What a runner puts before a tool's own output: a container's name, a time, or a step of a build.
		prefix: regexp.MustCompile(`^(?:[\w.-]*[a-z][\w.-]* +\| )?(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*(?:Z|[+-]\d\d:?\d\d)?\]? )?(?:#\d+ [\d.]+ )?\s*`),
		passed: anyOf(
			`^(?:=== [A-Z]+ |--- (?:PASS|SKIP)|ok\s|PASS\b|[✓✔√▶]|# Subtest|\[\d+/\d+\] \[)`, `\.\.\. (?:ok|ignored)\b`,
			`\b(?:PASSED|SKIPPED|XFAIL)\b`, `(?:^|: )(?:warning|note|help)(?:\[\w+\])?: `,
			`^(?:>? ?\d+ +)?[|│]`, // source code that is quoted in a message
		),
		level: anyOf(
			`(?:^|[\s\[|<])(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|(ERROR|ERR|FATAL|CRITICAL|SEVERE|PANIC))(?:$|[\s\]|>:!])`,
			`(?i:\b(?:level|lvl|severity)="?(?:(err|fatal|panic|crit)|\w))`, `(?i:\[(error|fatal|crit|emerg)\])`,
		),
		failed: anyOf(
			`^(?:--- )?FAIL\b`, `\bFAILED\b`, `^(?:panic|fatal|fatal error): `, `^\S+\.go:\d+:\d+: `, // Go, git and test runners
			`(?:^|: | - )(?:fatal )?error(?:\[\w+\]| [A-Z]+\d+)?: `, `^\d+:\d+ +error `, `undefined reference to `, // compilers
			`^(?:npm (?:ERR!|error)|error )`, `^g?make(?:\[\d+\])?: \*\*\* `, `^thread .* panicked at `, `Segmentation fault`,
			`^(?:Uncaught |Caused by: )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)`, `^Exception in thread `, `^Traceback \(`,
			`^E {3}`, `^not ok `, `^[✘✖✗×] +(?:\D|\d+ [^p])`, `^● .* › `, `(?:^|[\s(])[1-9]\d* (?:errors?|failed|failing)(?:$|[,.;)]| in )`,
		),
	}
})

// isError reports whether a line of plain text says that something failed. A line that gives its own level is taken at
// its word, whatever else it mentions.
func isError(line []byte) bool {
	lower := bytes.ToLower(line)
	if !slices.ContainsFunc(clues[:], func(clue string) bool { return bytes.Contains(lower, []byte(clue)) }) {
		return false
	}
	p := errorPatterns()
	line = line[len(p.prefix.Find(line[:min(len(line), verdictBytes)])):]
	if bytes.HasPrefix(line, []byte(`{"`)) {
		return isErrorRecord(string(line))
	}
	line = line[:min(len(line), verdictBytes)]
	if p.passed.Match(line) {
		return false
	}
	if level := p.level.FindSubmatch(line); level != nil {
		return slices.ContainsFunc(level[1:], func(severe []byte) bool { return severe != nil })
	}
	return p.failed.Match(line)
}

// isErrorRecord judges a line of JSON by its level: a name, or a number as pino and Bunyan write it. The Action is that
// of go test -json.
func isErrorRecord(record string) bool {
	for _, key := range [...]string{"level", "severity", "levelname", "lvl", `log\.level`, "log.level", "Action"} {
		if level := gjson.Get(record, key); level.Exists() {
			severe := []string{"error", "err", "fatal", "panic", "dpanic", "critical", "crit", "alert", "emergency", "fail"}
			return level.Num == 50 || level.Num == 60 || slices.Contains(severe, strings.ToLower(level.Str))
		}
	}
	return false
}
