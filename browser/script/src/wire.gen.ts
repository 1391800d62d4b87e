// Generated from browser/internal/pagewire by `make generate`. Do not edit.

export type Awaited = '' | 'document' | 'resources' | 'request' | 'timer' | 'motion' | 'later';
export type Blocked = 'disabled' | 'inert';
export type DragResult = '' | 'dropped' | 'rejected';
export type Entry = 'text' | 'value' | 'slider' | 'file' | 'none';
export type Format = 'outline' | 'markdown' | 'text';
export type Landmark = 'main' | 'navigation' | 'header' | 'footer' | 'sidebar' | 'popup';
export type LineKind = 'heading' | 'row' | 'code' | 'fence' | 'options' | 'frame';
export type Placement = 'replace' | 'end' | 'caret';
export type PressVerdict = 'unseen' | 'hit' | 'missed';
export type SpanKind = 'code' | 'value' | 'own' | 'mark' | 'bullet' | 'bar' | 'equals';
export type Surface = 'plain' | 'editable' | 'painted' | 'stream';
export type Unwritten = 'scroll' | 'canvas' | 'title' | 'media' | 'files' | 'selection' | 'style';

export interface Action {
  index: number;
  kind: string;
  text: string;
  role?: string;
  type?: string;
  href?: string;
  value?: string;
  checked?: boolean;
  expanded?: boolean;
  options?: string[];
  selected?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  required?: boolean;
  invalid?: boolean;
  tag?: string;
  selector?: string;
}

/** AimParams say what to aim at. */
export interface AimParams {
  id: number;
  /** Steady refuses a target that moves. It is false once the host has waited long enough. */
  steady: boolean;
  /** ForKeys says that the target gets keys, not a click. */
  forKeys?: boolean;
  /** First says that this is an action's first try. */
  first?: boolean;
}

/** AimThroughParams hold a point of a child frame. */
export interface AimThroughParams {
  x: number;
  y: number;
  token: string;
  steady: boolean;
}

/** Aimed is a point at which input reaches the target. */
export interface Aimed {
  x: number;
  y: number;
  scrolled: boolean;
  /** Hover says that the target shows only once the pointer is at this point, and must then be aimed at again. */
  hover?: boolean;
}

/** AssignParams hold a field's new value. */
export interface AssignParams {
  id: number;
  text: string;
}

/** Assigned is what a field holds after assign. */
export interface Assigned {
  kept: boolean;
  value?: string;
}

/** AttendParams say whose input comes next. */
export interface AttendParams {
  person: boolean;
}

/** Begun describes a frame as its watch begins. */
export interface Begun {
  url: string;
  /** Frames are the tokens of the child frames that are shown. */
  frames: string[];
  /** Meanwhile is what changed since the caller last saw the frame. */
  meanwhile?: Difference;
  /** Retired are ids that the frame will never name again. */
  retired?: number[];
}

/** Busy is what a frame still waits for. */
export interface Busy {
  awaits: Awaited;
  /** Version grows whenever the DOM changes. */
  version: number;
  /** Blank says that the page shows nothing yet. */
  blank: boolean;
  /** Saving counts the links that the action followed which save a file. */
  saving: number;
}

/** Changes are what happened in one frame. */
export interface Changes {
  /** Caused is what the action changed. All is what changed for any cause, where that is more. */
  caused?: Difference;
  all?: Difference;
  unwritten?: Unwritten[];
  /** Passing holds words that showed for a while, and are gone again. */
  passing?: string[];
  problems?: Problem[];
  notes?: Span[][];
  /** Requests are the writes that the action sent. */
  requests?: string[];
  passwords?: string[];
  /** Heading comes with an action's effects, which spares a question. */
  heading?: PageHeading;
  /** Frames are the tokens of the child frames, for news. */
  frames?: string[];
}

/** Choice is one line of a menu. */
export interface Choice {
  label: string;
  group?: string;
  selected?: boolean;
  disabled?: boolean;
}

/** Combobox is the state of a select that a page has built itself. */
export interface Combobox {
  expanded: boolean;
  /** Shows is the text in and around its field, and Value that in the field alone. */
  shows: string;
  value: string;
  /** Filter is the id of a field of its list's that takes text to narrow it. */
  filter?: number;
  /** Marked says that the option which was found is marked as chosen. */
  marked: boolean;
}

/** ContentParams say what to read, and how to write it. */
export interface ContentParams {
  format: Format;
  /** Within is the id of the element to read. */
  within?: number;
  links?: boolean;
  viewport?: boolean;
  /** Actions asks for the controls as data, and Details for their tags and selectors too. */
  actions?: boolean;
  details?: boolean;
  /** Unfolded lists like cells one by one, however many there are. */
  unfolded?: boolean;
  /** Skim lets a large page that has not been read yet leave out what is far from the screen. */
  skim?: boolean;
  /** Placed asks where each line lies and what it holds, which only a brief reply needs. */
  placed?: boolean;
  /** Told says that the caller gets these lines, so that later changes are news from here on. */
  told?: boolean;
}

/** ControlRect is the place of one control. */
export interface ControlRect {
  x: number;
  y: number;
  width: number;
  height: number;
  id: number;
}

/** ControlRects are the places of a frame's controls. */
export interface ControlRects {
  areas: ControlRect[];
  /** Frames are the tokens of the child frames. */
  frames: string[];
}

/** Copied is an editor's answer to a copy. */
export interface Copied {
  /** Text is left out if it gave none. */
  text?: string;
}

/** Described is a description whose label is yet to be written. */
export interface Described {
  label: Span[];
  facts: Description;
}

export interface Description {
  label: string;
  name?: string;
  kind?: string;
  role?: string;
  type?: string;
  expanded?: boolean;
  href?: string;
  origin: string;
  around?: string;
  submit?: string;
  stable?: Target;
}

/** Difference holds two outlines, from the first line that differs to the last that does. */
export interface Difference {
  before: Line[];
  after: Line[];
}

/** EffectsParams say whether the watch goes on. */
export interface EffectsParams {
  /** Peek leaves the effects to be asked for again. Without it, the caller is taken to have been told. */
  peek?: boolean;
  /** Last ends the watch. */
  last?: boolean;
}

/** Entered describes a field as typing comes to it. */
export interface Entered {
  surface: Surface;
  /** Held is its text, where that is to stay. */
  held: string;
  empty: boolean;
  /** Selected says that the first key will replace some of it. */
  selected: boolean;
}

/** EvaluateParams hold the body of a function that returns a string. */
export interface EvaluateParams {
  body: string;
}

/** ExpectFolderParams begin or end the expectation. */
export interface ExpectFolderParams {
  on: boolean;
}

/** Facts are what an action must know of its target. */
export interface Facts {
  label: Span[];
  entry: Entry;
  blocked?: Blocked;
  /** Checked is there for a toggle only. */
  checked?: boolean;
  readOnly: boolean;
  radio: boolean;
  multiple: boolean;
  password: boolean;
  shown: boolean;
  /** Picker says that a click would open a native menu or picker. */
  picker: boolean;
  multiline: boolean;
  /** Combobox says that it is a select which the page has built itself. */
  combobox: boolean;
}

/** Faults are those of one frame's layout. */
export interface Faults {
  lines: Span[][];
  /** Frames are the tokens of the child frames that are shown. */
  frames: string[];
}

/** FocusParams name the element that gets the keyboard. */
export interface FocusParams {
  id: number;
  /** Text is what will be typed, when the element is to be filled. */
  text?: string;
}

/** Focused is what has the keyboard. */
export interface Focused {
  id?: number;
  /** Frame is the token of the child frame that holds the focus. */
  frame?: string;
  label: Span[];
  takesText: boolean;
  /** Menu says that it is a select, which some keys would open as a native menu. */
  menu?: boolean;
  /** Entered is set when typing has just come to this field. */
  entered?: Entered;
  /** Guards says that the frame hears keys, and so can withhold them. */
  guards?: boolean;
}

/** ForPerson is what a frame tells the person who attends it. One field is set. */
export interface ForPerson {
  picker?: Picker;
  /** Copied is what the page put on the clipboard. */
  copied?: string;
  /** Invalid is why a form was not sent, which a browser would say in a bubble. */
  invalid?: string;
}

/** Found is what one frame has for a query. */
export interface Found {
  /** Rank is higher for a looser match. Only the best rank counts, across all frames. */
  rank: number;
  matches: Match[];
  near: Span[][];
  /** Frames are the tokens of the child frames to search next. */
  frames: string[];
}

/** FoundMap is a source map, without the sources' text. It is empty where there is none. */
export interface FoundMap {
  /** URL is what its sources are relative to. */
  url?: string;
  json?: string;
}

/** FrameAction is a control with its frame's id for it, or else the token of a child frame. */
export interface FrameAction {
  id?: number;
  action?: Action;
  frame?: string;
}

/** FrameRef names a child frame. */
export interface FrameRef {
  token: string;
}

export interface Geolocation {
  latitude: number;
  longitude: number;
}

/** GiveFilesParams hold files, whose data is in base64. */
export interface GiveFilesParams {
  id: number;
  files: SentFile[];
}

/** GuardKeysParams say whose keys are to come. */
export interface GuardKeysParams {
  /** Own is false when they are meant for another frame. */
  own: boolean;
}

/** GuardParams name the element that the press is meant for. */
export interface GuardParams {
  /** ID is left out when the press is meant for another frame. */
  id?: number;
}

/** HTMLParams say whose markup is wanted. */
export interface HTMLParams {
  /** Within is the id of an element. Without it, the document is meant. */
  within?: number;
}

/** Hit is the element at a point. */
export interface Hit {
  id: number;
  label: Span[];
  /** Frame is the token of the child frame that is there. X and Y are then the point within it. */
  frame?: string;
  x?: number;
  y?: number;
}

/** InspectParams name the element to inspect. */
export interface InspectParams {
  id: number;
  /** Fresh asks for a new reading first, by which an id may go stale. */
  fresh: boolean;
}

/** LegibleText is a frame's text and values. */
export interface LegibleText {
  text: string;
  /** Frames are the tokens of the child frames. */
  frames: string[];
}

/** Line is one line of a frame's reading. */
export interface Line {
  spans: Span[];
  kind?: LineKind;
  /** Key is the line as it is compared: without its ids, and without what changes by itself. A line with none is not compared. */
  key?: string;
  /** Frame is the child frame's token. */
  frame?: string;
  /** Unread is set on a line that stands for what a skim left out. It is about how many characters that has. */
  unread?: number;
  landmark?: Landmark;
  offscreen?: boolean;
  /** Listed says that it is in one of many like rows or cards. */
  listed?: boolean;
  /** Skipped says that a skim of the page left it out. */
  skipped?: boolean;
  /** Week says that it is a row of a calendar's days. */
  week?: boolean;
  /** Level is a heading's, from 1. */
  level?: number;
  /** Fillable says that it has a field, and Operable that it has a field or a button. */
  fillable?: boolean;
  operable?: boolean;
}

/** LoadedResources is what a document has fetched. */
export interface LoadedResources {
  list: Resource[];
  count: number;
  pendingCount: number;
  loading: boolean;
}

/** Markup is HTML, and the passwords that were left out of it. */
export interface Markup {
  html: string;
  passwords: string[];
}

/** Match is an element that a query names. */
export interface Match {
  id: number;
  label: Span[];
}

/** Matrix is a CSS transform. */
export interface Matrix {
  a: number;
  b: number;
  c: number;
  d: number;
  e: number;
  f: number;
}

/** Message is what a frame's script sends unasked. */
export interface Message {
  /** Token says that the frame is ready, and is how its parent knows it. */
  token?: string;
  /** Origin comes with the token. */
  origin?: string;
  /** Console is what the page logged, at Level. */
  level?: string;
  console?: string;
  /** Stack comes with an error on the console, as the engine wrote it. */
  stack?: string;
  traffic?: Traffic;
  passkey?: PasskeyRequest;
  /** Dropped counts the console messages that were not sent. */
  dropped?: number;
  forPerson?: ForPerson;
}

/** Named is a target that names an element alone in its frame, if there is one. */
export interface Named {
  target?: Target;
  /** Frames are the tokens of the child frames. */
  frames: string[];
}

/** NewsParams say whether a watch that was left open goes on. */
export interface NewsParams {
  last?: boolean;
}

/** Overrides are the settings of the script that stands in for what an engine cannot emulate. */
export interface Overrides {
  routes?: Route[];
  /** Allowed is a regular expression for the addresses that a route may answer for. */
  allowed?: string;
  headers?: Record<string, string>;
  /** HeadersFor is a regular expression for the addresses that get Headers. */
  headersFor?: string;
  offline?: boolean;
  timezone?: string;
  scale?: number;
  touch?: boolean;
  geolocation?: Geolocation;
  permissions?: string[];
  passkeys?: boolean;
  /** Sessions hold session storage to start with. */
  sessions?: Session[];
}

/** PageContent is one frame's reading. */
export interface PageContent {
  lines: Line[];
  /** Actions are in the outline's order, so that both number them alike. */
  actions?: FrameAction[];
  passwords: string[];
  /** Cut says that the page was too large or too deep to read whole. */
  cut: boolean;
  /** Blank says why there are no lines. */
  blank?: string;
  /** Retired are ids that the frame will never name again. */
  retired?: number[];
  /** Heading spares a question. */
  heading: PageHeading;
}

/** PageHeading is where a document is, and how large, in CSS pixels. */
export interface PageHeading {
  title: string;
  url: string;
  width: number;
  height: number;
  fullWidth: number;
  fullHeight: number;
  scrollX: number;
  scrollY: number;
}

/** PageLink is the control that leads to the page with a number. */
export interface PageLink {
  id: number;
  number: number;
}

/** PasskeyAnswer is a credential, or else the name and message of a DOMException. */
export interface PasskeyAnswer {
  id: number;
  error?: string;
  message?: string;
  credential?: string;
  clientDataJSON?: string;
  authenticatorData?: string;
  attestationObject?: string;
  publicKey?: string;
  signature?: string;
  userHandle?: string;
}

/** PasskeyRequest is a call of navigator.credentials. Bytes are base64url, here and in the answer. */
export interface PasskeyRequest {
  id: number;
  /** Origin is set by the isolated world, so a page cannot choose it. */
  origin: string;
  create?: boolean;
  rpId?: string;
  challenge: string;
  user?: string;
  /** Algorithms are those that a new key may have, by their COSE numbers. */
  algorithms?: number[];
  /** Listed are the credentials to exclude from making, or to allow for signing. */
  listed?: string[];
}

/** PasteParams hold plain text. */
export interface PasteParams {
  text: string;
  /** AsParagraphs offers it as HTML too, with a paragraph for each line. */
  asParagraphs?: boolean;
}

/** PersonPasteParams hold the text of the person's clipboard. */
export interface PersonPasteParams {
  text: string;
}

/** PersonPasted is what became of a paste event. */
export interface PersonPasted {
  /** Frame is the token of the child frame that has the keyboard. No event was sent here. */
  frame?: string;
  /** Insert is the text that the page left to the browser. */
  insert?: string;
}

/** PickParams hold the place of a choice in its menu, or else an input's value. */
export interface PickParams {
  index: number;
  value: string;
}

/** Picker is a menu or a picker that the system would have drawn. */
export interface Picker {
  /** Type is "menu"; "suggestions", for a menu that leaves the keyboard to the page; or else the type of an input. */
  type: string;
  label: string;
  /** Area is the field's place, in the main frame only. */
  area?: Rect;
  choices?: Choice[];
  /** Value, Min, Max and Step are those of an input. */
  value?: string;
  min?: string;
  max?: string;
  step?: string;
}

/** Point is in CSS pixels from the top left of a viewport. */
export interface Point {
  x: number;
  y: number;
}

/** Problem is an error that the page met: an exception, or a request that failed. */
export interface Problem {
  text: string;
  /** Request is the address of the request. */
  request?: string;
  /** Body is the start of its response. */
  body?: string;
  /** Stack is the exception's, as the engine wrote it. */
  stack?: string;
}

/** Query is a target, as one frame searches for it. */
export interface Query {
  selector?: string;
  name?: string;
  role?: string;
  text?: string;
  /** Within is the id of the element to search in. */
  within?: number;
  /** AsScope says that the match is a place to search in, so a name may also be a region's, or mere text. */
  asScope?: boolean;
  /** ShownOnly keeps a selector from falling back on elements that are hidden. */
  shownOnly?: boolean;
}

/** ReadyForKeyParams describe the text that is being typed. */
export interface ReadyForKeyParams {
  /** Secret makes the field count as a password field from now on. */
  secret: boolean;
  place: Placement;
  /** First says that no field has had any of the text yet. */
  first: boolean;
}

/** Rect is an area of a viewport, from its top left corner. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Ref names an element by its frame's id for it. Ids start at 1. */
export interface Ref {
  id: number;
}

/** Refusal is a command's answer when it declines. */
export interface Refusal {
  reason: string;
  message: Span[];
}

export interface Resource {
  index: number;
  type: string;
  url: string;
}

export interface Route {
  pattern: string;
  method?: string;
  delayMs?: number;
  abort?: boolean;
  status?: number;
  headers?: Record<string, string>;
  body?: string;
}

/** RowsParams say which rows are meant. With none of the first three, they are the frame's most substantial. */
export interface RowsParams {
  /** Near is the id of an element that holds them, lies in them or heads them. */
  near?: number;
  /** Same is an earlier sheet's ID, and Like its Kind, for when that element has gone. */
  same?: number;
  like?: string;
  links?: boolean;
}

/** ScrollAxis is where a pane is scrolled to, how far it can go, and how much of it shows. */
export interface ScrollAxis {
  offset: number;
  most: number;
  shown: number;
}

/** ScrollRowsParams give a sheet's ID, and its offsets. */
export interface ScrollRowsParams {
  id: number;
  down: number;
  across: number;
}

/** SeekParams name an option. */
export interface SeekParams {
  text: string;
  /** Scroll moves the list on if the option is not among those drawn. */
  scroll?: boolean;
}

/** SentFile is a file's content. */
export interface SentFile {
  name: string;
  type: string;
  data: string;
}

/** Session is one origin's session storage. */
export interface Session {
  origin: string;
  items: StorageItem[];
}

/** Sheet is the drawn part of a table or a list. Where there is none, its ID is 0. */
export interface Sheet {
  id: number;
  /** Kind is the same for the pages of one table. */
  kind: string;
  isList?: boolean;
  /** Weight says how much it holds, to choose between frames. */
  weight: number;
  columns: SheetColumn[];
  rows: SheetRow[];
  /** RowCount and ColumnCount are what the page declares, or 0. */
  rowCount: number;
  columnCount: number;
  /** Undrawn says that scrolling draws more rows, and Cut that the page was too large to read whole. */
  undrawn?: boolean;
  cut?: boolean;
  down: ScrollAxis;
  across: ScrollAxis;
  /** Pager names a control that seems to lead to more rows. */
  pager?: Span[];
  /** Pages are the controls of a pager that has a number for each page. */
  pages?: PageLink[];
  /** OtherTables counts the tables that were passed over. */
  otherTables: number;
  frames: string[];
  passwords: string[];
}

/** SheetCell is a cell that is not empty. */
export interface SheetCell {
  key: string;
  text: string;
  link?: string;
}

/** SheetColumn is a table's column, or a field that a list's items have. */
export interface SheetColumn {
  key: string;
  name: string;
  /** Position orders a table's columns. */
  position: number;
}

/** SheetRow is a row that is drawn. A list's item may have several cells with one key. */
export interface SheetRow {
  cells: SheetCell[];
  /** Index is the place that the page declares for it, or 0. */
  index?: number;
  /** Top is the scroll offset that puts it at the top of its pane. */
  top: number;
  height: number;
}

/** Slider is the state of an ARIA slider. */
export interface Slider {
  now: number;
  min?: number;
  max?: number;
}

/** Sought is what a list has for a text. */
export interface Sought {
  /** ID is the option's, if there is one, and Name its words. */
  id?: number;
  name?: string;
  /** Undoes says that the option is chosen already, and that a click would take it out again. */
  undoes?: boolean;
  /** Scrolled says that there is more to look at, once the page has drawn it. */
  scrolled?: boolean;
  /** Seen are the first options that have come by, and Count is how many have. */
  seen: string[];
  count: number;
}

/** SourceMapParams name a script. */
export interface SourceMapParams {
  url: string;
}

/** Span is a stretch of one kind of text. */
export interface Span {
  text: string;
  kind?: SpanKind;
  /** ID is the control that a mark stands for. */
  id?: number;
  /** Words are that control's kind, unless it is a link, and then its states. */
  words?: string[];
}

/** StableTargetParams name the element that needs a lasting name. */
export interface StableTargetParams {
  id: number;
  /** Hint holds the words by which the caller named the row. */
  hint?: string;
}

export interface StorageItem {
  name: string;
  value: string;
}

/** SwipeParams say where a finger began, and which way it goes. */
export interface SwipeParams {
  x: number;
  y: number;
  sideways: boolean;
}

/** Swiped says what a finger does. */
export interface Swiped {
  drags: boolean;
  /** Frame is the token of the child frame to ask instead, about the point Inner. */
  frame?: string;
  inner?: Point;
}

export interface Target {
  index?: number;
  selector?: string;
  name?: string;
  role?: string;
  text?: string;
  within?: Target;
  nth?: number;
  x?: number;
  y?: number;
}

/** Traffic is news of a request that a script made, or of a WebSocket. The first has Method and URL. */
export interface Traffic {
  /** ID is unique in its document. */
  id: number;
  /** At is the time of the news, in Unix milliseconds. */
  at: number;
  method?: string;
  url?: string;
  type?: string;
  /** The headers are one a line, as in HTTP. */
  requestHeaders?: string;
  responseHeaders?: string;
  requestBody?: string;
  /** ResponseBody may be empty, and is left out where it was not read. */
  responseBody?: string;
  /** Cut says that the body in this news is only the start. */
  cut?: boolean;
  status?: number;
  error?: string;
  /** Message is one on a WebSocket, which the page received unless Sent is set. */
  message?: string;
  sent?: boolean;
  /** Skipped counts the messages before it that were not passed on. With no ID, it counts requests. */
  skipped?: number;
}

/** Typed is what the fields that were typed into hold. */
export interface Typed {
  values: string[];
  /** Limit is the last field's maxlength, if it is full. */
  limit?: number;
  password: boolean;
  /** Focused says that the last field still has the focus, and Overflows that it is taller than the viewport or its pane. */
  focused: boolean;
  overflows: boolean;
}

/** WorkParams say what counts as work. */
export interface WorkParams {
  /** Resources makes images, styles and the like count. */
  resources: boolean;
  /** Staying says that a load which began has failed, or has become a download. */
  staying: boolean;
}

/** WriteStorageParams hold the items to set, and the names of those to remove. */
export interface WriteStorageParams {
  items?: StorageItem[];
  removed?: string[];
}

/** ZoneParams name a time zone. */
export interface ZoneParams {
  name: string;
}

/** Every command, with its parameters and result. */
export interface Commands {
  /** Says where the document is, and how large. */
  heading: { params: Record<string, never>; result: PageHeading };
  /** Reads the frame, or one element of it, as lines. */
  content: { params: ContentParams; result: PageContent };
  /** Returns markup, without the values of password fields. */
  html: { params: HTMLParams; result: Markup };
  /** Returns all that a picture of the frame could show in words. */
  legible: { params: Record<string, never>; result: LegibleText };
  /** Lists what the document has loaded, and counts what it still awaits. */
  resources: { params: Record<string, never>; result: LoadedResources };
  /** Sends the console messages that were held back. */
  flushConsole: { params: Record<string, never>; result: void };
  /** Runs a function body in the page's own world, for an engine that cannot. */
  evaluate: { params: EvaluateParams; result: string };
  /** Lists the origin's local storage. */
  readStorage: { params: Record<string, never>; result: StorageItem[] };
  /** Adds to the origin's local storage. */
  writeStorage: { params: WriteStorageParams; result: void };
  /** Returns the best matches in this frame, or else the nearest names. */
  find: { params: Query; result: Found };
  /** Says what is at a point. */
  hitTest: { params: Point; result: Hit };
  /** Says what an element is, and what input it takes. */
  inspect: { params: InspectParams; result: Facts };
  /** Describes an element for someone who must allow an action on it. */
  description: { params: Ref; result: Described };
  /** Names an element in a way that holds after a reload. */
  stableTarget: { params: StableTargetParams; result: Named };
  /** Lists the ways to name a child frame, best first. */
  frameTargets: { params: FrameRef; result: Target[] };
  /** Returns the frame's origin. */
  frameOrigin: { params: Record<string, never>; result: string };
  /** Returns the id of the button that submits an element's form, or 0. */
  submitButton: { params: Ref; result: number };
  /** Says what has the keyboard. */
  whereIsFocus: { params: Record<string, never>; result: Focused };
  /** Scrolls an element clear, and returns a point at which input reaches it. */
  aim: { params: AimParams; result: Aimed };
  /** Carries a child frame's point into this frame, and scrolls it clear. */
  aimThrough: { params: AimThroughParams; result: Aimed };
  /** Returns a point at which the wheel scrolls the page, or its main pane. */
  wheelPoint: { params: Record<string, never>; result: Point };
  /** Scrolls an element into view. */
  reveal: { params: Ref; result: void };
  /** Returns an element's place in the frame's viewport. */
  area: { params: Ref; result: Rect };
  /** Returns the places of the controls that a picture would show. */
  controlAreas: { params: Record<string, never>; result: ControlRects };
  /** Says where a child frame's viewport lies in this one's. */
  placeFrame: { params: FrameRef; result: Matrix };
  /** Withholds the next press unless it reaches the element. */
  guard: { params: GuardParams; result: void };
  /** Says what became of the guarded press. */
  verdict: { params: Record<string, never>; result: PressVerdict };
  /** Gives an element the keyboard. */
  focus: { params: FocusParams; result: void };
  /** Says what has the keyboard, and selects the content of a field that is new to this typing. */
  readyForKey: { params: ReadyForKeyParams; result: Focused };
  /** Says whether a key has reached the frame since begin. */
  heardKey: { params: Record<string, never>; result: boolean };
  /** Returns what the fields that were typed into hold now. */
  readBack: { params: Record<string, never>; result: Typed };
  /** Sets a select, a date, a time, a colour or a range. */
  assign: { params: AssignParams; result: void };
  /** Says whether the field kept what assign gave it. */
  checkAssigned: { params: Record<string, never>; result: Assigned };
  /** Returns an ARIA slider's value and range. */
  sliderPosition: { params: Ref; result: Slider };
  /** Submits an element's form, which has no button. */
  submitForm: { params: Ref; result: void };
  /** Puts files into an input, or drops them on an element. */
  giveFiles: { params: GiveFilesParams; result: void };
  /** Says whether the browser kept a form from being sent, as a field is not valid. */
  wasHeldBack: { params: Record<string, never>; result: boolean };
  /** Says whether a chooser's files have reached the page. */
  filesArrived: { params: Record<string, never>; result: boolean };
  /** Says, once, how an HTML drag ended. */
  takeDragResult: { params: Record<string, never>; result: DragResult };
  /** Takes the frame as it is now for the state to compare with. */
  begin: { params: Record<string, never>; result: Begun };
  /** Answers true once the page has rendered, or false at once if that cannot be known. */
  nextFrame: { params: Record<string, never>; result: boolean };
  /** Says what the frame still waits for. */
  work: { params: WorkParams; result: Busy };
  /** Says what has changed since begin. */
  effects: { params: EffectsParams; result: Changes };
  /** Says what has changed since the caller last saw the frame. */
  news: { params: NewsParams; result: Changes };
  /** Ends the watch with no report. */
  abandon: { params: Record<string, never>; result: void };
  /** Fetches a script's source map, as the page itself could. */
  sourceMap: { params: SourceMapParams; result: FoundMap };
  /** Says what overflows sideways, and which controls are cut off or covered. */
  layoutFaults: { params: Record<string, never>; result: Faults };
  /** Settles the page's request for a passkey. */
  answerPasskey: { params: PasskeyAnswer; result: void };
  /** Lists the frame's session storage. */
  readSession: { params: Record<string, never>; result: Session };
  /** Keeps a field that takes no folder from opening its chooser. */
  expectFolder: { params: ExpectFolderParams; result: void };
  /** Sends the WebSocket messages that were held back, and the count of requests that were left out. */
  flushTraffic: { params: Record<string, never>; result: void };
  /** Returns a time zone's name as the engine spells it, or refuses it. */
  knownZone: { params: ZoneParams; result: string };
  /** Says whether input is a person's, who is then offered what the system would draw. */
  attend: { params: AttendParams; result: void };
  /** Gives the field of the latest picker what the person chose. */
  pick: { params: PickParams; result: void };
  /** Sends a paste event to what has the keyboard. */
  personPaste: { params: PersonPasteParams; result: PersonPasted };
  /** Says whether a finger that moves from a point drags or scrolls. */
  swipeAt: { params: SwipeParams; result: Swiped };
  /** Returns the rows that a table, a grid or a repeated list has drawn. */
  rows: { params: RowsParams; result: Sheet };
  /** Scrolls the panes that hold a table's or a list's rows. */
  scrollRows: { params: ScrollRowsParams; result: void };
  /** Offers text to the focused editor as a paste, and says whether it took it. */
  paste: { params: PasteParams; result: boolean };
  /** Asks the focused editor for the text that is selected, as a copy would. */
  copy: { params: Record<string, never>; result: Copied };
  /** Withholds all keys from the first that would miss the field that is being typed into. */
  guardKeys: { params: GuardKeysParams; result: void };
  /** Ends guardKeys, and says how many keys reached the field. */
  keysTaken: { params: Record<string, never>; result: number };
  /** Notes how the page is before a combobox is opened. */
  beginPick: { params: Ref; result: Combobox };
  /** Says how that combobox is now. */
  pickState: { params: Record<string, never>; result: Combobox };
  /** Looks for an option in that combobox's list. */
  seekOption: { params: SeekParams; result: Sought };
  /** Takes the focus from that combobox. */
  leavePick: { params: Record<string, never>; result: void };
}
