package netlog

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"
)

type object = map[string]any

func harPairs(values map[string]string) []object {
	pairs := []object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, object{"name": name, "value": values[name]})
	}
	return pairs
}

func harQuery(address string) []object {
	pairs := []object{}
	if parsed, err := url.Parse(address); err == nil {
		query := parsed.Query()
		for _, name := range slices.Sorted(maps.Keys(query)) {
			for _, value := range query[name] {
				pairs = append(pairs, object{"name": name, "value": value})
			}
		}
	}
	return pairs
}

// harEntry uses the names that Chrome's DevTools give to what HAR lacks, so that they show there.
func harEntry(e Entry) object {
	const unknown = -1
	request := object{
		"method": e.Method, "url": e.URL, "httpVersion": "", "cookies": []object{}, "headers": harPairs(e.RequestHeaders),
		"queryString": harQuery(e.URL), "headersSize": unknown, "bodySize": unknown,
	}
	if e.RequestBody != "" {
		request["postData"] = object{"mimeType": e.RequestHeaders["content-type"], "text": e.RequestBody}
	}
	content := object{"size": 0, "mimeType": cmp.Or(e.ResponseHeaders["content-type"], "x-unknown")}
	if e.ResponseBody != nil {
		content["size"], content["text"] = len(*e.ResponseBody), *e.ResponseBody
	}
	response := object{
		"status": e.Status, "statusText": http.StatusText(e.Status), "httpVersion": "", "cookies": []object{}, "headers": harPairs(e.ResponseHeaders),
		"content": content, "redirectURL": e.ResponseHeaders["location"], "headersSize": unknown, "bodySize": unknown,
	}
	if e.Error != "" {
		response["_error"] = e.Error
	}
	took := max(0, e.Ended-e.Started)
	entry := object{
		"startedDateTime": time.UnixMilli(e.Started).UTC().Format("2006-01-02T15:04:05.000Z"), "time": took, "request": request, "response": response,
		"cache": object{}, "timings": object{"send": 0, "wait": took, "receive": 0}, "_resourceType": cmp.Or(e.Type, "other"), "comment": e.Missing(),
	}
	var messages []object
	for _, each := range e.Messages {
		direction := map[bool]string{true: "send", false: "receive"}[each.Sent]
		messages = append(messages, object{"type": direction, "time": float64(e.Started+int64(each.Ms)) / 1000, "opcode": 1, "data": each.Data})
	}
	if messages != nil {
		entry["_webSocketMessages"] = messages
	}
	return entry
}

// HAR writes entries as an HTTP Archive 1.2.
func HAR(entries []Entry, version string) []byte {
	written := []object{}
	for _, each := range entries {
		written = append(written, harEntry(each))
	}
	// Strings and whole numbers always encode.
	encoded, _ := json.Marshal(object{"log": object{"version": "1.2", "creator": object{"name": "webskiff", "version": version}, "entries": written}})
	return encoded
}
