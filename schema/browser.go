package schema

import "encoding/json"

// OpenParams say what to load, and where. All but url, browser, width, height, waitResources,
// brief, forModel and timeoutMs apply to a new browser only.
type OpenParams struct {
	// An address, a bare domain, or the path of a local file. Left out, the page is blank.
	URL string `json:"url,omitempty" webskiff:"address"`
	// Load in this browser instead of a new one.
	Browser string `json:"browser,omitempty"`
	// Keep cookies and site data under this name. Left out, they are thrown away.
	Profile string `json:"profile,omitempty"`
	// Throw cookies and site data away, also on the command line, which otherwise keeps them.
	Private bool `json:"private,omitempty"`
	// Work in the one tab of the user's browser whose address or title holds this text, without
	// loading it again. It needs an attached engine.
	Adopt string `json:"adopt,omitempty"`
	EngineChoice
	// Use this browser's storage.
	ShareWith string `json:"shareWith,omitempty"`
	// The viewport's width; 1280 by default.
	Width int `json:"width,omitempty" jsonschema:"minimum=100,maximum=8000"`
	// The viewport's height; 720 by default.
	Height int `json:"height,omitempty" jsonschema:"minimum=100,maximum=8000"`
	// Also wait for images, styles and fonts. Running out of time is then no failure.
	WaitResources bool `json:"waitResources,omitempty"`
	// Give this and every later outcome of the browser a brief: plain text, for a model to read.
	Brief bool `json:"brief,omitempty"`
	// Give this one result its brief and its words.
	ForModel bool `json:"forModel,omitempty"`
	// How long the load may take; 15 s by default.
	TimeoutMs int    `json:"timeoutMs,omitempty" jsonschema:"minimum=0,maximum=3600000"`
	UserAgent string `json:"userAgent,omitempty"`
	StorageSettings
	// Cookies and local storage to start with.
	StorageState *StorageState `json:"storageState,omitempty"`
	// The answer to HTTP authentication.
	Credentials *Credentials `json:"credentials,omitempty"`
}

// EngineChoice names another engine than the server's own. A network client may not.
type EngineChoice struct {
	// auto, wkwebview, webkitgtk, chrome, exec:COMMAND or a ws:// URL.
	Engine string `json:"engine,omitempty" webskiff:"local"`
	// The engine's own settings.
	EngineOptions map[string]string `json:"engineOptions,omitempty" webskiff:"local"`
}

// StorageSettings are a browser's own, whoever shares its cookies. With shareWith, those left out are
// the other browser's, but for ignoreHttpsErrors.
type StorageSettings struct {
	// A language tag, such as de-DE.
	Locale      string `json:"locale,omitempty"`
	ColorScheme string `json:"colorScheme,omitempty" jsonschema:"enum=light,enum=dark"`
	// An http, https or socks5 URL.
	Proxy             string `json:"proxy,omitempty"`
	IgnoreHTTPSErrors bool   `json:"ignoreHttpsErrors,omitempty"`
	// Kinds of resource not to load.
	Block []string `json:"block,omitempty" jsonschema:"enum=images,enum=fonts,enum=media"`
	// The only origins that pages may reach, by any means: https://example.com, example.com,
	// *.example.com (subdomains only) or localhost:* (any port).
	AllowedOrigins []string `json:"allowedOrigins,omitempty" jsonschema:"minItems=1"`
	// Where downloads are saved; by default "downloads" in the state folder.
	DownloadDir string `json:"downloadDir,omitempty" webskiff:"local"`
}

// Credentials answer HTTP Basic or Digest authentication.
type Credentials struct {
	Username string `json:"username"`
	Password string `json:"password"`
	// The only origin that gets them; by default that of the URL being opened.
	Origin string `json:"origin,omitempty"`
}

// Place says which browser answered, and where it is.
type Place struct {
	Browser string `json:"browser" webskiff:"verbatim"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	// The browser had been closed, and was opened again from what was saved. Older numbers are stale.
	Resumed bool `json:"resumed,omitempty"`
}

// Opened is a loaded page.
type Opened struct {
	Place
	// The HTTP status. A 404 or a 500 is a page like any other.
	Status int `json:"status,omitempty"`
	// The page was still loading when the call returned.
	Pending  bool      `json:"pending,omitempty"`
	Dialog   *Dialog   `json:"dialog,omitempty"`
	Download *Download `json:"download,omitempty"`
	// Every file that the load saved, and any that arrived since the last reply.
	Downloads []Download `json:"downloads,omitempty"`
	// What the page asked of the browser as it loaded, such as to print.
	Message string `json:"message,omitempty"`
	// The browser is the user's own, with the user's cookies and logins.
	UserStorage bool `json:"userStorage,omitempty"`
	// Input in this browser is made by script, and a page may ignore it.
	ScriptedInput bool `json:"scriptedInput,omitempty"`
	// Script errors and failed requests during the load.
	Errors []string `json:"errors,omitempty"`
	// In a brief browser, all of this as plain text, with a first look at the page.
	Brief string `json:"brief,omitempty" webskiff:"verbatim"`
	Words *Words `json:"words,omitempty"`
}

// BrowserListing lists browsers, oldest first.
type BrowserListing struct {
	Browsers []BrowserInfo `json:"browsers"`
}

// BrowserInfo describes a browser as of its last call.
type BrowserInfo struct {
	Browser string `json:"browser" webskiff:"verbatim"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Size
	Profile string `json:"profile,omitempty"`
	// The browser whose page opened this one.
	Opener string `json:"opener,omitempty"`
	// It is not running, and resumes on its next call.
	Saved bool `json:"saved,omitempty"`
	// A person can see it, through browser.show.
	Shown bool `json:"shown,omitempty"`
}

// TabListing lists the user's tabs that are not adopted yet.
type TabListing struct {
	Tabs []Tab `json:"tabs"`
}

// Tab is a tab of the user's own browser.
type Tab struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// ShowParams say how to show a browser.
type ShowParams struct {
	Call
	// Use the loopback page even where the engine has a window.
	Web bool `json:"web,omitempty"`
	// The loopback page's port; by default any free one.
	Port int `json:"port,omitempty" jsonschema:"minimum=0,maximum=65535"`
	// What the person should do. It hands the browser over: actions are refused until they press Done.
	Ask string `json:"ask,omitempty" jsonschema:"maxLength=2000"`
	// Return when the person presses Done, with what has changed. The timeout is then 10 minutes by default.
	Wait bool `json:"wait,omitempty"`
}

// Showing says where a person can see the browser.
type Showing struct {
	Browser string `json:"browser" webskiff:"verbatim"`
	// It is in a window of the desktop.
	Window bool `json:"window,omitempty"`
	// The loopback page. Whoever has this address controls the browser.
	LiveURL string `json:"liveUrl,omitempty" webskiff:"verbatim"`
	// The person has pressed Done. Only a wait has this and what follows.
	Done  bool   `json:"done,omitempty"`
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
	// The outline's lines that went (-) and came (+). After a navigation, the start of the new page.
	Diff string `json:"diff,omitempty" webskiff:"verbatim"`
	// The newest tab that was opened meanwhile, and is still open.
	Opened string  `json:"opened,omitempty" webskiff:"verbatim"`
	Dialog *Dialog `json:"dialog,omitempty"`
}

// Size is a viewport, in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// After browser.resize, what page.layout would say, if there are faults.
	Layout string `json:"layout,omitempty" webskiff:"verbatim"`
}

// ResizeParams give a new size. A side that is left out goes back to its default.
type ResizeParams struct {
	Call
	Width  int `json:"width,omitempty" jsonschema:"minimum=100,maximum=8000"`
	Height int `json:"height,omitempty" jsonschema:"minimum=100,maximum=8000"`
}

// Cookie is a cookie, as Playwright writes it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// A leading dot covers subdomains. When setting, it is the page's host by default.
	Domain string `json:"domain,omitempty"`
	Path   string `json:"path,omitempty"`
	// Unix seconds, or -1 for a cookie that ends with the session.
	Expires  float64 `json:"expires" jsonschema:"optional"`
	HTTPOnly bool    `json:"httpOnly" jsonschema:"optional"`
	Secure   bool    `json:"secure" jsonschema:"optional"`
	SameSite string  `json:"sameSite,omitempty" jsonschema:"enum=Strict,enum=Lax,enum=None"`
	// Playwright's. It is accepted, and the cookie is set without a partition.
	PartitionKey string `json:"partitionKey,omitempty"`
	// Playwright's. It is accepted and ignored.
	CrossSiteAncestor bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

// CookiesParams change cookies before they are listed.
type CookiesParams struct {
	Call
	// Remove every cookie first.
	Clear bool     `json:"clear,omitempty"`
	Set   []Cookie `json:"set,omitempty"`
}

// CookieList lists cookies.
type CookieList struct {
	Cookies []Cookie `json:"cookies" webskiff:"verbatim"`
}

// StorageState is Playwright's storage-state JSON.
type StorageState struct {
	Cookies []Cookie        `json:"cookies" jsonschema:"optional" webskiff:"verbatim"`
	Origins []OriginStorage `json:"origins" jsonschema:"optional" webskiff:"verbatim"`
	// Playwright's passkeys. They are left out, with a warning.
	Credentials []json.RawMessage `json:"credentials,omitempty"`
	// What an export had to leave out. An import ignores it.
	Errors []string `json:"errors,omitempty"`
}

// StorageStateParams say what to export besides cookies and local storage.
type StorageStateParams struct {
	Call
	// Include IndexedDB, where some sites keep their login.
	IndexedDB bool `json:"indexedDB,omitempty"`
	// Include the session storage of the page and its frames.
	SessionStorage bool `json:"sessionStorage,omitempty"`
}

// OriginStorage is one origin's local storage.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
	// Not Playwright's. It goes to the documents of the load that browser.open starts.
	SessionStorage []StorageItem `json:"sessionStorage,omitempty"`
	// The origin's databases, in Playwright's form.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
	// Playwright's copy of the origin's private files. It is left out, with a warning.
	OPFS []json.RawMessage `json:"opfs,omitempty"`
}

// StorageItem is one entry of local storage.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
