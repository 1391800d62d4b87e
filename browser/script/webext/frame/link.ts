// A frame's link to the background page. A script cannot be registered for one tab alone, so each
// document asks whether webskiff works in its tab, and says nothing more if not.

import { DRIVEN_EVENT, type News } from '../wire.ts';

let id = '';
/** Undefined until the background page has answered. */
let driven: boolean | undefined;
let personActedLast = false;

export const documentId = (): string => id;
export const isDriven = (): boolean => driven === true;
/** True unless a person has touched the page since webskiff last did. */
export const isOurTurn = (): boolean => isDriven() && !personActedLast;

export function takeTurn(): void {
  personActedLast = false;
}

export function yieldTurn({ isTrusted }: Event): void {
  personActedLast ||= isTrusted;
}

export function post(news: News): Promise<unknown> {
  if (driven === false) return Promise.resolve();
  return browser.runtime.sendMessage({ ...news, document: id }).catch(() => undefined);
}

export function setDriven(now: boolean): void {
  driven = now;
  dispatchEvent(new CustomEvent(DRIVEN_EVENT, { detail: now ? 'yes' : '' }));
  // The hooks take a load for an action, and would keep its dialogs from the person.
  if (!now) void globalThis.webskiffReceive?.('{"command":"abandon"}');
}

/** Gives the document a new name, by which the engine takes it for another. */
export function rename(): void {
  id = crypto.getRandomValues(new Uint32Array(2)).join('-');
}

export async function sayHello(): Promise<void> {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isOurs = (await post({ kind: 'hello', url: location.href, status: load?.responseStatus })) === true;
  if (driven === undefined) setDriven(isOurs);
}

export function askAgain(): void {
  driven = undefined;
}
