package chrome

import (
	"context"
	"slices"
	"strings"

	"github.com/webskiff/webskiff/browser/chrome/internal/cdp"
	"github.com/webskiff/webskiff/browser/engine"
)

// intercepted lists the requests that wait for us. Only those can be answered when they ask for a
// login, but each costs a round trip, so images and their kind pass unless a rule needs them.
func (v *view) intercepted() (patterns []cdp.Params) {
	// A person at their own tab needs the error page that this keeps away.
	if !v.isUsers {
		patterns = []cdp.Params{{"resourceType": "Document", "requestStage": "Response"}}
	}
	if v.storage.proxyLogin != nil || intercepts(v.emulation) {
		return append(patterns, cdp.Params{"urlPattern": "*"})
	}
	kinds := append([]string{"document", "XHR", "fetch"}, v.storage.Block...)
	if slices.Contains(v.storage.Block, "image") {
		kinds = append(kinds, "other")
	}
	for _, kind := range kinds {
		patterns = append(patterns, cdp.Params{"resourceType": strings.ToUpper(kind[:1]) + kind[1:]})
	}
	return patterns
}

// networkFailures are those that Chrome names while a load can still be aborted. The rest, such as a
// bad certificate, are all "Failed" until the error page is there.
var networkFailures = map[string]string{
	"ConnectionRefused": "connection refused", "ConnectionReset": "connection reset", "ConnectionClosed": "connection closed",
	"ConnectionAborted": "connection aborted", "ConnectionFailed": "connection failed", "TimedOut": "timed out",
	"NameNotResolved": "name not resolved", "AddressUnreachable": "address unreachable", "InternetDisconnected": "internet disconnected",
}

func (s *session) onRequest(event cdp.Event) {
	got := decoded[struct {
		RequestID, FrameID, ResourceType string
		ResponseErrorReason              string
		ResponseHeaders                  []header
		ResponseStatusCode               int
		Request                          struct {
			URL     string
			Headers struct{ Accept string }
		}
		AuthChallenge struct{ Source string }
	}](event)
	isPage := got.ResourceType == "Document" && got.FrameID == s.view.target
	// The tab's icon has no kind of its own.
	if got.ResourceType == "Other" && strings.HasPrefix(got.Request.Headers.Accept, "image/") {
		got.ResourceType = "Image"
	}
	switch cause := networkFailures[got.ResponseErrorReason]; {
	case event.Method == "Fetch.authRequired":
		s.onChallenge(got.RequestID, got.Request.URL, got.AuthChallenge.Source == "Proxy")
	case isPage && cause != "":
		s.abort(got.RequestID, got.Request.URL, cause)
	case isPage && isPDF(got.ResponseHeaders) && !s.view.engine.settings.attaches():
		// Nothing can be read in Chrome's viewer, so the file is saved, as it is on other engines.
		s.start("Fetch.continueResponse", cdp.Params{"requestId": got.RequestID, "responseCode": got.ResponseStatusCode, "responseHeaders": asAttachment(got.ResponseHeaders)})
	case got.ResponseErrorReason != "" || got.ResponseStatusCode != 0:
		s.start("Fetch.continueRequest", cdp.Params{"requestId": got.RequestID})
	case isPage && s.view.standIn:
		s.view.standIn = false
		html := []cdp.Params{{"name": "Content-Type", "value": "text/html"}}
		s.start("Fetch.fulfillRequest", cdp.Params{"requestId": got.RequestID, "responseCode": 200, "responseHeaders": html, "body": []byte("<!doctype html>")})
	case isPage && !s.view.storage.allows(got.Request.URL):
		s.abort(got.RequestID, got.Request.URL, "blocked")
	case slices.Contains(s.view.storage.Block, strings.ToLower(got.ResourceType)):
		s.start("Fetch.failRequest", cdp.Params{"requestId": got.RequestID, "errorReason": "BlockedByClient"})
	default:
		s.pass(event, got.RequestID, isPage)
	}
}

// abort fails a load and leaves the old page in place, where a failed request brings an error page.
func (s *session) abort(request, address, cause string) {
	s.view.address = address
	s.view.failLoad(cause)
	s.start("Fetch.failRequest", cdp.Params{"requestId": request, "errorReason": "Aborted"})
}

func (s *session) onChallenge(request, address string, isProxy bool) {
	key := map[bool]string{true: "proxy "}[isProxy] + request
	isRetry := s.challenged == key
	s.challenged = key
	settle := func(_ context.Context, answer engine.Answer) error {
		response := cdp.Params{"response": "CancelAuth"}
		if answer.Accept {
			response = cdp.Params{"response": "ProvideCredentials", "username": answer.Username, "password": answer.Password}
		}
		s.start("Fetch.continueWithAuth", cdp.Params{"requestId": request, "authChallengeResponse": response})
		return nil
	}
	if !isProxy {
		s.view.prompt(engine.Event{Kind: engine.Authentication, URL: address, Retry: isRetry}, settle)
		return
	}
	password, _ := s.view.storage.proxyLogin.Password()
	_ = settle(context.Background(), engine.Answer{Accept: s.view.storage.proxyLogin != nil && !isRetry, Username: s.view.storage.proxyLogin.Username(), Password: password})
}
