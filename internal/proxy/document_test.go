package proxy

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/net/html"
)

// Each document has a ^ where the script belongs.
var insertions = []string{
	"^",
	"^just text",
	"^<p>no head",
	"<!doctype html>^",
	"<!DOCTYPE html>\r\n<HTML lang=en>\r\n<HEAD>^\r\n<meta http-equiv=Content-Security-Policy>",
	"\uFEFF<!doctype html>^<title>t</title>",
	"\uFEFF^text",
	"\uFEFF\n<?xml version='1.0'?><!-- <head> --><!doctype html><html>^<body>",
	`<!doctype html><html data-x="a>b"><head data-y='<head>'>^<script>`,
	"<!doctype html><html>^<header>not the head</header>",
	"<!doctype html>^<meta charset=utf-8><head>",
	"^<script>'<head>'</script>",
	"<!doctype html>^<!-- never closed <head>",
	"<html>^<head",
	"^<!doctype",
}

func inserted(t *testing.T, document io.Reader, tag string) string {
	t.Helper()
	result, err := io.ReadAll(InsertInHead(document, tag))
	if err != nil {
		t.Fatal(err)
	}
	return string(result)
}

func TestInsertInHead(t *testing.T) {
	long := "<!doctype html>^<!--" + strings.Repeat("x", maxProlog) + "--><head>"
	for _, want := range append([]string{long}, insertions...) {
		if got := inserted(t, strings.NewReader(strings.Replace(want, "^", "", 1)), "^"); got != want {
			t.Errorf("got %.100q, want %.100q", got, want)
		}
	}
}

// FuzzInsertInHead holds the result to a full HTML parser.
func FuzzInsertInHead(f *testing.F) {
	for _, document := range insertions {
		f.Add(strings.Replace(document, "^", "", 1))
	}
	const tag = `<script id="ours"></script>`
	f.Fuzz(func(t *testing.T, document string) {
		document = strings.ReplaceAll(document, "ours", "")
		got := inserted(t, strings.NewReader(document), tag)
		if strings.Replace(got, tag, "", 1) != document || got == document {
			t.Fatalf("%q became %q", document, got)
		}
		if slow := inserted(t, iotest.OneByteReader(strings.NewReader(document)), tag); slow != got {
			t.Fatalf("read at once: %q; byte by byte: %q", got, slow)
		}

		before, errBefore := html.Parse(strings.NewReader(strings.TrimPrefix(document, "\uFEFF")))
		after, errAfter := html.Parse(strings.NewReader(strings.TrimPrefix(got, "\uFEFF")))
		if errBefore != nil || errAfter != nil {
			return // nested too deeply for the parser
		}
		var elements []string
		for n := range after.Descendants() {
			if n.Type == html.ElementNode {
				elements = append(elements, n.Data)
				if n.Data == "script" && len(n.Attr) == 1 && n.Attr[0].Val == "ours" {
					elements = append(elements, "ours")
					break
				}
			}
		}
		if strings.Join(elements, " ") != "html head script ours" {
			t.Errorf("%q starts with the elements %q", got, elements)
		}
		// A document that ends inside its doctype has no content for the doctype to matter to.
		if hasDoctype(before) != hasDoctype(after) && strings.HasSuffix(document, ">") {
			t.Errorf("%q changes the doctype", got)
		}
	})
}

func hasDoctype(document *html.Node) bool {
	for n := range document.ChildNodes() {
		if n.Type == html.DoctypeNode {
			return true
		}
	}
	return false
}

func TestWhatGetsTheScript(t *testing.T) {
	const page = "<!doctype html><head><title>é</title>"
	tag := regexp.MustCompile(`<script src="/\.easel/theme\.js" nonce="(\w+)"></script>`)
	for _, tt := range []struct {
		name, path, dest string
		status           int
		header           http.Header
		body             string
		want             bool
	}{
		{name: "frame", dest: "iframe", want: true},
		{name: "window", dest: "document", want: true},
		{name: "next page", path: "/next", dest: "iframe", want: true},
		{name: "error page", dest: "iframe", status: 404, want: true},
		{name: "no type", dest: "iframe", header: http.Header{"Content-Type": nil}, want: true},
		{name: "silent client at the entry", want: true},
		{name: "silent client elsewhere", path: "/next"},
		{name: "fetch", dest: "empty"},
		{name: "range", dest: "iframe", status: 206},
		{name: "text", dest: "iframe", header: http.Header{"Content-Type": {"text/plain"}}},
		{name: "download", dest: "iframe", header: http.Header{"Content-Disposition": {"attachment; filename=a b.html"}}},
		{name: "compressed anyway", dest: "iframe", header: http.Header{"Content-Encoding": {"br"}}},
		{name: "sandboxed", dest: "iframe", header: http.Header{policyHeader: {"sandbox allow-scripts"}}},
		{name: "UTF-16", dest: "iframe", body: "\xff\xfe<\x00p\x00>\x00"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if tt.body == "" {
				tt.body = page
			}
			p := start(t)
			provide(t, p, "/?token=1", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				w.Header().Set(policyHeader, "script-src 'self'")
				maps.Copy(w.Header(), tt.header)
				w.WriteHeader(max(tt.status, 200))
				fmt.Fprint(w, tt.body)
			})
			got := get(t, origin(p)+tt.path, "Sec-Fetch-Dest", tt.dest)
			match := tag.FindStringSubmatch(got.body)
			if (match != nil) != tt.want || tag.ReplaceAllString(got.body, "") != tt.body {
				t.Fatalf("body = %q", got.body)
			}
			if length := got.header.Get("Content-Length"); length != strconv.Itoa(len(got.body)) {
				t.Errorf("Content-Length = %q for %d bytes", length, len(got.body))
			}
			policy := got.header.Get(policyHeader)
			if tt.want && policy != "script-src 'self' 'nonce-"+match[1]+"'" || !tt.want && strings.Contains(policy, "nonce") {
				t.Errorf("policy = %q", policy)
			}
		})
	}
}

func TestDocumentIsAskedForPlainAndStreams(t *testing.T) {
	p := start(t)
	provide(t, p, "/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, "<head>[%s|%s]", r.Header.Get("Accept-Encoding"), r.Header.Get("If-None-Match"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	resp, err := request(t, address(p), "Sec-Fetch-Dest", "iframe", "Accept-Encoding", "gzip, br", "If-None-Match", `"1"`)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	got, err := bufio.NewReader(resp.Body).ReadString(']')
	if !strings.HasSuffix(got, "</script>[identity|]") {
		t.Errorf("the unfinished page starts with %q (%v)", got, err)
	}
}
