// Watches the DOM, and sorts its changes into those that an action caused and those that were
// going on anyway.

import { ask, hearListeners } from '../channel.ts';
import { rememberRoot, unshadowed } from '../measure/dom.ts';
import { markPassword } from '../measure/fields.ts';
import { movesElements, openDirt, soilEverything } from '../measure/stale.ts';
import type { Source } from '../model/box.ts';

/** An element that changed twice by itself, the last time this recently, is ticking. */
const TICKING_MS = 3000;
const MAX_FRESH = 200;
const FRAME_MS = 20;

/** What happened to the DOM during one action. */
export interface Changes {
  caused: WeakSet<Source>;
  ambient: WeakSet<Source>;
  /** Something changed for another cause. */
  hasAmbient: boolean;
  /** The latest nodes that the action added or restyled, until they are taken. */
  fresh: Node[];
  /** Elements whose attributes change by themselves. */
  animated: WeakSet<Source>;
  /** The attributes that the action set, with their values from before. */
  attributes: Map<Element, Map<string, string | null>>;
  /** Frames, scripts and style sheets that the action added and that have not loaded. */
  loading: Set<Element>;
}

const observed = new WeakSet<Node>();
const ticks = new WeakMap<Source, { count: number; at: number }>();
const restyled = new WeakMap<Node, number>();
let edited = new WeakSet<Source>();
let changes: Changes | undefined;
let version = 0;
let lastChange = 0;
let stillAt = -1;
let lastTick = -Infinity;
/** Undefined once the DOM may have others. */
let busy: Element[] | undefined;

export const isAnyTicking = (): boolean => performance.now() - lastTick < TICKING_MS;

export function isTicking(node: Source): boolean {
  const tick = ticks.get(node);
  return tick !== undefined && tick.count >= 2 && performance.now() - tick.at < TICKING_MS;
}

/** Whether a field has had input since `forgetEdits`. */
export const wasEdited = (field: Source): boolean => edited.has(field);

export function forgetEdits(): void {
  edited = new WeakSet();
}

export const msSinceRestyle = (element: Element): number => performance.now() - (restyled.get(element) ?? -Infinity);

/** The page changed a moment ago, and no frame has been drawn since without a change. */
export const mayBeChanging = (): boolean => stillAt !== version && performance.now() - lastChange < FRAME_MS;

/** Says that a frame has been drawn since the page was at some version. */
export function noteFrame(since: number): void {
  stillAt = since;
}

function isLoadingResource(node: Node): node is Element {
  if (node instanceof HTMLScriptElement)
    return node.src !== '' && /^(|module|.*javascript)$/.test(node.type) && !node.noModule;
  if (node instanceof HTMLLinkElement) return node.rel === 'stylesheet' && node.href !== '';
  return (
    node instanceof HTMLIFrameElement && (/^https?:/.test(node.src) || node.srcdoc !== '') && node.loading !== 'lazy'
  );
}

function sort(record: MutationRecord, isCaused: boolean, into: Changes): void {
  const { target, attributeName } = record;
  into.hasAmbient ||= !isCaused;
  if (isCaused && into.fresh.length < MAX_FRESH)
    into.fresh.push(...(record.type === 'childList' ? [...record.addedNodes].slice(0, MAX_FRESH) : [target]));
  if (attributeName === null) {
    const nodes = record.type === 'childList' ? [...record.addedNodes, ...record.removedNodes] : [target];
    for (const node of nodes) (isCaused ? into.caused : into.ambient).add(node);
    for (const node of isCaused ? record.addedNodes : []) {
      const frames = node instanceof Element ? unshadowed(node).getElementsByTagName('iframe') : [];
      for (const each of [node, ...frames]) if (isLoadingResource(each)) into.loading.add(each);
    }
  } else if (isCaused) {
    const before = into.attributes.get(target as Element) ?? new Map<string, string | null>();
    if (!before.has(attributeName)) before.set(attributeName, record.oldValue);
    into.attributes.set(target as Element, before);
  } else {
    into.animated.add(target);
  }
}

function onMutations(records: MutationRecord[]): void {
  if (records.length === 0) return;
  version++;
  const at = performance.now();
  lastChange = at;
  const author = changes && ask('author');
  for (const record of records) {
    openDirt()?.records.push(record);
    if (busy && (record.attributeName === 'aria-busy' || movesElements(record))) busy = undefined;
    const owner = record.type === 'characterData' ? (record.target.parentNode ?? record.target) : record.target;
    if (record.attributeName === 'style') restyled.set(owner, at);
    if (record.attributeName === 'type' && record.oldValue === 'password') markPassword(owner as Element);
    const isCaused = changes !== undefined && author !== 'ambient' && (author === 'action' || !isTicking(owner));
    if (changes) sort(record, isCaused, changes);
    const tick = ticks.get(owner);
    if (isCaused || tick?.at === at) continue;
    const isAgain = tick !== undefined && at - tick.at < TICKING_MS;
    ticks.set(owner, { count: isAgain ? tick.count + 1 : 1, at });
    if (isAgain) lastTick = at;
  }
}

const observer = new MutationObserver(onMutations);

export const isAwaitedFile = (target: EventTarget | null): boolean => changes?.loading.has(target as Element) === true;

function onLoaded({ target }: Event): void {
  changes?.loading.delete(target as Element);
  if (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) soilEverything();
  else if (target instanceof Element) openDirt()?.whole.add(target);
}

function onInput(event: Event): void {
  version++;
  edited.add(event.target as EventTarget);
}

function onSlotChange({ target }: Event): void {
  openDirt()?.whole.add(target as Element);
}

function onToggle({ target }: Event): void {
  openDirt()?.traits.push([target as Element, 'state']);
}

function onScroll({ target }: Event): void {
  if (target instanceof Element) openDirt()?.scrolled.add(target);
  version++;
  lastChange = performance.now();
}

export function listenToRoot(root: Document | ShadowRoot): void {
  hearListeners(root);
  root.addEventListener('load', onLoaded, true);
  root.addEventListener('error', onLoaded, true);
  root.addEventListener('input', onInput, true);
  root.addEventListener('beforetoggle', onToggle, true);
  root.addEventListener('scroll', onScroll, true);
  if (root instanceof ShadowRoot) root.addEventListener('slotchange', onSlotChange, true);
  else root.fonts.addEventListener('loadingdone', soilEverything);
}

export function observeRoot(root: Document | ShadowRoot): void {
  if (observed.has(root)) return;
  observed.add(root);
  if (root instanceof ShadowRoot) rememberRoot(root);
  listenToRoot(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  });
}

export function onNewRoot(root: ShadowRoot): void {
  observeRoot(root);
  if (root.isConnected) openDirt()?.whole.add(root.host);
}

/** A number that grows whenever the DOM, a value or a scroll position changes. */
export function domVersion(): number {
  onMutations(observer.takeRecords());
  return version;
}

/** The elements that say that they are busy. */
export function busyElements(): Element[] {
  domVersion();
  busy ??= [...document.querySelectorAll('[aria-busy=true]')];
  return busy;
}

export function recordChanges(): Changes {
  domVersion();
  changes = {
    caused: new WeakSet(),
    ambient: new WeakSet(),
    hasAmbient: false,
    fresh: [],
    animated: new WeakSet(),
    attributes: new Map(),
    loading: new Set(),
  };
  return changes;
}

export function stopRecording(): void {
  changes = undefined;
}
