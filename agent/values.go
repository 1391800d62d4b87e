package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/webskiff/webskiff/internal/lazy"
	"github.com/webskiff/webskiff/schema"
)

// The ways in which a value can be derived from quotes. Code redoes the first two.
const (
	bySum     = "sum"
	byCount   = "count"
	byReading = "reading"
)

// maxDataFaults bounds what the model is told at once.
const maxDataFaults = 5

// leaf is one value of a run's data that holds no other.
type leaf struct {
	path   []string
	value  any
	inList bool
}

func leavesOf(at leaf) (leaves []leaf) {
	switch typed := at.value.(type) {
	case []any:
		for i, item := range typed {
			leaves = append(leaves, leavesOf(leaf{append(slices.Clip(at.path), strconv.Itoa(i)), item, true})...)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			leaves = append(leaves, leavesOf(leaf{append(slices.Clip(at.path), key), typed[key], at.inList})...)
		}
	}
	if leaves == nil {
		return []leaf{at}
	}
	return leaves
}

func (l leaf) isEmpty() bool {
	switch typed := l.value.(type) {
	case string:
		return strings.TrimSpace(typed) == ""
	case float64, bool:
		return false
	}
	return true
}

// isAt reads a path as models write it, with slashes or dots. A * stands for any one step.
func (l leaf) isAt(path string) bool {
	steps := strings.FieldsFunc(path, func(char rune) bool { return strings.ContainsRune("/.[]$", char) })
	return slices.EqualFunc(steps, l.path, func(step, key string) bool { return step == "*" || step == key })
}

// isEmptyData reports whether JSON holds no value but nulls and blank text.
func isEmptyData(data []byte) bool {
	var value any
	return json.Unmarshal(data, &value) == nil && !slices.ContainsFunc(leavesOf(leaf{value: value}), func(each leaf) bool { return !each.isEmpty() })
}

// dataFaults says which values of a run's data do not rest on what it read. A number outside a list must be
// in a quote, as nearly any small number is somewhere on a page. Booleans and a schema's choices are the
// model's reading of its quotes, which code cannot check.
func (r *record) dataFaults(claimed claim, choices []string) (faults []string) {
	data, derived := claimed.Data, claimed.Derived
	var value any
	_ = json.Unmarshal(data, &value) // it fits its schema
	var quoted []float64
	for _, each := range claimed.Evidence {
		quoted = append(quoted, numbersIn(unmarked(each.Quote))...)
	}
	isEmpty, isExplained := isEmptyData(data), false
	for _, each := range leavesOf(leaf{value: value}) {
		number, isNumber := each.value.(float64)
		text, isText := each.value.(string)
		needsQuote, fault := !each.inList && !claimed.isComputed, ""
		switch by := slices.IndexFunc(derived, func(derivation schema.Derivation) bool { return each.isAt(derivation.Path) }); {
		case by >= 0:
			fault, isExplained = derivationFault(derived[by], each.value), true
		case isNumber && !needsQuote && !r.numbers[number]:
			fault = "is not in what the run read"
		case isNumber && needsQuote && !slices.Contains(quoted, number):
			fault = "is in none of the quotes"
		case isText && !slices.Contains(choices, text) && !r.holds(text):
			fault = "is not in what the run read"
		}
		if fault != "" {
			faults = append(faults, fmt.Sprintf("the value %.100q at /%s %s", fmt.Sprint(each.value), strings.Join(each.path, "/"), fault))
		}
		if len(faults) == maxDataFaults {
			break
		}
	}
	if isEmpty && !isExplained {
		faults = append(faults, "data is empty, and derived names no quote that says there is nothing")
	}
	return faults
}

// holds reports whether a value was read as text, or as the address of a page or a link.
func (r *record) holds(value string) bool {
	forms := []string{normalized(value)}
	if address, err := url.Parse(value); err == nil && address.Host != "" && len(address.Path) > 1 {
		forms = append(forms, normalized(address.RequestURI()))
	}
	return forms[0] == "" || slices.ContainsFunc(r.read, func(each passage) bool {
		return sameAddress(each.url, value) || slices.ContainsFunc(forms, func(form string) bool { return holdsWhole(each.text, form) })
	})
}

func derivationFault(derivation schema.Derivation, value any) string {
	number, isNumber := value.(float64)
	var quoted []float64
	for _, quote := range derivation.From {
		quoted = append(quoted, numbersIn(unmarked(quote))...)
	}
	// A sum or a count may be asked for as text, with its currency.
	if text, isText := value.(string); isText && derivation.By != byReading {
		if meant := numbersIn(text); len(meant) > 0 && slices.ContainsFunc(meant, func(each float64) bool { return derivationFault(derivation, each) == "" }) {
			return ""
		}
		return "is not the " + derivation.By + " of its quotes"
	}
	switch {
	case len(derivation.From) == 0:
		return "is derived from no quote"
	case derivation.By != byCount && derivation.By != bySum && derivation.By != byReading:
		return "is derived in a way that is none of sum, count and reading"
	case derivation.By == byReading && isNumber && len(quoted) > 0 && !slices.Contains(quoted, number):
		return "is in none of the quotes that it was read from"
	case derivation.By == byCount && isNumber && number != 0 && number != float64(len(derivation.From)):
		return fmt.Sprintf("is not the count of its %d quotes", len(derivation.From))
	case derivation.By == bySum && isNumber && !canSum(derivation.From, number):
		return "is not the sum of one number from each of its quotes"
	}
	return ""
}

// canSum reports whether one number from each quote adds up to a total. Quotes that allow
// too many sums prove none.
func canSum(quotes []string, total float64) bool {
	const precision, maxSums = 1e4, 200_000
	sums := map[float64]bool{0: true}
	for _, quote := range quotes {
		next := map[float64]bool{}
		for _, number := range numbersIn(unmarked(quote)) {
			for sum := range sums {
				next[sum+math.Round(number*precision)] = true
			}
		}
		if sums = next; len(sums) > maxSums {
			return false
		}
	}
	return sums[math.Round(total*precision)]
}

var (
	// numeral is a run of digits and separators, with a minus that may stand before a currency sign.
	numeral = lazy.Regexp(`((?:^|[\s(=:"])[-−]\p{Sc}?)?(\d+(?:[.,'’ \x{a0}\x{202f}]\d+)*)`)
	// A number has a decimal point or a decimal comma, and any other separators group its digits.
	withPoint = lazy.Regexp(`^(\d+|\d{1,3}(?:[,'’ \x{a0}\x{202f}]\d{2,3})*[,'’ \x{a0}\x{202f}]\d{3})(?:\.(\d+))?$`)
	withComma = lazy.Regexp(`^(\d+|\d{1,3}(?:[.'’ \x{a0}\x{202f}]\d{3})+)(?:,(\d+))?$`)
	nonDigits = lazy.Regexp(`\D`)
)

// numbersIn returns every number that a text may mean: 1,234 is both 1234 and 1.234.
func numbersIn(text string) (numbers []float64) {
	for _, found := range numeral().FindAllStringSubmatch(text, -1) {
		// A space may also part two numbers.
		for i, written := range append([]string{found[2]}, strings.Fields(found[2])...) {
			for _, form := range []*regexp.Regexp{withPoint(), withComma()} {
				if parts := form.FindStringSubmatch(written); parts != nil {
					number, _ := strconv.ParseFloat(nonDigits().ReplaceAllString(parts[1], "")+"."+parts[2], 64)
					if numbers = append(numbers, number); found[1] != "" && i < 2 {
						numbers = append(numbers, -number) // a discount is written either way in data
					}
				}
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
