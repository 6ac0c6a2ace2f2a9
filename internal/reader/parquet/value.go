package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/easel/easel/internal/reader/cell"
)

type writer = func(dst []byte, v parquet.Value) []byte

func converted(e format.SchemaElement, to deprecated.ConvertedType) bool {
	return e.ConvertedType.Valid && e.ConvertedType.V == to
}

// valueWriter returns what writes a leaf's values, by its logical type or else by the converted type of older writers.
func valueWriter(e format.SchemaElement) writer {
	switch t := e.LogicalType.Value.(type) {
	case *format.StringType:
		return appendString
	case *format.DateType:
		return appendDate
	case *format.DecimalType:
		return decimal(t.Scale)
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return moment(unitOf(t.Unit), cell.Instant)
		}
		return moment(unitOf(t.Unit), cell.DateTime)
	case *format.TimeType:
		return moment(unitOf(t.Unit), cell.Clock)
	case *format.IntType:
		if !t.IsSigned {
			return appendUnsigned
		}
	case *format.UUIDType:
		return appendUUID
	case *format.Float16Type:
		return appendHalf
	}
	if !e.ConvertedType.Valid {
		return appendPhysical
	}
	switch e.ConvertedType.V {
	case deprecated.UTF8:
		return appendString
	case deprecated.Date:
		return appendDate
	case deprecated.Decimal:
		return decimal(e.Scale.V)
	case deprecated.TimestampMillis:
		return moment(time.Millisecond, cell.Instant)
	case deprecated.TimestampMicros:
		return moment(time.Microsecond, cell.Instant)
	case deprecated.TimeMillis:
		return moment(time.Millisecond, cell.Clock)
	case deprecated.TimeMicros:
		return moment(time.Microsecond, cell.Clock)
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return appendUnsigned
	case deprecated.Interval:
		return appendInterval
	}
	return appendPhysical
}

func appendString(dst []byte, v parquet.Value) []byte { return cell.AppendText(dst, string(v.Bytes())) }

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// julianEpoch is the Julian day of 1970-01-01.
const julianEpoch = 2440588

const secondsPerDay = 24 * 60 * 60

func appendPhysical(dst []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(dst, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(dst, integer(v), 10)
	case parquet.Float:
		return cell.AppendFloat(dst, float64(v.Float()), 32)
	case parquet.Double:
		return cell.AppendFloat(dst, v.Double(), 64)
	case parquet.Int96: // Spark's and Impala's timestamp: nanoseconds, and then a Julian day
		words := v.Int96()
		nanos := int64(words[1])<<32 | int64(words[0])
		// Spark counts microseconds, which overflow in far years. Overflowing again undoes that.
		t := time.UnixMicro((int64(int32(words[2]))-julianEpoch)*secondsPerDay*1e6 + nanos/1e3).Add(time.Duration(nanos % 1e3))
		return cell.AppendTime(dst, t.UTC(), cell.DateTime)
	}
	return cell.AppendBytes(dst, v.ByteArray())
}

func appendUnsigned(dst []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(dst, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(dst, v.Uint64(), 10)
}

// appendEndless writes the largest or the smallest of dates or times, by which databases mean that there is no end.
func appendEndless(dst []byte, n int64) []byte {
	return cell.AppendFloat(dst, math.Inf(int(n>>63)), 64)
}

func appendDate(dst []byte, v parquet.Value) []byte {
	if n := integer(v); n >= math.MaxInt32 || n <= -math.MaxInt32 {
		return appendEndless(dst, n)
	}
	return cell.AppendTime(dst, time.Unix(integer(v)*secondsPerDay, 0).UTC(), cell.Date)
}

func unitOf(unit format.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.Millisecond
	case *format.MicroSeconds:
		return time.Microsecond
	}
	return time.Nanosecond
}

func moment(unit time.Duration, layout string) writer {
	perSecond := int64(time.Second / unit)
	return func(dst []byte, v parquet.Value) []byte {
		n := integer(v)
		if n == math.MaxInt64 || n <= -math.MaxInt64 {
			return appendEndless(dst, n)
		}
		return cell.AppendTime(dst, time.Unix(n/perSecond, n%perSecond*int64(unit)).UTC(), layout)
	}
}

// maxScale is far above the 76 digits of the widest decimal in use.
const maxScale = 1000

func decimal(scale int32) writer {
	places := int(min(max(scale, 0), maxScale))
	return func(dst []byte, v parquet.Value) []byte {
		var unscaled string
		if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
			unscaled = strconv.FormatInt(integer(v), 10)
		} else {
			b := v.ByteArray() // big-endian, in two's complement
			n := new(big.Int).SetBytes(b)
			if len(b) > 0 && b[0] >= 0x80 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
			unscaled = n.String()
		}
		digits, negative := strings.CutPrefix(unscaled, "-")
		if negative {
			dst = append(dst, '-')
		}
		digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
		if dst = append(dst, digits[:len(digits)-places]...); places > 0 {
			dst = append(append(dst, '.'), digits[len(digits)-places:]...)
		}
		return dst
	}
}

func appendUUID(dst []byte, v parquet.Value) []byte {
	b := v.Bytes()
	if len(b) != 16 {
		return appendPhysical(dst, v)
	}
	return fmt.Appendf(dst, `"%x-%x-%x-%x-%x"`, b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func appendHalf(dst []byte, v parquet.Value) []byte {
	if len(v.Bytes()) != 2 {
		return appendPhysical(dst, v)
	}
	bits := binary.LittleEndian.Uint16(v.Bytes())
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	f := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent == 0x1f && fraction == 0:
		f = math.Inf(1)
	case exponent == 0x1f:
		f = math.NaN()
	}
	if bits>>15 == 1 {
		f = -f
	}
	return cell.AppendFloat(dst, f, 32)
}

// appendSeconds writes a decimal number of seconds with its unit.
func appendSeconds(dst, seconds []byte) []byte {
	if bytes.IndexByte(seconds, '.') >= 0 {
		seconds = bytes.TrimSuffix(bytes.TrimRight(seconds, "0"), []byte("."))
	}
	return fmt.Appendf(dst, `"%ss"`, seconds)
}

// appendInterval writes months, days and milliseconds as seconds or, since months differ in length, in ISO 8601.
func appendInterval(dst []byte, v parquet.Value) []byte {
	b, word := v.Bytes(), binary.LittleEndian.Uint32
	if len(b) != 12 {
		return appendPhysical(dst, v)
	} else if word(b) == 0 {
		return appendSeconds(dst, fmt.Appendf(nil, "%d.%03d", int64(word(b[4:]))*secondsPerDay+int64(word(b[8:])/1000), word(b[8:])%1000))
	}
	return fmt.Appendf(dst, `"P%dM%dDT%sS"`, word(b), word(b[4:]), cell.AppendFloat(nil, float64(word(b[8:]))/1000, 64))
}
