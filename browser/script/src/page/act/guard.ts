// The last check of a click: if the press lands on anything but its target, the page never hears it.

import type { GuardParams, PressVerdict } from '../../wire.gen.ts';
import { closest, elementAt, isDeaf, matches, unshadowed } from '../measure/dom.ts';
import { onScreen } from '../measure/zoom.ts';
import { isOutside } from '../model/box.ts';
import { reaches } from './aim.ts';
import { isInput } from './input.ts';
import { keysTaken, listenForKeys } from './keyguard.ts';
import { mustExist } from './refusal.ts';

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];

/** How long a frame that hears nothing is given to start on its next document. */
const UNHEARD_LOAD_MS = 2000;

/** With no target, the press is meant for another frame. */
let guarded: { target: Element | undefined; verdict: PressVerdict; pressed?: Element | null } | undefined;
let keysSeen = 0;
let loadDueBy = 0;

function onPress(event: Event): void {
  if (!guarded || !isInput(event)) return;
  const { clientX: x, clientY: y } = event as MouseEvent;
  if (guarded.verdict === 'unseen') {
    guarded.verdict = guarded.target && reaches(guarded.target, { x, y }) ? 'hit' : 'missed';
    guarded.pressed = elementAt(x, y);
  }
  const { target, verdict, pressed } = guarded;
  const slipped =
    verdict === 'hit' &&
    event.type === 'click' &&
    target &&
    pressed &&
    hasLeft(pressed, x, y) &&
    !reaches(target, { x, y });
  if (verdict === 'hit' && !slipped) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  // The browser would give this click to an ancestor. Pressing again could do the press's work twice.
  if (slipped) pressed.dispatchEvent(new PointerEvent('click', event));
}

/** Still drawn, but no longer at the point. An icon has no width while the picture for its hover loads. */
function hasLeft(element: Element, x: number, y: number): boolean {
  const { width, height } = unshadowed(element).getBoundingClientRect();
  return width + height > 0 && isOutside(onScreen(element), new DOMRect(x, y));
}

function onKey(event: Event): void {
  if (isInput(event)) keysSeen++;
}

export function listenForInput(): void {
  for (const type of PRESS_EVENTS) addEventListener(type, onPress, true);
  addEventListener('keydown', onKey, true);
  listenForKeys();
}

export function guard({ id }: GuardParams): void {
  guarded = { target: id === undefined ? undefined : mustExist(id), verdict: 'unseen' };
}

function leadsAway(target: Element): boolean {
  const link = closest(target, 'a[href]') as HTMLAnchorElement | undefined;
  if (link) return !link.target && link.href.split('#')[0] !== location.href.split('#')[0];
  const { form, type } = target as HTMLButtonElement;
  return /^(submit|image)$/.test(type) && !!form && matches(form, ':valid:not([target])');
}

/** A frame that hears nothing gets no beforeunload, so what was pressed must tell. */
export const expectsLoad = (): boolean => performance.now() < loadDueBy;

/** Says how the guarded press went. A frame that hears nothing has only its aim to go by. */
export function verdict(): PressVerdict {
  if (!isDeaf()) return guarded?.verdict ?? 'unseen';
  if (guarded?.target && leadsAway(guarded.target)) loadDueBy = performance.now() + UNHEARD_LOAD_MS;
  return 'hit';
}

export function dropGuard(): void {
  guarded = undefined;
  keysTaken();
  [keysSeen, loadDueBy] = [0, 0];
}

export const heardKey = (): boolean => keysSeen > 0 || isDeaf();
