// Keeps the last reading of the whole frame, and measures again only what may have changed since.

import { askAbout } from './channel.ts';
import { elementOf, isDeaf } from './measure/dom.ts';
import { tokensIn } from './measure/frames.ts';
import type { Earlier } from './measure/keep.ts';
import { selectionNow } from './measure/selection.ts';
import { dependencies } from './measure/sheets.ts';
import { type Dirt, openDirt, Reach, soilEverything, takeDirt } from './measure/stale.ts';
import { States } from './measure/states.ts';
import type { Reading } from './model/box.ts';
import { Entangled } from './model/ties.ts';

/** A page with fewer nodes is read whole in about the time that it takes to learn what changed. */
const WORTH_KEEPING = 1500;

let kept: { reading: Reading; states: States; bearings: string; isLarge: boolean } | undefined;

/** What may be otherwise before any event has told of it. */
function bearingsOf({ panes, frames }: Reading): string {
  const scrolls = panes.map(elementOf).map((pane) => [pane.scrollLeft, pane.scrollTop, pane.scrollHeight]);
  const height = document.scrollingElement?.scrollHeight;
  return JSON.stringify([scrollX, scrollY, height, scrolls, tokensIn(frames), selectionNow()]);
}

/** The last reading, if there is no sign of any change since. A small page is cheap to be sure of, so it takes `trusting`. */
export function unchangedReading(trusting: boolean): Reading | undefined {
  if (!kept || !(trusting || kept.isLarge)) return undefined;
  askAbout('listeners', []);
  const dirt = openDirt();
  if (dirt?.count !== 0 || !new States(kept.isLarge, { states: kept.states, dirt }).compare(kept.states, dirt))
    return undefined;
  return dirt.count === 0 && bearingsOf(kept.reading) === kept.bearings ? kept.reading : undefined;
}

/** Undefined where anything may have changed. */
function reachOf(dirt: Dirt): Reach | undefined {
  const sheets = dirt.count > dirt.scrolled.size ? dependencies() : [];
  const reach = sheets && new Reach(sheets);
  reach?.follow(dirt);
  return reach?.whole.has(document.documentElement) || reach?.whole.has(document.body) ? undefined : reach;
}

/** `take` makes a reading, from an earlier one if it is given that. With `always`, that holds for the smallest page too. */
export function readKeeping(take: (earlier?: Earlier) => Reading, always: boolean): Reading {
  const [last, dirt] = [kept?.isLarge ? kept : undefined, takeDirt()];
  kept = undefined;
  const states = last && new States(true, dirt && { states: last.states, dirt });
  const stale = last && dirt && states?.compare(last.states, dirt) ? reachOf(dirt) : undefined;
  askAbout('listeners', stale?.whole ?? [document]);
  const listening = takeDirt();
  if (listening) stale?.follow(listening);
  let reading: Reading;
  try {
    reading = take(last && stale && listening && { boxes: last.reading.boxes, ...stale });
  } catch (error) {
    if (!(error instanceof Entangled)) throw error;
    reading = take();
  }
  const isLarge = always || reading.root.nodes >= WORTH_KEEPING;
  if (isDeaf()) soilEverything();
  else kept = { reading, states: states ?? new States(isLarge), bearings: bearingsOf(reading), isLarge };
  return reading;
}
