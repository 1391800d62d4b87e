// Follows what an action says to a socket or a worker, and the answers. Nothing ties an answer to its
// question, so a conversation lasts until the peer falls quiet.

import { type Cause, currentCause, enterEvent, hold, isWatched, release } from './cause.ts';
import { hookMethod, later, listen, now, SafeWeakMap } from './natives.ts';

/** The wait for a first answer, and the shorter one where the last question got none, or answers cannot be told. */
const ANSWER_MS = { usual: 1200, doubtful: 400 };
/** After this, a peer that was spoken to has nothing more to say of it. */
const CLOSING_MS = 5000;
/** A peer that speaks unasked this many times, each within `gapMs` of the last, sends a feed. */
const FEED = { count: 3, gapMs: 1500, burstMs: 10 };

interface Peer {
  /** Set while what the peer says counts as its answer. */
  cause?: Cause;
  /** How long it may pause within an answer. */
  pauseMs: number;
  ignoredLast?: boolean;
  turn: number;
  unasked: number;
  unaskedAt: number;
}

const peers = new SafeWeakMap<EventTarget, Peer>();

function peerOf(target: EventTarget): Peer {
  const peer = peers.get(target) ?? { pauseMs: 0, turn: 0, unasked: 0, unaskedAt: -Infinity };
  peers.set(target, peer);
  return peer;
}

const isFeed = ({ unasked, unaskedAt }: Peer): boolean => unasked >= FEED.count && now() - unaskedAt < FEED.gapMs;

/** Holds the action for a while, and then for `lingerMs` only if nothing else has come of it. */
function expect(peer: Peer, cause: Cause, waitMs: number, lingerMs: number): void {
  const turn = ++peer.turn;
  const ifStillQuiet = (step: () => void, ms: number): unknown => later(() => turn === peer.turn && step(), ms);
  hold(peer, cause, 'timer');
  ifStillQuiet(() => {
    hold(peer, cause, 'later');
    ifStillQuiet(() => {
      release(peer);
      peer.cause = undefined;
    }, lingerMs);
  }, waitMs);
}

export function onMessage(this: EventTarget, event: Event): void {
  const peer = peerOf(this);
  const { cause, pauseMs } = peer;
  peer.ignoredLast = false;
  if (cause && isWatched(cause)) {
    enterEvent(event, cause);
    expect(peer, cause, pauseMs, pauseMs > 0 ? CLOSING_MS : 0);
    return;
  }
  const gap = now() - peer.unaskedAt;
  if (gap > FEED.burstMs) peer.unasked = gap < FEED.gapMs ? peer.unasked + 1 : 1;
  peer.unaskedAt = now();
  // A feed may carry an answer, but what its messages set going is not waited for.
  enterEvent(event, isFeed(peer) ? { action: 0, spent: 0, drawing: true } : undefined);
}

function hookQuestions<T extends EventTarget>(prototype: T, name: string, pauseMs: number): void {
  hookMethod(prototype, name, (call, target) => {
    const result = call();
    const cause = currentCause();
    if (!isWatched(cause)) return result;
    const peer = peerOf(target);
    const isDoubtful = isFeed(peer) || peer.ignoredLast;
    peer.cause = isFeed(peer) ? undefined : cause;
    [peer.pauseMs, peer.ignoredLast] = [pauseMs, true];
    listen(target, 'message', onMessage, true);
    expect(peer, cause, isDoubtful ? ANSWER_MS.doubtful : ANSWER_MS.usual, CLOSING_MS);
    return result;
  });
}

export function hookConversations(): void {
  // A server often says first that it has begun, and shows that it is busy half a second later.
  hookQuestions(WebSocket.prototype, 'send', 650);
  hookQuestions(Worker.prototype, 'postMessage', 0);
}
