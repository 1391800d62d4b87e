package stack

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Map is a source map (ECMA-426), which may be made of sections.
type Map struct {
	SourceRoot string
	Sources    []string
	Mappings   string
	IgnoreList []int
	Sections   []struct {
		Offset struct{ Line, Column int }
		Map    *Map
	}
	// base is the map's own address.
	base *url.URL
}

// ParseMap returns nil for what is no source map.
func ParseMap(address, text string) *Map {
	base, err := url.Parse(address)
	parsed := &Map{base: base}
	if err != nil || json.Unmarshal([]byte(text), parsed) != nil {
		return nil
	}
	return parsed
}

// Original returns the place in the source, or else the frame as it is. A nil map knows none.
func (m *Map) Original(frame Frame) Frame {
	if m != nil {
		if found, ok := m.find(m.base, frame.Line-1, frame.Column-1); ok {
			return found
		}
	}
	return frame
}

// find takes a line and a column that count from 0.
func (m *Map) find(base *url.URL, line, column int) (Frame, bool) {
	for _, section := range slices.Backward(m.Sections) {
		if start := section.Offset; section.Map != nil && (start.Line < line || (start.Line == line && start.Column <= column)) {
			if start.Line == line {
				column -= start.Column
			}
			return section.Map.find(base, line-start.Line, column)
		}
	}
	at, ok := segmentAt(m.Mappings, line, column)
	if !ok || at.source < 0 || at.source >= len(m.Sources) {
		return Frame{}, false
	}
	source := m.Sources[at.source]
	if m.SourceRoot != "" && !strings.Contains(source, "://") {
		source = strings.TrimSuffix(m.SourceRoot, "/") + "/" + source
	}
	if resolved, err := base.Parse(source); err == nil {
		source = resolved.String()
	}
	return Frame{URL: source, Line: at.line + 1, Column: at.column + 1, Ignored: slices.Contains(m.IgnoreList, at.source)}, true
}

type segment struct{ generated, source, line, column int }

// segmentAt returns the last segment of a line that starts at or before a column, or else its first.
// Each value is relative to the one before, so the mappings are read from their start, and nothing is kept.
func segmentAt(mappings string, line, column int) (found segment, ok bool) {
	var at segment
	for row := range strings.SplitSeq(mappings, ";") {
		at.generated = 0
		for encoded := range strings.SplitSeq(row, ",") {
			values, count := decodeValues(encoded)
			at = segment{at.generated + values[0], at.source + values[1], at.line + values[2], at.column + values[3]}
			if line == 0 && at.generated > column && ok {
				return found, true
			} else if line == 0 {
				found, ok = at, count >= len(values)
			}
		}
		if line--; line < 0 {
			break
		}
	}
	return found, ok
}

const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// decodeValues reads the first four numbers of a segment, in base64 VLQ.
func decodeValues(encoded string) (values [4]int, count int) {
	const more, bits = 32, 5
	value, shift := 0, 0
	for i := 0; i < len(encoded) && count < len(values); i++ {
		digit := strings.IndexByte(digits, encoded[i])
		if value, shift = value|digit&(more-1)<<shift, shift+bits; digit&more != 0 {
			continue
		}
		values[count] = value >> 1 * (1 - value&1*2)
		value, shift, count = 0, 0, count+1
	}
	return values, count
}
