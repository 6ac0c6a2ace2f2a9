package diff

// A Target names a diff: a component, or else one that the chat's agent reported.
type Target struct {
	Surface string `json:"surface,omitempty"`
	Key     string `json:"key,omitempty"`
	// Entry is the seq of a tool call or a permission request, and Part the diff's index in its content.
	Entry int64 `json:"entry,omitempty"`
	Part  int   `json:"part,omitempty"`
}

// A View is a diff as a page shows it.
type View struct {
	Target
	// IgnoreSpace shows lines that differ only in white space as unchanged. Files keep their indexes.
	IgnoreSpace bool `json:"ignoreSpace,omitempty"`
	// Since is the number of a round of review. The diff is then from the files as they were in that round.
	Since int `json:"since,omitempty"`
}

// A Held is a view at the version of a [Summary]. It stays readable for a while after the source has changed.
// A request for one that is gone fails with the code "diff_changed", and the page then asks for the summary.
type Held struct {
	View
	Version string `json:"version"`
}

// Of returns h, for code that has only a type which embeds it.
func (h Held) Of() Held { return h }

// A Summary is enough to lay out every row of a diff.
type Summary struct {
	Version string `json:"version"`
	// About says what a diff from git compares.
	About   string `json:"about,omitempty"`
	Files   []File `json:"files"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Notes are the parts of a patch that are no file's change, such as a commit message or what could not be read.
	// They are plain text, and can have many lines.
	Notes []string `json:"notes,omitempty"`
	// CanIgnoreSpace is set if ignoring white space would hide something. It is the same in both views.
	CanIgnoreSpace bool `json:"canIgnoreSpace,omitempty"`
}

// A File is one file's change. Two can have the same path, as in a series of commits.
type File struct {
	// Path is empty if the diff names none.
	Path string `json:"path"`
	// OldPath is set for a rename or a copy.
	OldPath string `json:"oldPath,omitempty"`
	Status  string `json:"status" ts:"'added' | 'deleted' | 'modified' | 'renamed' | 'copied' | 'conflicted'"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Digest changes when the file's change does. It is that of the whole diff in every view.
	Digest string `json:"digest"`
	// Repeat counts the earlier files of the whole diff that have this path.
	Repeat int `json:"repeat,omitempty"`
	// Compared is set if its old side is the file as it was in the view's round. Other files have their whole change.
	Compared bool `json:"compared,omitempty"`
	// OldMode and NewMode are git's, such as "100755". They are left out where they are ordinary or stay the same.
	OldMode string `json:"oldMode,omitempty"`
	NewMode string `json:"newMode,omitempty"`
	Binary  bool   `json:"binary,omitempty"`
	// Image is set if diff_image has its sides: the old unless it is added, and the new unless it is deleted.
	Image bool `json:"image,omitempty"`
	// Private is set if its content and its counts are withheld.
	Private bool `json:"private,omitempty"`
	// Folded says why it starts folded.
	Folded string `json:"folded,omitempty" ts:"'lock' | 'generated'"`
	// Notes are sentences about it.
	Notes []string `json:"notes,omitempty"`
	// NewLines is the length of the new side. It is set only if diff_context has the lines around the hunks.
	NewLines int    `json:"newLines,omitempty"`
	Hunks    []Hunk `json:"hunks"`
}

// A Hunk is a stretch of a file's lines.
type Hunk struct {
	// OldStart and NewStart are the numbers, from 1, that its first line has or would have on each side.
	OldStart int `json:"oldStart"`
	NewStart int `json:"newStart"`
	// Unnumbered is set if the patch gave no numbers. The starts then only keep the hunks in order.
	Unnumbered bool   `json:"unnumbered,omitempty"`
	Heading    string `json:"heading,omitempty"`
	// Each run counts unchanged lines, then removed lines, then added lines.
	Runs [][3]int `json:"runs" ts:"[context: number, removed: number, added: number][]"`
}

// A Line is one line's text, without its sign and its line break.
type Line struct {
	Text string `json:"text"`
	// Marks has the start and the end of each stretch of changed words, in UTF-16 units.
	Marks []int `json:"marks,omitempty"`
	// NoNewline is set on a last line that has no line break.
	NoNewline bool `json:"noNewline,omitempty"`
	// CR is set on a changed line that ends in a carriage return, if the line that it is paired with does not.
	CR bool `json:"cr,omitempty"`
	// Cut counts the bytes that are left out at the end of a huge line.
	Cut int `json:"cut,omitempty"`
}

// A Span is some of a file's lines, counted from 0 in unified order with the hunks run together.
type Span struct {
	File  int `json:"file"`
	Start int `json:"start"`
	Count int `json:"count"`
}

// Found is the result of a search.
type Found struct {
	// Matches has the first 5,000, in order.
	Matches []Match `json:"matches"`
	Total   int     `json:"total"`
}

// A Match is in a line that is counted as in a [Span]. Start and End are in UTF-16 units.
type Match struct {
	File  int `json:"file"`
	Line  int `json:"line"`
	Start int `json:"start"`
	End   int `json:"end"`
}

// Exported is a diff in an export, which can neither unfold context nor ignore white space.
type Exported struct {
	Summary Summary `json:"summary"`
	// Lines has all the lines of each file. A file for which there was no room has no hunks, and a note.
	Lines [][]Line `json:"lines"`
	// Images has data URLs, by a file's index and its side, as in "3 old".
	Images map[string]string `json:"images,omitempty"`
}
