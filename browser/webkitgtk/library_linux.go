package webkitgtk

import (
	"reflect"
	"regexp"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/webskiff/webskiff/internal/lazy"
)

// ptr is the address of something that C owns.
type ptr = uintptr

// c holds the C functions that the engine calls. A field's name in snake case is its symbol.
var c struct {
	GBytesNew               func(data string, size int) ptr
	GBytesUnref             func(ptr)
	GDateTimeNewFromUnixUtc func(int64) ptr
	GDateTimeToUnix         func(ptr) int64
	GDateTimeUnref          func(ptr)
	GErrorFree              func(*gError)
	GFree                   func(unsafe.Pointer)
	GGetMonotonicTime       func() int64
	GIdleAddFull            func(priority int32, callback, data, destroy ptr) uint32
	GListFree               func(*gList)
	GObjectRef              func(ptr) ptr
	GObjectUnref            func(ptr)
	GSignalConnectData      func(instance ptr, signal string, callback, data, destroy ptr, flags uint32) uint64

	// These two are variadic. On Linux, integers and pointers travel the same way regardless.
	GObjectNew func(kind ptr, name1 string, value1 ptr, name2 string, value2 ptr, end ptr) ptr
	GObjectSet func(object ptr, name string, value int, end ptr)

	CairoImageSurfaceGetData   func(ptr) *byte
	CairoImageSurfaceGetHeight func(ptr) int32
	CairoImageSurfaceGetStride func(ptr) int32
	CairoImageSurfaceGetWidth  func(ptr) int32
	CairoSurfaceDestroy        func(ptr)

	GdkDeviceWarp            func(device, screen ptr, x, y int32)
	GdkDisplayGetDefault     func() ptr
	GdkDisplayGetDefaultSeat func(ptr) ptr
	GdkEventFree             func(unsafe.Pointer)
	GdkEventNew              func(kind int32) unsafe.Pointer
	GdkEventSetDevice        func(event unsafe.Pointer, device ptr)
	GdkScreenGetDefault      func() ptr
	GdkSeatGetKeyboard       func(ptr) ptr
	GdkSeatGetPointer        func(ptr) ptr
	GdkWindowFreezeUpdates   func(ptr)

	GtkContainerAdd         func(container, child ptr)
	GtkInitCheck            func(argc, argv ptr) bool
	GtkMain                 func()
	GtkMainDoEvent          func(unsafe.Pointer)
	GtkPrintSettingsNew     func() ptr
	GtkPrintSettingsSet     func(settings ptr, key, value string)
	GtkSettingsGetDefault   func() ptr
	GtkWidgetDestroy        func(ptr)
	GtkWidgetGetWindow      func(ptr) ptr
	GtkWidgetGrabFocus      func(ptr)
	GtkWidgetShowAll        func(ptr)
	GtkWindowNew            func(kind int32) ptr
	GtkWindowResize         func(window ptr, width, height int32)
	GtkWindowSetDefaultSize func(window ptr, width, height int32)

	JscValueToString func(ptr) *byte

	SoupCookieFree              func(ptr)
	SoupCookieGetDomain         func(ptr) string
	SoupCookieGetExpires        func(ptr) ptr
	SoupCookieGetHTTPOnly       func(ptr) bool
	SoupCookieGetName           func(ptr) string
	SoupCookieGetPath           func(ptr) string
	SoupCookieGetSameSitePolicy func(ptr) int32
	SoupCookieGetSecure         func(ptr) bool
	SoupCookieGetValue          func(ptr) string
	SoupCookieNew               func(name, value, domain, path string, maxAge int32) ptr
	SoupCookieSetExpires        func(cookie, when ptr)
	SoupCookieSetHTTPOnly       func(ptr, bool)
	SoupCookieSetSameSitePolicy func(ptr, int32)
	SoupCookieSetSecure         func(ptr, bool)

	SoupMessageHeadersIterInit func(iterator *[3]ptr, headers ptr)
	SoupMessageHeadersIterNext func(iterator *[3]ptr, name, value **byte) bool

	WebkitURIRequestGetHTTPHeaders       func(ptr) ptr
	WebkitURIRequestGetHTTPMethod        func(ptr) string
	WebkitURIResponseGetHTTPHeaders      func(ptr) ptr
	WebkitUserContentManagerRemoveScript func(manager, script ptr)
	WebkitUserScriptUnref                func(ptr)
	WebkitWebResourceGetResponse         func(ptr) ptr

	WebkitAuthenticationRequestAuthenticate      func(request, credential ptr)
	WebkitAuthenticationRequestGetSecurityOrigin func(ptr) ptr
	WebkitAuthenticationRequestIsForProxy        func(ptr) bool
	WebkitAuthenticationRequestIsRetry           func(ptr) bool
	WebkitColorChooserRequestCancel              func(ptr)
	WebkitCookieManagerAddCookie                 func(manager, cookie, cancellable, callback, data ptr)
	WebkitCookieManagerAddCookieFinish           func(manager, result ptr, failure **gError) ptr
	WebkitCookieManagerGetAllCookies             func(manager, cancellable, callback, data ptr)
	WebkitCookieManagerGetAllCookiesFinish       func(manager, result ptr, failure **gError) *gList
	WebkitCookieManagerSetAcceptPolicy           func(ptr, int32)
	WebkitCookieManagerSetPersistentStorage      func(manager ptr, path string, format int32)
	WebkitCredentialFree                         func(ptr)
	WebkitCredentialNew                          func(username, password string, persistence int32) ptr
	WebkitDownloadCancel                         func(ptr)
	WebkitDownloadGetRequest                     func(ptr) ptr
	WebkitDownloadGetWebView                     func(ptr) ptr
	WebkitDownloadSetDestination                 func(ptr, string)
	WebkitFileChooserRequestCancel               func(ptr)
	WebkitFileChooserRequestGetSelectMultiple    func(ptr) bool
	WebkitFileChooserRequestSelectFiles          func(ptr, []*byte)
	WebkitNetworkProxySettingsAddProxyForScheme  func(settings ptr, scheme, url string)
	WebkitNetworkProxySettingsFree               func(ptr)
	WebkitNetworkProxySettingsNew                func(url string, ignored []*byte) ptr
	WebkitOptionMenuClose                        func(ptr)
	WebkitPolicyDecisionDownload                 func(ptr)
	WebkitPrintOperationNew                      func(ptr) ptr
	WebkitPrintOperationPrint                    func(ptr)
	WebkitPrintOperationSetPrintSettings         func(operation, settings ptr)

	WebkitResponsePolicyDecisionGetResponse             func(ptr) ptr
	WebkitResponsePolicyDecisionIsMainFrameMainResource func(ptr) bool
	WebkitResponsePolicyDecisionIsMimeTypeSupported     func(ptr) bool

	WebkitScriptDialogClose                    func(ptr)
	WebkitScriptDialogConfirmSetConfirmed      func(ptr, bool)
	WebkitScriptDialogGetDialogType            func(ptr) int32
	WebkitScriptDialogGetMessage               func(ptr) string
	WebkitScriptDialogPromptGetDefaultText     func(ptr) string
	WebkitScriptDialogPromptSetText            func(ptr, string)
	WebkitScriptDialogRef                      func(ptr) ptr
	WebkitScriptDialogUnref                    func(ptr)
	WebkitScriptMessageReplyRef                func(ptr) ptr
	WebkitScriptMessageReplyReturnErrorMessage func(reply ptr, text string)
	WebkitScriptMessageReplyUnref              func(ptr)
	WebkitSecurityOriginToString               func(ptr) *byte
	WebkitSecurityOriginUnref                  func(ptr)
	WebkitSettingsSetDefaultCharset            func(ptr, string)
	WebkitSettingsSetUserAgent                 func(ptr, string)
	WebkitURIRequestGetURI                     func(ptr) string
	WebkitURIResponseGetMimeType               func(ptr) string
	WebkitURIResponseGetURI                    func(ptr) string
	WebkitURIResponseGetStatusCode             func(ptr) uint32

	WebkitUserContentFilterStoreNew                               func(dir string) ptr
	WebkitUserContentFilterStoreSave                              func(store ptr, name string, source, cancellable, callback, data ptr)
	WebkitUserContentFilterStoreSaveFinish                        func(store, result ptr, failure **gError) ptr
	WebkitUserContentFilterUnref                                  func(ptr)
	WebkitUserContentManagerAddFilter                             func(manager, filter ptr)
	WebkitUserContentManagerAddScript                             func(manager, script ptr)
	WebkitUserContentManagerNew                                   func() ptr
	WebkitUserContentManagerRegisterScriptMessageHandlerWithReply func(manager ptr, name, world string) bool
	WebkitUserScriptNew                                           func(source string, frames, time int32, allow, block ptr) ptr
	WebkitUserScriptNewForWorld                                   func(source string, frames, time int32, world string, allow, block ptr) ptr

	WebkitWebContextAddPathToSandbox          func(context ptr, path string, readOnly bool)
	WebkitWebContextNewWithWebsiteDataManager func(ptr) ptr
	WebkitWebContextSetPreferredLanguages     func(ptr, []*byte)
	WebkitWebContextSetSandboxEnabled         func(ptr, bool)

	WebkitWebViewCallAsyncJavascriptFunction       func(view ptr, body string, length int, arguments ptr, world *byte, source, cancellable, callback, data ptr)
	WebkitWebViewCallAsyncJavascriptFunctionFinish func(view, result ptr, failure **gError) ptr
	WebkitWebViewCanGoBack                         func(ptr) bool
	WebkitWebViewCanGoForward                      func(ptr) bool
	WebkitWebViewExecuteEditingCommandWithArgument func(view ptr, command, argument string)
	WebkitWebViewGetSettings                       func(ptr) ptr
	WebkitWebViewGetSnapshot                       func(view ptr, region, options int32, cancellable, callback, data ptr)
	WebkitWebViewGetSnapshotFinish                 func(view, result ptr, failure **gError) ptr
	WebkitWebViewGetType                           func() ptr
	WebkitWebViewGetURI                            func(ptr) string
	WebkitWebViewGoBack                            func(ptr)
	WebkitWebViewGoForward                         func(ptr)
	WebkitWebViewLoadHTML                          func(view ptr, html, base string)
	WebkitWebViewLoadURI                           func(ptr, string)
	WebkitWebViewReload                            func(ptr)
	WebkitWebViewTerminateWebProcess               func(ptr)

	WebkitWebsiteDataManagerClear                   func(manager ptr, kinds uint32, span int64, cancellable, callback, data ptr)
	WebkitWebsiteDataManagerClearFinish             func(manager, result ptr, failure **gError) ptr
	WebkitWebsiteDataManagerGetCookieManager        func(ptr) ptr
	WebkitWebsiteDataManagerNew                     func(name1, value1, name2, value2, name3, value3 string, end ptr) ptr
	WebkitWebsiteDataManagerNewEphemeral            func() ptr
	WebkitWebsiteDataManagerSetNetworkProxySettings func(manager ptr, mode int32, settings ptr)
	WebkitWebsiteDataManagerSetTLSErrorsPolicy      func(ptr, int32)
}

var wordBreaks = []func() *regexp.Regexp{lazy.Regexp(`([A-Z])([A-Z][a-z])`), lazy.Regexp(`([a-z])([A-Z])`)}

// loadLibrary binds every function, so that an old WebKit is named at the start. GTK, GLib, cairo
// and libsoup come in as its dependencies.
func loadLibrary(name string) error {
	library, err := purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return missingLibrary(err.Error())
	}
	for field, function := range reflect.ValueOf(&c).Elem().Fields() {
		symbol := field.Name
		for _, wordBreak := range wordBreaks {
			symbol = wordBreak().ReplaceAllString(symbol, "${1}_$2")
		}
		address, err := purego.Dlsym(library, strings.ToLower(symbol))
		if err != nil {
			return missingLibrary(err.Error())
		}
		purego.RegisterFunc(function.Addr().Interface(), address)
	}
	return nil
}
