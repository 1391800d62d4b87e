// Keeps the last reading of the whole frame, and measures again only what may have changed since.

import { askAbout } from './channel.ts';
import { isDeaf } from './measure/dom.ts';
import type { Earlier } from './measure/keep.ts';
import { dependencies } from './measure/sheets.ts';
import { type Dirt, Reach, soilEverything, takeDirt } from './measure/stale.ts';
import { States } from './measure/states.ts';
import type { Reading } from './model/box.ts';
import { Entangled } from './model/ties.ts';

/** A page with fewer nodes is read whole in about the time that it takes to learn what changed. */
const WORTH_KEEPING = 1500;

let kept: { reading: Reading; states: States } | undefined;

/** Undefined where anything may have changed. */
function reachOf(dirt: Dirt): Reach | undefined {
  const sheets = dirt.count > dirt.scrolled.size ? dependencies() : [];
  const reach = sheets && new Reach(sheets);
  reach?.follow(dirt);
  return reach?.whole.has(document.documentElement) || reach?.whole.has(document.body) ? undefined : reach;
}

/** `take` makes a reading, from an earlier one if it is given that. With `always`, the smallest page is kept too. */
export function readKeeping(take: (earlier?: Earlier) => Reading, always: boolean): Reading {
  const [last, dirt] = [kept, takeDirt()];
  kept = undefined;
  const states = last && new States();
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
  if ((always || reading.root.nodes >= WORTH_KEEPING) && !isDeaf()) kept = { reading, states: states ?? new States() };
  else soilEverything();
  return reading;
}
