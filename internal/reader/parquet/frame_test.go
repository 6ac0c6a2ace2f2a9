package parquet

import (
	"bytes"
	"encoding/base64"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// arrowSchema is what pyarrow 25 writes for n: int64, took: duration[ms] and s: struct<w: duration[s]>.
const arrowSchema = "/////wABAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAMAAACcAAAAXAAAAAQAAA" +
	"CA////AAABDRQAAAAYAAAABAAAAAEAAAAQAAAAAQAAAHMAAACs////qP///wAAARIQAAAAGAAAAAQAAAAAAAAAAQAA" +
	"AHcABgAIAAYABgAAAAAAAADU////AAABEhAAAAAcAAAABAAAAAAAAAAEAAAAdG9vawAAAAAEAAQABAAAABAAFAAIAA" +
	"YABwAMAAAAEAAQAAAAAAABAhAAAAAcAAAABAAAAAAAAAABAAAAbgAAAAgADAAIAAcACAAAAAAAAAFAAAAA"

func TestADataFramesDurationsAndPeriods(t *testing.T) {
	type inner struct {
		W int64 `parquet:"w"`
	}
	type row struct {
		N     int64 `parquet:"n"`
		Took  int64 `parquet:"took"`
		S     inner `parquet:"s"`
		Month int64 `parquet:"month"`
		Week  int64 `parquet:"week"`
		Until int32 `parquet:"until,date"`
		Index int64 `parquet:"__index_level_0__"`
	}
	var saved bytes.Buffer
	err := parquet.Write(&saved, []row{{7, 1500, inner{30}, 673, 2924, math.MaxInt32, 4}},
		parquet.KeyValueMetadata("ARROW:schema", arrowSchema),
		parquet.KeyValueMetadata("pandas", `{"columns":[{"field_name":"month","numpy_type":"period[M]"},
			{"field_name":"week","numpy_type":"period[W-SUN]"},{"field_name":"n","numpy_type":"int64"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	f, err := Open(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(f.Names(), " ")
	err = f.Rows([]int{0, 1, 2, 3, 4, 5, 6}, func(cells []string) error {
		got += " " + strings.Join(cells, " ")
		return nil
	})
	if want := `n took s.w month week until index 7 "1.5s" "30s" "2026-02-01" "2026-01-05" "Infinity" 4`; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzArrowSchema(f *testing.F) {
	schema, err := base64.StdEncoding.DecodeString(arrowSchema)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(schema)
	f.Fuzz(func(t *testing.T, schema []byte) {
		for name, places := range arrowDurations(schema) {
			if places < 0 || places > 9 {
				t.Errorf("%q has %d decimal places", name, places)
			}
		}
	})
}
