package query

import (
	"strings"
	"testing"
)

func TestFunctions(t *testing.T) {
	const rows = " FROM (SELECT column1 AS x, column2 AS y, column3 AS s " +
		"FROM (VALUES (1, 3, 'a'), (2, 5, 'b'), (NULL, 0, 'c'), (3, 7, 'b'), (10, 21, 'd')))"
	const at = "'2026-02-01T09:05:30+01:00'"
	for _, c := range [][2]string{
		{"median(x), quantile(x, 0.9), percentile(x, 25), quantile_disc(x, 0.5)" + rows, "2.5|7.9|1.75|2"},
		{"percentile_cont(0.5) WITHIN GROUP (ORDER BY abs(x) ASC)" + rows, "2.5"},
		{"round(stddev(x), 6), var_pop(x), corr(x, y), regr_slope(y, x), regr_intercept(y, x), covar_pop(x, y)" + rows, "4.082483|12.5|1|2|1|25"},
		{"mode(s), arg_max(s, x), min_by(s, x), count_if(x > 1), bool_and(x > 1), bool_or(x > 1)" + rows, "b|d|a|3|0|1"},
		{"median(x), stddev(x), count_if(x)" + rows + " WHERE s = 'c'", "||0"},
		{"median(x) OVER (ORDER BY y ROWS 1 PRECEDING)" + rows, " / 1 / 1.5 / 2.5 / 6.5"},
		{"date_trunc('week', " + at + "), date_trunc('hour', " + at + ")", "2026-01-26|2026-02-01 08:00:00"},
		{"date_trunc('day', '2026-12-31 00:49:03 +0100'), hour('2026-12-31 05:49:03 UTC')", "2026-12-30|5"},
		{"date_trunc('QUARTER', '2026-06-30')", "2026-04-01"},
		{"date_trunc('day', 1767225601), year(1767225601000), date_trunc('day', NULL)", "2026-01-01|2026|"},
		{"date_trunc('month', 20260131), to_timestamp(90)", "2026-01-01|1970-01-01 00:01:30"},
		{"EXTRACT(dow FROM " + at + "), week(" + at + "), dayname(DATE '2026-02-01'), epoch('1970-01-02')", "0|5|Sunday|86400"},
		{"date_diff('day', '2026-01-31 23:00', '2026-02-01'), datediff('months', '2026-03-01', '2025-12-31')", "1|-3"},
		{`'ab12' REGEXP '\d+$', regexp_like('A', 'a', 'i'), regexp_extract('ab12', '(\d)(\d)', 2), regexp_extract('a', 'b')`, "1|1|2|"},
		{`regexp_replace('a1b2', '(\d)', '$\1'), regexp_replace('a1b2', '\d', '', 'g')`, "a$1b2|ab"},
		{"split_part('a/b/c', '/', 2), split_part('a/b', '/', -1), left('Zoë!', 3), right('abc', -1), lpad(7, 3, '0')", "b|b|Zoë|bc|007"},
		{"upper('zoë'), greatest(1, NULL, 2.5), least('b', 'a'), 'Ab' ILIKE 'a%', 0.1 + 0.2", "ZOË|2.5|a|1|0.3"},
	} {
		b, err := (&Query{SQL: "SELECT " + c[0]}).Run()
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
			continue
		}
		table := b.Table()
		var got []string
		for row := range table.Len() {
			got = append(got, strings.Join(table.Cells(row, []int{0, 1, 2, 3, 4, 5}[:len(table.Columns())]), "|"))
		}
		if strings.Join(got, " / ") != c[1] {
			t.Errorf("%s\ngot  %q\nwant %q", c[0], got, c[1])
		}
	}
}

// FuzzStatement checks that tokens lose none of a text, and that what is accepted is one statement.
func FuzzStatement(f *testing.F) {
	for _, seed := range []string{
		"SELECT 'a'';', [b], \"c\" -- d\n;", "select /* ; */ cast(a as date", "SELECT extract(year from x), date '2026-01-01 10:00'",
		"SELECT percentile_cont(0.5) within group (order by x)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		if rest, ok := strings.CutPrefix(sql, statement(tokenize(sql)).String()); !ok || len(tokenize(rest)) > 0 {
			t.Fatal("the tokens are not the text")
		}
		s, _ := parse(sql)
		s.respell(map[string]*column{"a": {clock: true, booleans: true}, "b": nil})
		for _, token := range tokenize(s.String()) {
			if token.is(";") {
				t.Fatalf("%q has several statements", s.String())
			}
		}
	})
}

func TestATimeIsRespelledOnlyForAColumnOfTimes(t *testing.T) {
	s, err := parse(`select * from data where note = '2026-01-31T10:00:00Z' and at > '2026-01-31T10:00:00Z'`)
	if err != nil {
		t.Fatal(err)
	}
	s.respell(map[string]*column{"at": {clock: true}, "note": {}})
	if got := s.String(); !strings.Contains(got, `note = '2026-01-31T10:00:00Z'`) || !strings.Contains(got, `at > '2026-01-31 10:00:00`) {
		t.Errorf("got %s", got)
	}
}
