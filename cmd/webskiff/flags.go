package main

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

// choices is a flag that may be repeated, and takes one of a few values each time.
type choices struct {
	into    *[]string
	allowed []string
}

func (c *choices) String() string { return strings.Join(*c.into, ",") }
func (c *choices) Type() string   { return "string" }

func (c *choices) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose from: %s", strings.Join(c.allowed, ", "))
	}
	*c.into = append(*c.into, value)
	return nil
}

var wordStart = lazy.Regexp(`[A-Z]+`)

func flagName(key string) string { return strings.ToLower(wordStart().ReplaceAllString(key, "-$0")) }

// wireFlags are flags made from a method's declaration, by the parameter that each sets.
type wireFlags struct {
	set    *pflag.FlagSet
	object reflect.Type
	values map[string]any
}

func addWireFlags(command *cobra.Command, method *schema.Method, keys ...string) wireFlags {
	w := wireFlags{command.Flags(), method.Params, map[string]any{}}
	for _, field := range schema.Fields(method.Params) {
		if !slices.Contains(keys, field.Key) {
			continue
		}
		kind, name := field.Type, flagName(field.Key)
		if kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
		switch kind.Kind() {
		case reflect.Bool:
			w.values[field.Key] = w.set.Bool(name, false, "")
		case reflect.Int:
			w.values[field.Key] = w.set.Int(name, 0, "")
		case reflect.Slice:
			w.values[field.Key] = w.set.StringSlice(name, nil, "")
		default:
			w.values[field.Key] = w.set.String(name, "", "")
		}
		// Reading the comments takes a millisecond, which only help has to spend.
		undescribed[w.set.Lookup(name)] = func() string {
			text := schema.Doc(method.Params, field.Key)
			if allowed := field.Rules["enum"]; allowed != nil {
				text += " (" + strings.Join(allowed, ", ") + ")"
			}
			return strings.TrimSpace(text)
		}
	}
	return w
}

var undescribed = map[*pflag.Flag]func() string{}

func describeFlags(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if describe := undescribed[flag]; describe != nil {
			flag.Usage = describe()
		}
	})
}

// given returns the parameters whose flags were used.
func (w wireFlags) given() params {
	given := params{}
	for key, value := range w.values {
		if w.set.Changed(flagName(key)) {
			given[key] = value
			if list, ok := value.(*[]string); ok {
				given[key] = trimmed(*list)
			}
		}
	}
	return given
}

func trimmed(list []string) []string { return strings.Fields(strings.Join(list, " ")) }

// seconds is a flag for a length of time, with a limit.
type seconds struct {
	length time.Duration
	most   time.Duration
}

func parseSeconds(text string) (time.Duration, error) {
	length, err := time.ParseDuration(strings.TrimSpace(text))
	if err != nil {
		length, err = time.ParseDuration(strings.TrimSpace(text) + "s")
	}
	if err != nil || length < 0 {
		return 0, fmt.Errorf("%q is not a number of seconds, or a length such as 500ms or 2m", text)
	}
	return length, nil
}

func addSeconds(command *cobra.Command, name string, usual, most time.Duration, usage string) *time.Duration {
	value := &seconds{usual, most}
	command.Flags().Var(value, name, usage)
	return &value.length
}

func (s *seconds) String() string { return strconv.FormatFloat(s.length.Seconds(), 'f', -1, 64) }
func (s *seconds) Type() string   { return "seconds" }

func (s *seconds) Set(text string) (err error) {
	if s.length, err = parseSeconds(text); err == nil && s.length > s.most {
		err = fmt.Errorf("it is at most %g seconds", s.most.Seconds())
	}
	return err
}

// shieldValues moves behind "--" what only looks like a flag, such as -500 or "- item", so that it
// can be given as it is. A word that starts with two dashes still needs a "--" before it.
func shieldValues(root *cobra.Command, args []string) []string {
	command, _, err := root.Find(args)
	if err != nil || command.Annotations[takesValues] == "" {
		return args
	}
	command.InitDefaultHelpFlag()
	flags, before, values := command.Flags(), []string{}, []string{}
	for i, isNamed := 0, false; i < len(args); i++ {
		word := args[i]
		var flag *pflag.Flag
		switch {
		case word == "--":
			values, i = append(values, args[i+1:]...), len(args)
		case longFlag().MatchString(word):
			flag, before = flags.Lookup(word[2:]), append(before, word)
		case len(word) == 2 && word[0] == '-' && flags.ShorthandLookup(word[1:]) != nil:
			flag, before = flags.ShorthandLookup(word[1:]), append(before, word)
		case !isNamed:
			isNamed, before = true, append(before, word)
		default:
			values = append(values, word)
		}
		if flag != nil && flag.NoOptDefVal == "" {
			if i++; i == len(args) {
				return before
			}
			before = append(before, args[i])
		}
	}
	return slices.Concat(before, []string{"--"}, values)
}

// takesValues marks a command whose arguments may begin with a dash.
const takesValues = "takesValues"

var longFlag = lazy.Regexp(`^--[a-z][a-z-]*(=|$)`)
