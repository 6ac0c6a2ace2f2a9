package surface

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

func TestMarkdownNeedsOnlyTheAssetsThatItUses(t *testing.T) {
	for markdown, want := range map[string][]Asset{
		"Some **words**":                   nil,
		"```\nplain\n```":                  nil,
		"From $5 to $10, or $5-$10":        nil,
		"Set $HOME/$USER":                  nil,
		"~~~ go\nx\n~~~":                   {Highlighter},
		"> ```Mermaid\n> pie\n> ```":       {Highlighter, Diagrams},
		"```math\nx\n```":                  {Highlighter, Math},
		"$x$":                              {Math},
		"For $5, take $a +\nb$.":           {Math},
		`A price, $p = \$ 5$`:              {Math},
		"$$\nx\n$$":                        {Math},
		"$` x `$s":                         {Math},
		"```mermaid\npie\n```\n\n其中$n^2$是": {Highlighter, Diagrams, Math},
	} {
		if got := AssetsFor(markdown); !slices.Equal(got, want) {
			t.Errorf("%q needs %q, want %q", markdown, got, want)
		}
	}
}

func TestAssetsAreFoundInEachStringOfAValue(t *testing.T) {
	got := AssetsIn(gjson.Parse(`{"n":1,"items":["costs $5","or 6$",{"text":"$x$\nnext"}]}`))
	if !slices.Equal(got, []Asset{Math}) {
		t.Errorf("got %q, want only %q", got, Math)
	}
}
