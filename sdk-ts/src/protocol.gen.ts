// Generated from schema/ by `make generate`. Do not edit.

/** The version of the wire. */
export const PROTOCOL = 1;

/** Action is something on the page that can be acted on. */
export interface Action {
  /** Its number, which never comes to mean another thing. */
  index: number;
  /** One of link, button, fill, toggle, select, upload, form, drag, drop, scroll and hover. */
  kind: string;
  /** Its accessible name, or else the best hint that there is. */
  text: string;
  /** Its ARIA role, where that says more than its kind. */
  role?: string;
  /** The input's type, where that decides the form of its value. */
  type?: string;
  href?: string;
  /** A password shows as dots. */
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
  /** A CSS selector within the element's own document or shadow root. */
  selector?: string;
}

/** Address holds a page's address. */
export interface Address {
  url: string;
}

/** Attachment is a file for the model to upload. */
export interface Attachment {
  name: string;
  /** Base64. */
  data: string;
}

/** Authorization says what a run may do without asking. */
export interface Authorization {
  /** Buying, sending, deleting and the like. */
  irreversibleActions?: boolean;
}

/** BrowseParams describe one visit. */
export interface BrowseParams {
  /** The address to open. */
  url: string;
  /** What to do there; text by default. */
  action?: 'text' | 'html' | 'screenshot' | 'evaluate' | 'click' | 'type' | 'scroll';
  /** A CSS selector: what to click or type into, or the part to read, capture or scroll to. */
  selector?: string;
  /** What to type. */
  text?: string;
  /** The expression to evaluate. */
  script?: string;
  /** The only origins that the page may reach, as for browser.open. */
  allowedOrigins?: string[];
  /** auto, wkwebview, webkitgtk, chrome, exec:COMMAND or a ws:// URL. */
  engine?: string;
  /** The engine's own settings. */
  engineOptions?: Record<string, string>;
}

/** Browsed is what one visit found. */
export interface Browsed {
  /** The action was not refused. */
  ok: boolean;
  title: string;
  url: string;
  /** The HTTP status. */
  status?: number;
  /** The text or the HTML. After a click, typing or a scroll, the text as it is then. */
  content?: string;
  /** The script's result. */
  value?: unknown;
  screenshot?: File;
  /** What the click, the typing or the scroll did. */
  outcome?: Outcome;
}

/** BrowserInfo describes a browser as of its last call. */
export interface BrowserInfo {
  browser: string;
  title: string;
  url: string;
  width: number;
  height: number;
  /** After browser.resize, what page.layout would say, if there are faults. */
  layout?: string;
  profile?: string;
  /** The browser whose page opened this one. */
  opener?: string;
  /** It is not running, and resumes on its next call. */
  saved?: boolean;
  /** A person can see it, through browser.show. */
  shown?: boolean;
}

/** BrowserListing lists browsers, oldest first. */
export interface BrowserListing {
  browsers: BrowserInfo[];
}

/** BrowserRef names a browser. */
export interface BrowserRef {
  /** The browser's id. */
  browser: string;
}

/** Call holds what every page method takes. */
export interface Call {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
}

/** CheckpointParams give a name and exactly one condition. */
export interface CheckpointParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  name: string;
  /** The page shows this text. */
  text?: string;
  /** The address holds this text, in which * stands for anything. */
  url?: string;
  /** This target is shown. */
  target?: Target;
  /** The latest download is complete, and its name holds this text, in which * stands for anything. */
  download?: string;
}

/** ClickParams describe a click. */
export interface ClickParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target: Target;
  /** Set a toggle to this state: no click is sent if it is there already. */
  checked?: boolean;
  button?: 'left' | 'right' | 'middle';
  /** 2 is a double click. */
  count?: number;
  /** Keys to hold: Control, Shift, Alt, Meta or ControlOrMeta. */
  modifiers?: string[];
}

/** Console holds the latest 200 messages, oldest first. */
export interface Console {
  messages: ConsoleMessage[];
  /** How many there were in all. */
  total: number;
}

/** ConsoleMessage is one message, of at most 2,000 characters. */
export interface ConsoleMessage {
  /** One of debug, log, info, warn and error. */
  level: string;
  text: string;
  /** An error's frames, innermost first and one a line, as file:line:column. They go through source maps. */
  stack?: string;
}

/** ConsoleParams choose what happens to the messages. */
export interface ConsoleParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Forget the messages once they are returned. */
  clear?: boolean;
}

/** Content is the page's text or HTML, or a part of it. */
export interface Content {
  browser: string;
  title: string;
  url: string;
  /** The browser had been closed, and was opened again from what was saved. Older numbers are stale. */
  resumed?: boolean;
  content: string;
  /** Why the text is empty. */
  message?: string;
  /** The content goes on: pass this as offset. */
  next?: number;
}

/** ContentParams page through text or HTML. */
export interface ContentParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Only this part of the page. */
  within?: Target;
  /** The most characters to return; by default there is no limit. */
  maxChars?: number;
  /** Where to go on from: an earlier result's next. */
  offset?: number;
}

/** Cookie is a cookie, as Playwright writes it. */
export interface Cookie {
  name: string;
  value: string;
  /** A leading dot covers subdomains. When setting, it is the page's host by default. */
  domain?: string;
  path?: string;
  /** Unix seconds, or -1 for a cookie that ends with the session. */
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: 'Strict' | 'Lax' | 'None';
  /** Playwright's. It is accepted, and the cookie is set without a partition. */
  partitionKey?: string;
  /** Playwright's. It is accepted and ignored. */
  _crHasCrossSiteAncestor?: boolean;
}

/** CookieList lists cookies. */
export interface CookieList {
  cookies: Cookie[];
}

/** CookiesParams change cookies before they are listed. */
export interface CookiesParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Remove every cookie first. */
  clear?: boolean;
  set?: Cookie[];
}

/** Credentials answer HTTP Basic or Digest authentication. */
export interface Credentials {
  username: string;
  password: string;
  /** The only origin that gets them; by default that of the URL being opened. */
  origin?: string;
}

/** DaemonInfo describes the command line's daemon. */
export interface DaemonInfo {
  version: string;
  pid: number;
  /** How long it stays with no call and no window; 0 is for ever. */
  idleSeconds: number;
}

/** Derivation says how a value of a run's data follows from quotes. */
export interface Derivation {
  /** Where the value is, as in /total. A * stands for every item of a list. */
  path: string;
  /** sum or count, which code has redone; or reading, which it cannot. */
  by: string;
  from: string[];
}

/** DescribeParams name what to describe. */
export interface DescribeParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Left out, it is what has the focus. */
  target?: Target;
}

/** Description says what a target is. */
export interface Description {
  /** The target as the outline shows it, with its row. */
  label: string;
  name?: string;
  /** As for an action; it is left out for anything else. */
  kind?: string;
  /** As for an action. */
  role?: string;
  type?: string;
  expanded?: boolean;
  href?: string;
  /** The origin of its frame. */
  origin: string;
  /** The start of the text of the form or dialog around it. */
  around?: string;
  /** The name of the button that sends its form. */
  submit?: string;
  /** A target by role, name and row that matches nothing else on the page, if there is one. */
  stable?: Target;
}

/** Dialog holds the page until page.dialog answers it. */
export interface Dialog {
  /** One of alert, confirm, prompt and beforeunload. */
  type: string;
  message: string;
  /** A prompt's suggested answer. */
  default?: string;
}

/** DialogParams answer a dialog. */
export interface DialogParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  accept: boolean;
  /** The answer to a prompt; by default the one that it suggests. */
  text?: string;
}

/** Download is a file that the page saved. It has no path while it is pending, or if it failed. */
export interface Download {
  url: string;
  path?: string;
  bytes?: number;
  error?: string;
}

/** DownloadList holds a browser's latest 100 downloads, oldest first. */
export interface DownloadList {
  downloads: Download[];
}

/** DragParams name what is dragged, and either where to or how far. */
export interface DragParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target: Target;
  to?: Target;
  /** CSS pixels to the right. */
  deltaX?: number;
  /** CSS pixels down. */
  deltaY?: number;
}

/** EmulateParams change what they give, and leave the rest. */
export interface EmulateParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  colorScheme?: 'light' | 'dark';
  reducedMotion?: boolean;
  offline?: boolean;
  /** An IANA name, such as Asia/Tokyo. */
  timezone?: string;
  /** The position that pages get. It is granted, unless permissions is given without it. */
  geolocation?: Geolocation;
  /** All that pages are granted. An empty list takes them back. */
  permissions?: ('geolocation' | 'notifications' | 'clipboard-read' | 'clipboard-write')[];
  /** Extra request headers, in place of earlier ones. They go only to headerOrigins. */
  headers?: Record<string, string>;
  /** Written as for allowedOrigins; by default the origin of the present page. */
  headerOrigins?: string[];
  /** Sets the size, the pixel ratio, touch and the user agent. */
  device?: 'iphone' | 'iphone-se' | 'android' | 'ipad' | 'desktop';
  /** A virtual authenticator makes and gives passkeys, with no person. */
  passkeys?: boolean;
  /** First undo all earlier emulation. */
  reset?: boolean;
}

/** Emulated is all the emulation that now holds. The values of headers are masked. */
export interface Emulated {
  colorScheme?: 'light' | 'dark';
  reducedMotion?: boolean;
  offline?: boolean;
  /** An IANA name, such as Asia/Tokyo. */
  timezone?: string;
  /** The position that pages get. It is granted, unless permissions is given without it. */
  geolocation?: Geolocation;
  /** All that pages are granted. An empty list takes them back. */
  permissions?: ('geolocation' | 'notifications' | 'clipboard-read' | 'clipboard-write')[];
  /** Extra request headers, in place of earlier ones. They go only to headerOrigins. */
  headers?: Record<string, string>;
  /** Written as for allowedOrigins; by default the origin of the present page. */
  headerOrigins?: string[];
  /** Sets the size, the pixel ratio, touch and the user agent. */
  device?: 'iphone' | 'iphone-se' | 'android' | 'ipad' | 'desktop';
  /** A virtual authenticator makes and gives passkeys, with no person. */
  passkeys?: boolean;
  /** Where the engine's emulation stops short. */
  message?: string;
  /** After a change of device, what page.layout would say, if there are faults. */
  layout?: string;
}

/** EngineChoice names another engine than the server's own. A network client may not. */
export interface EngineChoice {
  /** auto, wkwebview, webkitgtk, chrome, exec:COMMAND or a ws:// URL. */
  engine?: string;
  /** The engine's own settings. */
  engineOptions?: Record<string, string>;
}

/** EvalParams give a script. */
export interface EvalParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** An expression, or with body a function body. */
  script: string;
  /** The script is a function body, which gives its result with return. */
  body?: boolean;
  /** Any JSON value, which the script sees as args. */
  args?: unknown;
  /** Run in the child frame whose address holds this text. */
  frame?: string;
}

/** Evaluated is a script's result. */
export interface Evaluated {
  /** The result as JSON; undefined becomes null. */
  value: unknown;
}

/** Evidence is a quote from a page. */
export interface Evidence {
  quote: string;
  url: string;
}

/** ExtractParams say which rows are wanted. */
export interface ExtractParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** The table or list, something in it, or its heading. By default, the page's largest. */
  target?: Target;
  /** Scroll through a list that draws or loads its rows as they are reached. */
  all?: boolean;
  /** The control to click for each further page. */
  next?: Target;
  /** The most rows: by default 10,000, or in MCP 200. */
  maxRows?: number;
  /** Add a column of addresses after each column of links. */
  links?: boolean;
  /** Return csv, and no rows. */
  csv?: boolean;
}

/** Extracted is a table, a grid or a repeated list. */
export interface Extracted {
  browser: string;
  title: string;
  url: string;
  /** The browser had been closed, and was opened again from what was saved. Older numbers are stale. */
  resumed?: boolean;
  columns: string[];
  /** Each has a text for every column. */
  rows?: Record<string, string>[];
  /** A cell that a spreadsheet would take for a formula starts with an apostrophe. */
  csv?: string;
  /** How many rows there are in all, where that is known. */
  total?: number;
  /** These are all the rows. */
  complete: boolean;
  /** What is missing, and how to get it. */
  message?: string;
}

/** File is a saved file, or its bytes. */
export interface File {
  /** The absolute path. */
  path?: string;
  /** Base64. */
  data?: string;
  mimeType: string;
  width?: number;
  height?: number;
  /** What a picture of the full page does not hold. */
  message?: string;
}

/** FillFormParams give several fields their values. */
export interface FillFormParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Set in this order, each as page.fill would. A checkbox, switch or radio button takes true or false. */
  fields: FormField[];
  /** Then send the form that holds the last field. */
  submit?: boolean;
}

/** FillParams give a field its value. With no target, the text goes in at the caret and replaces nothing. */
export interface FillParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target?: Target;
  /** Empty text clears a field. A select takes a label, or else a value; a multiple one takes several, one a line or between commas. Dates and times are ISO 8601. */
  text: string;
  /** The text is this secret. It goes only to a frame of the secret's origins, and is hidden from all later results. With empty text, the refusal secret_needed says that the field may have it. */
  secret?: SecretRef;
  /** Add to the field's end. */
  append?: boolean;
}

/** FormField is one field of a form, and its value. */
export interface FormField {
  target: Target;
  text: string;
}

/** Fulfillment is a response that no server gave. */
export interface Fulfillment {
  /** 200 by default. */
  status?: number;
  /** Content-Type is by default JSON, HTML or plain text, as the body looks. */
  headers?: Record<string, string>;
  /** Text, of at most 1 MiB. */
  body?: string;
}

/** Geolocation is a position, in degrees. */
export interface Geolocation {
  latitude: number;
  longitude: number;
}

/** Journal holds the latest 500 successful actions of a browser and its popups, oldest first. */
export interface Journal {
  entries: JournalEntry[];
  /** How many older ones were dropped. */
  dropped?: number;
}

/** JournalEntry is one action. */
export interface JournalEntry {
  browser: string;
  method: string;
  /** Its parameters, with stable targets and no password. */
  params: unknown;
  /** The page's address before and after. */
  from?: string;
  to?: string;
  /** A name for the password or secret that it used. */
  secret?: string;
  /** Why it cannot be repeated. */
  unrepeatable?: string;
  /** The id of the browser that it opened. */
  opened?: string;
  /** The page then closed its own browser. */
  closed?: boolean;
  /** The name of the file that it downloaded. */
  download?: string;
  /** The first words that it brought to the page, of those that the first page did not have. */
  shown?: string;
  /** The stretches of those words, or of the text that it waited for, that were on the first page or just before it. */
  familiar?: string[];
}

/** JournalParams choose what happens to the journal. */
export interface JournalParams {
  /** The browser's id. */
  browser: string;
  /** Forget the entries once they are returned. */
  clear?: boolean;
}

/** KeyParams name a key. */
export interface KeyParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** A character or a name, with any modifiers: Enter, ArrowDown, Control+a. */
  key: string;
  /** Focus this first. */
  target?: Target;
}

/** Layout is what is wrong with a page at its present size. */
export interface Layout {
  /** One fault a line, or that there is none. */
  layout: string;
}

/** Limits end a run as budget_exceeded. */
export interface Limits {
  /** Tool calls; 40 by default. */
  maxSteps?: number;
  maxSeconds?: number;
  /** Input and output together. */
  maxTokens?: number;
  /** It needs a model whose price is known. */
  maxDollars?: number;
}

/** Look is the page's outline, or a part of it. */
export interface Look {
  browser: string;
  title: string;
  url: string;
  /** The browser had been closed, and was opened again from what was saved. Older numbers are stale. */
  resumed?: boolean;
  outline: string;
  /** Why the outline is empty. */
  message?: string;
  /** The outline goes on: pass this as offset. */
  next?: number;
  /** A dialog holds the page, which cannot be read until page.dialog answers it. */
  dialog?: Dialog;
  words?: Words;
}

/** LookParams page through the outline, or narrow it. */
export interface LookParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** The most characters to return; 20,000 by default, and 0 for no limit. */
  maxChars?: number;
  /** Where to go on from: an earlier result's next. */
  offset?: number;
  /** Only the lines that hold this text, in any case, with their neighbours and heading. */
  find?: string;
  /** Only this part of the page. */
  within?: Target;
  /** Only what is on the screen. */
  viewport?: boolean;
  /** Show the addresses of links. */
  links?: boolean;
}

/** ModelMessage is one message of a conversation. */
export interface ModelMessage {
  role: 'user' | 'assistant' | 'tool';
  text: string;
  images?: File[];
  calls?: ToolCall[];
  /** For the role tool, the call that it answers, and whether that failed. */
  callId?: string;
  isError?: boolean;
  /** What the provider wants back unchanged, such as its reasoning. */
  native?: unknown;
}

/** ModelReply is one turn's output. */
export interface ModelReply {
  text?: string;
  calls?: ToolCall[];
  usage?: Usage;
  /** It comes back in this turn's message. */
  native?: unknown;
  /** Why the reply ended early, if it did. Its text is then no answer. */
  stop?: 'length' | 'refusal';
}

/** ModelRequest is one turn's input. */
export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  tools: ToolSpec[];
  /** The most output tokens that the run's limits leave. */
  maxTokens?: number;
}

/** MouseParams describe one raw mouse event. */
export interface MouseParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  action: 'down' | 'move' | 'up';
  x: number;
  y: number;
  button?: 'left' | 'right' | 'middle';
}

/** Network lists requests, oldest first. Cookies, tokens and passwords are masked. */
export interface Network {
  requests: NetworkRequest[];
  /** How many match. */
  total: number;
  /** What was cut, dropped or never kept, and how to get it. */
  message?: string;
  /** This and the next four are given for one request. */
  requestHeaders?: Record<string, string>;
  requestBody?: string;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  /** A WebSocket's latest messages. */
  messages?: SocketMessage[];
  /** The absolute path of the HAR file. */
  har?: string;
}

/** NetworkParams choose requests from the log. */
export interface NetworkParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Only those whose method, address, status or type holds this text, in which * stands for anything. */
  find?: string;
  /** Only those that got no answer, or a status from 400. */
  failed?: boolean;
  /** Give this request with its headers, bodies and WebSocket messages. */
  request?: number;
  /** List every match. By default a long list is cut to 50. */
  all?: boolean;
  /** Also save every match to this file, as HAR 1.2. */
  har?: string;
  /** Forget all requests afterwards. */
  clear?: boolean;
}

/** NetworkRequest is one request. With neither status nor error, it is under way. */
export interface NetworkRequest {
  id: number;
  method: string;
  url: string;
  status?: number;
  /** One of document, fetch, xhr, websocket, eventsource, script, stylesheet, image, font, media and other. */
  type: string;
  /** How long it took, or has taken so far. */
  ms: number;
  error?: string;
  /** A rule of page.route applied to it. */
  routed?: boolean;
}

/** None is an empty object. */
export interface None {
}

/** OpenParams say what to load, and where. All but url, browser, width, height, waitResources, brief, forModel and timeoutMs apply to a new browser only. */
export interface OpenParams {
  /** An address, a bare domain, or the path of a local file. Left out, the page is blank. */
  url?: string;
  /** Load in this browser instead of a new one. */
  browser?: string;
  /** Keep cookies and site data under this name. Left out, they are thrown away. */
  profile?: string;
  /** Throw cookies and site data away, also on the command line, which otherwise keeps them. */
  private?: boolean;
  /** Work in the one tab of the user's browser whose address or title holds this text, without loading it again. It needs an attached engine. */
  adopt?: string;
  /** auto, wkwebview, webkitgtk, chrome, exec:COMMAND or a ws:// URL. */
  engine?: string;
  /** The engine's own settings. */
  engineOptions?: Record<string, string>;
  /** Use this browser's storage. */
  shareWith?: string;
  /** The viewport's width; 1280 by default. */
  width?: number;
  /** The viewport's height; 720 by default. */
  height?: number;
  /** Also wait for images, styles and fonts. Running out of time is then no failure. */
  waitResources?: boolean;
  /** Give this and every later outcome of the browser a brief: plain text, for a model to read. */
  brief?: boolean;
  /** Give this one result its brief and its words. */
  forModel?: boolean;
  /** How long the load may take; 15 s by default. */
  timeoutMs?: number;
  userAgent?: string;
  /** A language tag, such as de-DE. */
  locale?: string;
  colorScheme?: 'light' | 'dark';
  /** An http, https or socks5 URL. */
  proxy?: string;
  ignoreHttpsErrors?: boolean;
  /** Kinds of resource not to load. */
  block?: ('images' | 'fonts' | 'media')[];
  /** The only origins that pages may reach, by any means: https://example.com, example.com, *.example.com (subdomains only) or localhost:* (any port). */
  allowedOrigins?: string[];
  /** Where downloads are saved; by default "downloads" in the state folder. */
  downloadDir?: string;
  /** Cookies and local storage to start with. */
  storageState?: StorageState;
  /** The answer to HTTP authentication. */
  credentials?: Credentials;
}

/** Opened is a loaded page. */
export interface Opened {
  browser: string;
  title: string;
  url: string;
  /** The browser had been closed, and was opened again from what was saved. Older numbers are stale. */
  resumed?: boolean;
  /** The HTTP status. A 404 or a 500 is a page like any other. */
  status?: number;
  /** The page was still loading when the call returned. */
  pending?: boolean;
  dialog?: Dialog;
  download?: Download;
  /** Every file that the load saved, and any that arrived since the last reply. */
  downloads?: Download[];
  /** What the page asked of the browser as it loaded, such as to print. */
  message?: string;
  /** The browser is the user's own, with the user's cookies and logins. */
  userStorage?: boolean;
  /** Input in this browser is made by script, and a page may ignore it. */
  scriptedInput?: boolean;
  /** Script errors and failed requests during the load. */
  errors?: string[];
  /** In a brief browser, all of this as plain text, with a first look at the page. */
  brief?: string;
  words?: Words;
}

/** OriginStorage is one origin's local storage. */
export interface OriginStorage {
  origin: string;
  localStorage: StorageItem[];
  /** Not Playwright's. It goes to the documents of the load that browser.open starts. */
  sessionStorage?: StorageItem[];
  /** The origin's databases, in Playwright's form. */
  indexedDB?: unknown[];
  /** Playwright's copy of the origin's private files. It is left out, with a warning. */
  opfs?: unknown[];
}

/** Outcome says what an action did, or why it was refused. */
export interface Outcome {
  /** The input reached its target. */
  ok: boolean;
  /** The action had an effect. Focus alone, or what was changing anyway, is none. */
  changed: boolean;
  browser: string;
  title: string;
  url: string;
  /** The browser had been closed, and was opened again from what was saved. Older numbers are stale. */
  resumed?: boolean;
  /** Why it was refused: stale, covered, hidden, moving, disabled, not_editable, not_focusable, not_found, ambiguous, invalid_value, truncated, focus_lost, native_picker, not_toggle, not_form, not_dropped, no_chooser, no_dialog, no_history, dialog_open, not_delivered, wrong_origin, secret_needed, checkpoint_failed, taken_over or timeout. */
  reason?: string;
  /** What to do next, or what a diff cannot show. */
  message?: string;
  /** The outline's lines that went (-) and came (+). After a navigation, the start of the new page. */
  diff?: string;
  /** Lines that went and came since the last reply, and not because of this action. They are told once. */
  meanwhile?: string;
  /** The writes that the action sent, as in "POST /orders 200". One is a change, whatever the page shows. */
  requests?: string[];
  /** What was at the given point. */
  hit?: string;
  /** What the field holds now, where that is not the text given. */
  value?: string;
  /** The origin of the field's frame, for the reason secret_needed. */
  origin?: string;
  /** What has the focus, after a key moved it. */
  focused?: string;
  /** The HTTP status, after a navigation. */
  status?: number;
  dialog?: Dialog;
  /** The id of a browser that the action opened. */
  opened?: string;
  /** The page closed its own browser. */
  closed?: boolean;
  /** The newest file that the action saved. */
  download?: Download;
  /** Every file that the action saved, and any that arrived since the last reply. */
  downloads?: Download[];
  /** Script errors and failed requests that the action caused. */
  errors?: string[];
  /** The page was still busy when the call returned. Do not repeat the action: page.wait sees it out. */
  pending?: boolean;
  /** In a brief browser, all of this as plain text, for a model to read. */
  brief?: string;
  words?: Words;
}

/** PDFParams say where to put the PDF. */
export interface PDFParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Save to this file. Left out, the PDF comes back as data. */
  path?: string;
}

/** Place says which browser answered, and where it is. */
export interface Place {
  browser: string;
  title: string;
  url: string;
  /** The browser had been closed, and was opened again from what was saved. Older numbers are stale. */
  resumed?: boolean;
}

/** Program is an ES module on the SDK. */
export interface Program {
  script: string;
  /** What must be mended by hand. */
  warnings?: string[];
}

/** Proposal is an action that may not be undone. */
export interface Proposal {
  /** What would be done, as code read it from the page. */
  action: string;
  url: string;
  /** Why it is taken for irreversible. */
  reason: string;
}

/** Replay says how far a saved script took a run. */
export interface Replay {
  /** How many of its steps succeeded. */
  steps: number;
  /** Why the model had to take over. */
  stopped?: string;
  /** The file was written. */
  saved?: boolean;
}

/** ResizeParams give a new size. A side that is left out goes back to its default. */
export interface ResizeParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  width?: number;
  height?: number;
}

/** Resource is a file that the page loaded. */
export interface Resource {
  index: number;
  /** What asked for it: img, script, link, css, fetch, iframe and so on. */
  type: string;
  url: string;
}

/** RouteParams add or remove one rule. With no url, the rules are only listed. */
export interface RouteParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** How the address ends, with or without its query, as in /api/cart. * stands for anything. */
  url?: string;
  /** Only requests with this method. */
  method?: string;
  /** Answer with this, and do not ask the server. */
  fulfill?: Fulfillment;
  /** Fail as a lost connection does. */
  abort?: boolean;
  /** Hold the request this long first. Alone, it then goes to the server. */
  delayMs?: number;
  /** Remove the rules for url, or with no url all rules. */
  remove?: boolean;
}

/** Routes are a browser's rules. The first that matches a request decides. */
export interface Routes {
  /** Each as in "POST /api/cart: 503", newest first. */
  routes: string[];
  /** Which requests the engine leaves out. */
  message?: string;
}

/** RunEvent is news of a run that is under way. */
export interface RunEvent {
  type: 'start' | 'thought' | 'step' | 'end';
  /** The browser's id at the start, the model's words for a thought, and the status at the end. */
  text?: string;
  step?: Step;
}

/** RunParams give a task to a model. docs/agent.md has the rules. */
export interface RunParams {
  /** What to do or find out, in plain words. */
  task: string;
  /** The address to start at. */
  start?: string;
  /** Work in this browser, which stays open. Left out, the run has one of its own. */
  browser?: string;
  /** openai, openrouter, ollama, vllm, anthropic, or function for the client's agent.model. By default WEBSKIFF_MODEL, or else the first whose key is in the environment. */
  model?: string;
  /** The model's name at that provider. */
  modelName?: string;
  /** Settings such as base_url. */
  modelOptions?: Record<string, string>;
  /** A JSON Schema for the result's data. */
  output?: unknown;
  limits?: Limits;
  /** Named values that the model may see and use. */
  inputs?: Record<string, string>;
  /** Values that the model types by name and never sees. agent.secret is asked for each. */
  secrets?: SecretRef[];
  /** The only files that the model may upload. */
  attachments?: Attachment[];
  authorization?: Authorization;
  /** More tools for the model, which agent.tool runs. */
  tools?: ToolSpec[];
  /** Let the model take screenshots. It must be one that reads images. */
  vision?: boolean;
  /** Write a trace to this HTML file. */
  record?: string;
  /** A script file. If it exists it is played, and the model takes over only where it fails. A run that completes with the model's help writes it. */
  script?: string;
  /** The optional callbacks that the client answers. */
  callbacks?: ('event' | 'frame' | 'until' | 'confirm')[];
  /** Keep the run's cookies and site data under this name. */
  profile?: string;
  storageState?: StorageState;
  width?: number;
  height?: number;
  userAgent?: string;
  /** auto, wkwebview, webkitgtk, chrome, exec:COMMAND or a ws:// URL. */
  engine?: string;
  /** The engine's own settings. */
  engineOptions?: Record<string, string>;
  /** A language tag, such as de-DE. */
  locale?: string;
  colorScheme?: 'light' | 'dark';
  /** An http, https or socks5 URL. */
  proxy?: string;
  ignoreHttpsErrors?: boolean;
  /** Kinds of resource not to load. */
  block?: ('images' | 'fonts' | 'media')[];
  /** The only origins that pages may reach, by any means: https://example.com, example.com, *.example.com (subdomains only) or localhost:* (any port). */
  allowedOrigins?: string[];
  /** Where downloads are saved; by default "downloads" in the state folder. */
  downloadDir?: string;
}

/** RunResult is how a run ended. */
export interface RunResult {
  status: 'complete' | 'unverified' | 'needs_login' | 'needs_input' | 'needs_confirmation' | 'blocked' | 'stuck' | 'budget_exceeded' | 'unavailable' | 'error';
  /** The model's answer, or what it needs. */
  answer?: string;
  /** What the output schema asked for. */
  data?: unknown;
  /** Why data does not fit that schema. */
  dataError?: string;
  /** The values of data that the model worked out, and did not copy. */
  derived?: Derivation[];
  /** The quotes that code found in what the run read. */
  evidence: Evidence[];
  steps: Step[];
  usage: Usage;
  finalUrl?: string;
  /** The files that pages saved. */
  downloads: Download[];
  /** Why the status is not complete. */
  error?: string;
  /** A program on the SDK that repeats the run's actions with no model. */
  script?: string;
  /** What the caller should know, though it did not end the run. */
  warnings?: string[];
  /** What became of the parameter script. */
  replay?: Replay;
}

/** ScreenshotParams say what to capture, and where to put it. */
export interface ScreenshotParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Save to this file. Left out, the image comes back as data. */
  path?: string;
  /** By default the path's extension, or else png. */
  format?: 'png' | 'jpeg' | 'jpg';
  fullPage?: boolean;
  target?: Target;
  /** Draw each action's number on the image. */
  annotate?: boolean;
}

/** ScriptParams say how to write a journal as a program. */
export interface ScriptParams {
  /** The browser's id. */
  browser: string;
  /** Recorded values that become flags, by the flag's name. */
  params?: Record<string, string>;
}

/** ScrollParams describe a scroll, in CSS pixels. */
export interface ScrollParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target?: Target;
  /** Positive is right. */
  deltaX?: number;
  /** Positive is down. */
  deltaY?: number;
}

/** SecretRef names a secret, and says where it may be typed. */
export interface SecretRef {
  name: string;
  /** Origins, written as for allowedOrigins. */
  origins: string[];
}

/** SecretRequest asks for a secret's value, which is about to be typed. */
export interface SecretRequest {
  name: string;
  /** The origin of the frame that will get it. */
  origin: string;
}

/** ServerInfo describes the server. */
export interface ServerInfo {
  version: string;
  /** The version of the wire. */
  protocol: number;
  engine: string;
  /** Why this engine was chosen. */
  engineReason: string;
  /** What the engine can do beyond the basics. */
  capabilities: string[];
}

/** ShowParams say how to show a browser. */
export interface ShowParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Use the loopback page even where the engine has a window. */
  web?: boolean;
  /** The loopback page's port; by default any free one. */
  port?: number;
  /** What the person should do. It hands the browser over: actions are refused until they press Done. */
  ask?: string;
  /** Return when the person presses Done, with what has changed. The timeout is then 10 minutes by default. */
  wait?: boolean;
}

/** Showing says where a person can see the browser. */
export interface Showing {
  browser: string;
  /** It is in a window of the desktop. */
  window?: boolean;
  /** The loopback page. Whoever has this address controls the browser. */
  liveUrl?: string;
  /** The person has pressed Done. Only a wait has this and what follows. */
  done?: boolean;
  title?: string;
  url?: string;
  /** The outline's lines that went (-) and came (+). After a navigation, the start of the new page. */
  diff?: string;
  /** The newest tab that was opened meanwhile, and is still open. */
  opened?: string;
  dialog?: Dialog;
}

/** Size is a viewport, in CSS pixels. */
export interface Size {
  width: number;
  height: number;
  /** After browser.resize, what page.layout would say, if there are faults. */
  layout?: string;
}

/** Snapshot is the page as data. Its text and actions are whole, or the call fails as too_large. */
export interface Snapshot {
  browser?: string;
  title?: string;
  url?: string;
  /** Markdown, with inline links. */
  text?: string;
  actions?: Action[];
  /** The first 250 that the main document loaded. */
  resources?: Resource[];
  resourceCount?: number;
  /** The document has not finished loading. */
  loading?: boolean;
  /** The document, an image or a font has not finished loading. */
  resourcesLoading?: boolean;
  /** The share of the document and its known resources that has loaded, from 0 to 1. */
  progress?: number;
  /** The size of the document's present HTML. */
  htmlBytes?: number;
  /** The browser was opened again from what was saved. */
  resumed?: boolean;
}

/** SnapshotParams choose what a snapshot holds. */
export interface SnapshotParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** The fields to return; by default all but htmlBytes. */
  fields?: ('browser' | 'title' | 'url' | 'text' | 'actions' | 'resources' | 'resourceCount' | 'loading' | 'resourcesLoading' | 'progress' | 'htmlBytes')[];
  /** Give each action its tag and a CSS selector. */
  selectors?: boolean;
}

/** SocketMessage is one message on a WebSocket. */
export interface SocketMessage {
  /** The page sent it. Otherwise the page received it. */
  sent?: boolean;
  /** Milliseconds since the socket was opened. */
  ms: number;
  /** Its text, or the size of binary data. */
  data: string;
}

/** Step is one tool call of a run. */
export interface Step {
  tool: string;
  arguments?: unknown;
  ok: boolean;
  changed?: boolean;
  /** Where the browser was afterwards. */
  url?: string;
  /** The start of what the model was told. */
  result?: string;
  ms: number;
  /** The saved script took it, and not the model. */
  replayed?: boolean;
}

/** StorageItem is one entry of local storage. */
export interface StorageItem {
  name: string;
  value: string;
}

/** StorageState is Playwright's storage-state JSON. */
export interface StorageState {
  cookies?: Cookie[];
  origins?: OriginStorage[];
  /** Playwright's passkeys. They are left out, with a warning. */
  credentials?: unknown[];
  /** What an export had to leave out. An import ignores it. */
  errors?: string[];
}

/** StorageStateParams say what to export besides cookies and local storage. */
export interface StorageStateParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** Include IndexedDB, where some sites keep their login. */
  indexedDB?: boolean;
  /** Include the session storage of the page and its frames. */
  sessionStorage?: boolean;
}

/** Tab is a tab of the user's own browser. */
export interface Tab {
  title: string;
  url: string;
}

/** TabListing lists the user's tabs that are not adopted yet. */
export interface TabListing {
  tabs: Tab[];
}

/** Target picks one element or point: by index, by selector, by name and role, by text, or by x and y. All but an index and a point are waited for, and several matches are refused as ambiguous. */
export interface Target {
  /** A number from the outline. */
  index?: number;
  /** A CSS selector, tried in every frame and shadow root. */
  selector?: string;
  /** An action's name, or else the start of only one. Case and surrounding punctuation count only to break a tie. */
  name?: string;
  /** An ARIA role or an action's kind. */
  role?: string;
  /** Text that the element shows, for what is not an action. */
  text?: string;
  /** Search only here. A name or text stands for the row, form or section that holds it. */
  within?: Target;
  /** Which of several matches, from 0. */
  nth?: number;
  /** CSS pixels from the viewport's left. */
  x?: number;
  /** CSS pixels from the viewport's top. */
  y?: number;
}

/** TargetParams name a target. */
export interface TargetParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target: Target;
}

/** ToolCall is a model's use of a tool. */
export interface ToolCall {
  id?: string;
  name: string;
  arguments?: unknown;
}

/** ToolSpec describes a tool to a model. */
export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema of its arguments. */
  parameters?: unknown;
}

/** TypeParams give text and a pace. By default there are no pauses; those that there are do not count against the timeout. */
export interface TypeParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target?: Target;
  /** Empty text clears a field. A select takes a label, or else a value; a multiple one takes several, one a line or between commas. Dates and times are ISO 8601. */
  text: string;
  /** The text is this secret. It goes only to a frame of the secret's origins, and is hidden from all later results. With empty text, the refusal secret_needed says that the field may have it. */
  secret?: SecretRef;
  /** Add to the field's end. */
  append?: boolean;
  /** The shortest pause between keys. */
  delayMinMs?: number;
  /** The longest pause between keys. */
  delayMaxMs?: number;
  /** natural pauses longer after words and punctuation; the default is flat. */
  rhythm?: 'flat' | 'natural';
}

/** UploadParams name files. */
export interface UploadParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  target: Target;
  /** Paths, on the server's machine. A folder field takes one folder. */
  files: string[];
}

/** Usage is what a model's calls took. */
export interface Usage {
  /** All input, cached or not. */
  inputTokens: number;
  outputTokens: number;
  /** The input that was read from the provider's cache, and that was written to it. */
  cachedTokens?: number;
  cacheWriteTokens?: number;
  /** The cost. It is left out when the price is not known. */
  dollars?: number;
  /** The model gave no counts, so these are guessed from the length of the text. */
  estimated?: boolean;
}

/** WaitParams give one condition. With none, the wait is for what the last action left pending. */
export interface WaitParams {
  /** The browser's id. */
  browser: string;
  /** How long the call may take: by default 5 s, or 15 s for a navigation. */
  timeoutMs?: number;
  /** Give this one outcome its brief, and an outcome or a look its words. */
  forModel?: boolean;
  /** The page shows this text. */
  text?: string;
  /** This target is shown. */
  target?: Target;
  /** The address holds this text, in which * stands for anything. */
  url?: string;
  /** This expression is truthy. */
  script?: string;
  /** The document, its images and its fonts have loaded. */
  resources?: boolean;
  /** Wait for the opposite. */
  gone?: boolean;
}

/** Words are what the page itself says in the lines that a reply was written from: no marks, and nothing folded or cut. A call with forModel has them, to hold a model's quotes against. */
export interface Words {
  /** Each has lines that stand together on the page. */
  passages?: string[];
  /** The lines that went. */
  gone?: string[];
  /** What fields have come to hold. */
  values?: string[];
}

/** Every method, with its parameters and result. */
export interface Methods {
  /** Says which version and engine are serving. No other call needs it first. */
  'initialize': { params: None; result: ServerInfo };
  /** Loads a URL in a new browser, or in an existing one, and waits for the page to settle. */
  'browser.open': { params: OpenParams; result: Opened };
  /** Lists the browsers. */
  'browser.list': { params: None; result: BrowserListing };
  /** Closes a browser. Its pending calls end as cancelled. */
  'browser.remove': { params: BrowserRef; result: None };
  /** Sets the viewport's size. */
  'browser.resize': { params: ResizeParams; result: Size };
  /** Lets a person watch the browser and take over, in a window or on a loopback page. */
  'browser.show': { params: ShowParams; result: Showing };
  /** Ends what browser.show began. The page stays as the person left it. */
  'browser.hide': { params: Call; result: Place };
  /** Lists the tabs of the user's own browser, which browser.open can adopt. */
  'browser.tabs': { params: EngineChoice; result: TabListing };
  /** Lists the successful actions of a browser and its popups. */
  'browser.journal': { params: JournalParams; result: Journal };
  /** Writes a browser's journal as a program on the SDK. */
  'browser.script': { params: ScriptParams; result: Program };
  /** Opens a URL in a fresh browser, does one thing there, and closes it. */
  'browse': { params: BrowseParams; result: Browsed };
  /** Reads the page as an outline, with each action's number in square brackets. */
  'page.look': { params: LookParams; result: Look };
  /** Reads the page as data: Markdown text, actions and resources. */
  'page.snapshot': { params: SnapshotParams; result: Snapshot };
  /** Reads the page's rendered text, with no marks. */
  'page.text': { params: ContentParams; result: Content };
  /** Reads the document's present HTML, without password values. */
  'page.html': { params: ContentParams; result: Content };
  /** Reads a table, a grid or a repeated list as rows, and says whether it has them all. */
  'page.extract': { params: ExtractParams; result: Extracted };
  /** Lists the latest console messages and uncaught errors. */
  'page.console': { params: ConsoleParams; result: Console };
  /** Says what a target is, and how a script can name it. */
  'page.describe': { params: DescribeParams; result: Description };
  /** Clicks a target with the mouse, once it is still and clear. */
  'page.click': { params: ClickParams; result: Outcome };
  /** Moves the mouse over a target. */
  'page.hover': { params: TargetParams; result: Outcome };
  /** Sends the form that holds a target, by its submit button if it has one. */
  'page.submit': { params: TargetParams; result: Outcome };
  /** Presses, moves or releases the mouse at a point. */
  'page.mouse': { params: MouseParams; result: Outcome };
  /** Types into a field key by key, replacing its text, and reads the value back. With no target, it types at the caret. */
  'page.type': { params: TypeParams; result: Outcome };
  /** Sets a field at once: text, the option of a select or combobox, a date, a time, a colour or a slider. */
  'page.fill': { params: FillParams; result: Outcome };
  /** Sets several fields, and may send their form. It stops at the first refusal, and says which were set. */
  'page.fillForm': { params: FillFormParams; result: Outcome };
  /** Presses a key or a chord. */
  'page.key': { params: KeyParams; result: Outcome };
  /** Turns the wheel over the page or a target. With no deltas, brings the target into view. */
  'page.scroll': { params: ScrollParams; result: Outcome };
  /** Drags a target onto another, or by an offset. */
  'page.drag': { params: DragParams; result: Outcome };
  /** Gives files to a file field, a button that opens a chooser, or a drop zone. */
  'page.upload': { params: UploadParams; result: Outcome };
  /** Answers the open alert, confirm, prompt or leave-page dialog. */
  'page.dialog': { params: DialogParams; result: Outcome };
  /** Waits for one condition, or with none for what the last action left pending. Running out of time is a refusal. */
  'page.wait': { params: WaitParams; result: Outcome };
  /** Waits for a named condition, which 'webskiff verify' counts. */
  'page.checkpoint': { params: CheckpointParams; result: Outcome };
  /** Goes back one page. */
  'page.back': { params: Call; result: Outcome };
  /** Goes forward one page. */
  'page.forward': { params: Call; result: Outcome };
  /** Reloads the page. This also revives one that crashed or hangs. */
  'page.reload': { params: Call; result: Outcome };
  /** Runs JavaScript in the page's own world, and awaits a promise. */
  'page.eval': { params: EvalParams; result: Evaluated };
  /** Captures the viewport, the whole page or one target, at one pixel per CSS pixel. */
  'page.screenshot': { params: ScreenshotParams; result: File };
  /** Prints the page to a PDF. */
  'page.pdf': { params: PDFParams; result: File };
  /** Lists the cookies of the browser's storage, after clearing or setting some if asked. */
  'page.cookies': { params: CookiesParams; result: CookieList };
  /** Exports cookies and local storage as Playwright's storage-state JSON. */
  'page.storageState': { params: StorageStateParams; result: StorageState };
  /** Lists the requests of the page and its frames, or gives one with its headers and bodies. */
  'page.network': { params: NetworkParams; result: Network };
  /** Answers, fails or delays matching requests without the server. It lasts across loads. */
  'page.route': { params: RouteParams; result: Routes };
  /** Changes an open browser's device, colour scheme, time zone, position, permissions or network, or gives it passkeys. */
  'page.emulate': { params: EmulateParams; result: Emulated };
  /** Says what overflows the viewport sideways, and which controls are cut off or covered. */
  'page.layout': { params: Call; result: Layout };
  /** Lists the files that the browser has saved, or is saving. */
  'page.downloads': { params: Call; result: DownloadList };
  /** Gives a task to a model, and returns its answer with evidence that code has checked. */
  'agent.run': { params: RunParams; result: RunResult };
  /** Describes the command line's daemon. No other server has this method. */
  'daemon.status': { params: None; result: DaemonInfo };
  /** Ends the command line's daemon. Its browsers resume on their next call. */
  'daemon.stop': { params: None; result: None };
}
