import { type Cause, currentCause, enter, hold, isLoading, isWatched, release } from './cause.ts';
import { tell } from './channel.ts';
import { causes } from './events.ts';
import { type Hook, hookConstructor, hookMethod, hookSetter, listen, SafeWeakMap, whenSettled } from './natives.ts';
import { noteWrite, type Request } from './writes.ts';

const NativeRequest = window.Request;

/** A load that has made this many requests, one after another, is polling. */
const LOAD_REQUESTS = 6;

/** Holds the action for a new request, and returns the cause of what follows from it. */
function beginRequest(key: unknown): Cause {
  const before = currentCause();
  const requests = (before.requests ?? 0) + 1;
  const cause = { ...before, requests, action: isLoading() && requests > LOAD_REQUESTS ? 0 : before.action };
  hold(key, cause, 'request');
  return cause;
}

function reportEnd(cause: Cause, request: Request, status: number, failure = ''): void {
  request.result = failure ? 'failed' : `${status}`;
  if (!isWatched(cause) || (!failure && status < 400)) return;
  tell('failure', `${request.url}\n${request.method} ${request.url} failed: ${failure || `HTTP ${status}`}`);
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
    if (request) reportEnd(cause, request, (value as Response).status);
    return value;
  };
  const onError = (error: unknown): never => {
    resume();
    if (request && (error as Error | undefined)?.name === 'AbortError') request.result = 'aborted';
    else if (request) reportEnd(cause, request, 0, `${error}`);
    throw error;
  };
  return whenSettled(pending, onValue, onError);
}

function hookFetch(): void {
  hookMethod(window, 'fetch', (call, _self, [input, init]) => {
    const given = input instanceof NativeRequest ? input : undefined;
    const { method = given?.method ?? 'GET', mode = given?.mode } = (init ?? {}) as RequestInit;
    const request = { method, url: given?.url ?? `${input}` };
    // What is sent with no way to read the answer is a beacon, and no work of the page's.
    if (mode !== 'no-cors') noteWrite(request);
    return follow(call(), request);
  });
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    hookMethod(Response.prototype, name, (call) => follow(call()));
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
      for (const type of ['load', 'error', 'timeout', 'loadend']) {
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
  hookMethod(XMLHttpRequest.prototype, 'open', (call, loader, [method, url]) => {
    release(loader);
    requests.set(loader, { method: `${method}`, url: `${url}` });
    return call();
  });
  hookLoader(XMLHttpRequest.prototype, 'send', (loader, cause, type) => {
    const request = requests.get(loader);
    if (request) reportEnd(cause, request, loader.status, type === 'load' ? '' : `network ${type}`);
  });
  hookMethod(XMLHttpRequest.prototype, 'send', (call, loader) => {
    const request = requests.get(loader);
    if (request) noteWrite(request);
    return call();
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
      tell('failure', `${address}\nOpening ${address} failed: the popup was blocked`);
    return popup;
  });
}

export function hookNetwork(): void {
  hookPopups();
  hookBackgroundWork();
  hookFetch();
  hookRequests();
  hookConstructor<WebSocket>('WebSocket', (socket) => holdUntil(socket, 'open', 'error'));
}
