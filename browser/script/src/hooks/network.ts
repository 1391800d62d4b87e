import { APART } from '../link.ts';
import { type Cause, currentCause, enter, hold, isLoading, isWatched, release } from './cause.ts';
import { tell } from './channel.ts';
import { causes } from './events.ts';
import { kit } from './kit.ts';
import {
  type Hook,
  hookConstructor,
  hookMethod,
  hookSetter,
  later,
  listen,
  SafeWeakMap,
  whenSettled,
} from './natives.ts';
import { absolute, copyOf, log, logLoaded, logResponse, logSocket, logStart, readWhole } from './traffic.ts';
import { noteWrite, type Request } from './writes.ts';

const NativeRequest = window.Request;

/** A load that has made this many requests, one after another, is polling. */
const LOAD_REQUESTS = 6;
/** Enough of an error page to get past its styles. */
const FAILURE_CHARS = 8000;
const FAILURE_MS = 300;

/** Holds the action for a new request, and returns the cause of what follows from it. */
function beginRequest(key: unknown): Cause {
  const before = currentCause();
  const requests = (before.requests ?? 0) + 1;
  const cause = { ...before, requests, action: isLoading() && requests > LOAD_REQUESTS ? 0 : before.action };
  hold(key, cause, 'request');
  return cause;
}

function tellFailure(cause: Cause, { method, url }: Request, failure: string, body = ''): void {
  const start = body.slice(0, FAILURE_CHARS).replaceAll(APART, '');
  if (isWatched(cause)) tell('failure', `${absolute(url)}\n${method} ${url} failed: ${failure}${APART}${start}`);
}

function reportUnanswered(cause: Cause, request: Request, error: string): void {
  log(request, { error });
  request.result = error === 'aborted' ? error : 'failed';
  if (error !== 'aborted') tellFailure(cause, request, error);
}

/** A failure is told with the start of its body, for which the action waits a moment. */
function reportResponse(cause: Cause, request: Request, response: Response): void {
  const { status } = response;
  let isTold = status < 400;
  const report = (body: string): void => {
    if (!isTold) tellFailure(cause, request, `HTTP ${status}`, body);
    isTold = true;
    release(report);
  };
  request.result = `${status}`;
  if (!logResponse(request, response, report)) report('');
  if (!isTold && hold(report, cause, 'request')) later(() => report(''), FAILURE_MS);
}

/** Returns a promise like `pending`, which holds the action and passes its cause on. */
function follow(pending: unknown, request?: Request): unknown {
  const cause = request ? beginRequest(pending) : currentCause();
  hold(pending, cause, 'request');
  const resume = (): void => {
    release(pending);
    enter(cause);
  };
  const onValue = (value: unknown): unknown => {
    resume();
    if (request) reportResponse(cause, request, value as Response);
    return value;
  };
  const onError = (error: unknown): never => {
    resume();
    const isAborted = (error as Error | undefined)?.name === 'AbortError';
    if (request) reportUnanswered(cause, request, isAborted ? 'aborted' : `${error}`);
    throw error;
  };
  return whenSettled(pending, onValue, onError);
}

function hookFetch(): void {
  hookMethod(window, 'fetch', (call, _self, args) => {
    const [input, init] = args;
    const given = input instanceof NativeRequest ? input : undefined;
    const {
      method = given?.method ?? 'GET',
      mode = given?.mode,
      headers = given?.headers,
      signal = given?.signal,
      body,
    } = (init ?? {}) as RequestInit;
    const request = { method, url: given?.url ?? `${input}`, signal };
    // What is sent with no way to read the answer is a beacon, and no work of the page's.
    if (mode !== 'no-cors') noteWrite(request);
    const copy = body === undefined ? copyOf(given) : undefined;
    const pending = kit.fetch ? kit.fetch(call, request, args) : call();
    logStart(request, 'fetch', body ?? copy, headers);
    return follow(pending, request);
  });
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    hookMethod(Response.prototype, name, (call, response) => follow(readWhole(response, call)));
    hookMethod(Blob.prototype, name, (call) => follow(call()));
  }
  hookMethod(window.ReadableStreamDefaultReader?.prototype, 'read', (call) => follow(call()));
}

/** Follows an object that reports through progress events, from the call of its `start` method. */
function hookLoader<T extends EventTarget>(
  prototype: T,
  start: string,
  onEnd?: (loader: T, cause: Cause, type: string) => void,
): void {
  hookMethod(prototype, start, (call, loader) => {
    if (!causes.has(loader)) {
      for (const type of ['load', 'error', 'timeout', 'abort', 'loadend']) {
        const onProgress = (): void => {
          if (type !== 'loadend') onEnd?.(loader, causes.get(loader) as Cause, type);
          // One that a listener has started again is still awaited.
          else if ((loader as EventTarget as FileReader).readyState !== 1) release(loader);
        };
        listen(loader, type, onProgress, true);
      }
    }
    causes.set(loader, beginRequest(loader));
    try {
      return call();
    } catch (error) {
      release(loader);
      throw error;
    }
  });
}

function hookRequests(): void {
  const requests = new SafeWeakMap<XMLHttpRequest, Request>();
  hookMethod(XMLHttpRequest.prototype, 'open', (call, loader, [method, url, isAsync]) => {
    release(loader);
    requests.set(loader, { method: `${method}`, url: `${url}`, headers: '', blocks: isAsync === false });
    return call();
  });
  hookMethod(XMLHttpRequest.prototype, 'setRequestHeader', (call, loader, [name, value]) => {
    call();
    const request = requests.get(loader);
    if (request) request.headers += `${name}: ${value}\n`;
  });
  hookMethod(XMLHttpRequest.prototype, 'send', (call, loader, [body]) => {
    const request = requests.get(loader);
    if (!request) return call();
    noteWrite(request);
    logStart(request, 'xhr', body);
    return kit.send ? kit.send(call, request, loader) : call();
  });
  hookLoader(XMLHttpRequest.prototype, 'send', (loader, cause, type) => {
    const request = requests.get(loader);
    if (!request) return;
    if (type !== 'load') return reportUnanswered(cause, request, type === 'abort' ? 'aborted' : `network ${type}`);
    const body = logLoaded(request, loader);
    request.result = `${loader.status}`;
    if (loader.status >= 400) tellFailure(cause, request, `HTTP ${loader.status}`, body);
  });
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) hookLoader(FileReader.prototype, name);
}

/** Holds the action until an object fires one of its last events. */
function holdUntil(source: EventTarget, ...ends: string[]): void {
  const key = {};
  hold(key, currentCause(), 'request');
  for (const type of ends) listen(source, type, () => release(key), { once: true });
}

/** Work that leaves the page's thread without being a request of its scripts. */
function hookBackgroundWork(): void {
  for (const name of [
    'decrypt',
    'deriveBits',
    'deriveKey',
    'digest',
    'encrypt',
    'generateKey',
    'importKey',
    'sign',
    'verify',
  ])
    hookMethod(window.SubtleCrypto?.prototype, name, (call) => follow(call()));
  const untilStored: Hook<object> = (call) => {
    const work = call() as EventTarget;
    holdUntil(work, 'success', 'complete', 'error', 'abort', 'blocked');
    return work;
  };
  hookMethod(IDBFactory.prototype, 'open', untilStored);
  hookMethod(IDBDatabase.prototype, 'transaction', untilStored);
  // Only a picture that a script waits for, to show it once it is there.
  hookSetter(HTMLImageElement.prototype, 'src', (call, image) => {
    call();
    if (image.onload && !image.isConnected && image.loading !== 'lazy' && !isLoading())
      holdUntil(image, 'load', 'error');
  });
}

/** An engine says nothing of a popup that it blocks. */
function hookPopups(): void {
  hookMethod(window, 'open', (call, _self, [address, , features]) => {
    const popup = call();
    if (!popup && !/noopener|noreferrer/.test(`${features}`) && isWatched(currentCause()))
      tell('failure', `${address}\nOpening ${address} failed: the popup was blocked${APART}`);
    return popup;
  });
}

export function hookNetwork(): void {
  hookPopups();
  hookBackgroundWork();
  hookFetch();
  hookRequests();
  hookConstructor<WebSocket>('WebSocket', (socket) => {
    holdUntil(socket, 'open', 'error');
    logSocket(socket);
  });
}
