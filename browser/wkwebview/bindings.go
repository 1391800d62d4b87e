package wkwebview

import "github.com/webskiff/webskiff/browser/wkwebview/internal/objc"

type id = objc.ID

// api is every message that the engine sends and every C function that it calls. A test holds each
// against Apple's signatures. A private one is nil where the system lacks it.
type api struct {
	Alloc               func(id) id                                                   `objc:"NSObject +alloc anyclass"`
	Init                func(id) id                                                   `objc:"NSObject -init"`
	Retain              func(id) id                                                   `objc:"NSObject -retain"`
	Release             func(id)                                                      `objc:"NSObject -release"`
	IsKindOfClass       func(object, class id) bool                                   `objc:"NSObject -isKindOfClass:"`
	PerformOnMainThread func(target id, action objc.Selector, argument id, wait bool) `objc:"NSObject -performSelectorOnMainThread:withObject:waitUntilDone:"`

	NewString            func(string) id                                                  `objc:"NSString +stringWithUTF8String:"`
	UTF8String           func(id) string                                                  `objc:"NSString -UTF8String"`
	NewNumber            func(float64) id                                                 `objc:"NSNumber +numberWithDouble:"`
	NewArray             func() id                                                        `objc:"NSMutableArray +array"`
	AddObject            func(array, object id)                                           `objc:"NSMutableArray -addObject:"`
	Count                func(id) uint64                                                  `objc:"NSArray -count"`
	ObjectAtIndex        func(id, uint64) id                                              `objc:"NSArray -objectAtIndex:"`
	NewSet               func(object id) id                                               `objc:"NSSet +setWithObject:"`
	NewDictionary        func(object, key id) id                                          `objc:"NSDictionary +dictionaryWithObject:forKey:"`
	EmptyDictionary      func() id                                                        `objc:"NSDictionary +dictionary"`
	NewMutableDictionary func() id                                                        `objc:"NSMutableDictionary +dictionary"`
	ObjectForKey         func(dictionary, key id) id                                      `objc:"NSDictionary -objectForKey:"`
	SetObject            func(dictionary, object, key id)                                 `objc:"NSMutableDictionary -setObject:forKey:"`
	NewWeakTable         func() id                                                        `objc:"NSMapTable +strongToWeakObjectsMapTable"`
	TableGet             func(table, key id) id                                           `objc:"NSMapTable -objectForKey:"`
	TableSet             func(table, object, key id)                                      `objc:"NSMapTable -setObject:forKey:"`
	Bundle               func(path id) id                                                 `objc:"NSBundle +bundleWithPath:"`
	BundleInfo           func(bundle, key id) id                                          `objc:"NSBundle -objectForInfoDictionaryKey:"`
	InitData             func(data, base64 id, options uint64) id                         `objc:"NSData -initWithBase64EncodedString:options:"`
	Base64               func(data id, options uint64) id                                 `objc:"NSData -base64EncodedStringWithOptions:"`
	DistantPast          func() id                                                        `objc:"NSDate +distantPast"`
	UnixTime             func(id) float64                                                 `objc:"NSDate -timeIntervalSince1970"`
	InitUUID             func(uuid, text id) id                                           `objc:"NSUUID -initWithUUIDString:"`
	ErrorCode            func(id) int64                                                   `objc:"NSError -code"`
	ErrorText            func(id) id                                                      `objc:"NSError -localizedDescription"`
	ErrorInfo            func(id) id                                                      `objc:"NSError -userInfo"`
	ProcessInfo          func() id                                                        `objc:"NSProcessInfo +processInfo"`
	Uptime               func(id) float64                                                 `objc:"NSProcessInfo -systemUptime"`
	BeginActivity        func(info id, options uint64, reason id) id                      `objc:"NSProcessInfo -beginActivityWithOptions:reason:"`
	Defaults             func() id                                                        `objc:"NSUserDefaults +standardUserDefaults"`
	SetVolatileDomain    func(defaults, values, name id)                                  `objc:"NSUserDefaults -setVolatileDomain:forName:"`
	NotificationCenter   func() id                                                        `objc:"NSNotificationCenter +defaultCenter"`
	PostNotification     func(center, name, object id)                                    `objc:"NSNotificationCenter -postNotificationName:object:"`
	Observe              func(center, observer id, action objc.Selector, name, object id) `objc:"NSNotificationCenter -addObserver:selector:name:object:"`
	NotificationObject   func(id) id                                                      `objc:"NSNotification -object"`

	NewURL             func(text id, encodeInvalid bool) id           `objc:"NSURL +URLWithString:encodingInvalidCharacters:"`
	NewFileURL         func(path id) id                               `objc:"NSURL +fileURLWithPath:"`
	URLText            func(id) id                                    `objc:"NSURL -absoluteString"`
	NewRequest         func(url id) id                                `objc:"NSURLRequest +requestWithURL:"`
	RequestURL         func(id) id                                    `objc:"NSURLRequest -URL"`
	MIMEType           func(id) id                                    `objc:"NSURLResponse -MIMEType"`
	StatusCode         func(id) int64                                 `objc:"NSHTTPURLResponse -statusCode"`
	Header             func(response, name id) id                     `objc:"NSHTTPURLResponse -valueForHTTPHeaderField:"`
	ParseCookies       func(headers, url id) id                       `objc:"NSHTTPCookie +cookiesWithResponseHeaderFields:forURL:"`
	CookieName         func(id) id                                    `objc:"NSHTTPCookie -name"`
	CookieValue        func(id) id                                    `objc:"NSHTTPCookie -value"`
	CookieDomain       func(id) id                                    `objc:"NSHTTPCookie -domain"`
	CookiePath         func(id) id                                    `objc:"NSHTTPCookie -path"`
	CookieExpires      func(id) id                                    `objc:"NSHTTPCookie -expiresDate"`
	CookieSecure       func(id) bool                                  `objc:"NSHTTPCookie -isSecure"`
	CookieHTTPOnly     func(id) bool                                  `objc:"NSHTTPCookie -isHTTPOnly"`
	CookieSameSite     func(id) id                                    `objc:"NSHTTPCookie -sameSitePolicy"`
	ProtectionSpace    func(id) id                                    `objc:"NSURLAuthenticationChallenge -protectionSpace"`
	FailureCount       func(id) int64                                 `objc:"NSURLAuthenticationChallenge -previousFailureCount"`
	SpaceMethod        func(id) id                                    `objc:"NSURLProtectionSpace -authenticationMethod"`
	SpaceScheme        func(id) id                                    `objc:"NSURLProtectionSpace -protocol"`
	SpaceHost          func(id) id                                    `objc:"NSURLProtectionSpace -host"`
	SpacePort          func(id) int64                                 `objc:"NSURLProtectionSpace -port"`
	SpaceTrust         func(id) objc.Pointer                          `objc:"NSURLProtectionSpace -serverTrust"`
	TrustCredential    func(objc.Pointer) id                          `objc:"NSURLCredential +credentialForTrust:"`
	PasswordCredential func(user, password id, persistence uint64) id `objc:"NSURLCredential +credentialWithUser:password:persistence:"`

	Application           func() id                                                                   `objc:"NSApplication +sharedApplication"`
	SetActivationPolicy   func(id, int64) bool                                                        `objc:"NSApplication -setActivationPolicy:"`
	SetAppearance         func(application, appearance id)                                            `objc:"NSApplication -setAppearance:"`
	SetMainMenu           func(application, menu id)                                                  `objc:"NSApplication -setMainMenu:"`
	Activate              func(application id, ignoringOthers bool)                                   `objc:"NSApplication -activateIgnoringOtherApps:"`
	Run                   func(id)                                                                    `objc:"NSApplication -run"`
	AppearanceNamed       func(name id) id                                                            `objc:"NSAppearance +appearanceNamed:"`
	InitMenu              func(menu, title id) id                                                     `objc:"NSMenu -initWithTitle:"`
	AddMenuItem           func(menu, title id, action objc.Selector, key id) id                       `objc:"NSMenu -addItemWithTitle:action:keyEquivalent:"`
	CancelMenu            func(id)                                                                    `objc:"NSMenu -cancelTrackingWithoutAnimation"`
	SetSubmenu            func(item, menu id)                                                         `objc:"NSMenuItem -setSubmenu:"`
	Screens               func() id                                                                   `objc:"NSScreen +screens"`
	ScreenFrame           func(id) objc.Rect                                                          `objc:"NSScreen -frame"`
	InitWindow            func(window id, content objc.Rect, style, backing uint64, deferred bool) id `objc:"NSWindow -initWithContentRect:styleMask:backing:defer:"`
	SetReleasedWhenClosed func(id, bool)                                                              `objc:"NSWindow -setReleasedWhenClosed:"`
	SetAlpha              func(id, float64)                                                           `objc:"NSWindow -setAlphaValue:"`
	SetIgnoresMouse       func(id, bool)                                                              `objc:"NSWindow -setIgnoresMouseEvents:"`
	SetContentView        func(window, view id)                                                       `objc:"NSWindow -setContentView:"`
	SetContentSize        func(id, objc.Size)                                                         `objc:"NSWindow -setContentSize:"`
	SetWindowTitle        func(window, title id)                                                      `objc:"NSWindow -setTitle:"`
	SetWindowDelegate     func(window, delegate id)                                                   `objc:"NSWindow -setDelegate:"`
	MakeFirstResponder    func(window, responder id) bool                                             `objc:"NSWindow -makeFirstResponder:"`
	OrderBack             func(window, sender id)                                                     `objc:"NSWindow -orderBack:"`
	OrderFront            func(window, sender id)                                                     `objc:"NSWindow -makeKeyAndOrderFront:"`
	Center                func(id)                                                                    `objc:"NSWindow -center"`
	CloseWindow           func(id)                                                                    `objc:"NSWindow -close"`
	WindowNumber          func(id) int64                                                              `objc:"NSWindow -windowNumber"`
	IsKeyWindow           func(id) bool                                                               `objc:"NSWindow -isKeyWindow"`
	WindowScale           func(id) float64                                                            `objc:"NSWindow -backingScaleFactor"`
	PointOnScreen         func(id, objc.Point) objc.Point                                             `objc:"NSWindow -convertPointToScreen:"`
	ContentArea           func(id) objc.Rect                                                          `objc:"NSWindow -contentLayoutRect"`
	WindowFrame           func(id) objc.Rect                                                          `objc:"NSWindow -frame"`
	ViewFrame             func(id) objc.Rect                                                          `objc:"NSView -frame"`
	SetViewSize           func(id, objc.Size)                                                         `objc:"NSView -setFrameSize:"`
	CGImage               func(image id, rect objc.Pointer, context, hints id) objc.Pointer           `objc:"NSImage -CGImageForProposedRect:context:hints:"`
	InitBitmap            func(bitmap id, image objc.Pointer) id                                      `objc:"NSBitmapImageRep -initWithCGImage:"`
	EncodeBitmap          func(bitmap id, format uint64, properties id) id                            `objc:"NSBitmapImageRep -representationUsingType:properties:"`

	NewMouseEvent     func(kind uint64, at objc.Point, flags uint64, time float64, window int64, context id, number, clicks int64, pressure float32) id    `objc:"NSEvent +mouseEventWithType:location:modifierFlags:timestamp:windowNumber:context:eventNumber:clickCount:pressure:"`
	NewKeyEvent       func(kind uint64, at objc.Point, flags uint64, time float64, window int64, context, text, plainText id, repeat bool, code uint16) id `objc:"NSEvent +keyEventWithType:location:modifierFlags:timestamp:windowNumber:context:characters:charactersIgnoringModifiers:isARepeat:keyCode:"`
	EventFromCG       func(objc.Pointer) id                                                                                                                `objc:"NSEvent +eventWithCGEvent:"`
	MonitorEvents     func(mask uint64, filter func(event id) id) id                                                                                       `objc:"NSEvent +addLocalMonitorForEventsMatchingMask:handler:"`
	EventWindowNumber func(id) int64                                                                                                                       `objc:"NSEvent -windowNumber"`
	EventType         func(id) uint64                                                                                                                      `objc:"NSEvent -type"`
	EventFlags        func(id) uint64                                                                                                                      `objc:"NSEvent -modifierFlags"`
	EventText         func(id) id                                                                                                                          `objc:"NSEvent -charactersIgnoringModifiers"`
	EventInWindow     func(event, window id) id                                                                                                            `objc:"NSEvent -_eventRelativeToWindow: private"`
	MouseDown         func(view, event id)                                                                                                                 `objc:"NSResponder -mouseDown:"`
	MouseUp           func(view, event id)                                                                                                                 `objc:"NSResponder -mouseUp:"`
	MouseDragged      func(view, event id)                                                                                                                 `objc:"NSResponder -mouseDragged:"`
	MouseMoved        func(view, event id)                                                                                                                 `objc:"NSResponder -mouseMoved:"`
	RightMouseDown    func(view, event id)                                                                                                                 `objc:"NSResponder -rightMouseDown:"`
	RightMouseUp      func(view, event id)                                                                                                                 `objc:"NSResponder -rightMouseUp:"`
	RightMouseDragged func(view, event id)                                                                                                                 `objc:"NSResponder -rightMouseDragged:"`
	OtherMouseDown    func(view, event id)                                                                                                                 `objc:"NSResponder -otherMouseDown:"`
	OtherMouseUp      func(view, event id)                                                                                                                 `objc:"NSResponder -otherMouseUp:"`
	OtherMouseDragged func(view, event id)                                                                                                                 `objc:"NSResponder -otherMouseDragged:"`
	ScrollWheel       func(view, event id)                                                                                                                 `objc:"NSResponder -scrollWheel:"`
	KeyDown           func(view, event id)                                                                                                                 `objc:"NSResponder -keyDown:"`
	KeyUp             func(view, event id)                                                                                                                 `objc:"NSResponder -keyUp:"`
	FlagsChanged      func(view, event id)                                                                                                                 `objc:"NSResponder -flagsChanged:"`
	TryToPerform      func(view id, action objc.Selector, argument id) bool                                                                                `objc:"NSResponder -tryToPerform:with:"`

	ThrowawayStore        func() id                                                            `objc:"WKWebsiteDataStore +nonPersistentDataStore"`
	StoreForIdentifier    func(uuid id) id                                                     `objc:"WKWebsiteDataStore +dataStoreForIdentifier:"`
	InitStoreSettings     func(settings, directory id) id                                      `objc:"_WKWebsiteDataStoreConfiguration -initWithDirectory: private"`
	InitStore             func(store, settings id) id                                          `objc:"WKWebsiteDataStore -_initWithConfiguration: private"`
	SetProxies            func(store, proxies id)                                              `objc:"WKWebsiteDataStore -setProxyConfigurations:"`
	RemoveData            func(store, kinds, since id, done func())                            `objc:"WKWebsiteDataStore -removeDataOfTypes:modifiedSince:completionHandler:"`
	CookieStore           func(id) id                                                          `objc:"WKWebsiteDataStore -httpCookieStore"`
	AllCookies            func(store id, done func(cookies id))                                `objc:"WKHTTPCookieStore -getAllCookies:"`
	SetCookie             func(store, cookie id, done func())                                  `objc:"WKHTTPCookieStore -setCookie:completionHandler:"`
	RuleStore             func(url id) id                                                      `objc:"WKContentRuleListStore +storeWithURL:"`
	CompileRules          func(store, name, rules id, done func(list, failure id))             `objc:"WKContentRuleListStore -compileContentRuleListForIdentifier:encodedContentRuleList:completionHandler:"`
	NamedWorld            func(name id) id                                                     `objc:"WKContentWorld +worldWithName:"`
	PageWorld             func() id                                                            `objc:"WKContentWorld +pageWorld"`
	InitUserScript        func(script, source id, time int64, mainFrameOnly bool, world id) id `objc:"WKUserScript -initWithSource:injectionTime:forMainFrameOnly:inContentWorld:"`
	RemoveUserScripts     func(content id)                                                     `objc:"WKUserContentController -removeAllUserScripts"`
	AddUserScript         func(content, script id)                                             `objc:"WKUserContentController -addUserScript:"`
	AddRules              func(content, list id)                                               `objc:"WKUserContentController -addContentRuleList:"`
	AddMessageHandler     func(content, handler, world, name id)                               `objc:"WKUserContentController -addScriptMessageHandlerWithReply:contentWorld:name:"`
	SetStore              func(configuration, store id)                                        `objc:"WKWebViewConfiguration -setWebsiteDataStore:"`
	SetContent            func(configuration, content id)                                      `objc:"WKWebViewConfiguration -setUserContentController:"`
	SetProcessPool        func(configuration, pool id)                                         `objc:"WKWebViewConfiguration -setProcessPool:"`
	BehaveAsSafari        func()                                                               `objc:"WKProcessPool +_setLinkedOnOrAfterEverything private"`
	SetApplicationName    func(configuration, name id)                                         `objc:"WKWebViewConfiguration -setApplicationNameForUserAgent:"`
	Preferences           func(id) id                                                          `objc:"WKWebViewConfiguration -preferences"`
	AllowPopups           func(id, bool)                                                       `objc:"WKPreferences -setJavaScriptCanOpenWindowsAutomatically:"`
	SetTabFocusesLinks    func(id, bool)                                                       `objc:"WKPreferences -setTabFocusesLinks:"`
	SetFraudWarning       func(id, bool)                                                       `objc:"WKPreferences -setFraudulentWebsiteWarningEnabled:"`
	SetInactivePolicy     func(id, int64)                                                      `objc:"WKPreferences -setInactiveSchedulingPolicy:"`
	SetTimerThrottling    func(id, bool)                                                       `objc:"WKPreferences -_setHiddenPageDOMTimerThrottlingEnabled: private"`
	SetProcessSuppression func(id, bool)                                                       `objc:"WKPreferences -_setPageVisibilityBasedProcessSuppressionEnabled: private"`

	InitWebView           func(view id, frame objc.Rect, configuration id) id                        `objc:"WKWebView -initWithFrame:configuration:"`
	SetNavigationDelegate func(view, delegate id)                                                    `objc:"WKWebView -setNavigationDelegate:"`
	SetUIDelegate         func(view, delegate id)                                                    `objc:"WKWebView -setUIDelegate:"`
	SetViewAppearance     func(view, appearance id)                                                  `objc:"NSView -setAppearance:"`
	SetUserAgent          func(view, text id)                                                        `objc:"WKWebView -setCustomUserAgent:"`
	ViewURL               func(id) id                                                                `objc:"WKWebView -URL"`
	LoadRequest           func(view, request id) id                                                  `objc:"WKWebView -loadRequest:"`
	LoadFile              func(view, url, readable id) id                                            `objc:"WKWebView -loadFileURL:allowingReadAccessToURL:"`
	LoadHTML              func(view, html, base id) id                                               `objc:"WKWebView -loadHTMLString:baseURL:"`
	GoBack                func(id) id                                                                `objc:"WKWebView -goBack"`
	GoForward             func(id) id                                                                `objc:"WKWebView -goForward"`
	CanGoBack             func(id) bool                                                              `objc:"WKWebView -canGoBack"`
	CanGoForward          func(id) bool                                                              `objc:"WKWebView -canGoForward"`
	Reload                func(id) id                                                                `objc:"WKWebView -reload"`
	CallAsync             func(view, body, arguments, frame, world id, done func(value, failure id)) `objc:"WKWebView -callAsyncJavaScript:arguments:inFrame:inContentWorld:completionHandler:"`
	TakeSnapshot          func(view, settings id, done func(image, failure id))                      `objc:"WKWebView -takeSnapshotWithConfiguration:completionHandler:"`
	SetSnapshotWidth      func(settings, width id)                                                   `objc:"WKSnapshotConfiguration -setSnapshotWidth:"`
	CreatePDF             func(view, settings id, done func(data, failure id))                       `objc:"WKWebView -createPDFWithConfiguration:completionHandler:"`
	ClosePage             func(id)                                                                   `objc:"WKWebView -_close private"`
	KillProcess           func(id)                                                                   `objc:"WKWebView -_killWebContentProcessAndResetState private"`
	AfterPresentation     func(view id, done func())                                                 `objc:"WKWebView -_doAfterNextPresentationUpdate: private"`
	EditCommand           func(view, name, argument id, done func(bool))                             `objc:"WKWebView -_executeEditCommand:argument:completion: private"`
	SimulateMouseMove     func(view, event id)                                                       `objc:"WKWebView -_simulateMouseMove: private"`
	SetDeviceScale        func(id, float64)                                                          `objc:"WKWebView -_setOverrideDeviceScaleFactor: private"`
	SetOcclusionDetection func(id, bool)                                                             `objc:"WKWebView -_setWindowOcclusionDetectionEnabled: private"`
	SetMuted              func(id, uint64)                                                           `objc:"WKWebView -_setPageMuted: private"`
	InputContext          func(id) id                                                                `objc:"WKWebView -_web_superInputContext private"`

	MessageBody         func(id) id                 `objc:"WKScriptMessage -body"`
	MessageView         func(id) id                 `objc:"WKScriptMessage -webView"`
	MessageFrame        func(id) id                 `objc:"WKScriptMessage -frameInfo"`
	IsMainFrame         func(id) bool               `objc:"WKFrameInfo -isMainFrame"`
	ActionRequest       func(id) id                 `objc:"WKNavigationAction -request"`
	ActionFrame         func(id) id                 `objc:"WKNavigationAction -targetFrame"`
	ActionDownloads     func(id) bool               `objc:"WKNavigationAction -shouldPerformDownload"`
	Response            func(id) id                 `objc:"WKNavigationResponse -response"`
	ResponseIsMain      func(id) bool               `objc:"WKNavigationResponse -isForMainFrame"`
	ResponseCanShow     func(id) bool               `objc:"WKNavigationResponse -canShowMIMEType"`
	AllowsMultiple      func(id) bool               `objc:"WKOpenPanelParameters -allowsMultipleSelection"`
	DownloadRequest     func(id) id                 `objc:"WKDownload -originalRequest"`
	DownloadView        func(id) id                 `objc:"WKDownload -webView"`
	SetDownloadDelegate func(download, delegate id) `objc:"WKDownload -setDelegate:"`

	NewWheelEvent      func(source objc.Pointer, units, wheels uint32, vertical, horizontal, third int32) objc.Pointer `c:"CGEventCreateScrollWheelEvent2"`
	SetEventLocation   func(objc.Pointer, objc.Point)                                                                  `c:"CGEventSetLocation"`
	SetEventFlags      func(objc.Pointer, uint64)                                                                      `c:"CGEventSetFlags"`
	IsButtonDown       func(state int32, button uint32) bool                                                           `c:"CGEventSourceButtonState"`
	ReleaseCF          func(objc.Pointer)                                                                              `c:"CFRelease"`
	NewEndpoint        func(host, port string) id                                                                      `c:"nw_endpoint_create_host"`
	NewHTTPProxy       func(endpoint, tls id) id                                                                       `c:"nw_proxy_config_create_http_connect"`
	NewSOCKSProxy      func(endpoint id) id                                                                            `c:"nw_proxy_config_create_socksv5"`
	NewTLSOptions      func() id                                                                                       `c:"nw_tls_create_options"`
	SetProxyLogin      func(proxy id, user, password string)                                                           `c:"nw_proxy_config_set_username_and_password"`
	IsSecureInputOn    func() bool                                                                                     `c:"IsSecureEventInputEnabled"`
	DisableSecureInput func() int32                                                                                    `c:"DisableSecureEventInput"`
	OwnTask            func() uint32                                                                                   `c:"mach_task_self private"`
	SpecialPort        func(task uint32, which int32, port *uint32) int32                                              `c:"task_get_special_port private"`
	LookUpService      func(bootstrap uint32, name string, port *uint32) int32                                         `c:"bootstrap_look_up private"`
}

// delegate is every message that the engine's one delegate object takes.
type delegate struct {
	RunPosted         func(self, argument id)                                           `objc:"Webskiff -runPosted:"`
	MenuOpened        func(self, notification id)                                       `objc:"Webskiff -menuOpened:"`
	Message           func(self, content, message id, reply func(value, failure id))    `objc:"WKScriptMessageHandlerWithReply -userContentController:didReceiveScriptMessage:replyHandler:"`
	DecideAction      func(self, web, action id, decide func(int64))                    `objc:"WKNavigationDelegate -webView:decidePolicyForNavigationAction:decisionHandler:"`
	DecideResponse    func(self, web, response id, decide func(int64))                  `objc:"WKNavigationDelegate -webView:decidePolicyForNavigationResponse:decisionHandler:"`
	Started           func(self, web, navigation id)                                    `objc:"WKNavigationDelegate -webView:didStartProvisionalNavigation:"`
	Committed         func(self, web, navigation id)                                    `objc:"WKNavigationDelegate -webView:didCommitNavigation:"`
	Failed            func(self, web, navigation, failure id)                           `objc:"WKNavigationDelegate -webView:didFailProvisionalNavigation:withError:"`
	Challenge         func(self, web, challenge id, answer func(int64, id))             `objc:"WKNavigationDelegate -webView:didReceiveAuthenticationChallenge:completionHandler:"`
	ActionDownload    func(self, web, action, download id)                              `objc:"WKNavigationDelegate -webView:navigationAction:didBecomeDownload:"`
	ResponseDownload  func(self, web, response, download id)                            `objc:"WKNavigationDelegate -webView:navigationResponse:didBecomeDownload:"`
	Terminated        func(self, web id)                                                `objc:"WKNavigationDelegate -webViewWebContentProcessDidTerminate:"`
	Alert             func(self, web, message, frame id, done func())                   `objc:"WKUIDelegate -webView:runJavaScriptAlertPanelWithMessage:initiatedByFrame:completionHandler:"`
	Confirm           func(self, web, message, frame id, done func(bool))               `objc:"WKUIDelegate -webView:runJavaScriptConfirmPanelWithMessage:initiatedByFrame:completionHandler:"`
	Prompt            func(self, web, message, suggestion, frame id, done func(id))     `objc:"WKUIDelegate -webView:runJavaScriptTextInputPanelWithPrompt:defaultText:initiatedByFrame:completionHandler:"`
	BeforeUnload      func(self, web, message, frame id, done func(bool))               `objc:"WKUIDelegate -_webView:runBeforeUnloadConfirmPanelWithMessage:initiatedByFrame:completionHandler: private"`
	OpenPanel         func(self, web, parameters, frame id, done func(id))              `objc:"WKUIDelegate -webView:runOpenPanelWithParameters:initiatedByFrame:completionHandler:"`
	ContextMenu       func(self, web, menu, element, info id, done func(id))            `objc:"WKUIDelegate -_webView:getContextMenuFromProposedMenu:forElement:userInfo:completionHandler: private"`
	WindowFrame       func(self, web id, done func(objc.Rect))                          `objc:"WKUIDelegate -_webView:getWindowFrameWithCompletionHandler: private"`
	MediaCapture      func(self, web, origin, frame id, kind int64, decide func(int64)) `objc:"WKUIDelegate -webView:requestMediaCapturePermissionForOrigin:initiatedByFrame:type:decisionHandler:"`
	Popup             func(self, web, configuration, action, features id) id            `objc:"WKUIDelegate -webView:createWebViewWithConfiguration:forNavigationAction:windowFeatures:"`
	Closed            func(self, web id)                                                `objc:"WKUIDelegate -webViewDidClose:"`
	Destination       func(self, download, response, name id, done func(id))            `objc:"WKDownloadDelegate -download:decideDestinationUsingResponse:suggestedFilename:completionHandler:"`
	DownloadFinished  func(self, download id)                                           `objc:"WKDownloadDelegate -downloadDidFinish:"`
	DownloadChallenge func(self, download, challenge id, answer func(int64, id))        `objc:"WKDownloadDelegate -download:didReceiveAuthenticationChallenge:completionHandler:"`
	DownloadFailed    func(self, download, failure, resume id)                          `objc:"WKDownloadDelegate -download:didFailWithError:resumeData:"`
	WindowShouldClose func(self, window id) bool                                        `objc:"NSWindowDelegate -windowShouldClose:"`
}

// keyKeeper is what a subclass of the delegate adds. WebKit turns to the keychain only where the
// method is missing altogether.
type keyKeeper struct {
	MasterKey func(self, web id) id `objc:"WKNavigationDelegate -_webCryptoMasterKeyForWebView: private"`
}

// hiddenWindow is what the invisible window overrides.
type hiddenWindow struct {
	IsVisible   func(self id) bool                  `objc:"NSWindow -isVisible"`
	IsKey       func(self id) bool                  `objc:"NSWindow -isKeyWindow"`
	Screen      func(self id) id                    `objc:"NSWindow -screen"`
	NoResponder func(self id, action objc.Selector) `objc:"NSResponder -noResponderFor:"`
}
