package scrollback

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
)

// A color is 0 for the default, or else an index of the terminal's palette or an RGB value, with a flag that says which.
type color uint32

const (
	indexed color = 1 << 24
	direct  color = 1 << 25
)

// String names one of the sixteen basic colours, which the page's theme decides, and gives any other as #rrggbb.
func (c color) String() string {
	switch n := int(c & 0xffffff); {
	case c == 0:
		return ""
	case c&direct != 0:
		return fmt.Sprintf("#%06x", n)
	case n == 8:
		return "gray"
	case n < 16: // a theme has one readable red, and not a plain and a bright one
		return [...]string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}[n%8]
	case n < 232:
		levels := [...]int{0, 95, 135, 175, 215, 255}
		return fmt.Sprintf("#%02x%02x%02x", levels[(n-16)/36], levels[(n-16)/6%6], levels[(n-16)%6])
	default:
		return fmt.Sprintf("#%06x", (8+10*(n-232))*0x010101)
	}
}

// A style is how text looks. It lasts across lines until a sequence changes it.
type style struct {
	color, background                             color
	bold, dim, italic, underline, inverse, strike bool
}

func (s style) span(text string, match bool) Span {
	return Span{
		Text: text, Color: s.color.String(), Background: s.background.String(), Match: match,
		Bold: s.bold, Dim: s.dim, Italic: s.italic, Underline: s.underline, Inverse: s.inverse, Strike: s.strike,
	}
}

// set applies the parameters of an SGR sequence (ECMA-48, 8.3.117).
func (s *style) set(params []byte) {
	for more := true; more; {
		var param []byte
		param, params, more = bytes.Cut(params, []byte(";"))
		param, options, hasOptions := bytes.Cut(param, []byte(":"))
		switch n := number(param); {
		case n == 0:
			*s = style{}
		case n == 1:
			s.bold = true
		case n == 2:
			s.dim = true
		case n == 22:
			s.bold, s.dim = false, false
		case n == 3 || n == 23:
			s.italic = n == 3
		case n == 4 || n == 21 || n == 24:
			s.underline = n != 24 && string(options) != "0"
		case n == 7 || n == 27:
			s.inverse = n == 7
		case n == 9 || n == 29:
			s.strike = n == 9
		case n == 38 || n == 48 || n == 58: // the last colours an underline, and is only skipped
			var c color
			if hasOptions {
				if parts := bytes.Split(options, []byte(":")); len(parts) > 4 { // a colour space comes before red
					options = bytes.Join(slices.Delete(parts, 1, 2), []byte(":"))
				}
				c, _, _ = extendedColor(options, ":")
			} else {
				c, params, more = extendedColor(params, ";")
			}
			s.paint(n, c)
		case n == 39 || n == 49:
			s.paint(n, 0)
		case n%10 < 8 && (n/10 == 3 || n/10 == 4):
			s.paint(n, indexed|color(n%10))
		case n%10 < 8 && (n/10 == 9 || n/10 == 10):
			s.paint(n, indexed|color(8+n%10))
		}
	}
}

// paint sets the colour that an SGR code is about.
func (s *style) paint(code int, c color) {
	switch code / 10 {
	case 3, 9:
		s.color = c
	case 4, 10:
		s.background = c
	}
}

// extendedColor reads "5;index" or "2;red;green;blue", and returns the parameters that follow.
func extendedColor(params []byte, separator string) (c color, rest []byte, more bool) {
	next := func() color {
		var param []byte
		param, params, more = bytes.Cut(params, []byte(separator))
		return color(min(number(param), 255))
	}
	switch next() {
	case 5:
		c = indexed | next()
	case 2:
		c = direct | next()<<16 | next()<<8 | next()
	}
	return c, params, more
}

// number reads a parameter. One that is left out is 0.
func number(param []byte) int {
	if len(param) == 0 {
		return 0
	}
	n, _ := strconv.ParseUint(string(param), 10, 16) // too large a number gives the largest
	return int(n)
}
