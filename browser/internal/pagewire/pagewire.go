// Package pagewire declares the commands that the host sends to a frame's script, and what comes back.
//
// To add one, declare it in commands.go, run `make generate` for its TypeScript types
// (script/src/wire.gen.ts), and give the page script a function of that name.
package pagewire

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
)

//go:generate go run ./generate

// Command is a command with the parameters P and the result R.
type Command[P, R any] struct{ Name string }

// Declaration describes a command to the generator.
type Declaration struct {
	Name, Doc      string
	Params, Result reflect.Type
}

var declared []Declaration

// Declarations lists every command.
func Declarations() []Declaration { return slices.Clone(declared) }

func declare[P, R any](name, doc string) Command[P, R] {
	declared = append(declared, Declaration{name, doc, reflect.TypeFor[P](), reflect.TypeFor[R]()})
	return Command[P, R]{name}
}

// None stands for no parameters, or no result.
type None struct{}

// Refusal is a command's answer when it declines.
type Refusal struct {
	Reason  string `json:"reason"`
	Message Label  `json:"message"`
}

// checksReadings has the script take every reading twice, from the kept one and from nothing, and fail if they differ.
var checksReadings = os.Getenv("WEBSKIFF_CHECK_READINGS") != ""

// Encode returns the message that runs the command.
func (c Command[P, R]) Encode(params P) (string, error) {
	message, err := json.Marshal(struct {
		Command string `json:"command"`
		Args    P      `json:"args"`
		Check   bool   `json:"check,omitempty"`
	}{c.Name, params, checksReadings})
	return string(message), err
}

// Decode reads the script's answer: a result, or a refusal.
func (Command[P, R]) Decode(answer string) (R, *Refusal, error) {
	var reply struct {
		Result  R        `json:"result"`
		Refusal *Refusal `json:"refusal"`
	}
	err := json.Unmarshal([]byte(answer), &reply)
	return reply.Result, reply.Refusal, err
}

// Message is what a frame's script sends unasked.
type Message struct {
	// Token says that the frame is ready, and is how its parent knows it.
	Token string `json:"token,omitempty"`
	// Origin comes with the token.
	Origin string `json:"origin,omitempty"`
	// Console is what the page logged, at Level.
	Level   string `json:"level,omitempty"`
	Console string `json:"console,omitempty"`
	// Stack comes with an error on the console, as the engine wrote it.
	Stack   string          `json:"stack,omitempty"`
	Traffic *Traffic        `json:"traffic,omitempty"`
	Passkey *PasskeyRequest `json:"passkey,omitempty"`
	// Dropped counts the console messages that were not sent.
	Dropped   int        `json:"dropped,omitempty"`
	ForPerson *ForPerson `json:"forPerson,omitempty"`
}
