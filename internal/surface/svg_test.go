package surface

import "testing"

func TestSVGElementsAreCountedWithTheirCopies(t *testing.T) {
	for markup, want := range map[string]int{
		`<svg><!-- <g/> --><g><path/></g></svg>`:                                 3,
		`<svg><use xlink:href="#a"/><g id="a"><path/></g><use href="#a"/></svg>`: 9,
		`<svg><use href="#missing"/></svg>`:                                      2,
		`<svg><g id="a"><use href="#a"/></g></svg>`:                              4,
		"<?xml version='1.0' encoding='latin1'?><svg>\xe9&ns;<g/></svg>":         2,
		`</g></g><svg/>`: 1,
	} {
		if got := outlineSVG([]byte(markup)).size(); got != want {
			t.Errorf("%s has %d elements, want %d", markup, got, want)
		}
	}
}
