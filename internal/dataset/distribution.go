package dataset

// A Distribution describes the cells of one column.
type Distribution struct {
	Type Type `json:"type"`
	// Of all Rows, Missing counts those with no value. Distinct counts the different cells of the rest.
	Rows     int `json:"rows"`
	Missing  int `json:"missing"`
	Distinct int `json:"distinct"`
	// Unreadable counts the other cells that are not of the column's type.
	Unreadable int `json:"unreadable,omitempty"`
	// Min, Median and Max are cells as typed, and Mean a number. Only numbers and dates have them.
	Min    string   `json:"min,omitempty"`
	Median string   `json:"median,omitempty"`
	Max    string   `json:"max,omitempty"`
	Mean   *float64 `json:"mean,omitempty"`
	Unit   string   `json:"unit,omitempty"`
	Zone   string   `json:"zone,omitempty"`
	// It has either the commonest values, or for many numbers or dates adjoining bins of one width.
	Values []Count `json:"values,omitempty"`
	Bins   []Bin   `json:"bins,omitempty"`
}

// A Count is how many rows have a cell. The value of blank cells is "".
type Count struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// A Bin is how many rows lie between two bounds, which are as a clause takes them.
type Bin struct {
	From   string `json:"from"`
	Before string `json:"before"`
	Count  int    `json:"count"`
}

// A Figure is one number that stands for many rows.
type Figure struct {
	// Value is null if no row has a number.
	Value *float64 `json:"value" ts:"number | null"`
	// Unit is the one that the cells have, such as "ms", "%" or "$".
	Unit string `json:"unit,omitempty"`
	// Rows is how many rows it stands for.
	Rows int `json:"rows"`
	// Notes say what was left out.
	Notes []string `json:"notes,omitempty"`
}
