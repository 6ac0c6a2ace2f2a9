package xlsx

import (
	"encoding/json"
	"testing"
)

// FuzzSheet checks that any XML gives rows of JSON cells under their names, or an error.
func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><r><t>a_x000D_&amp;</t></r></is></c></row>`+
		`<row><c s="1"><v>45000.5</v></c><c s="2"><f>x</f><v>-1e3</v></c><c t="e"><v>#N/A</v></c></row><mergeCell ref="B2:C3"/>`, 0)
	f.Add(`<x:row hidden="1"><x:c s="3"><x:v>7</x:v></x:c><x:c><x:f/></x:c></x:row><row><c t="b"><v>1</v></c></row>`, 1)
	f.Fuzz(func(t *testing.T, xml string, headerRow int) {
		w := &Workbook{shared: append(sharedStrings([]byte(xml)), `"a"`), styles: []style{{}, {date: true}, {elapsed: true}, {digits: 5}}}
		w.uncalculated = headerRow%2 == 0
		table, err := w.tableOf([]byte(xml), max(headerRow, -1))
		if err != nil {
			return
		}
		_ = table.Rows(func(cells []string) error {
			for _, cell := range cells {
				if len(cells) != len(table.Names) || !json.Valid([]byte(cell)) {
					t.Fatalf("%q under %q", cells, table.Names)
				}
			}
			return nil
		})
	})
}
