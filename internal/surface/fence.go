package surface

import (
	"regexp"
	"strings"

	"github.com/easel/easel/internal/lazy"
)

var fenced = lazy.Regexp("(?s)^\\s*```+([\\w+#.-]*)[ \t]*\r?\n(.*?)\r?\n```+\\s*$")

// unfence takes the text in the named field out of the markdown fence around it, and returns the fence's language.
func (r *reader) unfence(at string, o object, name string) (language string) {
	m := fenced().FindStringSubmatch(o.text(name))
	if m == nil || strings.Contains(m[2], "\n```") {
		return ""
	}
	r.repair(join(at, name), "removed the code fence")
	o[name] = m[2]
	return m[1]
}

// unescapeBreaks mends a text that must have several lines, and has a backslash and an n for each break.
func (r *reader) unescapeBreaks(at string, o object, name string, start *regexp.Regexp) {
	if text := o.text(name); !strings.Contains(text, "\n") && start.MatchString(text) {
		r.repair(join(at, name), `read a literal \n as a line break`)
		o[name] = strings.ReplaceAll(text, `\n`, "\n")
	}
}
