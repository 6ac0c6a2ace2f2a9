package proxy

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxProlog bounds what is held back while looking for the start of a document's head.
const maxProlog = 1 << 20

// wantsDocument reports whether the answer to r will be shown as a page, and not read by a script.
// A frame inside the canvas asks in the same words as the canvas's own next page, so the theme
// script tells those apart. A client that does not say gets a document only at the entry's path.
func wantsDocument(r *http.Request, entry string) bool {
	switch r.Header.Get("Sec-Fetch-Dest") {
	case "document", "iframe":
		return true
	case "":
		path, _, _ := strings.Cut(entry, "#")
		path, _, _ = strings.Cut(path, "?")
		return r.URL.EscapedPath() == path
	}
	return false
}

// injectScript makes the theme script the first element of resp, if that is a page of the canvas's
// own. The rest of the body still streams.
func injectScript(resp *http.Response, origin string) {
	if !hasWholeBody(resp) || sandboxed(resp.Header) {
		return
	}
	body := bufio.NewReader(resp.Body)
	resp.Body = readCloser{body, resp.Body}
	if !isHTML(resp.Header, body) {
		return
	}

	nonce := rand.Text()
	allowScript(resp.Header, origin+scriptPath, nonce)
	tag := fmt.Sprintf(`<script src="%s" nonce="%s"></script>`, scriptPath, nonce)
	resp.Body = readCloser{InsertInHead(body, tag), resp.Body}
	if resp.ContentLength >= 0 {
		resp.ContentLength += int64(len(tag))
		resp.Header.Set("Content-Length", strconv.FormatInt(resp.ContentLength, 10))
	}
	resp.Header.Set("Cache-Control", "no-store")
	resp.Header.Del("ETag")
}

type readCloser struct {
	io.Reader
	io.Closer
}

// hasWholeBody reports whether resp carries a complete, uncompressed body for the browser to show.
func hasWholeBody(resp *http.Response) bool {
	status, encoding := resp.StatusCode, resp.Header.Get("Content-Encoding")
	return (status >= 200 && status < http.StatusNoContent || status >= 400) &&
		resp.Request.Method != http.MethodHead &&
		(encoding == "" || encoding == "identity") &&
		!strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Disposition")), "attachment")
}

// isHTML reports whether body is HTML in an encoding that ASCII can be added to.
func isHTML(header http.Header, body *bufio.Reader) bool {
	_, _ = body.Peek(1) // waits for the first bytes, and no more
	start, _ := body.Peek(body.Buffered())
	sniffed := http.DetectContentType(start)
	declared := header.Get("Content-Type")
	if declared == "" && strings.HasPrefix(sniffed, "text/html") {
		declared = "text/html" // as the browser would conclude
		header.Set("Content-Type", declared)
	}
	kind, _, _ := mime.ParseMediaType(declared)
	return kind == "text/html" && !strings.Contains(strings.ToLower(declared+sniffed), "utf-16")
}

// InsertInHead returns document with tag at the start of its head, whether or not that is written
// out. That is after the doctype, which must stay first, and before any policy in a meta element.
// It reads no further than the first token of the head's content before it returns.
func InsertInHead(document io.Reader, tag string) io.Reader {
	var seen bytes.Buffer
	at := prologLength(io.TeeReader(io.LimitReader(document, maxProlog), &seen))
	read := seen.Bytes()
	return io.MultiReader(bytes.NewReader(read[:at]), strings.NewReader(tag), bytes.NewReader(read[at:]), document)
}

// prologLength returns the offset just after the last of the byte order mark, the doctype and the
// html and head tags that open a document.
func prologLength(document io.Reader) (length int) {
	const byteOrderMark = "\uFEFF"
	tokens := html.NewTokenizer(document)
	for offset := 0; ; {
		kind := tokens.Next()
		raw := tokens.Raw()
		if offset == 0 && bytes.HasPrefix(raw, []byte(byteOrderMark)) {
			raw = raw[len(byteOrderMark):]
			offset, length = len(byteOrderMark), len(byteOrderMark)
		}
		offset += len(raw)
		switch kind {
		case html.CommentToken:
		case html.TextToken:
			if len(bytes.Trim(raw, asciiSpace)) > 0 {
				return length
			}
		case html.DoctypeToken:
			if !bytes.HasSuffix(raw, []byte(">")) {
				return length
			}
			length = offset
		case html.StartTagToken, html.SelfClosingTagToken:
			switch name, _ := tokens.TagName(); string(name) {
			case "html":
				length = offset
			case "head":
				return offset
			default:
				return length
			}
		default:
			return length
		}
	}
}
