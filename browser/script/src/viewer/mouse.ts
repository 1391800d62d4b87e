// Passes on the mouse and the wheel.

import { focusPage } from './keyboard.ts';
import { pointOf, screen, sendToTab } from './picture.ts';
import type { Input } from './wire.gen.ts';

const BUTTONS = ['left', 'middle', 'right'];
/** What a wheel's unit is in pixels, by its deltaMode: a pixel, a line or a page. */
const WHEEL_UNITS = [1, 40, 600];

let held: { button?: string; clicks: number; last: MouseEvent } | undefined;

function sendMouse(kind: Input['kind'], event: MouseEvent): void {
  const modifiers = +event.altKey + 2 * +event.ctrlKey + 4 * +event.metaKey + 8 * +event.shiftKey;
  sendToTab({ kind, modifiers, button: held?.button, clicks: held?.clicks, ...pointOf(event) });
}

function release(event: MouseEvent): void {
  if (held) sendMouse('up', event);
  held = undefined;
}

// Only a mouse event counts clicks. A finger's are cancelled, in touch.ts.
function onDown(event: MouseEvent): void {
  event.preventDefault();
  focusPage();
  if (held || !BUTTONS[event.button]) return;
  held = { button: BUTTONS[event.button], clicks: event.detail || 1, last: event };
  sendMouse('down', event);
}

function onMove(event: MouseEvent): void {
  // The button went up where this page could not hear it.
  if (held && event.buttons === 0) release(held.last);
  if (held) held.last = event;
  if (held || event.target === screen) sendMouse('move', event);
}

function onWheel(event: WheelEvent): void {
  // This is a pinch, or the person zooming their own browser.
  if (event.ctrlKey) return;
  event.preventDefault();
  const unit = WHEEL_UNITS[event.deltaMode] ?? 1;
  sendToTab({ kind: 'wheel', ...pointOf(event), deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
}

export function listenToMouse(): void {
  screen.addEventListener('mousedown', onDown);
  // On the window, as a drag goes on outside the picture.
  addEventListener('mousemove', onMove);
  addEventListener('mouseup', (event) => BUTTONS[event.button] === held?.button && release(event));
  addEventListener('blur', () => held && release(held.last));
  screen.addEventListener('wheel', onWheel, { passive: false });
  screen.addEventListener('contextmenu', (event) => event.preventDefault());
}
