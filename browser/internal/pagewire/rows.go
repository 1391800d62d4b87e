package pagewire

// The commands that read a table or a list.
var (
	Rows       = declare[RowsParams, Sheet]("rows", "Returns the rows that a table, a grid or a repeated list has drawn.")
	ScrollRows = declare[ScrollRowsParams, None]("scrollRows", "Scrolls the panes that hold a table's or a list's rows.")
)

// RowsParams say which rows are meant. With none of the first three, they are the frame's most substantial.
type RowsParams struct {
	// Near is the id of an element that holds them, lies in them or heads them.
	Near int `json:"near,omitempty"`
	// Same is an earlier sheet's ID, and Like its Kind, for when that element has gone.
	Same  int    `json:"same,omitempty"`
	Like  string `json:"like,omitempty"`
	Links bool   `json:"links,omitempty"`
}

// Sheet is the drawn part of a table or a list. Where there is none, its ID is 0.
type Sheet struct {
	ID int `json:"id"`
	// Kind is the same for the pages of one table.
	Kind   string `json:"kind"`
	IsList bool   `json:"isList,omitempty"`
	// Weight says how much it holds, to choose between frames.
	Weight  float64       `json:"weight"`
	Columns []SheetColumn `json:"columns"`
	Rows    []SheetRow    `json:"rows"`
	// RowCount and ColumnCount are what the page declares, or 0.
	RowCount    int `json:"rowCount"`
	ColumnCount int `json:"columnCount"`
	// Undrawn says that scrolling draws more rows, and Cut that the page was too large to read whole.
	Undrawn bool       `json:"undrawn,omitempty"`
	Cut     bool       `json:"cut,omitempty"`
	Down    ScrollAxis `json:"down"`
	Across  ScrollAxis `json:"across"`
	// Pager names a control that seems to lead to more rows.
	Pager Label `json:"pager,omitempty"`
	// Pages are the controls of a pager that has a number for each page.
	Pages []PageLink `json:"pages,omitempty"`
	// OtherTables counts the tables that were passed over.
	OtherTables int      `json:"otherTables"`
	Frames      []string `json:"frames"`
	Passwords   []string `json:"passwords"`
}

// PageLink is the control that leads to the page with a number.
type PageLink struct {
	ID     int `json:"id"`
	Number int `json:"number"`
}

// SheetColumn is a table's column, or a field that a list's items have.
type SheetColumn struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Position orders a table's columns.
	Position int `json:"position"`
}

// SheetRow is a row that is drawn. A list's item may have several cells with one key.
type SheetRow struct {
	Cells []SheetCell `json:"cells"`
	// Index is the place that the page declares for it, or 0.
	Index int `json:"index,omitempty"`
	// Top is the scroll offset that puts it at the top of its pane.
	Top    float64 `json:"top"`
	Height float64 `json:"height"`
}

// SheetCell is a cell that is not empty.
type SheetCell struct {
	Key  string `json:"key"`
	Text string `json:"text"`
	Link string `json:"link,omitempty"`
}

// ScrollAxis is where a pane is scrolled to, how far it can go, and how much of it shows.
type ScrollAxis struct {
	Offset float64 `json:"offset"`
	Most   float64 `json:"most"`
	Shown  float64 `json:"shown"`
}

// ScrollRowsParams give a sheet's ID, and its offsets.
type ScrollRowsParams struct {
	ID     int     `json:"id"`
	Down   float64 `json:"down"`
	Across float64 `json:"across"`
}
