// Tells the network log what scripts send and get. The page's own view of it must stay as it is, so a
// response that the page takes as a stream is never touched.

import type { Traffic } from '../wire.gen.ts';
import { tell } from './channel.ts';
import { borrow, hookGetter, hookMethod, later, listen, SafeWeakMap, whenSettled } from './natives.ts';
import type { Request } from './writes.ts';

const MAX_BODY = 128 << 10;
const MAX_MESSAGE = 4000;
/** While a copy is read, the page cannot end the response by cancelling its stream. */
const COPY_MS = 3000;
const TEXT = /^(text\/(?!event-stream)|$)|[/+](json|xml|graphql)|urlencoded/;

const { Headers: NativeHeaders, Request: NativeRequest, TextDecoder: Decoder, URL: NativeURL } = window;
const { stringify } = JSON;
const read = borrow(ReadableStreamDefaultReader.prototype.read);
const cloneResponse = borrow(Response.prototype.clone);
const requestText = borrow(NativeRequest.prototype.text);
const ignore = (): void => {};

/** The responses whose copy is yet to be taken. */
const uncopied = new SafeWeakMap<Response, () => void>();
const signals = new SafeWeakMap<Response, AbortSignal | null | undefined>();
const sockets = new SafeWeakMap<WebSocket, Request>();
let lastID = 0;

export function log(request: Request, news: Partial<Traffic>): void {
  request.id ??= ++lastID;
  tell('traffic', stringify({ __proto__: null, ...news, id: request.id }));
}

function logBody(request: Request, side: 'requestBody' | 'responseBody', text: string, isWhole = true): void {
  const cut = !isWhole || text.length > MAX_BODY;
  log(request, { [side]: cut ? `${text.slice(0, MAX_BODY)}…` : text, cut });
}

export function absolute(address: string): string {
  try {
    return new NativeURL(address, document.baseURI).href;
  } catch {
    return address;
  }
}

function linesOf(headers: HeadersInit | undefined): string {
  let lines = '';
  new NativeHeaders(headers).forEach((value, name) => {
    lines += `${name}: ${value}\n`;
  });
  return lines;
}

const isText = ({ headers }: { headers: Headers }): boolean => TEXT.test(headers.get('content-type') ?? '');

function show(data: unknown): string {
  if (data instanceof FormData)
    return [...data].map(([name, value]) => `${name}=${encodeURIComponent((value as File).name ?? value)}`).join('&');
  const size = (data as Blob).size ?? (data as ArrayBuffer).byteLength;
  return size === undefined || data instanceof URLSearchParams ? `${data}` : `(${size} bytes)`;
}

/** What a page passes may throw when it is looked at, which is for the engine to say. */
function quietly(step: () => unknown): unknown {
  try {
    return step();
  } catch {
    return undefined;
  }
}

export function logStart(request: Request, type: string, body?: unknown, headers?: HeadersInit): void {
  quietly(() => {
    const requestHeaders = request.headers ?? linesOf(headers);
    log(request, { type, method: request.method, url: absolute(request.url), requestHeaders });
    if (body instanceof NativeRequest)
      whenSettled(requestText(body), (text) => logBody(request, 'requestBody', text), ignore);
    else if (body != null) logBody(request, 'requestBody', show(body));
  });
}

/** Call this before the fetch, which uses the body up. */
export function copyOf(given: globalThis.Request | undefined): unknown {
  return given?.headers.has('content-type') && isText(given) ? quietly(() => given.clone()) : undefined;
}

function copy(request: Request, response: Response, onText: (start: string) => void): void {
  const reader = cloneResponse(response).body?.getReader();
  const decoder = new Decoder();
  let [text, isOver] = ['', false];
  const end = (isWhole: boolean): void => {
    if (isOver) return;
    isOver = true;
    logBody(request, 'responseBody', text, isWhole);
    onText(text);
    if (reader && !isWhole) whenSettled(reader.cancel(), ignore, ignore);
  };
  const take = ({ done, value }: ReadableStreamReadResult<BufferSource>): void => {
    text += decoder.decode(value, { stream: !done });
    if (done || !reader || text.length > MAX_BODY) end(done);
    else whenSettled(read(reader), take, () => end(false));
  };
  later(() => end(false), COPY_MS);
  take({ done: !reader, value: undefined } as ReadableStreamReadResult<BufferSource>);
}

/** Logs a fetch's answer. If it returns true, `onText` may get the body, which of a failure is copied at once. */
export function logResponse(request: Request, response: Response, onText: (text: string) => void): boolean {
  const { status, headers, type } = response;
  log(request, { status, responseHeaders: linesOf(headers) });
  if (!isText(response) || type.startsWith('opaque')) return false;
  signals.set(response, request.signal);
  uncopied.set(response, () => quietly(() => copy(request, response, onText)));
  // By then the page has shown whether it wants a stream.
  if (status < 400) later(() => keepBody(response));
  else keepBody(response);
  return true;
}

function keepBody(response: Response): void {
  const take = uncopied.get(response);
  uncopied.delete(response);
  take?.();
}

/** Runs the page's own reading of a whole response. */
export function readWhole(response: Response, call: () => unknown): unknown {
  keepBody(response);
  const signal = signals.get(response);
  // Once a response has been copied, WebKit gives another error for an abort.
  const restore = (error: unknown): never => {
    throw signal?.aborted ? signal.reason : error;
  };
  return signal ? whenSettled(call(), undefined, restore) : call();
}

/** Logs how an XHR ended, and returns its text. */
export function logLoaded(request: Request, loader: XMLHttpRequest): string {
  const { status, responseType, response } = loader;
  log(request, { status, responseHeaders: loader.getAllResponseHeaders() });
  if (!/^(text|json|)$/.test(responseType)) return '';
  const text = responseType === 'json' ? stringify(response) : `${response}`;
  logBody(request, 'responseBody', text);
  return text;
}

function logMessage(socket: WebSocket, data: unknown, sent: boolean): void {
  const request = sockets.get(socket);
  const text = show(data ?? `${data}`);
  if (request) log(request, { message: text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE)}…` : text, sent });
}

export function logSocket(socket: WebSocket): void {
  const request = { method: 'GET', url: socket.url };
  sockets.set(socket, request);
  logStart(request, 'websocket');
  listen(socket, 'open', () => log(request, { status: 101 }));
  listen(socket, 'message', (event) => logMessage(socket, (event as MessageEvent).data, false));
  listen(socket, 'close', (event) => {
    const { wasClean, code } = event as CloseEvent;
    if (!wasClean) log(request, { error: `closed with code ${code}` });
  });
}

export function hookTraffic(): void {
  hookGetter(Response.prototype, 'body', (call, response) => {
    uncopied.delete(response);
    return call();
  });
  hookMethod(WebSocket.prototype, 'send', (call, socket, [data]) => {
    call();
    quietly(() => logMessage(socket, data, true));
  });
}
