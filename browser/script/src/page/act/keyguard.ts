// Guards the focus while keys come faster than the host can ask: from the first key that would miss
// its field, the page hears none.

import { focusedElement } from '../measure/dom.ts';
import { isInput } from './input.ts';

interface Guarded {
  /** With none, the keys are meant for another frame. */
  field: Element | undefined;
  taken: number;
  missed: boolean;
  /** The key that is down is withheld, so its release is too. */
  withholding: boolean;
}

let guarded: Guarded | undefined;

function onKey(event: Event): void {
  if (!guarded || !isInput(event)) return;
  if (event.type === 'keydown') {
    guarded.withholding = guarded.missed ||= focusedElement() !== guarded.field;
    if (!guarded.withholding) guarded.taken++;
  }
  if (!guarded.withholding) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Another frame may swallow some keys, and then hand the focus back. */
function onBlur({ target }: Event): void {
  if (guarded && target === window) guarded.missed = true;
}

export function listenForKeys(): void {
  for (const type of ['keydown', 'keyup']) addEventListener(type, onKey, true);
  addEventListener('blur', onBlur, true);
}

export function guardKeysFor(field: Element | undefined): void {
  guarded = { field, taken: 0, missed: field === undefined, withholding: false };
  globalThis.webskiffIsInRun = true;
}

export function keysTaken(): number {
  const taken = guarded?.taken ?? 0;
  guarded = undefined;
  globalThis.webskiffIsInRun = false;
  return taken;
}
