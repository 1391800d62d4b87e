// Follows which code runs because of the action being watched. The load counts as the first action.

import type { Author } from '../link.ts';
import { now, SafeMap } from './natives.ts';

export interface Cause {
  /** The action that started the chain, or 0. */
  action: number;
  /** How much of its allowance the chain has used. A heartbeat soon runs out. */
  spent: number;
  /** How many requests the chain has made, each after the last one's answer. */
  requests?: number;
  /** Set in animation frames: a page's drawing loop is older than an action, yet shows its effect. */
  drawing?: boolean;
}

/** "later" is work that may never come to anything, such as a long timer. It counts only while nothing else has. */
export type WorkKind = 'later' | 'timer' | 'request';

const LOAD = 1;
/** A callback's promise continuations, this many deep, still belong to it. */
const CONTINUATIONS = 40;

let actions = LOAD;
let watched = LOAD;
let running: Cause | undefined;
let entries = 0;
let dispatched: { event: Event; cause: Cause | undefined } | undefined;
const work = new SafeMap<unknown, WorkKind>();
let watchedSince = 0;

export function beginAction(): void {
  watched = ++actions;
  watchedSince = now();
  work.clear();
}

export function endAction(): void {
  watched = 0;
  work.clear();
}

export const isLoading = (): boolean => watched === LOAD;
export const isWatched = (cause: Cause): boolean => watched !== 0 && cause.action === watched;
export const isAwaiting = (): boolean => work.size > 0;
export const actionStart = (): number => watchedSince;

/** Makes `cause` the running one while an event's listeners run. None means news from outside. */
export function enterEvent(event: Event, cause: Cause | undefined): void {
  dispatched = { event, cause };
}

// window.event would not do: it shows the isolated world's question instead.
const inDispatch = (): typeof dispatched => (dispatched?.event.eventPhase ? dispatched : undefined);

/** The cause of whatever is being scheduled now. */
export function currentCause(): Cause {
  return running ?? inDispatch()?.cause ?? { action: watched, spent: 0 };
}

/** Makes `cause` the running one, until the present task and its continuations are over. */
export function enter(cause: Cause): void {
  if (watched === 0) return;
  running = cause;
  void leave(++entries);
}

async function leave(entry: number): Promise<void> {
  for (let left = CONTINUATIONS; left >= 0 && entry === entries; left--) await undefined;
  if (entry === entries) running = undefined;
}

export function author(): Author {
  const cause = running ?? inDispatch()?.cause;
  if (cause) return isWatched(cause) ? 'action' : cause.drawing ? 'unknown' : 'ambient';
  return inDispatch() ? 'unknown' : 'action';
}

/** Makes the action wait until `release(key)`, if it is the cause, and returns whether it is. */
export function hold(key: unknown, cause: Cause, kind: WorkKind): boolean {
  if (isWatched(cause)) work.set(key, kind);
  return isWatched(cause);
}

export function release(key: unknown): void {
  work.delete(key);
}

/** What the action still waits for. */
export function outstanding(): WorkKind | '' {
  // The question can come between two listeners of one event, before the page's own has gone on.
  const cause = inDispatch()?.cause;
  let found: WorkKind | '' = cause && isWatched(cause) ? 'timer' : '';
  work.forEach((kind) => {
    if (found !== 'request' && (found === '' || kind !== 'later')) found = kind;
  });
  return found;
}
