package surface

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/xml"
	"io"
	"strings"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/lazy"
)

// maxSVGElements bounds an SVG image, which a browser builds on the page's own thread.
const maxSVGElements = 50_000

// CheckSVG fails with limit_exceeded if an SVG image would hold up the page. The error calls it name.
func CheckSVG(name string, markup []byte) error {
	if outlineSVG(markup).size() > maxSVGElements {
		return fault.New(fault.LimitExceeded,
			"The SVG image %s has more than %d elements, counting each copy that <use> makes. Simplify it, or convert it to PNG.",
			name, maxSVGElements)
	}
	return nil
}

// checkSVGURL holds a data URL to the same limit, if it is an SVG image's.
func (r *reader) checkSVGURL(at, address string) {
	header, data, _ := strings.Cut(address, ",")
	if header = strings.ToLower(header); !strings.HasPrefix(header, "data:image/svg+xml") {
		return
	}
	// Browsers pass over a % that starts no escape, where package url gives up.
	markup := percentEscape().ReplaceAllFunc([]byte(data), func(escape []byte) []byte {
		b, _ := hex.AppendDecode(nil, escape[1:])
		return b
	})
	if strings.HasSuffix(header, "base64") {
		// The page reports damaged data.
		markup, _ = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Join(bytes.Fields(markup), nil), "="))
	}
	if err := CheckSVG("at "+at, markup); err != nil {
		r.exceed("%s", fault.From(err).Message)
	}
}

// checkEmbeddedSVG checks the images in a markdown text.
func (r *reader) checkEmbeddedSVG(at, markdown string) {
	if strings.Contains(markdown, "data:") {
		for _, address := range embeddedSVG().FindAllString(markdown, -1) {
			r.checkSVGURL(at, address)
		}
	}
}

var (
	percentEscape = lazy.Regexp(`%[[:xdigit:]]{2}`)
	embeddedSVG   = lazy.Regexp(`data:image/svg\+xml[^\s)]+`)
)

// An svgElement is as much of an element as tells how many it makes.
type svgElement struct {
	children []*svgElement
	// copies is how many elements it makes, itself included, or 0 before they are counted.
	copies int
}

// outlineSVG reads markup up to its first fault, or to just past the limit. What a <use> refers to is its child.
func outlineSVG(markup []byte) *svgElement {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(markup, nil)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	document := &svgElement{}
	open := []*svgElement{document}
	byID, uses := map[string]*svgElement{}, map[*svgElement]string{}
	for count := 0; count <= maxSVGElements; {
		token, err := decoder.RawToken()
		if err != nil {
			break
		}
		switch tag := token.(type) {
		case xml.StartElement:
			element, parent := &svgElement{}, open[len(open)-1]
			parent.children, open, count = append(parent.children, element), append(open, element), count+1
			for _, a := range tag.Attr {
				if a.Name.Local == "id" && byID["#"+a.Value] == nil {
					byID["#"+a.Value] = element
				} else if a.Name.Local == "href" && tag.Name.Local == "use" {
					uses[element] = a.Value
				}
			}
		case xml.EndElement:
			open = open[:max(1, len(open)-1)]
		}
	}
	for use, id := range uses {
		if original := byID[id]; original != nil {
			use.children = append(use.children, original)
		}
	}
	return document
}

// size counts the elements inside e, up to just past the limit. A circle of references counts once.
func (e *svgElement) size() int {
	if e.copies == 0 {
		e.copies = 1
		inside := 0
		for _, child := range e.children {
			inside = min(inside+1+child.size(), maxSVGElements+1)
		}
		e.copies += inside
	}
	return e.copies - 1
}
