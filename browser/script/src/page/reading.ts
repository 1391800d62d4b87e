// Takes readings of this frame, and knows which element each id stands for.

import { domVersion, forgetEdits, isTicking, observeRoot, wasEdited } from './act/mutations.ts';
import { ask } from './channel.ts';
import { isDeaf } from './measure/dom.ts';
import { measure } from './measure/walk.ts';
import type { Reading, Source } from './model/box.ts';
import { Identities } from './model/identity.ts';
import { interpret } from './model/interpret.ts';

/** Styles can change with no trace in the DOM, so a reading serves only the steps of one action. */
const REUSE_MS = 100;

const identities = new Identities();
let latest: { reading: Reading; version: number; at: number } | undefined;
let actedOn: Source | undefined;

/** `placesText` is for a reading of the viewport. */
export function read(placesText = false): Reading {
  observeRoot(document);
  ask('listeners');
  const reading = interpret(measure({ placesText, onRoot: observeRoot }), identities, {
    isTicking,
    wasEdited,
    actedOn,
  });
  forgetEdits();
  latest = { reading, version: domVersion(), at: performance.now() };
  return reading;
}

export function recentReading(): Reading {
  const isFresh = latest && latest.version === domVersion() && performance.now() - latest.at < REUSE_MS && !isDeaf();
  return latest && isFresh ? latest.reading : read();
}

/** The last reading, however old. It is for describing things, not for deciding on them. */
export const lastReading = (): Reading => latest?.reading ?? read();

export function noteActedOn(element: Element): void {
  actedOn = element;
}

/** An id for any element: its control's, or one that never shows in an outline. */
export const idOf = (element: Element, reading: Reading): number => identities.idOf(element, reading);

/** The element behind an id, if it is still in the page and meant the same at the last reading. */
export function elementWith(id: number): Element | undefined {
  const element = identities.sourceOf(id) as Element | undefined;
  return element?.isConnected ? element : undefined;
}
