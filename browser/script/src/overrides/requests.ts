// Routes, extra headers and being offline, for the fetch and XHR of an engine that cannot intercept them.

import type { Kit } from '../hooks/kit.ts';
import { apply, borrow, hookGetter, hookMethod, later } from '../hooks/natives.ts';
import type { Request } from '../hooks/writes.ts';
import type { Route } from '../wire.gen.ts';
import { current, onChange, shadow, whenUsed } from './settings.ts';

const { Request: NativeRequest, Response: NativeResponse } = window;
const setHeader = borrow(XMLHttpRequest.prototype.setRequestHeader);
const { exec } = RegExp.prototype;
const NativeRegExp = RegExp;
const NO_BODY = [204, 205, 304];

const matches = (pattern: string, text: string): boolean => !!apply(exec, new NativeRegExp(pattern), [text]);
const addressOf = ({ url }: Request): string => new URL(url, document.baseURI).href.replace(/#.*/, '');

function routeFor(request: Request): Route | undefined {
  const address = addressOf(request);
  if (!/^https?:/.test(address) || !matches(current.allowed ?? '', address)) return undefined;
  const route = current.routes?.find(
    ({ pattern, method }) => (!method || method === request.method.toUpperCase()) && matches(pattern, address),
  );
  return current.offline && !route?.status ? { pattern: '', abort: true } : route;
}

/** Any script of a page can watch what is added, so only pages of the origins named add them. */
function extraHeaders(request: Request): [string, string][] {
  const { headers, headersFor } = current;
  const isNamed = headersFor && matches(headersFor, `${location.origin}/`) && matches(headersFor, addressOf(request));
  return isNamed ? Object.entries(headers ?? {}) : [];
}

async function fetchBy(route: Route, request: Request, args: unknown[], send: () => unknown): Promise<unknown> {
  const [input, init] = args as [unknown, RequestInit | undefined];
  const signal = init?.signal ?? (input instanceof NativeRequest ? input.signal : undefined);
  await new Promise((resolve) => {
    later(resolve, signal?.aborted ? 0 : route.delayMs);
    signal?.addEventListener('abort', resolve, { once: true });
  });
  signal?.throwIfAborted();
  const { abort, status, headers, body } = route;
  if (abort) throw new TypeError('Load failed');
  if (!status) return send();
  const response = new NativeResponse(NO_BODY.includes(status) ? null : (body ?? ''), { status, headers });
  return shadow(response, { url: addressOf(request) });
}

function detourFetch(send: () => unknown, request: Request, args: unknown[]): unknown {
  if (!URL.canParse(request.url, document.baseURI)) return send();
  const extra = extraHeaders(request);
  if (extra.length > 0) {
    const made = new NativeRequest(...(args as [RequestInfo, RequestInit]));
    // A redirect would take the headers along, so one to another origin fails instead.
    const sent = new URL(made.url).origin === location.origin ? new NativeRequest(made, { mode: 'same-origin' }) : made;
    for (const [name, value] of extra) sent.headers.set(name, value);
    args.splice(0, 2, sent);
  }
  const route = routeFor(request);
  return route ? fetchBy(route, request, args, send) : send();
}

function responseAs(type: XMLHttpRequestResponseType, { body = '', headers }: Route): unknown {
  if (type === 'blob') return new Blob([body], { type: headers?.['content-type'] });
  if (type === 'arraybuffer') return new TextEncoder().encode(body).buffer;
  if (type === 'document') return new DOMParser().parseFromString(body, 'text/html');
  try {
    return type === 'json' ? JSON.parse(body) : body;
  } catch {
    return null;
  }
}

const SHADOWED = [
  ...['readyState', 'status', 'response', 'responseText', 'responseURL'],
  ...['getResponseHeader', 'getAllResponseHeaders'],
];
/** How to end each XHR that a route is holding. */
const held = new WeakMap<XMLHttpRequest, (event: string) => void>();

function answerLoader(loader: XMLHttpRequest, request: Request, route: Route): void {
  const { status, headers = {}, body = '' } = route;
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  shadow(loader, {
    status,
    responseURL: addressOf(request),
    response: responseAs(loader.responseType, route),
    responseText: body,
    getResponseHeader: (name: string) => headers[name.toLowerCase()] ?? null,
    getAllResponseHeaders: () => lines.join(''),
  });
  for (const readyState of [loader.HEADERS_RECEIVED, loader.LOADING])
    shadow(loader, { readyState }).dispatchEvent(new Event('readystatechange'));
}

function detourLoader(send: () => unknown, request: Request, loader: XMLHttpRequest): unknown {
  if (loader.readyState !== loader.OPENED) return send();
  for (const [name, value] of extraHeaders(request)) setHeader(loader, name, value);
  const route = routeFor(request);
  if (!route) return send();
  const end = (event: string): void => {
    held.delete(loader);
    shadow(loader, { readyState: loader.DONE }).dispatchEvent(new Event('readystatechange'));
    for (const type of [event, 'loadend']) loader.dispatchEvent(new ProgressEvent(type));
  };
  const delayMs = route.delayMs ?? 0;
  const timesOut = loader.timeout > 0 && loader.timeout < delayMs;
  const settle = (): void => {
    if (held.get(loader) !== end) return;
    if (timesOut || route.abort) end(timesOut ? 'timeout' : 'error');
    else if (route.status) {
      answerLoader(loader, request, route);
      end('load');
    } else if (held.delete(loader)) send();
  };
  held.set(loader, end);
  if (route.status || route.abort) loader.dispatchEvent(new ProgressEvent('loadstart'));
  if (request.blocks) settle();
  else later(settle, timesOut ? loader.timeout : delayMs);
  return undefined;
}

export function overrideRequests(kit: Kit): void {
  whenUsed(
    () => current.routes || current.headers || current.offline,
    () => {
      [kit.fetch, kit.send] = [detourFetch, detourLoader];
      hookMethod(XMLHttpRequest.prototype, 'open', (call, loader) => {
        held.delete(loader);
        for (const name of SHADOWED) Reflect.deleteProperty(loader, name);
        return call();
      });
      hookMethod(XMLHttpRequest.prototype, 'abort', (call, loader) => {
        held.get(loader)?.('abort');
        return call();
      });
      hookGetter(Navigator.prototype, 'onLine', (call) => !current.offline && call());
    },
  );
  onChange((before) => {
    if (before.offline !== current.offline) dispatchEvent(new Event(current.offline ? 'offline' : 'online'));
  });
}
