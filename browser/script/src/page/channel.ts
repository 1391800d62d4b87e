// The isolated world's end of the link to the page-world hooks.

import { APART, HELLO_EVENT, LISTENERS_EVENT, LISTENS_TO_ALL, type News, type Question, SECRET } from '../link.ts';
import type { Message } from '../wire.gen.ts';
import { openDirt } from './measure/stale.ts';
import { shorten } from './model/text.ts';

const MAX_REST = 7900;

let channel: Element | undefined;
const subscribers: [News, (detail: string, channel: Element) => void][] = [];
const listeners = new WeakMap<EventTarget, number>();

/** Returns '' where no hooks run, as in a frame without scripts. */
export function ask(question: Question, detail = ''): string {
  channel?.dispatchEvent(new CustomEvent(question, { detail }));
  return channel?.getAttribute('title') ?? '';
}

export function askAbout(question: Question, nodes: Iterable<Node>): void {
  for (const relatedTarget of nodes) channel?.dispatchEvent(new FocusEvent(question, { relatedTarget }));
  ask(question);
}

/** Call this before `connectChannel`. */
export function onNews(news: News, subscriber: (detail: string, channel: Element) => void): void {
  subscribers.push([news, subscriber]);
}

function onOffer(event: Event): void {
  if (channel) {
    event.preventDefault();
    return;
  }
  const offered = (event as FocusEvent).relatedTarget as Element;
  channel = offered;
  for (const [news, subscriber] of subscribers) {
    offered.addEventListener(news, (told) => subscriber((told as CustomEvent).detail, offered));
  }
}

export function connectChannel(): void {
  // A window may outlive its first document, whose elements then hear nothing.
  if (channel) document.adoptNode(channel);
  document.addEventListener(SECRET, onOffer);
  document.dispatchEvent(new Event(HELLO_EVENT));
}

function onListeners(event: Event): void {
  const flags = Number((event as CustomEvent).detail);
  listeners.set(event.target as EventTarget, flags === LISTENS_TO_ALL ? 0 : flags);
  openDirt()?.whole.add(event.target as Element);
}

export function hearListeners(root: Document | ShadowRoot): void {
  root.addEventListener(LISTENERS_EVENT, onListeners, true);
}

/** The `Listens` flags of an element, as of the last question for them. */
export function listensFor(element: Element): number {
  return listeners.get(element) ?? 0;
}

/** Splits news from what comes with it. The page's own words may hold the mark too. */
export function parted(detail: string): [news: string, rest: string | undefined] {
  const at = detail.lastIndexOf(APART);
  return at < 0 ? [detail, undefined] : [detail.slice(0, at), shorten(detail.slice(at + 1), MAX_REST) || undefined];
}

export function tellHost(message: Message): void {
  webskiffSend(JSON.stringify(message));
}
