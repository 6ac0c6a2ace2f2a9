package query

import (
	"maps"
	"slices"
	"strings"
)

// The kinds of token.
const (
	symbol = iota // or a number
	word
	quotedName
	literal
)

// A token is a piece of a statement. Space and comments make none.
type token struct {
	kind int
	text string
	// gap is the space and comments before it, and at its offset in the statement as it was sent.
	gap string
	at  int
}

// is reports whether a token is one of some words or symbols, which are in lower case.
func (t token) is(choices ...string) bool {
	return t.kind <= word && slices.Contains(choices, strings.ToLower(t.text))
}

// content returns the text without its quotes.
func (t token) content() string {
	if t.kind <= word || len(t.text) < 2 {
		return t.text
	}
	mark := t.text[len(t.text)-1:]
	return strings.ReplaceAll(t.text[1:len(t.text)-1], mark+mark, mark)
}

func (t token) names(name string) bool {
	return (t.kind == word || t.kind == quotedName) && strings.EqualFold(t.content(), name)
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// tokenize splits any text as SQLite would, except that an operator is a token for each of its characters.
func tokenize(sql string) (tokens []token) {
	// past returns the offset after the next end, or that of the end of the text.
	past := func(from int, end string) int {
		if i := strings.Index(sql[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return len(sql)
	}
	for at, gap := 0, 0; at < len(sql); {
		kind, end := symbol, at+1
		switch c := sql[at]; {
		case c == ' ' || c >= '\t' && c <= '\r':
			at++
			continue
		case strings.HasPrefix(sql[at:], "--"):
			at = past(at, "\n")
			continue
		case strings.HasPrefix(sql[at:], "/*"):
			at = past(at+2, "*/")
			continue
		case c == '[':
			kind, end = quotedName, past(end, "]")
		case c == '\'' || c == '"' || c == '`':
			for end = past(end, string(c)); end < len(sql) && sql[end] == c; {
				end = past(end+1, string(c))
			}
			if kind = quotedName; c == '\'' {
				kind = literal
			}
		case isWordByte(c):
			for end < len(sql) && isWordByte(sql[end]) {
				end++
			}
			if c > '9' {
				kind = word
			}
		}
		tokens = append(tokens, token{kind, sql[at:end], sql[gap:at], at})
		at, gap = end, end
	}
	return tokens
}

// A statement is the tokens of one SELECT.
type statement []token

func (s statement) String() string {
	var sql strings.Builder
	for _, t := range s {
		sql.WriteString(t.gap + t.text)
	}
	return sql.String()
}

// token returns an empty one for a position outside the statement.
func (s statement) token(i int) token {
	if i < 0 || i >= len(s) {
		return token{}
	}
	return s[i]
}

// closing returns the position of the parenthesis that closes the one at a position, or -1.
func (s statement) closing(open int) int {
	for i, depth := open, 0; s.token(open).is("(") && i < len(s); i++ {
		if s[i].is("(") {
			depth++
		} else if s[i].is(")") {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// parse checks that a text is one statement that reads, and puts what models know from other databases into SQLite's words.
func parse(sql string) (statement, error) {
	if at := strings.IndexByte(sql, 0); at >= 0 {
		return nil, mistake{"it has a NUL character", at}
	}
	s := statement(tokenize(sql))
	for len(s) > 0 && s[len(s)-1].is(";") {
		s = s[:len(s)-1]
	}
	if !s.token(0).is("select", "with", "values") {
		return nil, mistake{readOnly, s.token(0).at}
	}
	for i := 0; i < len(s); i++ {
		switch t := s[i]; {
		case t.is(";"):
			return nil, mistake{"it must be one statement; use WITH for steps", s.token(i + 1).at}
		case t.is("ilike"):
			s[i].text = "LIKE"
		case t.is("cast"):
			// SQLite takes any unknown type for a number, so that a date would become its year.
			end := s.closing(i + 1)
			if typ := s.token(end - 1); typ.is("date", "datetime", "timestamp", "timestamptz", "time", "string") && s.token(end-2).is("as") {
				return nil, mistake{"SQLite would cast to a number here; write date(x), datetime(x), time(x) or CAST(x AS TEXT)", typ.at}
			}
		case t.is("extract") && s.token(i+1).is("(") && s.token(i+3).is("from"):
			s[i].text, s[i+2].text, s[i+3].text = "date_part", "'"+s[i+2].content()+"'", ","
		case t.is("date", "timestamp") && s.token(i+1).kind == literal && isISO(s[i+1].content()):
			s[i].text = ""
		case t.is("percentile_cont", "percentile_disc"):
			s = s.withoutWithin(i + 1)
		}
	}
	return s, nil
}

// withoutWithin turns "(p) WITHIN GROUP (ORDER BY x)" at a position into "(x, p)".
func (s statement) withoutWithin(open int) statement {
	shut := s.closing(open)
	end := s.closing(shut + 3)
	if shut < 0 || end < shut+7 || !s[shut+1].is("within") || !s[shut+4].is("order") || s[end-1].is("desc") {
		return s
	}
	value := s[shut+6 : end]
	if s[end-1].is("asc") {
		value = value[:len(value)-1]
	}
	return slices.Concat(s[:open+1], value, statement{{text: ",", at: s[open].at}}, s[open+1:shut+1], s[end+1:])
}

// respell writes literals as the tables from files hold their values, so that what a file says can be compared with. A
// literal is taken to be about the column that was named last before it, and one about a database's is left alone.
func (s statement) respell(columns map[string]*column) {
	clock := slices.ContainsFunc(slices.Collect(maps.Values(columns)), func(c *column) bool { return c != nil && c.clock })
	about, namedAt := &column{}, -1
	for i, t := range s {
		if c, ok := columns[strings.ToLower(t.content())]; ok && (t.kind == word || t.kind == quotedName) {
			about, namedAt = c, i
		}
		if t.kind != literal || about == nil {
			continue
		}
		switch text := t.content(); {
		case clock && isISO(text) && len(text) > len("2026-01-31") && (about.clock || !s.compares(namedAt, i)):
			s[i].text = "'" + respellTime(text) + "'"
		case about.isBoolean() && s.compares(namedAt, i) && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
			s[i].text = " " + text + " "
		}
	}
}

// compares reports whether nothing but a comparison, or the start of a list after IN, stands between two positions.
func (s statement) compares(left, right int) bool {
	between := s[left+1 : right]
	if open := slices.IndexFunc(between, func(t token) bool { return t.is("(") }); open > 0 && between[open-1].is("in") {
		return open <= 2 && !slices.ContainsFunc(between[open+1:], func(t token) bool { return t.kind != literal && !t.is(",") })
	}
	return len(between) > 0 && !slices.ContainsFunc(between, func(t token) bool { return !t.is("=", "!", "<", ">", "is", "not") })
}

func respellTime(text string) string {
	if t, ok := timeOf(text); ok {
		return t.Format(timeLayout)
	}
	return strings.ReplaceAll(text, "'", "''")
}
