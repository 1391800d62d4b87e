// Notices what changes with no trace in the DOM, by looking at it before each reading.

import { ask } from '../channel.ts';
import { closest, matches, shadowRoots } from './dom.ts';
import type { Trait } from './selectors.ts';
import { forgetSheets, probes, sheetsIn } from './sheets.ts';
import { type Dirt, movesElements } from './stale.ts';
import { stirredIn } from './stirred.ts';

type Root = Document | ShadowRoot;

/** Without `:is()`, a page in quirks mode has only its links hovered. */
const STATES: [string, Trait][] = [
  [':is(:hover)', 'hover'],
  [':is(:active)', 'active'],
  [':focus', 'focus'],
  [':focus-visible', 'focus'],
  [':focus-within', 'focus-within'],
];
const FIELDS = 'input, select, textarea, video, audio';
const PREFERENCES = ['print', '(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(hover)'];

function fieldState(element: Element): string {
  if (element instanceof HTMLMediaElement) return `${element.paused} ${element.readyState}`;
  const { value, checked, indeterminate, validity, files } = element as HTMLInputElement;
  const chosen = element instanceof HTMLSelectElement ? [...element.selectedOptions].map(({ index }) => index) : '';
  return `${checked} ${indeterminate} ${validity?.valid} ${files?.length} ${chosen} ${value}`;
}

function gather<T, V>(roots: Root[], list: (root: Root) => Iterable<T>, describe: (each: T) => V): Map<T, V> {
  const all = new Map<T, V>();
  for (const root of roots) for (const each of list(root)) all.set(each, describe(each));
  return all;
}

function differing<T, V>(before: Map<T, V>, after: Map<T, V>): T[] {
  const found: T[] = [];
  for (const [each, state] of after) if (before.get(each) !== state) found.push(each);
  for (const each of before.keys()) if (!after.has(each)) found.push(each);
  return found;
}

let rewrites = '';

/** If any of these differs, any style may. */
function surroundings(roots: Root[]): unknown[] {
  const [inserted, rewritten = ''] = ask('styles').split(' ');
  if (rewritten !== rewrites) forgetSheets();
  rewrites = rewritten;
  return [
    // No hooks run where there is no answer, so nothing is known.
    inserted || {},
    rewritten,
    `${innerWidth} ${innerHeight} ${devicePixelRatio} ${document.baseURI.split('#')[0]} ${document.designMode}`,
    `${document.fonts.status} ${document.readyState} ${PREFERENCES.map((each) => matchMedia(each).matches)}`,
    document.documentElement,
    ...roots.flatMap((root) => root.fullscreenElement ?? []),
    ...sheetsIn(document).flatMap((sheet) => [sheet, sheet.disabled, sheet.media.mediaText]),
    ...roots.flatMap((root) => (root === document ? [] : root.adoptedStyleSheets)),
  ];
}

export class States {
  private readonly surroundings: unknown[];
  private readonly flags: Map<Element, number>;
  private readonly target: Element | null;
  private readonly fieldsByRoot: Map<Root, Element[]>;
  private readonly fields: Map<Element, string>;
  private readonly animations: Map<Animation, string>;
  private readonly probes: Set<Element>[];

  /**
   * `probing` is for a reading that will be kept in part. It needs the style sheets to be parsed.
   * `since` has the states before, and what has happened after them. Unless elements came or went, it spares the search for fields.
   */
  constructor(probing: boolean, since?: { states: States; dirt: Dirt }) {
    const roots = [document, ...shadowRoots()];
    this.surroundings = surroundings(roots);
    this.flags = gather(
      roots,
      (root) => stirredIn(root, since?.states.flags.keys() ?? []),
      (element) => STATES.reduce((flags, [state], i) => flags | (Number(matches(element, state)) << i), 0),
    );
    this.target = location.hash || !since || since.states.target ? document.querySelector(':target') : null;
    const known = since && !since.dirt.records.some(movesElements) ? since.states.fieldsByRoot : undefined;
    this.fieldsByRoot = new Map(roots.map((root) => [root, known?.get(root) ?? [...root.querySelectorAll(FIELDS)]]));
    this.fields = gather(roots, (root) => this.fieldsByRoot.get(root) ?? [], fieldState);
    this.animations = gather(
      roots,
      (root) => root.getAnimations(),
      ({ playState, currentTime }) => `${playState} ${currentTime}`,
    );
    this.probes = (probing ? probes() : []).map((probe) => new Set(document.querySelectorAll(`:is(${probe})`)));
  }

  /** Notes how the page differs from what it was. False if anything may. */
  compare(before: States, into: Dirt): boolean {
    const [was, is] = [before.surroundings, this.surroundings];
    if (was.length !== is.length || was.some((each, i) => each !== is[i])) return false;
    for (const element of differing(before.flags, this.flags)) {
      const turned = (before.flags.get(element) ?? 0) ^ (this.flags.get(element) ?? 0);
      for (const [i, [, trait]] of STATES.entries()) if (turned & (1 << i)) into.traits.push([element, trait]);
    }
    if (before.target !== this.target)
      for (const target of [before.target, this.target]) if (target) into.traits.push([target, 'state']);
    for (const field of differing(before.fields, this.fields)) {
      into.traits.push([field, 'state'], [field, 'valid']);
      for (const group of [(field as HTMLInputElement).form, closest(field, 'fieldset')])
        if (group) into.traits.push([group, 'valid']);
    }
    for (const { effect } of differing(before.animations, this.animations)) {
      const target = (effect as KeyframeEffect | null)?.target;
      if (!target) return false;
      into.whole.add(target);
    }
    for (const [i, now] of this.probes.entries()) {
      const then = before.probes[i] ?? new Set();
      for (const element of [...now, ...then])
        if (now.has(element) !== then.has(element)) into.traits.push([element, 'state']);
    }
    return true;
  }
}
