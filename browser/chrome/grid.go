package chrome

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/webskiff/webskiff/browser/internal/timeouts"
	"github.com/webskiff/webskiff/rpc/transport"
)

const (
	mostQueueSeconds = 3600
	chromeOptions    = "goog:chromeOptions"
)

// grid is a Selenium Grid, as the options describe it.
type grid struct {
	// address has no login, which is in header.
	address      url.URL
	header       http.Header
	capabilities map[string]any
	patience     time.Duration
	// secrets are kept out of what the grid says, which may quote a whole request.
	secrets []string
}

func (s settings) grid() (*grid, error) {
	given := strings.TrimSpace(s["grid"])
	if !strings.Contains(given, "://") {
		given = "http://" + given
	}
	address, err := url.Parse(given)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, errors.New("grid is not an http or https URL")
	}
	g := &grid{address: *address, patience: timeouts.GridQueue}
	if g.header, err = s.header("grid-header"); err != nil {
		return nil, err
	}
	if password, _ := address.User.Password(); address.User != nil {
		g.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
		g.address.User, g.secrets = nil, []string{password}
	}
	if json.Unmarshal([]byte(cmp.Or(s["grid-capabilities"], "{}")), &g.capabilities) != nil {
		return nil, errors.New("grid-capabilities is not a JSON object")
	}
	for _, values := range slices.Concat(slices.Collect(maps.Values(g.header)), slices.Collect(maps.Values(address.Query()))) {
		g.secrets = append(g.secrets, values...)
	}
	g.secrets = append(g.secrets, stringsIn(g.capabilities)...)
	g.header.Set("Content-Type", "application/json; charset=utf-8")
	if given, isGiven := s["grid-timeout"]; isGiven {
		seconds, err := strconv.Atoi(strings.TrimSpace(given))
		if err != nil || seconds < 1 || seconds > mostQueueSeconds {
			return nil, fmt.Errorf("grid-timeout %q is not a number of seconds from 1 to %d", given, mostQueueSeconds)
		}
		g.patience = time.Duration(seconds) * time.Second
	}
	return g, nil
}

func stringsIn(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		return stringsIn(slices.Collect(maps.Values(value)))
	case []any:
		for _, each := range value {
			found = append(found, stringsIn(each)...)
		}
	}
	return found
}

func (g *grid) String() string { return "the grid at " + transport.Shown(g.address.String()) }

// send runs one WebDriver command.
func (g *grid) send(ctx context.Context, method, path string, body, value any) error {
	err := exchange(ctx, method, g.address.JoinPath(path).String(), g.header, body, &struct{ Value any }{value})
	refused, isRefusal := errors.AsType[*refusal](err)
	switch {
	case !isRefusal:
		return err
	case refused.status == http.StatusUnauthorized:
		return fmt.Errorf("%w; put the login in the address, as http://NAME:PASSWORD@HOST, or in grid-header", err)
	case refused.Value.Message == "":
		return err
	}
	return fmt.Errorf("%w: %.300s", err, g.withoutSecrets(refused.Value.Message))
}

// withoutSecrets keeps the start of a grid's message. The rest describes its machine and our request.
func (g *grid) withoutSecrets(message string) string {
	const shortest = 4
	for _, secret := range slices.SortedFunc(slices.Values(g.secrets), func(a, b string) int { return len(b) - len(a) }) {
		if len(secret) >= shortest {
			message = strings.ReplaceAll(message, secret, "…")
		}
	}
	for _, rest := range []string{"Host info:", "Build info:", "Capabilities {", "{"} {
		message, _, _ = strings.Cut(message, rest)
	}
	return strings.Join(strings.Fields(message), " ")
}

// request puts the user's capabilities over ours, and their switches after ours.
func (g *grid) request(flags []string) map[string]any {
	// The driver would otherwise answer the page's dialogs.
	wanted := map[string]any{"browserName": "chrome", "unhandledPromptBehavior": "ignore"}
	maps.Copy(wanted, g.capabilities)
	options := map[string]any{}
	given, _ := wanted[chromeOptions].(map[string]any)
	maps.Copy(options, given)
	options["args"], wanted[chromeOptions] = slices.Concat(flags, stringsIn(given["args"])), options
	return map[string]any{"capabilities": map[string]any{"alwaysMatch": wanted}}
}

// load says how many of the grid's slots are taken. It is empty where the grid does not tell.
func (g *grid) load(ctx context.Context) (said string, isFull bool) {
	ctx, cancel := context.WithTimeout(ctx, timeouts.Cleanup)
	defer cancel()
	var status struct {
		Nodes []struct {
			MaxSessions int
			Slots       []struct{ Session *struct{} }
		}
	}
	if g.send(ctx, http.MethodGet, "status", nil, &status) != nil {
		return "", false
	}
	var taken, all int
	for _, node := range status.Nodes {
		all += min(node.MaxSessions, len(node.Slots))
		for _, slot := range node.Slots {
			if slot.Session != nil {
				taken++
			}
		}
	}
	return fmt.Sprintf(" (%d of its %d slots are taken)", taken, all), taken >= all
}
