package sitedata

import (
	"encoding/json"
	"fmt"

	"github.com/webskiff/webskiff/browser/internal/eval"
	"github.com/webskiff/webskiff/browser/internal/fail"
	"github.com/webskiff/webskiff/browser/internal/tab"
	"github.com/webskiff/webskiff/browser/script"
	"github.com/webskiff/webskiff/schema"
)

// callDatabases calls a function of script/src/databases in a scratch document.
func callDatabases(c tab.Call, scratch *tab.Tab, function string, argument any) (json.RawMessage, error) {
	args, err := json.Marshal(argument)
	if err != nil {
		return nil, err
	}
	c.Tab = scratch
	got, err := eval.Run(c, schema.EvalParams{Script: script.Databases + "\nreturn databases." + function + "(args)", Body: true, Args: args})
	return got.Value, err
}

// readDatabases also names the stores that have records which cannot be exported.
func readDatabases(c tab.Call, scratch *tab.Tab) (databases []json.RawMessage, lost []string, err error) {
	var got struct {
		Databases []json.RawMessage
		Lost      []string
	}
	encoded, err := callDatabases(c, scratch, "read", nil)
	if err == nil {
		err = json.Unmarshal(encoded, &got)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("reading IndexedDB: %w", err)
	}
	return got.Databases, got.Lost, nil
}

func writeDatabases(c tab.Call, scratch *tab.Tab, from schema.OriginStorage) error {
	if len(from.IndexedDB) == 0 {
		return nil
	}
	_, err := callDatabases(c, scratch, "write", from.IndexedDB)
	if err != nil && fail.Classify(err).Kind == schema.Script {
		return fail.Invalid("storageState: the IndexedDB data of %s cannot be loaded: %v", from.Origin, err)
	}
	return err
}
