package mockup

import (
	"strings"
	"testing"

	"github.com/easel/easel/internal/files"
)

func FuzzPage(f *testing.F) {
	f.Add("<img\nsrcset='a.png 1x, b.png'><style>@import 'a.css'; p{background:url(a.png)}</style>")
	f.Add(`<script type=module>import a from "./a.js"; import("b"); export * from "/c.js"</script>`)
	f.Add(`<script type=importmap>{"imports":{"a/":"./"}}</script><p style="a:url(#b) 'c"><svg><use href=#a /></svg><!-- `)
	dir := f.TempDir()
	folders := files.New(files.Places{Start: dir, Project: dir})
	f.Fuzz(func(t *testing.T, markup string) {
		b := newBundler(folders, dir, func(string) {})
		page, lower := b.page(markup), strings.ToLower(markup)
		if b.loaded > 0 {
			t.Errorf("it loaded %d files from an empty folder", b.loaded)
		}
		namesNothing := len(b.urls)+len(b.problems) == 0 && !strings.Contains(lower, "link") && !strings.Contains(lower, "importmap")
		if namesNothing && !strings.Contains(lower, "integrity") && page != markup {
			t.Errorf("markup that names no file became %q", page)
		}
	})
}
