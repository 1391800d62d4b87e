package schema

// ExtractParams say which rows are wanted.
type ExtractParams struct {
	Call
	// The table or list, something in it, or its heading. By default, the page's largest.
	Target *Target `json:"target,omitempty"`
	// Scroll through a list that draws or loads its rows as they are reached.
	All bool `json:"all,omitempty"`
	// The control to click for each further page.
	Next *Target `json:"next,omitempty"`
	// The most rows: by default 10,000, or in MCP 200.
	MaxRows int `json:"maxRows,omitempty" jsonschema:"minimum=1,maximum=100000"`
	// Add a column of addresses after each column of links.
	Links bool `json:"links,omitempty"`
	// Return csv, and no rows.
	CSV bool `json:"csv,omitempty"`
}

// Extracted is a table, a grid or a repeated list.
type Extracted struct {
	Place
	Columns []string `json:"columns" webskiff:"verbatim"`
	// Each has a text for every column.
	Rows []map[string]string `json:"rows,omitzero" webskiff:"verbatim"`
	// A cell that a spreadsheet would take for a formula starts with an apostrophe.
	CSV string `json:"csv,omitempty" webskiff:"verbatim"`
	// How many rows there are in all, where that is known.
	Total int `json:"total,omitempty"`
	// These are all the rows.
	Complete bool `json:"complete"`
	// What is missing, and how to get it.
	Message string `json:"message,omitempty"`
}
