package webkitgtk

import (
	"net/http"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/webskiff/webskiff/browser/engine"
	"github.com/webskiff/webskiff/browser/internal/webkit"
	"github.com/webskiff/webskiff/internal/lazy"
)

func (v *view) connectSignals() {
	// A native menu or dialog would grab the input that is meant for the page.
	refuse := func(_, _, _ ptr) ptr { return handled }
	for signal, handler := range map[string]signalHandler{
		"load-changed":           v.onLoadChanged,
		"load-failed":            v.onLoadFailed,
		"decide-policy":          v.onDecidePolicy,
		"resource-load-started":  v.onResource,
		"script-dialog":          v.onDialog,
		"run-file-chooser":       v.onFileChooser,
		"authenticate":           v.onAuthenticate,
		"create":                 v.onPopup,
		"web-process-terminated": v.onTerminated,
		"context-menu":           refuse,
		"print":                  refuse,
		"enter-fullscreen":       refuse,
		"show-option-menu": func(menu, _, _ ptr) ptr {
			c.GObjectRef(menu)
			post(func() {
				c.WebkitOptionMenuClose(menu)
				c.GObjectUnref(menu)
			})
			return handled
		},
		"run-color-chooser": func(request, _, _ ptr) ptr {
			c.WebkitColorChooserRequestCancel(request)
			return handled
		},
	} {
		connect(v.web, signal, handler)
	}
	notify(v.web, "close", v.host.CloseRequested)
}

func (v *view) onLoadChanged(stage, _, _ ptr) ptr {
	const started, committed = 0, 2
	switch int32(stage) {
	case started:
		v.status = 0
		v.host.LoadStarted()
	case committed:
		clear(v.scripts)
		v.host.LoadCommitted(c.WebkitWebViewGetURI(v.web), v.status)
	}
	return 0
}

func (v *view) onLoadFailed(stage, url, failure ptr) ptr {
	const started, cancelled, interruptedByPolicy, connectionCancelled = 0, 302, 102, 19
	if int32(stage) == started {
		cause := at[gError](failure)
		address, text := unix.BytePtrToString(at[byte](url)), unix.BytePtrToString(cause.message)
		if cause.code == cancelled || cause.code == interruptedByPolicy {
			text = ""
		} else if cause.code == connectionCancelled && strings.HasPrefix(address, "https:") {
			// On a busy machine, this at times takes the place of the certificate's own error.
			text += ", most likely for a bad certificate"
		}
		v.host.LoadFailed(address, text)
	}
	// The default would replace the page with an error page.
	return handled
}

func (v *view) onDecidePolicy(decision, kind, _ ptr) ptr {
	const response = 2
	if int32(kind) != response {
		return 0
	}
	answer := c.WebkitResponsePolicyDecisionGetResponse(decision)
	status := int(c.WebkitURIResponseGetStatusCode(answer))
	// WebKit itself downloads attachments, but drops what it cannot show.
	isFile := !c.WebkitResponsePolicyDecisionIsMimeTypeSupported(decision)
	if c.WebkitResponsePolicyDecisionIsMainFrameMainResource(decision) {
		// Its PDF viewer would replace the page with one that cannot be read.
		v.status, isFile = status, isFile || c.WebkitURIResponseGetMimeType(answer) == "application/pdf"
		c.WebkitSettingsSetDefaultCharset(c.WebkitWebViewGetSettings(v.web), defaultCharset(c.WebkitURIResponseGetURI(answer)))
	}
	if isFile && status != http.StatusNoContent && status < http.StatusBadRequest {
		c.WebkitPolicyDecisionDownload(decision)
		return handled
	}
	return 0
}

var scriptURL = lazy.Regexp(`^[^?#]*\.(m?js|[jt]sx|ts)([?#]|$)`)

func (v *view) onResource(resource, request, _ ptr) ptr {
	if v.followResource(resource, request); !scriptURL().MatchString(c.WebkitURIRequestGetURI(request)) {
		return 0
	}
	v.scripts[resource] = true
	v.host.ScriptsLoading(len(v.scripts))
	notify(resource, "finished", func() {
		delete(v.scripts, resource)
		v.host.ScriptsLoading(len(v.scripts))
	})
	return 0
}

// dialogTypes is in the order of WebKitScriptDialogType.
var dialogTypes = []string{"alert", "confirm", "prompt", "beforeunload"}

func (v *view) onDialog(dialog, _, _ ptr) ptr {
	event := engine.Event{Kind: engine.Dialog, Type: dialogTypes[c.WebkitScriptDialogGetDialogType(dialog)], Text: c.WebkitScriptDialogGetMessage(dialog)}
	if event.Type == "prompt" {
		event.Default = c.WebkitScriptDialogPromptGetDefaultText(dialog)
	}
	c.WebkitScriptDialogRef(dialog)
	v.host.Prompt(event, func(answer engine.Answer) {
		switch event.Type {
		case "confirm", "beforeunload":
			c.WebkitScriptDialogConfirmSetConfirmed(dialog, answer.Accept)
		case "prompt":
			if answer.Accept {
				c.WebkitScriptDialogPromptSetText(dialog, answer.Text)
			}
		}
		c.WebkitScriptDialogClose(dialog)
		c.WebkitScriptDialogUnref(dialog)
	})
	return handled
}

func (v *view) onFileChooser(request, _, _ ptr) ptr {
	c.GObjectRef(request)
	event := engine.Event{Kind: engine.FileChooser, Multiple: c.WebkitFileChooserRequestGetSelectMultiple(request)}
	v.host.Prompt(event, func(answer engine.Answer) {
		go func() {
			copies, err := stage(v.storage.uploads, answer.Files)
			post(func() {
				defer c.GObjectUnref(request)
				if answer.Accept && err == nil {
					c.WebkitFileChooserRequestSelectFiles(request, stringArray(copies...))
				} else {
					c.WebkitFileChooserRequestCancel(request)
				}
			})
		}()
	})
	return handled
}

func (v *view) onAuthenticate(request, _, _ ptr) ptr {
	retry := c.WebkitAuthenticationRequestIsRetry(request)
	if c.WebkitAuthenticationRequestIsForProxy(request) {
		login := v.storage.proxyLogin
		password, _ := login.Password()
		authenticate(request, engine.Answer{Accept: login != nil && !retry, Username: login.Username(), Password: password})
		return handled
	}
	origin := c.WebkitAuthenticationRequestGetSecurityOrigin(request)
	defer c.WebkitSecurityOriginUnref(origin)
	event := engine.Event{Kind: engine.Authentication, URL: takeString(c.WebkitSecurityOriginToString(origin)), Retry: retry}
	// WebKitGTK cancels a waiting challenge, and its request, when a load starts or ends badly. It
	// may hear of a load's start after that load's own challenge, as they come from two processes.
	authenticate(request, v.host.Ask(event))
	return handled
}

func authenticate(request ptr, answer engine.Answer) {
	const forSession = 1
	// With no credential the load goes on, and shows the 401.
	var credential ptr
	if answer.Accept {
		credential = c.WebkitCredentialNew(answer.Username, answer.Password, forSession)
		defer c.WebkitCredentialFree(credential)
	}
	c.WebkitAuthenticationRequestAuthenticate(request, credential)
}

func (v *view) onPopup(_, _, _ ptr) ptr {
	var popup *view
	v.host.Popup(func(host *webkit.View) webkit.NativeView {
		popup = v.storage.newView(host, v.family, "related-view", v.web)
		return popup
	})
	return popup.web
}

func (v *view) onTerminated(reason, _, _ ptr) ptr {
	const outOfMemory = 1
	if int32(reason) == outOfMemory {
		v.host.Crashed("the page's web process ran out of memory")
	} else {
		v.host.Crashed("the page's web process crashed or was killed")
	}
	return 0
}
