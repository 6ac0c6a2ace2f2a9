// Package xlsx reads the cells of an Excel workbook as JSON values: numbers with the digits that were saved, and dates
// in ISO 8601. A formula has the result that was saved with it.
//
// Reading is all it does, which makes it several times faster than the libraries, and free at start-up.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/easel/easel/internal/dataset"
)

// A Workbook is an open xlsx file.
type Workbook struct {
	// Sheets are in the order of their tabs. Those that only hold a chart are left out.
	Sheets []Sheet

	parts map[string]*zip.File
	// room is how many more bytes may be unpacked.
	room     uint64
	from1904 bool
	// uncalculated is set if the writer left its formulas for a spreadsheet program to work out.
	uncalculated bool
	// shared has the shared strings as JSON, and styles the way in which each style shows a number.
	shared []string
	styles []style
}

// A Sheet is one tab of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// Open reads what a workbook's sheets have in common.
func Open(r io.ReaderAt, size int64) (*Workbook, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, errors.New("it is a workbook or zip archive without its end, so it was cut short or is still being written")
	}
	w := &Workbook{parts: map[string]*zip.File{}, room: dataset.MaxBytes}
	for _, part := range archive.File {
		w.parts[partName(part.Name)] = part
	}
	main := "xl/workbook.xml"
	top, _ := w.relationships("") // some writers leave these out
	for _, rel := range top {
		if path.Base(rel.Type) == "officeDocument" {
			main = rel.Target
		}
	}
	switch {
	case strings.HasSuffix(main, ".bin"):
		return nil, errors.New("it is a binary workbook (xlsb); save it as xlsx or CSV")
	case w.parts["content.xml"] != nil:
		return nil, errors.New("it is an OpenDocument file; save it as xlsx or CSV")
	case w.parts[main] == nil:
		return nil, errors.New("it is a zip archive and no workbook; unpack it, and name the file inside")
	}
	return w, w.readIndex(main)
}

func (w *Workbook) readIndex(main string) error {
	var index struct {
		Properties struct {
			From1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad string `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.unmarshal(main, &index); err != nil {
		return err
	} else if len(index.Sheets) == 0 {
		return errors.New("it is an Office document with no sheets")
	}
	w.from1904, w.uncalculated = isTrue(index.Properties.From1904), isTrue(index.Calculation.OnLoad)
	related, err := w.relationships(main)
	if err != nil {
		return err
	}
	worksheets, stringsPart, stylesPart := map[string]string{}, "xl/sharedstrings.xml", "xl/styles.xml"
	for _, rel := range related {
		switch path.Base(rel.Type) {
		case "worksheet":
			worksheets[rel.ID] = rel.Target
		case "sharedStrings":
			stringsPart = rel.Target
		case "styles":
			stylesPart = rel.Target
		}
	}
	for _, s := range index.Sheets {
		if part, ok := worksheets[s.ID]; ok {
			w.Sheets = append(w.Sheets, Sheet{s.Name, s.State == "hidden" || s.State == "veryHidden", part})
		}
	}
	if w.parts[stylesPart] != nil {
		if err := w.readStyles(stylesPart); err != nil {
			return err
		}
	}
	if w.parts[stringsPart] != nil {
		text, err := w.unpack(stringsPart)
		if err != nil {
			return err
		}
		w.shared = sharedStrings(text)
	}
	return nil
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }

// partName is the one spelling of a part's name, which writers give in any case and with either slash.
func partName(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
}

// relationships returns the parts that a part refers to, or for "" those of the whole package.
func (w *Workbook) relationships(part string) ([]relationship, error) {
	dir, name := path.Split(part)
	var list struct {
		All []relationship `xml:"Relationship"`
	}
	err := w.unmarshal(dir+"_rels/"+name+".rels", &list)
	for i, rel := range list.All {
		if !strings.HasPrefix(rel.Target, "/") {
			rel.Target = path.Join(dir, rel.Target)
		}
		list.All[i].Target = partName(rel.Target)
	}
	return list.All, err
}

func (w *Workbook) unmarshal(part string, into any) error {
	text, err := w.unpack(part)
	if err != nil {
		return err
	}
	if err := xml.NewDecoder(bytes.NewReader(text)).Decode(into); err != nil {
		return damaged(part, err)
	}
	return nil
}

// unpack refuses a part by the size that it declares. Package zip holds it to that.
func (w *Workbook) unpack(name string) ([]byte, error) {
	part := w.parts[name]
	if part == nil {
		return nil, damaged(name, errors.New("it is missing"))
	} else if part.UncompressedSize64 > w.room {
		return nil, dataset.ErrUnpacked
	}
	w.room -= part.UncompressedSize64
	r, err := part.Open()
	if err != nil {
		return nil, damaged(name, err)
	}
	defer r.Close()
	text := bytes.NewBuffer(make([]byte, 0, part.UncompressedSize64+bytes.MinRead))
	if _, err := text.ReadFrom(r); err != nil {
		return nil, damaged(name, err)
	}
	return text.Bytes(), nil
}

func damaged(part string, err error) error {
	return fmt.Errorf("the workbook is damaged in %s: %w", part, err)
}
