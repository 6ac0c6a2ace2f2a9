package surface

import (
	"strings"
	"testing"
)

func TestLinesAsModelsWriteThem(t *testing.T) {
	for fields, want := range map[string]string{
		`"lines":"40-80"`: "40-80", `"lines":"40"`: "40-40", `"lines":40`: "40-40", `"lines":"L40-L80"`: "40-80", `"lines":"#L40"`: "40-40",
		`"lines":[40,80]`: "40-80", `"lines":"[40, 80]"`: "40-80", `"lines":[40,null]`: "40-", `"lines":[40,-1]`: "40-", `"lines":"40-"`: "40-",
		`"lines":"40 – 80"`: "40-80", `"lines":"40..end"`: "40-", `"lines":{"start":40,"end":80}`: "40-80", `"range":"40:80"`: "40-80",
		`"start_line":40,"endLine":80`: "40-80", `"end_line":80`: "1-80",
		`"lines":"80-40"`: "", `"lines":"0-4"`: "", `"lines":"-20"`: "", `"lines":"1-3,7-9"`: "", `"lines":[1,2,3]`: "", `"lines":"top"`: "",
	} {
		d, err := Parse(drawOf(`{"type":"text","source":"a.go",`+fields+"}"), "")
		if (err != nil) != (want == "") || err == nil && d.Root.root.text("lines") != want {
			t.Errorf("%s: got %v, %v; want %q", fields, d, err, want)
		}
	}
}

func TestATextIsWrittenOutOrInAFile(t *testing.T) {
	for component, want := range map[string]string{
		`{"type":"code","path":"a.go#L4-L8"}`:                  `"lines":"4-8","source":"a.go"`,
		`{"type":"text","source":"a.go:4"}`:                    `"dir":"/work","key":`,
		`{"type":"text","source":"a.go","content":""}`:         `"source":"a.go"`,
		`{"type":"code","code":"x := 1","filename":"a.go"}`:    `"content":"x := 1"`,
		`{"type":"html","source":"<p>Hi"}`:                     `"html":"<p>Hi"`,
		`{"type":"text","content":"![](shot.png)"}`:            `"dir":"/work"`,
		`{"type":"text","content":"[a](https://example.com)"}`: `example.com)","key":`,
		`{"type":"text"}`:                                      `needs "content"`,
		`{"type":"text","source":"a.md","content":"Hi"}`:       `has both`,
		`{"type":"text","content":"Hi","lines":"1-2"}`:         `picks lines of a "source"`,
		`{"type":"heading","source":"a.md"}`:                   `must be "body" or "code"`,
		`{"type":"html","source":"https://example.com"}`:       `is an address`,
	} {
		var got string
		if d, err := Parse(drawOf(component), "/work"); err != nil {
			got = err.Error()
		} else {
			got = d.Tree(Tree{}).String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s, which lacks %s", component, got, want)
		}
	}
}
