// Takes readings of this frame, and knows which element each id stands for.

import { domVersion, forgetEdits, isTicking, observeRoot, wasEdited } from './act/mutations.ts';
import { askAbout } from './channel.ts';
import { checkSame } from './check.ts';
import { readKeeping, unchangedReading } from './kept.ts';
import { isDeaf } from './measure/dom.ts';
import type { Earlier } from './measure/keep.ts';
import { elementCount, isWorthSkimming, Skimmer } from './measure/skim.ts';
import { measure, type Options } from './measure/walk.ts';
import type { Reading, Source } from './model/box.ts';
import { Identities } from './model/identity.ts';
import { interpret } from './model/interpret.ts';
import { passageOf } from './render/outline.ts';

/** Within one action, its steps share a reading without asking what else has changed. */
const REUSE_MS = 100;

/** Time for a reply to be finished, and for a caller that needs no thought to go on, before the page is kept busy. */
const REPLY_MS = 200;
/** More elements than this would hold up a caller that wanted no reading for about half a second. */
const MAX_UNASKED = 15_000;

const identities = new Identities();
let latest: { reading: Reading; version: number; at: number } | undefined;
let actedOn: Source | undefined;

/** The ids of the full readings that kept ones are held against, once that is switched on. */
let control: Identities | undefined;

export function checkReadings(): void {
  control ??= new Identities();
}

function take(ids: Identities, options: Options, earlier?: Earlier): Reading {
  ids.finishRecords();
  const page = measure({ ...options, onRoot: observeRoot }, earlier);
  const reading = interpret(page, ids, { isTicking, wasEdited, actedOn }, earlier?.boxes);
  if (ids.isUnfinished) setTimeout(() => ids.finishRecords(), REPLY_MS);
  return reading;
}

function noted(obtain: () => Reading, placesText = false): Reading {
  observeRoot(document);
  const version = domVersion();
  const reading = obtain();
  if (control) checkSame(reading, take(control, { placesText, isThorough: true }));
  forgetEdits();
  latest = { reading, version, at: performance.now() };
  return reading;
}

const update = (trusting: boolean): Reading =>
  noted(() => unchangedReading(trusting) ?? readKeeping((earlier) => take(identities, {}, earlier), !!control));

/** Before an action, a page that shows no sign of change is not read again. */
export const readIfChanged = (): Reading => update(true);

/** `placesText` is for a reading of the viewport, which measures more than a kept one holds. */
export function read(placesText = false): Reading {
  if (!placesText) return update(false);
  askAbout('listeners', [document]);
  return noted(() => take(identities, { placesText }), placesText);
}

/**
 * A reading for a first look, which leaves out what is far from the screen. No action rests on it: the whole page is read
 * while the caller thinks, or else when it acts.
 */
export function skim(): Reading {
  if (latest || !isWorthSkimming()) return read();
  observeRoot(document);
  askAbout('listeners', [document]);
  if (control) take(control, { skimmer: new Skimmer(), isThorough: true });
  readAhead();
  return take(identities, { skimmer: new Skimmer() });
}

/** Reads the page, and writes its lines, while the caller thinks. */
function readAhead(isWanted = (): boolean => true): void {
  setTimeout(() => !latest && isWanted() && passageOf(read(), { format: 'outline' }), REPLY_MS);
}

/** A large page that has loaded is nearly always looked at next. */
export const expectLook = (): void =>
  readAhead(() => {
    const count = elementCount();
    return isWorthSkimming(count) && count <= MAX_UNASKED;
  });

export function recentReading(again = readIfChanged): Reading {
  const isFresh = latest && latest.version === domVersion() && performance.now() - latest.at < REUSE_MS && !isDeaf();
  return latest && isFresh ? latest.reading : again();
}

/** The last reading, however old. It is for describing things, not for deciding on them. */
export const lastReading = (): Reading => latest?.reading ?? read();

export function noteActedOn(element: Element): void {
  actedOn = element;
}

/** An id for any element: its control's, or one that never shows in an outline. */
export const idOf = (element: Element, reading: Reading): number => identities.idOf(element, reading);

export const retiredIds = (): number[] => identities.takeRetired();

/** The element behind an id, if it is still in the page and meant the same at the last reading. */
export function elementWith(id: number): Element | undefined {
  const element = identities.sourceOf(id) as Element | undefined;
  return element?.isConnected ? element : undefined;
}
