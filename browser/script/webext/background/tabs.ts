// The tabs that webskiff works in: their scripts, their windows, and news of them.

import { type Extent, Failed, Failure, type News, type Order, type Reply } from '../wire.ts';

export const BLANK = browser.runtime.getURL('blank.html');
const SCRIPTS = { ISOLATED: ['frame.gen.js', 'page.js'], MAIN: ['world.gen.js', 'hooks.js'] };
/** A tab counts as a page's own for this long after that page may have opened one. Any other is the person's. */
const OPENING_MS = 3000;
const RETRY_MS = 25;
const RESIZE_TRIES = 40;

/** webskiff names these again each time that it connects, so they need not outlast this page. */
export const driven = new Set<number>();
let opening: { tab: number; at: number; isSure: boolean } | undefined;

const pause = (ms: number): Promise<void> => new Promise((over) => setTimeout(over, ms));

export async function order<R>(tab: number, frameId: number, given: Order): Promise<R> {
  const reply: Reply | undefined = await browser.tabs.sendMessage(tab, given, { frameId }).catch(() => undefined);
  if (!reply) throw new Failure(Failed.gone, 'no script of the extension answers there');
  if (reply.error) throw new Failure(reply.error.code, reply.error.message);
  return reply.result as R;
}

export async function registerScripts(): Promise<void> {
  if ((await browser.scripting.getRegisteredContentScripts()).length > 0) return;
  await browser.scripting.registerContentScripts(
    Object.entries(SCRIPTS).map(([world, js]) => ({
      id: world,
      js,
      world: world as keyof typeof SCRIPTS,
      matches: ['<all_urls>'],
      runAt: 'document_start',
      allFrames: true,
      matchOriginAsFallback: true,
      persistAcrossSessions: false,
    })),
  );
}

async function joinFrame(tabId: number, frameId: number): Promise<void> {
  const join = (): Promise<void> => order(tabId, frameId, { command: 'join' });
  await join().catch(async () => {
    for (const [world, files] of Object.entries(SCRIPTS)) {
      const target = { tabId, frameIds: [frameId] };
      await browser.scripting.executeScript({ target, files, world: world as 'MAIN', injectImmediately: true });
    }
    await join();
  });
}

/** Has each document say hello, parents first. False if the extension may not enter the page. */
export async function join(tabId: number): Promise<boolean> {
  try {
    await joinFrame(tabId, 0);
  } catch {
    return false;
  }
  const frames = (await browser.webNavigation.getAllFrames({ tabId })) ?? [];
  const joinBelow = async (parent: number): Promise<unknown> =>
    Promise.allSettled(
      frames
        .filter(({ parentFrameId }) => parentFrameId === parent)
        .map(({ frameId }) => joinFrame(tabId, frameId).finally(() => joinBelow(frameId))),
    );
  await joinBelow(0);
  return true;
}

export async function release(tab: number): Promise<void> {
  driven.delete(tab);
  // A page that is stuck, or shows a dialog, must not hold this up.
  browser.tabs.sendMessage(tab, { command: 'leave' } satisfies Order).catch(() => {});
}

export async function releaseAll(): Promise<void> {
  await Promise.all([...driven].map(release));
  await browser.scripting.unregisterContentScripts();
}

/** A tab behind another does not render, and cannot be captured. */
export async function bringForward(tab: number): Promise<number> {
  const { active, windowId } = await browser.tabs.get(tab);
  if (!active) await browser.tabs.update(tab, { active: true });
  return windowId as number;
}

/** Sizes the window so that its viewport is as wanted, and returns whether it then is. */
export async function resize(tab: number, width: number, height: number): Promise<boolean> {
  const windowId = await bringForward(tab);
  let asked = '';
  for (let tries = 0; tries < RESIZE_TRIES; tries++) {
    const [inner, outer] = [await order<Extent>(tab, 0, { command: 'extent' }), await browser.windows.get(windowId)];
    if (inner.width === width && inner.height === height) return true;
    // The window changes before its page does, so a size is asked for once for each size of the page.
    if (asked !== `${inner.width} ${inner.height}`) {
      asked = `${inner.width} ${inner.height}`;
      await browser.windows.update(windowId, {
        width: (outer.width ?? 0) + width - inner.width,
        height: (outer.height ?? 0) + height - inner.height,
      });
    }
    await pause(RETRY_MS);
  }
  return false;
}

/** Each view has a window, so that it renders while the person works in theirs. */
export async function openWindow(width: number, height: number): Promise<number> {
  const { tabs } = await browser.windows.create({ url: BLANK, width, height, focused: false });
  const tab = tabs?.[0]?.id as number;
  // This throws once the person has closed the tab.
  while (await browser.tabs.get(tab)) {
    if (await order(tab, 0, { command: 'extent' }).catch(() => pause(RETRY_MS))) break;
  }
  await resize(tab, width, height);
  return tab;
}

/** With `isSure`, the page itself has said that it opens one. */
export function expectPopup(tab: number, isSure: boolean): void {
  if (isSure || !opening?.isSure || Date.now() - opening.at > OPENING_MS) opening = { tab, at: Date.now(), isSure };
}

export async function openPopup(openerTabId: number, url = ''): Promise<void> {
  opening = undefined;
  if (!/^https?:/.test(url)) return;
  expectPopup(openerTabId, true);
  const { windowId } = await browser.tabs.get(openerTabId);
  await browser.tabs.create({ url, windowId, openerTabId });
}

export function watchTabs(tell: (tab: number, news: News) => void): void {
  const { tabs, webNavigation, webRequest } = browser;
  tabs.onCreated.addListener(({ id, openerTabId }) => {
    if (id === undefined || !opening || Date.now() - opening.at > OPENING_MS || !driven.has(opening.tab)) return;
    // A popup in a window of its own names no opener.
    if (openerTabId === undefined ? !opening.isSure : openerTabId !== opening.tab) return;
    opening.isSure = false;
    driven.add(id);
    tell(opening.tab, { kind: 'popup', opened: id });
  });
  tabs.onRemoved.addListener((tab) => tell(tab, { kind: 'closed' }));

  const passOn =
    (kind: string) =>
    (details: { tabId: number; frameId: number; url: string; statusCode?: number; error?: string }): void => {
      const { tabId, frameId, url, statusCode: status, error: text } = details;
      if (frameId === 0) tell(tabId, { kind, url, status, text });
    };
  webNavigation.onBeforeNavigate.addListener(passOn('navigating'));
  webNavigation.onCommitted.addListener(passOn('committed'));
  webNavigation.onErrorOccurred.addListener(passOn('failed'));
  const pages: browser.webRequest.RequestFilter = { urls: ['<all_urls>'], types: ['main_frame'] };
  webRequest.onHeadersReceived.addListener(passOn('response'), pages);
  webRequest.onErrorOccurred.addListener(passOn('requestFailed'), pages);
}
