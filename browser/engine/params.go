package engine

// StorageRef names a storage.
type StorageRef struct {
	Storage string `json:"storage"`
}

// ViewRef names a view.
type ViewRef struct {
	View string `json:"view"`
}

// StorageOptions describe a storage.
type StorageOptions struct {
	Storage string `json:"storage"`
	// Dir is where a lasting storage keeps its data; empty is throwaway. It needs [Profiles].
	Dir string `json:"dir,omitempty"`
	// DownloadDir is made when the first download needs it.
	DownloadDir string `json:"downloadDir,omitempty"`
	// Proxy is an http, https or socks5 URL. It needs [Proxy].
	Proxy             string `json:"proxy,omitempty"`
	IgnoreHTTPSErrors bool   `json:"ignoreHttpsErrors,omitempty"`
	// AllowedOrigins, unless empty, are the only origins that pages may reach. It needs [ContentRules].
	AllowedOrigins []Origin `json:"allowedOrigins,omitempty"`
	// Block lists "image", "font" or "media". It needs [ContentRules].
	Block []string `json:"block,omitempty"`
}

// Needs lists the capabilities that the options call for.
func (o StorageOptions) Needs() []Capability {
	var needs []Capability
	if o.Dir != "" {
		needs = append(needs, Profiles)
	}
	if o.Proxy != "" {
		needs = append(needs, Proxy)
	}
	if len(o.AllowedOrigins)+len(o.Block) > 0 {
		needs = append(needs, ContentRules)
	}
	return needs
}

// Cookie is one cookie. A Domain with a leading dot covers subdomains.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in Unix seconds; 0 ends with the session.
	Expires  int64 `json:"expires,omitempty"`
	HTTPOnly bool  `json:"httpOnly,omitempty"`
	Secure   bool  `json:"secure,omitempty"`
	// SameSite is "Strict", "Lax" or "None".
	SameSite string `json:"sameSite,omitempty"`
}

// CookieChange adds cookies, after removing all others if Clear is set.
type CookieChange struct {
	Storage string   `json:"storage"`
	Clear   bool     `json:"clear,omitempty"`
	Cookies []Cookie `json:"cookies,omitempty"`
}

// ViewOptions describe a view. Its popups inherit them.
type ViewOptions struct {
	View      string `json:"view"`
	Storage   string `json:"storage"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	UserAgent string `json:"userAgent,omitempty"`
	// Adopt is the ID of a [Tab] to use as it is, at its own size. It needs [Attach].
	Adopt string `json:"adopt,omitempty"`
}

// Tab is a tab that the user has open.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// Size is a view's new viewport.
type Size struct {
	View   string `json:"view"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Visibility says whether a view's window shows.
type Visibility struct {
	View    string `json:"view"`
	Visible bool   `json:"visible"`
}

// Navigation loads URL. With Blank, an empty document stands in for the response, which reaches
// an origin's site data without a request.
type Navigation struct {
	View  string `json:"view"`
	URL   string `json:"url"`
	Blank bool   `json:"blank,omitempty"`
}

// Trip moves through history: Step is -1 for back, 1 for forward and 0 to reload.
type Trip struct {
	View string `json:"view"`
	Step int    `json:"step"`
}

// Call is a message for one frame's isolated script.
type Call struct {
	View    string `json:"view"`
	Frame   string `json:"frame"`
	Message string `json:"message"`
	// EndsLoad lets the engine give up a load that would hold the message back. Most have no need to.
	EndsLoad bool `json:"endsLoad,omitempty"`
}

// Evaluation is a function body for a frame; an empty Frame is the main one.
type Evaluation struct {
	View  string `json:"view"`
	Frame string `json:"frame,omitempty"`
	Body  string `json:"body"`
}

// Capture asks for the viewport, or the whole document.
type Capture struct {
	View     string `json:"view"`
	FullPage bool   `json:"fullPage,omitempty"`
}

// Answer settles a prompt. Without Accept it dismisses it.
type Answer struct {
	View   string `json:"view"`
	Prompt int    `json:"prompt"`
	Accept bool   `json:"accept,omitempty"`
	// Text answers a prompt() dialog.
	Text string `json:"text,omitempty"`
	// Files are absolute paths for a file chooser.
	Files []string `json:"files,omitempty"`
	// Contents stand in for Files, for an engine on the network.
	Contents []File `json:"contents,omitempty"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
}

// File is a file's content, where a path would mean nothing to the other side.
type File struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}
