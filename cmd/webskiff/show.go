package main

import (
	"encoding/json"
	"os"

	"github.com/webskiff/webskiff/schema"
)

func showCommand() pageCommand {
	return pageCommand{
		use: "show <id>", method: schema.BrowserShow.Method, flags: []string{"web", "port", "ask", "wait"},
		example: "show 1a2b3c4d\nshow 1a2b3c4d --ask 'Enter the code from your phone'\nshow 1a2b3c4d --wait\nshow 1a2b3c4d --port 7007   # then: ssh -L 7007:127.0.0.1:7007 HOST",
		read: func(in *invocation) error {
			if (os.Getenv("SSH_CONNECTION") != "" && !in.has("web")) || in.flag("wait") == "true" {
				in.params["web"] = true
			}
			return nil
		},
		call: showThenWait,
	}
}

// showThenWait tells the address before it waits, as the person may not have it yet.
func showThenWait(in *invocation) (json.RawMessage, error) {
	delete(in.params, "wait")
	showing, err := in.send()
	if err != nil || in.flag("wait") != "true" {
		return showing, err
	}
	warn("waiting for Done at " + decoded[schema.Showing](showing).LiveURL)
	delete(in.params, "ask")
	in.params["wait"] = true
	return in.send()
}
