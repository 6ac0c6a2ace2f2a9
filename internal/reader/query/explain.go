package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
)

const readOnly = "it must be one SELECT, which may start with WITH; nothing can be written, attached or set"

// A mistake is an error at an offset of the statement as it was sent.
type mistake struct {
	message string
	at      int
}

func (m mistake) Error() string { return m.message }

// message returns what SQLite said, without the driver's words around it.
func message(err error) string {
	return regexp.MustCompile(`^(?:SQL logic error|authorization denied): | \(\d+\)(?: \(SQLITE_\w+\))?$`).ReplaceAllString(err.Error(), "")
}

// locate finds the token that an error from compiling the statement is about.
func (s statement) locate(c *conn, err error) error {
	said := message(err)
	switch {
	case strings.Contains(said, "not authorized") || strings.Contains(said, "readonly") || strings.Contains(said, "may not be modified"):
		return errors.New(readOnly)
	case strings.Contains(said, "incomplete input"):
		last := s[len(s)-1]
		return mistake{"it ends too soon", last.at + len(last.text)}
	case strings.Contains(said, "syntax error") || strings.Contains(said, "unrecognized token"):
		// SQLite reads from the left, so the shortest start with the same error ends in its cause.
		n := sort.Search(len(s)-1, func(n int) bool {
			_, err := c.ColumnInfo(s[:n+1].String())
			return err != nil && message(err) == said
		})
		return mistake{said + s.advice(n), s[n].at}
	}
	subject := regexp.MustCompile(`(?:: |function )"?(?:[^":]+\.)?([^"(]+)`).FindStringSubmatch(said)
	if i := slices.IndexFunc(s, func(t token) bool { return subject != nil && t.names(subject[1]) }); i >= 0 {
		if strings.HasPrefix(said, "no such function") {
			said += ". Beside SQLite's own there are " + strings.Join(functionNames(), ", ")
		}
		return mistake{said, s[i].at}
	}
	return err
}

// advice says how SQLite writes what other databases allow at a token.
func (s statement) advice(i int) string {
	switch before := s.token(i - 1); {
	case s[i].is(":"):
		return ". For x::type, write CAST(x AS type) or date(x)"
	case before.is("interval") || s[i].is("interval"):
		return ". For an INTERVAL, write date(x, '-7 days')"
	case before.is("qualify") || s[i].is("qualify"):
		return ". For QUALIFY, filter in an outer query"
	case s[i].is("all") && before.is("by"):
		return ". List the columns, or their numbers"
	case s[i].is("~"):
		return ". For ~, write REGEXP"
	case before.is("top"):
		return ". For TOP, write LIMIT at the end"
	case s[i].kind == word && isReserved(s[i].text):
		return ". If that is a column, put it in double quotes"
	}
	return ""
}

func (q *Query) explain(c *conn, err error) error {
	place := ""
	if m, ok := errors.AsType[mistake](err); ok {
		before := q.SQL[:min(m.at, len(q.SQL))]
		place = fmt.Sprintf(" at line %d, column %d", 1+strings.Count(before, "\n"),
			1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]))
		if rest, _, _ := strings.Cut(q.SQL[len(before):], "\n"); rest != "" {
			place += fmt.Sprintf(", %q", excerpt.Start(rest, 40))
		}
	}
	_ = c.RegisterAuthorizer(nil) // or the list is empty
	tables := c.describe(tokenize(q.SQL)...)
	if len(q.Tables)+len(q.Databases) == 0 {
		tables = `none; name a file as "source", or several as "sources"`
	}
	return fault.New(CodeInvalid, "The query fails%s: %s. Tables: %s.",
		place, strings.TrimSuffix(excerpt.Start(message(err), 1500), "?"), tables)
}
