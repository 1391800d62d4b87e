// Watches one action in this frame, and says what it changed.

import type { Begun, Changes as Effects, EffectsParams, NewsParams, Span, Unwritten } from '../../wire.gen.ts';
import { ask } from '../channel.ts';
import { heading } from '../content.ts';
import { composedParent, elementOf, focusedElement, shadowRoots } from '../measure/dom.ts';
import { tokensIn } from '../measure/frames.ts';
import { type Box, isBox, type Reading, type Run } from '../model/box.ts';
import { expectLook, read, recentReading, retiredIds } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { selectionSpan } from '../render/outline.ts';
import { dropGuard } from './guard.ts';
import { animationsIn } from './motion.ts';
import { type Changes, recordChanges, stopRecording } from './mutations.ts';
import { allChanges, compare, noteTold, takeNews } from './news.ts';
import { Passing } from './passing.ts';
import { hasRestyled } from './restyle.ts';
import { forgetSignals, readSignals } from './signals.ts';

export interface Watch {
  since: number;
  before: Reading;
  title: string;
  focused: Element | undefined;
  changes: Changes;
  passing: Passing;
  scrolls: Map<Element, string>;
  animations: Set<Animation>;
  roots: ShadowRoot[];
  /** The scroll positions at the last poll. */
  polled: string;
  peekedAt?: number;
}

const PEEK_MS = 60;

let watch: Watch | undefined;

export const activeWatch = (): Watch | undefined => watch;

const scrollOf = (pane: Element): string => `${Math.round(pane.scrollLeft)} ${Math.round(pane.scrollTop)}`;
export const scrollsOf = (panes: Iterable<Element>): string => [...panes].map(scrollOf).join();

export function begin(): Begun {
  const before = recentReading();
  const panes = [document.scrollingElement ?? elementOf(before.root), ...before.panes.map(elementOf)];
  const roots = shadowRoots();
  forgetSignals();
  dropGuard();
  watch = {
    since: performance.now(),
    before,
    title: document.title,
    focused: focusedElement(),
    changes: recordChanges(),
    passing: new Passing(),
    scrolls: new Map(panes.map((pane) => [pane, scrollOf(pane)])),
    animations: new Set(animationsIn(roots)),
    roots,
    polled: scrollsOf(panes),
  };
  ask('begin');
  return { url: location.href, frames: tokensIn(before.frames), meanwhile: takeNews(before), retired: retiredIds() };
}

/** Tells the parts that changed for another cause than the action. */
function ambientParts({ changes, before }: Watch, after: Reading): (part: Box | Run) => boolean {
  const { caused, ambient, animated } = changes;
  return (part) => {
    const { source } = part;
    if (caused.has(source)) return false;
    if (ambient.has(source)) return true;
    if (!isBox(part)) return false;
    // A carousel or a blinking note comes and goes through its own attributes, or its parent's.
    const cameOrWent = before.boxes.get(source)?.visible !== after.boxes.get(source)?.visible;
    const isGauge = part.tag === 'progress' || 'aria-valuenow' in part.attributes;
    if (animated.has(source)) return cameOrWent || isGauge;
    return cameOrWent && animated.has(composedParent(source as Node) ?? source);
  };
}

function hasRetitled({ title, changes }: Watch): boolean {
  const text = document.title !== title && document.querySelector('title')?.firstChild;
  return !!text && changes.caused.has(text);
}

/** A field that takes the focus often selects all of its text, which is part of the focus and no change. */
function newSelection({ before, focused }: Watch, { selection }: Reading): Span[] | undefined {
  if (!selection || selection.text === before.selection?.text) return undefined;
  return selection.whole && focusedElement() !== focused
    ? undefined
    : phrase`${[selectionSpan(selection.text)]} is selected.`;
}

export function effects({ peek = false, last = false }: EffectsParams): Effects {
  const { problems, notes, requests, played, filesChosen } = readSignals(!peek);
  const found: Effects = { problems, notes, requests, heading: heading() };
  if (watch) {
    const { before, changes, scrolls, passing } = watch;
    // The report follows a peek at once, and need not read the page again.
    const after =
      watch.peekedAt !== undefined && performance.now() - watch.peekedAt < PEEK_MS ? recentReading() : read();
    watch.peekedAt = peek ? performance.now() : undefined;
    const selected = newSelection(watch, after);
    const signs: Record<Unwritten, unknown> = {
      scroll: [...scrolls].some(([pane, at]) => pane.isConnected && scrollOf(pane) !== at),
      canvas: ask('drawn'),
      title: hasRetitled(watch),
      media: played,
      files: filesChosen,
      selection: selected,
      style: hasRestyled(changes, before, after),
    };
    found.caused = compare(before, after, changes.hasAmbient ? ambientParts(watch, after) : undefined);
    found.all = changes.hasAmbient ? allChanges(before, after) : undefined;
    found.unwritten = (Object.keys(signs) as Unwritten[]).filter((sign) => signs[sign]);
    found.notes = selected ? [...notes, selected] : notes;
    found.passing = passing.gone(before, after);
    found.passwords = after.passwords;
    if (!peek) {
      noteTold(after);
      [watch.before, watch.passing] = [after, new Passing()];
    }
  } else if (last) expectLook();
  if (last) abandon();
  return found;
}

/** All that the caller has not been told, whatever caused it. */
export function news({ last = false }: NewsParams): Effects {
  const { problems, notes, requests } = readSignals(true);
  const now = recentReading(read);
  const found = {
    // A load that was left pending has no watch, and has problems too.
    problems,
    ...(watch && { notes, requests, passing: watch.passing.gone(watch.before, now) }),
    all: takeNews(now),
    passwords: now.passwords,
    frames: tokensIn(now.frames),
  };
  if (last) abandon();
  return found;
}

export function abandon(): void {
  watch = undefined;
  forgetSignals();
  stopRecording();
  dropGuard();
  ask('end');
}
