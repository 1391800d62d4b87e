// Ties a frame element to the script inside it, across origins and shadow roots. The child posts
// its token to the parent, whose first listener takes the message before the page can see it.

import { SECRET } from '../../link.ts';
import type { Box } from '../model/box.ts';
import { tagOf } from './dom.ts';

export type FrameElement = HTMLIFrameElement | HTMLFrameElement | HTMLObjectElement;

export const token = crypto.getRandomValues(new BigUint64Array(1)).join('');
const FRAMES = new Set(['iframe', 'frame', 'object']);
const tokens = new WeakMap<MessageEventSource, string>();

export function isFrame(element: Element, tag = tagOf(element)): element is FrameElement {
  return FRAMES.has(tag) && (element as FrameElement).contentWindow !== null;
}

/** The token of the document in a frame, or '' if none has spoken. */
export function tokenOf(frame: FrameElement): string {
  return (frame.contentWindow && tokens.get(frame.contentWindow)) ?? '';
}

export const tokensIn = (frames: Box[]): string[] => frames.map(({ source }) => tokenOf(source as FrameElement));

function onMessage(event: MessageEvent): void {
  if (typeof event.data !== 'string' || !event.data.startsWith(SECRET)) return;
  event.stopImmediatePropagation();
  if (event.source) tokens.set(event.source, event.data.slice(SECRET.length));
}

export function linkFrames(): void {
  addEventListener('message', onMessage, true);
  if (window !== top) parent.postMessage(SECRET + token, '*');
}
