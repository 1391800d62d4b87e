// Passes on a finger. A tap clicks, a swipe is the host's to judge, and a finger that rests first always drags.

import { type Point, pointOf, screen, sendToTab } from './picture.ts';

/** How far a tap may slip, in the person's pixels. */
const SLOP = 8;
const REST_MS = 450;
const DOUBLE_TAP_MS = 300;

interface Finger {
  start: PointerEvent;
  /** The last point that was sent, or else the first. */
  at: Point;
  mode: 'tap' | 'swipe' | 'drag';
}

let finger: Finger | undefined;
let lastTap: PointerEvent | undefined;

const isNear = (a: PointerEvent, b: PointerEvent, reach: number): boolean =>
  Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) <= reach;

function onDown(event: PointerEvent): void {
  if (event.pointerType !== 'touch') return;
  // No mouse events follow, so the keyboard neither opens nor closes.
  event.preventDefault();
  // A second finger pinches the viewer itself.
  if (finger) lift();
  else if (event.isPrimary) finger = { start: event, at: pointOf(event), mode: 'tap' };
}

function onMove(event: PointerEvent): void {
  if (event.pointerId !== finger?.start.pointerId) return;
  const [from, to] = [finger.at, pointOf(event)];
  if (finger.mode === 'tap') {
    if (isNear(event, finger.start, SLOP)) return;
    finger.mode = event.timeStamp - finger.start.timeStamp > REST_MS ? 'drag' : 'swipe';
    if (finger.mode === 'drag') sendToTab({ kind: 'down', button: 'left', ...from });
  }
  finger.at = to;
  if (finger.mode === 'drag') sendToTab({ kind: 'move', button: 'left', ...to });
  else sendToTab({ kind: 'swipe', ...to, deltaX: to.x - from.x, deltaY: to.y - from.y });
}

function lift(): void {
  if (finger && finger.mode !== 'tap') sendToTab({ kind: 'lift', ...finger.at });
  finger = undefined;
}

function onUp(event: PointerEvent): void {
  if (event.pointerId !== finger?.start.pointerId) return;
  onMove(event);
  if (finger.mode === 'tap') {
    const isDouble = lastTap && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS && isNear(event, lastTap, SLOP);
    lastTap = isDouble ? undefined : event;
    for (const kind of ['down', 'up'] as const)
      sendToTab({ kind, button: 'left', clicks: isDouble ? 2 : 1, ...finger.at });
  }
  lift();
}

export function listenToTouch(): void {
  screen.addEventListener('pointerdown', onDown);
  screen.addEventListener('pointermove', onMove);
  screen.addEventListener('pointerup', onUp);
  screen.addEventListener('pointercancel', lift);
  // The tap's own click would land on a menu that it has opened.
  screen.addEventListener('touchend', (event) => event.cancelable && event.preventDefault());
}
