package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/easel/easel/internal/reader/cell"
)

// A style is what a number format says a number is. Rounding and units are only looks, and are ignored.
type style struct {
	date, clock, elapsed bool
	// digits is the width to which a code such as 00501 is filled with zeros.
	digits int
}

func (w *Workbook) readStyles(part string) error {
	type numberFormat struct {
		ID   string `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Formats []numberFormat `xml:"numFmts>numFmt"`
		Styles  []numberFormat `xml:"cellXfs>xf"`
	}
	if err := w.unmarshal(part, &sheet); err != nil {
		return err
	}
	// Groups are in quotes, in brackets unless they count elapsed time, escaped, or the character after _ or *.
	literals := regexp.MustCompile(`"[^"]*"|\[([hms]+)\]|\[[^\]]*\]|[\\_*].|general|am/pm|a/p`)
	own := map[string]style{}
	for _, f := range sheet.Formats {
		var s style
		code, _, _ := strings.Cut(literals.ReplaceAllStringFunc(strings.ToLower(f.Code), func(literal string) string {
			s.elapsed = s.elapsed || len(literal) > 2 && literal[0] == '[' && strings.Trim(literal, "[hms]") == ""
			return ""
		}), ";")
		s.clock = strings.ContainsAny(code, "hs")
		s.date = strings.ContainsAny(code, "yd") || !s.clock && strings.Contains(code, "m")
		if strings.Trim(f.Code, "0") == "" {
			s.digits = len(f.Code)
		}
		own[f.ID] = s
	}
	for _, xf := range sheet.Styles {
		s, ok := own[xf.ID]
		if !ok {
			s = builtIn(xf.ID)
		}
		w.styles = append(w.styles, s)
	}
	return nil
}

// builtIn returns a format that workbooks only name by number (ECMA-376, 18.8.30). Those from 27 on are East Asian and Thai.
func builtIn(id string) style {
	switch n, _ := strconv.Atoi(id); {
	case n == 22 || n == 77:
		return style{date: true, clock: true}
	case n == 46 || n == 79:
		return style{elapsed: true}
	case n >= 18 && n <= 21, n >= 32 && n <= 35, n == 45, n == 47, n == 75, n == 76, n == 78, n == 80:
		return style{clock: true}
	case n >= 14 && n <= 17, n >= 27 && n <= 36, n >= 50 && n <= 58, n >= 71 && n <= 74, n == 81:
		return style{date: true}
	}
	return style{}
}

const (
	millisPerDay = 24 * 60 * 60 * 1000
	// afterLastDay is the serial of 10000-01-01.
	afterLastDay = 2958466
	// phantomLeapDay is the serial of 1900-02-29, which Excel counts although there was no such day.
	phantomLeapDay = 60
)

// number returns a saved number as JSON.
func (w *Workbook) number(saved string, s style) string {
	f, err := strconv.ParseFloat(saved, 64)
	if err != nil {
		return text(saved)
	}
	var buf [48]byte
	millis := int64(math.Round(f * millisPerDay))
	switch timely := math.Abs(f) < afterLastDay; {
	case timely && (s.elapsed || s.clock && !s.date && f < 366):
		return duration(millis)
	case timely && (s.date || s.clock) && f >= 0:
		epoch, layout := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), cell.Date
		if w.from1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		} else if f < phantomLeapDay {
			epoch = epoch.AddDate(0, 0, 1)
		}
		if s.clock || millis%millisPerDay != 0 {
			layout = cell.DateTime
		}
		return string(cell.AppendTime(buf[:0], time.UnixMilli(epoch.UnixMilli()+millis).UTC(), layout))
	case strings.Trim(saved, "0123456789") != "":
	case len(saved) < s.digits:
		return text(strings.Repeat("0", s.digits-len(saved)) + saved)
	case saved[0] != '0':
		return saved
	}
	if n, err := strconv.ParseInt(saved, 10, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	return string(cell.AppendFloat(buf[:0], cell.Tidy(f), 64))
}

// duration writes a time of day, or a time taken, whose hours do not end at 24.
func duration(millis int64) string {
	sign := ""
	if millis < 0 {
		sign, millis = "-", -millis
	}
	return fmt.Sprintf(`"%s%02d:%s"`, sign, millis/3_600_000, time.UnixMilli(millis).UTC().Format("04:05.999"))
}
