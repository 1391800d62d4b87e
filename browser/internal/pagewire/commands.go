package pagewire

import (
	"github.com/webskiff/webskiff/schema"
)

// The commands that read.
var (
	Heading      = declare[None, PageHeading]("heading", "Says where the document is, and how large.")
	Content      = declare[ContentParams, PageContent]("content", "Reads the frame, or one element of it, as lines.")
	HTML         = declare[HTMLParams, Markup]("html", "Returns markup, without the values of password fields.")
	Legible      = declare[None, LegibleText]("legible", "Returns all that a picture of the frame could show in words.")
	Resources    = declare[None, LoadedResources]("resources", "Lists what the document has loaded, and counts what it still awaits.")
	FlushConsole = declare[None, None]("flushConsole", "Sends the console messages that were held back.")
	Evaluate     = declare[EvaluateParams, string]("evaluate", "Runs a function body in the page's own world, for an engine that cannot.")
	ReadStorage  = declare[None, []schema.StorageItem]("readStorage", "Lists the origin's local storage.")
	WriteStorage = declare[WriteStorageParams, None]("writeStorage", "Adds to the origin's local storage.")
)

// The commands that find and name elements.
var (
	Find         = declare[Query, Found]("find", "Returns the best matches in this frame, or else the nearest names.")
	HitTest      = declare[Point, Hit]("hitTest", "Says what is at a point.")
	Inspect      = declare[InspectParams, Facts]("inspect", "Says what an element is, and what input it takes.")
	Description  = declare[Ref, Described]("description", "Describes an element for someone who must allow an action on it.")
	StableTarget = declare[StableTargetParams, Named]("stableTarget", "Names an element in a way that holds after a reload.")
	FrameTargets = declare[FrameRef, []schema.Target]("frameTargets", "Lists the ways to name a child frame, best first.")
	FrameOrigin  = declare[None, string]("frameOrigin", "Returns the frame's origin.")
	SubmitButton = declare[Ref, int]("submitButton", "Returns the id of the button that submits an element's form, or 0.")
	WhereIsFocus = declare[None, Focused]("whereIsFocus", "Says what has the keyboard.")
)

// The commands that aim and measure.
var (
	Aim          = declare[AimParams, Aimed]("aim", "Scrolls an element clear, and returns a point at which input reaches it.")
	AimThrough   = declare[AimThroughParams, Aimed]("aimThrough", "Carries a child frame's point into this frame, and scrolls it clear.")
	WheelPoint   = declare[None, Point]("wheelPoint", "Returns a point at which the wheel scrolls the page, or its main pane.")
	Reveal       = declare[Ref, None]("reveal", "Scrolls an element into view.")
	Area         = declare[Ref, Rect]("area", "Returns an element's place in the frame's viewport.")
	ControlAreas = declare[None, ControlRects]("controlAreas", "Returns the places of the controls that a picture would show.")
	PlaceFrame   = declare[FrameRef, Matrix]("placeFrame", "Says where a child frame's viewport lies in this one's.")
)

// The commands that give input, or check on it.
var (
	Guard          = declare[GuardParams, None]("guard", "Withholds the next press unless it reaches the element.")
	Verdict        = declare[None, PressVerdict]("verdict", "Says what became of the guarded press.")
	Focus          = declare[FocusParams, None]("focus", "Gives an element the keyboard.")
	ReadyForKey    = declare[ReadyForKeyParams, Focused]("readyForKey", "Says what has the keyboard, and selects the content of a field that is new to this typing.")
	HeardKey       = declare[None, bool]("heardKey", "Says whether a key has reached the frame since begin.")
	ReadBack       = declare[None, Typed]("readBack", "Returns what the fields that were typed into hold now.")
	Assign         = declare[AssignParams, None]("assign", "Sets a select, a date, a time, a colour or a range.")
	CheckAssigned  = declare[None, Assigned]("checkAssigned", "Says whether the field kept what assign gave it.")
	SliderPosition = declare[Ref, Slider]("sliderPosition", "Returns an ARIA slider's value and range.")
	SubmitForm     = declare[Ref, None]("submitForm", "Submits an element's form, which has no button.")
	GiveFiles      = declare[GiveFilesParams, None]("giveFiles", "Puts files into an input, or drops them on an element.")
	WasHeldBack    = declare[None, bool]("wasHeldBack", "Says whether the browser kept a form from being sent, as a field is not valid.")
	FilesArrived   = declare[None, bool]("filesArrived", "Says whether a chooser's files have reached the page.")
	TakeDragResult = declare[None, DragResult]("takeDragResult", "Says, once, how an HTML drag ended.")
)

// The commands that watch an action.
var (
	Begin     = declare[None, Begun]("begin", "Takes the frame as it is now for the state to compare with.")
	NextFrame = declare[None, bool]("nextFrame", "Answers true once the page has rendered, or false at once if that cannot be known.")
	Work      = declare[WorkParams, Busy]("work", "Says what the frame still waits for.")
	Effects   = declare[EffectsParams, Changes]("effects", "Says what has changed since begin.")
	News      = declare[NewsParams, Changes]("news", "Says what has changed since the caller last saw the frame.")
	Abandon   = declare[None, None]("abandon", "Ends the watch with no report.")
)
