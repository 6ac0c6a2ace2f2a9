package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/reader/cell"
)

// readFrameTypes applies what data frames keep in a file's metadata. Parquet has no type for their durations and periods,
// which would otherwise show as bare integers.
func (f *File) readFrameTypes() {
	writers := map[string]writer{}
	encoded, _ := f.file.Lookup("ARROW:schema")
	schema, _ := base64.StdEncoding.DecodeString(encoded) // a part of it does no harm
	for name, places := range arrowDurations(schema) {
		writers[name] = func(dst []byte, v parquet.Value) []byte { return appendSeconds(dst, decimal(places)(nil, v)) }
	}
	pandas, _ := f.file.Lookup("pandas")
	for _, c := range gjson.Get(pandas, "columns").ForEach {
		if write := period(c.Get("numpy_type").Str); write != nil {
			writers[c.Get("field_name").Str] = write
		}
	}
	for i, c := range f.columns {
		if write := writers[c.name]; write != nil && c.appendValue != nil && c.Type.V == format.Int64 {
			c.appendValue = write
		}
		if c.name == "__index_level_0__" {
			f.columns[i].name = "index"
		}
	}
}

// period returns what writes the start of each of pandas's periods, which count from 1970, or nil for another type.
func period(numpyType string) writer {
	var months, days, start int
	var step time.Duration
	switch strings.TrimSuffix(strings.TrimPrefix(numpyType, "period["), "]") {
	case "Y-DEC", "A-DEC":
		months = 12
	case "Q-DEC":
		months = 3
	case "M":
		months = 1
	case "W-SUN":
		days, start = 7, -10
	case "D":
		days = 1
	case "h", "H":
		step = time.Hour
	case "min", "T":
		step = time.Minute
	default:
		return nil
	}
	return func(dst []byte, v parquet.Value) []byte {
		if step != 0 {
			return cell.AppendTime(dst, time.Unix(v.Int64()*int64(step/time.Second), 0).UTC(), cell.DateTime)
		}
		n := int(v.Int64())
		return cell.AppendTime(dst, time.Unix(0, 0).UTC().AddDate(0, n*months, start+n*days), cell.Date)
	}
}

// The slots and type numbers of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader, schemaFields                        = 2, 1
	fieldName, fieldTypeKind, fieldType, fieldChildren = 0, 2, 3, 5
	durationUnit                                       = 0
	structKind, durationKind                           = 13, 18
)

// maxArrowFields bounds the fields that are visited, since a damaged schema may hold itself.
const maxArrowFields = 10_000

// arrowDurations returns the durations in an Arrow schema by their dotted names, with the decimal places of their seconds.
func arrowDurations(message []byte) map[string]int32 {
	found, visited := map[string]int32{}, 0
	b := flatBuffer(message)
	var walk func(prefix string, fields int)
	walk = func(prefix string, fields int) {
		for i := 0; fields != 0 && i < b.read(fields, 4) && visited < maxArrowFields; i++ {
			visited++
			field := b.follow(fields + 4 + 4*i)
			name := prefix + b.text(b.follow(b.slot(field, fieldName)))
			switch b.read(b.slot(field, fieldTypeKind), 1) {
			case structKind:
				if len(name) < 1000 {
					walk(name+".", b.follow(b.slot(field, fieldChildren)))
				}
			case durationKind:
				found[name] = 3 // milliseconds, unless it says
				if unit := b.slot(b.follow(b.slot(field, fieldType)), durationUnit); unit != 0 {
					found[name] = 3 * int32(min(b.read(unit, 2), 3))
				}
			}
		}
	}
	// A marker and a length come before the message.
	walk("", b.follow(b.slot(b.follow(b.slot(b.follow(8), messageHeader)), schemaFields)))
	return found
}

// A flatBuffer is read by position. The position 0 stands for what is absent or out of bounds, and reads as zero.
type flatBuffer []byte

func (b flatBuffer) read(at, size int) int {
	var word [4]byte
	if at > 0 && at <= len(b)-size {
		copy(word[:], b[at:at+size])
	}
	return int(int32(binary.LittleEndian.Uint32(word[:])))
}

// follow returns where an offset leads.
func (b flatBuffer) follow(at int) int {
	if offset := b.read(at, 4); offset > 0 && offset < len(b)-at {
		return at + offset
	}
	return 0
}

// slot returns where a table has one of its fields.
func (b flatBuffer) slot(table, slot int) int {
	layout, entry := table-b.read(table, 4), 4+2*slot
	if offset := b.read(layout+entry, 2); table != 0 && entry < b.read(layout, 2) && offset != 0 {
		return table + offset
	}
	return 0
}

func (b flatBuffer) text(at int) string {
	if length := b.read(at, 4); length > 0 && length <= len(b)-at-4 {
		return string(b[at+4 : at+4+length])
	}
	return ""
}
