package mockup_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/easel/easel/internal/easeltest"
)

const (
	svg       = `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>`
	component = `{"type":"html","source":"m/index.html"}`
)

func show(t *testing.T, p *easeltest.Project) *easeltest.Page {
	t.Helper()
	return easeltest.Open(t, p.Draw(`{"surface_id":"s","component":`+component+"}"))
}

func TestEveryWayToNameAFileLoadsIt(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{
		"m/a b.svg": svg, "logo.svg": svg, "m/f.woff2": "wOF2", "m/plain.css": "p{}", "m/leaf.js": "export default 1",
		"m/css/a.css": `@import 'b.css' screen; p{background:url(../a%20b.svg)}`, "m/css/b.css": `@import url(a.css);`,
		"m/js/a.js": `export * from "./b.js"`, "m/js/b.js": `import "./a.js"; import("../leaf.js")`,
	})
	for markup, want := range map[string]int{
		`<IMG SRC="a b.svg?v=2">`: 1, `<img srcset="a%20b.svg 1x,../logo.svg 2x">`: 2, `<img src=/logo.svg><img src="/a b.svg">`: 2,
		`<p style="background:URL( 'a b.svg' )">`: 1, `<svg><image href="../logo.svg"/></svg>`: 1, `<video poster=/logo.svg>`: 1,
		`<style>@font-face{src:url(f.woff2) format("woff2")}</style>`:                                                1,
		`<style>p{background:image-set("a b.svg" type("image/svg"))}</style>`:                                        1,
		`<link rel=stylesheet href=css/a.css>`:                                                                       3,
		`<style>@import "plain.css";</style>`:                                                                        1,
		`<script src=leaf.js></script>`:                                                                              1,
		`<script type=module src=js/a.js></script>`:                                                                  3,
		`<script type=module>"./leaf.js"; import a from "./leaf.js"</script>`:                                        1,
		`<link rel=icon href=none.ico><!-- <img src=none.png> --><a href=x.y>`:                                       0,
		`<script type=importmap>{"imports":{"lib/":"./js/"}}</script><script type=module>import "lib/a.js"</script>`: 3,
	} {
		p.Write("m/index.html", markup)
		if got := p.Render(component); got.Get("sources.0").Raw != fmt.Sprintf(`{"source":"m/index.html","files":%d}`, want) {
			t.Errorf("%s: got %s, want %d files", markup, got.Text(), want)
		}
	}
}

func TestWhatNamesNoFileStaysAndLinesKeepTheirNumbers(t *testing.T) {
	const same = "<!DOCTYPE html>\r\n<P CLASS=a>&amp &lt;<img src='https://example.com/a.png' srcset='data:image/png;base64,AA 1x'>" +
		"<style>/* url(a.png) */ p{content:'a.png';fill:url(#g)}</style><script>// import './a.js'\nx = /import \"a\"/</script><b"
	p := easeltest.StartProject(t, map[string]string{"m/index.html": same, "m/a.svg": svg})
	page := show(t, p)
	if got := page.AskRoot("mockup", nil).Get("result.html").Str; got != same {
		t.Errorf("got %q", got)
	}
	p.Write("m/index.html", "<img\nalt='a\nb'\nsrc=a.svg\n>")
	if got := page.AskRoot("mockup", nil).Get("result.html").Str; strings.Count(got, "\n") != 4 || !strings.Contains(got, "data:image/svg") {
		t.Errorf("got %q", got)
	}
}

func TestNoTagReachesAPrivateFileOrAFileOfAnotherKind(t *testing.T) {
	const secret = "hunter2hunter2"
	p := easeltest.StartProject(t, map[string]string{".env": secret, ".git/a.js": secret, "data.json": secret, "m/index.html": ""})
	targets := []string{"../.env", "../.git/a.js", "/data.json", "./missing.js"}
	for i, link := range []string{"a.css", "a.js", "a.png", "a.woff2", "b.css", "b.js", "b.png", "b.woff2"} {
		easeltest.Check(t, os.Symlink(filepath.Join(p.Dir, []string{".env", "data.json"}[i/4]), filepath.Join(p.Dir, "m", link)))
		targets = append(targets, "./"+link)
	}
	page := show(t, p)
	for _, tag := range []string{
		`<img src="%s">`, `<link rel=stylesheet href="%s">`, `<script src="%s"></script>`, `<style>@import "%s";</style>`,
		`<p style="background:url(%s)">`, `<script type=module>import a from "%s"</script>`,
	} {
		for _, target := range targets {
			p.Write("m/index.html", fmt.Sprintf(tag, target))
			got := page.AskRoot("mockup", nil)
			if strings.Contains(got.Raw, secret) || strings.Contains(got.Raw, base64.StdEncoding.EncodeToString([]byte(secret))) ||
				!strings.Contains(got.Get("result.problems.0").Str, target) {
				t.Errorf("%s of %s gave %s", tag, target, got)
			}
		}
	}
}

func TestStylesThatMultiplyAreRefused(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{"m/index.html": `<link rel=stylesheet href=0.css>`})
	p.Write("m/30.css", strings.Repeat("a", 1<<20))
	for i := range 30 {
		p.Write(fmt.Sprintf("m/%d.css", i), strings.Repeat(fmt.Sprintf(`@import "%d.css";`, i+1), 9))
	}
	if r := p.Render(component); !r.IsError || !strings.Contains(r.Text(), "limit_exceeded") {
		t.Errorf("got %.200s", r.Text())
	}
}

func TestAQuestionChangesWithItsStyleSheet(t *testing.T) {
	p := easeltest.StartProject(t, map[string]string{"m/index.html": `<link rel=stylesheet href=a.css>`, "m/a.css": "p{color:red}"})
	asked := func() int64 {
		link := p.Draw(`{"surface_id":"s","target":"inline","component":` + component + "}")
		return easeltest.Open(t, link).Snapshot.Get("surfaces.0.asked").Int()
	}
	first, same := asked(), asked()
	p.Write("m/a.css", "p{color:blue}")
	if changed := asked(); same != first || changed == first {
		t.Errorf("it was asked in the revisions %d, %d and %d", first, same, changed)
	}
}
