package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	// stopPatience is below the time that an engine's process gets to leave.
	stopPatience = 3500 * time.Millisecond
	stopTries    = 3
	stopPause    = 250 * time.Millisecond
	// The service ends a browser after usualMinutes, unless it is asked for more.
	usualMinutes = "60"
	mostMinutes  = 240
	// clockSlack allows for the service's clock being ahead of ours.
	clockSlack = 10 * time.Second
)

// rentBrowser starts a Browser Use Cloud browser. It is billed until it is stopped, so every way
// out of here stops it.
func rentBrowser(ctx context.Context, s settings) (link, error) {
	key := strings.TrimSpace(os.Getenv("BROWSER_USE_API_KEY"))
	if key == "" {
		return link{}, errors.New("a cloud browser needs BROWSER_USE_API_KEY")
	}
	browsers := strings.TrimSuffix(cmp.Or(os.Getenv("BROWSER_USE_BASE_URL"), "https://api.browser-use.com/api/v4"), "/") + "/browsers"
	header := http.Header{"X-Browser-Use-Api-Key": {key}, "Content-Type": {"application/json"}}
	request := map[string]any{}
	if profile := s["cloudProfile"]; profile != "" {
		request["profileId"] = profile
	}
	if country := strings.ToLower(s["proxyCountry"]); country == "none" {
		request["proxyCountryCode"] = nil
	} else if country != "" {
		request["proxyCountryCode"] = country
	}
	minutes, err := strconv.Atoi(strings.TrimSpace(cmp.Or(s["cloudTimeout"], usualMinutes)))
	if err != nil || minutes < 1 || minutes > mostMinutes {
		return link{}, fmt.Errorf("cloudTimeout %q is not a number of minutes from 1 to %d", s["cloudTimeout"], mostMinutes)
	} else if s["cloudTimeout"] != "" {
		request["timeout"] = minutes
	}
	var rented struct{ ID, CDPURL, TimeoutAt string }
	expiry := time.Now().Add(time.Duration(minutes) * time.Minute)
	// A request that is abandoned halfway may still start a browser, whose id nobody would learn.
	unhurried, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	if err := exchange(unhurried, http.MethodPost, browsers, header, request, &rented); err != nil {
		if refused, ok := errors.AsType[*refusal](err); ok && refused.Detail != nil {
			err = fmt.Errorf("%w: %.300s", err, strings.ReplaceAll(string(refused.Detail), key, "…"))
		}
		return link{}, fmt.Errorf("the cloud browser did not start: %w", err)
	}
	if told, err := time.Parse(time.RFC3339, rented.TimeoutAt); err == nil {
		expiry = told
	}
	stop := func() string {
		if err := stopBrowser(browsers+"/"+url.PathEscape(rented.ID), header); err != nil {
			return fmt.Sprintf("%s %s: %v", notStopped, rented.ID, err)
		}
		if time.Until(expiry) < clockSlack {
			return fmt.Sprintf("the cloud browser's time ran out at %s; -o cloudTimeout=MINUTES asks for up to %d", expiry.Format(time.RFC3339), mostMinutes)
		}
		return "the cloud browser was stopped"
	}
	wire, err := dial(ctx, rented.CDPURL, nil)
	if err != nil {
		return link{}, fmt.Errorf("%w; %s", err, stop())
	}
	return link{wire, stop}, nil
}

func stopBrowser(address string, header http.Header) error {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	for try := 1; ; try++ {
		err := exchange(ctx, http.MethodPatch, address, header, map[string]string{"action": "stop"}, new(any))
		if err == nil || try == stopTries || ctx.Err() != nil {
			return err
		}
		time.Sleep(stopPause)
	}
}

const notStopped = "could not stop, and you may be billed for, the cloud browser"
