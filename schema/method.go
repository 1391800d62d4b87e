// Package schema declares webskiff's wire types and methods, once. Dispatch, validation, the SDK's
// types, the CLI, the MCP tools and docs/protocol.md all derive from these declarations.
package schema

import (
	"encoding/json"
	"reflect"
)

//go:generate go run ./generate

// Protocol is the version of the wire. It changes only when an older client would break.
const Protocol = 1

// Method describes one JSON-RPC method.
type Method struct {
	Name, Doc      string
	Params, Result reflect.Type
	// MCP and Agent are the tools that those two make of it, or nil where it is not offered.
	MCP, Agent *Tool

	traits     Trait
	positional string
}

// Typed is a method with its parameter and result types, so that the compiler checks its callers.
type Typed[P, R any] struct{ *Method }

var declared []*Method

func declare[P, R any](name, doc string, facts ...fact) Typed[P, R] {
	method := &Method{Name: name, Doc: doc, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R]()}
	for _, each := range facts {
		each.addTo(method)
	}
	declared = append(declared, method)
	return Typed[P, R]{method}
}

// Methods lists every method, in the order of the reference.
func Methods() []*Method { return append([]*Method(nil), declared...) }

// The methods of the protocol. Each has its name, its description and what is true of it (traits.go).
var (
	Initialize = declare[None, ServerInfo]("initialize", "Says which version and engine are serving. No other call needs it first.", ReadOnly)

	BrowserOpen = declare[OpenParams, Opened]("browser.open", "Loads a URL in a new browser, or in an existing one, and waits for the page to settle.",
		action, positional("url"),
		mcpTool{params: "url browser", doc: "Loads a URL and returns its outline. Without browser, it opens a new one, which shares the logins of the last."},
		agentTool{name: "open", params: "url", doc: "Goes to an address."})
	BrowserList   = declare[None, BrowserListing]("browser.list", "Lists the browsers.", ReadOnly)
	BrowserRemove = declare[BrowserRef, None]("browser.remove", "Closes a browser. Its pending calls end as cancelled.",
		Incidental, mcpTool{}, agentTool{name: "close_tab", doc: "Closes a popup."})
	BrowserResize  = declare[ResizeParams, Size]("browser.resize", "Sets the viewport's size.", Journaled|Incidental|Disturbs)
	BrowserShow    = declare[ShowParams, Showing]("browser.show", "Lets a person watch the browser and take over, in a window or on a loopback page.", LocalOnly, mcpTool{params: "ask wait"})
	BrowserHide    = declare[Call, Place]("browser.hide", "Ends what browser.show began. The page stays as the person left it.")
	BrowserTabs    = declare[EngineChoice, TabListing]("browser.tabs", "Lists the tabs of the user's own browser, which browser.open can adopt.", ReadOnly)
	BrowserJournal = declare[JournalParams, Journal]("browser.journal", "Lists the successful actions of a browser and its popups.")
	BrowserScript  = declare[ScriptParams, Program]("browser.script", "Writes a browser's journal as a program on the SDK.", ReadOnly)

	Browse = declare[BrowseParams, Browsed]("browse", "Opens a URL in a fresh browser, does one thing there, and closes it.",
		mcpTool{name: "web_browse", params: "url action selector text script"})

	PageLook = declare[LookParams, Look]("page.look", "Reads the page as an outline, with each action's number in square brackets.",
		ReadOnly, mcpTool{params: "find within offset links"}, agentTool{params: "find within offset links", doc: "Reads the page, or the lines with some text."})
	PageSnapshot = declare[SnapshotParams, Snapshot]("page.snapshot", "Reads the page as data: Markdown text, actions and resources.", ReadOnly)
	PageText     = declare[ContentParams, Content]("page.text", "Reads the page's rendered text, with no marks.", ReadOnly)
	PageHTML     = declare[ContentParams, Content]("page.html", "Reads the document's present HTML, without password values.", ReadOnly)
	PageExtract  = declare[ExtractParams, Extracted]("page.extract", "Reads a table, a grid or a repeated list as rows, and says whether it has them all.",
		mcpTool{params: "target all next maxRows"}, agentTool{params: "target all next", doc: "Reads a table or list. all scrolls through it; next is its pager."})
	PageConsole  = declare[ConsoleParams, Console]("page.console", "Lists the latest console messages and uncaught errors.")
	PageDescribe = declare[DescribeParams, Description]("page.describe", "Says what a target is, and how a script can name it.", ReadOnly)

	PageClick = declare[ClickParams, Outcome]("page.click", "Clicks a target with the mouse, once it is still and clear.",
		action, positional("target"), mcpTool{params: "target checked button count"}, agentTool{params: "target checked count", doc: "checked sets a toggle. count 2 double-clicks."})
	PageHover = declare[TargetParams, Outcome]("page.hover", "Moves the mouse over a target.",
		action|Incidental, positional("target"), mcpTool{params: "target"}, agentTool{params: "target", doc: "Points at a target."})
	PageSubmit = declare[TargetParams, Outcome]("page.submit", "Sends the form that holds a target, by its submit button if it has one.",
		action, positional("target"))
	PageMouse = declare[MouseParams, Outcome]("page.mouse", "Presses, moves or releases the mouse at a point.",
		action, positional("action x y"))
	PageType = declare[TypeParams, Outcome]("page.type", "Types into a field key by key, replacing its text, and reads the value back. With no target, it types at the caret.",
		action|TypesText, positional("target text"), mcpTool{params: "target text"}, agentTool{params: "target text", doc: "Types keys, replacing the text. With no target, at the caret."})
	PageFill = declare[FillParams, Outcome]("page.fill", "Sets a field at once: text, the option of a select or combobox, a date, a time, a colour or a slider.",
		action|TypesText, positional("target text"), mcpTool{params: "target text append"}, agentTool{params: "target text append", doc: "Sets a field: text, an option, an ISO date."})
	PageFillForm = declare[FillFormParams, Outcome]("page.fillForm", "Sets several fields, and may send their form. It stops at the first refusal, and says which were set.",
		action, positional("fields"), mcpTool{name: "fill_form", params: "fields submit"}, agentTool{name: "fill_form", params: "fields submit", doc: "Sets several fields. A toggle takes true or false."})
	PageKey = declare[KeyParams, Outcome]("page.key", "Presses a key or a chord.",
		action, positional("key"), mcpTool{params: "key"}, agentTool{params: "key", doc: "Presses Enter, Control+a and so on."})
	PageScroll = declare[ScrollParams, Outcome]("page.scroll", "Turns the wheel over the page or a target. With no deltas, brings the target into view.",
		action|Incidental, mcpTool{params: "target deltaX deltaY"}, agentTool{params: "target deltaY", doc: "Scrolls by pixels."})
	PageDrag = declare[DragParams, Outcome]("page.drag", "Drags a target onto another, or by an offset.",
		action, positional("target to"), mcpTool{params: "target to deltaX deltaY"}, agentTool{params: "target to deltaX deltaY", doc: "Drags and drops."})
	PageUpload = declare[UploadParams, Outcome]("page.upload", "Gives files to a file field, a button that opens a chooser, or a drop zone.",
		action, positional("target files"), mcpTool{params: "target files"}, agentTool{params: "target files", doc: "Gives files to a field or a button."})
	PageDialog = declare[DialogParams, Outcome]("page.dialog", "Answers the open alert, confirm, prompt or leave-page dialog.",
		action, positional("accept"), mcpTool{params: "accept text"}, agentTool{params: "accept text", doc: "Answers an alert, confirm or prompt."})
	PageWait = declare[WaitParams, Outcome]("page.wait", "Waits for one condition, or with none for what the last action left pending. Running out of time is a refusal.",
		ReadOnly|Journaled|Incidental, mcpTool{params: "text url gone timeoutMs"}, agentTool{params: "text gone", doc: "Waits for text, or for pending work."})
	PageCheckpoint = declare[CheckpointParams, Outcome]("page.checkpoint", "Waits for a named condition, which 'webskiff verify' counts.",
		ReadOnly|Journaled, positional("name"))

	PageBack = declare[Call, Outcome]("page.back", "Goes back one page.",
		action, mcpTool{}, agentTool{doc: "Goes back."})
	PageForward = declare[Call, Outcome]("page.forward", "Goes forward one page.", action)
	PageReload  = declare[Call, Outcome]("page.reload", "Reloads the page. This also revives one that crashed or hangs.", action)

	PageEval = declare[EvalParams, Evaluated]("page.eval", "Runs JavaScript in the page's own world, and awaits a promise.",
		Verbatim, mcpTool{params: "script"})
	PageScreenshot = declare[ScreenshotParams, File]("page.screenshot", "Captures the viewport, the whole page or one target, at one pixel per CSS pixel.",
		ReadOnly, mcpTool{params: "fullPage annotate"}, agentTool{doc: "Shows the viewport, with the actions' numbers drawn on."})
	PagePDF = declare[PDFParams, File]("page.pdf", "Prints the page to a PDF.", ReadOnly)

	PageCookies     = declare[CookiesParams, CookieList]("page.cookies", "Lists the cookies of the browser's storage, after clearing or setting some if asked.")
	PageExportState = declare[StorageStateParams, StorageState]("page.storageState", "Exports cookies and local storage as Playwright's storage-state JSON.", ReadOnly)
	// PageStorageState is PageExportState with no options.
	PageStorageState = Typed[Call, StorageState](PageExportState)

	PageNetwork = declare[NetworkParams, Network]("page.network", "Lists the requests of the page and its frames, or gives one with its headers and bodies.",
		Rare, mcpTool{params: "find failed request all clear"})
	PageRoute = declare[RouteParams, Routes]("page.route", "Answers, fails or delays matching requests without the server. It lasts across loads.",
		Journaled|Incidental|Rare|Disturbs, positional("url"), mcpTool{params: "url method fulfill abort delayMs remove"})
	PageEmulate = declare[EmulateParams, Emulated]("page.emulate", "Changes an open browser's device, colour scheme, time zone, position, permissions or network, or gives it passkeys.",
		Journaled|Incidental|Rare|Disturbs, mcpTool{params: "device colorScheme reducedMotion offline timezone geolocation permissions headers headerOrigins passkeys reset"})
	PageLayout = declare[Call, Layout]("page.layout", "Says what overflows the viewport sideways, and which controls are cut off or covered.",
		ReadOnly|Rare, mcpTool{})
	PageDownloads = declare[Call, DownloadList]("page.downloads", "Lists the files that the browser has saved, or is saving.", ReadOnly|Rare, mcpTool{})

	AgentRun = declare[RunParams, RunResult]("agent.run", "Gives a task to a model, and returns its answer with evidence that code has checked.",
		mcpTool{name: "run_task", params: "task start output limits"})

	DaemonStatus = declare[None, DaemonInfo]("daemon.status", "Describes the command line's daemon. No other server has this method.", ReadOnly)
	DaemonStop   = declare[None, None]("daemon.stop", "Ends the command line's daemon. Its browsers resume on their next call.")
)

var callbacks []*Method

func callback[P, R any](name, doc string) Typed[P, R] {
	method := &Method{Name: name, Doc: doc, Params: reflect.TypeFor[P](), Result: reflect.TypeFor[R]()}
	callbacks = append(callbacks, method)
	return Typed[P, R]{method}
}

// Callbacks lists the methods that the server calls on its client, during agent.run.
func Callbacks() []*Method { return append([]*Method(nil), callbacks...) }

// The methods that a client answers.
var (
	OnEvent   = callback[RunEvent, json.RawMessage]("agent.event", "Takes news of the run.")
	OnFrame   = callback[File, json.RawMessage]("agent.frame", "Takes a JPEG of the page, after a step that changed it.")
	OnUntil   = callback[Address, json.RawMessage]("agent.until", "Judges the final address. Anything but true prevents the status complete.")
	OnConfirm = callback[Proposal, json.RawMessage]("agent.confirm", "Allows an irreversible action, with true.")
	OnSecret  = callback[SecretRequest, string]("agent.secret", "Gives a secret's value, each time that it is typed.")
	OnTool    = callback[ToolCall, json.RawMessage]("agent.tool", "Runs one of the client's own tools.")
	OnModel   = callback[ModelRequest, ModelReply]("agent.model", "Is the model, when model is function.")
)

// None is an empty object.
type None struct{}

// BrowserRef names a browser.
type BrowserRef struct {
	// The browser's id.
	Browser string `json:"browser"`
}

// Call holds what every page method takes.
type Call struct {
	// The browser's id.
	Browser string `json:"browser"`
	// How long the call may take: by default 5 s, or 15 s for a navigation.
	TimeoutMs int `json:"timeoutMs,omitempty" jsonschema:"minimum=0,maximum=3600000"`
	// Give this one outcome its brief, and an outcome or a look its words.
	ForModel bool `json:"forModel,omitempty"`
}

// Common returns the part that every page method shares.
func (c Call) Common() Call { return c }

// ServerInfo describes the server.
type ServerInfo struct {
	Version string `json:"version"`
	// The version of the wire.
	Protocol int    `json:"protocol"`
	Engine   string `json:"engine"`
	// Why this engine was chosen.
	EngineReason string `json:"engineReason"`
	// What the engine can do beyond the basics.
	Capabilities []string `json:"capabilities"`
}

// DaemonInfo describes the command line's daemon.
type DaemonInfo struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	// How long it stays with no call and no window; 0 is for ever.
	IdleSeconds float64 `json:"idleSeconds"`
}
