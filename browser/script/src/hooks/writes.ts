// Lists the requests by which an action may have changed something on a server, whatever the page shows.

import { currentCause, isLoading, isWatched } from './cause.ts';

export interface Request {
  method: string;
  url: string;
  signal?: AbortSignal | null;
  /** The status, or why there is none. It is missing while the request is under way. */
  result?: string;
  /** Its number in the network log. */
  id?: number;
  /** Those that an XHR was given, one a line. */
  headers?: string;
  /** It is a synchronous XHR. */
  blocks?: boolean;
}

const NativeURL = URL;
const MAX_WRITES = 10;

let writes: Request[] = [];

export function noteWrite(request: Request): void {
  const isWrite = !/^(get|head|options)$/i.test(request.method);
  if (isWrite && !isLoading() && isWatched(currentCause()) && writes.length < MAX_WRITES)
    writes[writes.length] = request;
}

export function forgetWrites(): void {
  writes = [];
}

function placeOf(address: string): string {
  try {
    const { origin, pathname } = new NativeURL(address, document.baseURI);
    return origin === location.origin ? pathname : origin + pathname;
  } catch {
    return address;
  }
}

/** One write a line. With "take", those that have ended are not given again. */
export function takeWrites(how: string): string {
  let text = '';
  const open: Request[] = [];
  for (let i = 0; i < writes.length; i++) {
    const write = writes[i] as Request;
    text += `${write.method.toUpperCase()} ${placeOf(write.url)} ${write.result ?? 'unanswered'}\n`;
    if (!write.result) open[open.length] = write;
  }
  if (how === 'take') writes = open;
  return text;
}
