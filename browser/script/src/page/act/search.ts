// The commands that find the elements that a target names, and a lasting target for an element.

import type { Described, Found, FrameRef, Named, Query, Ref, StableTargetParams, Target } from '../../wire.gen.ts';
import { attributeOf, closest, elementOf, queryDeep, tagOf } from '../measure/dom.ts';
import { submitButtonOf } from '../measure/fields.ts';
import { type FrameElement, tokenOf, tokensIn } from '../measure/frames.ts';
import { type Box, isInside, type Reading } from '../model/box.ts';
import { contentText } from '../model/content.ts';
import { best, matchesFor, nearest } from '../model/find.ts';
import { locatorFor } from '../model/locator.ts';
import { stateOf } from '../model/state.ts';
import { shorten } from '../model/text.ts';
import { idOf, lastReading, read, recentReading } from '../reading.ts';
import { summarise } from '../render/labels.ts';
import { phrase } from '../render/lines.ts';
import { controlOf, describeInRow, fieldOf, mustExist, Refusal } from './refusal.ts';

const DESCRIBED = 10;

function bySelector(selector: string, scope: Box, reading: Reading, shownOnly = false): Element[][] {
  let all: Element[];
  try {
    all = queryDeep(scope === reading.root ? document : elementOf(scope), selector);
  } catch {
    throw new Refusal('invalid_params', phrase`${JSON.stringify(selector)} is not a valid CSS selector`);
  }
  const isShown = (element: Element): boolean => reading.boxes.get(element)?.visible === true;
  return shownOnly ? [all.filter(isShown)] : [all.filter(isShown), all];
}

function bestElements(query: Query, scope: Box, reading: Reading): { rank: number; found: Element[] } {
  if (query.selector !== undefined) return best(bySelector(query.selector, scope, reading, query.shownOnly));
  const { rank, found } = best(matchesFor(query, scope, reading));
  return { rank, found: found.map(elementOf) };
}

export function find(query: Query): Found {
  const reading = read();
  const scope = query.within === undefined ? reading.root : reading.boxes.get(mustExist(query.within));
  if (!scope) return { rank: 0, matches: [], near: [], frames: [] };
  const { rank, found } = bestElements(query, scope, reading);
  const near = query.name && found.length === 0 ? nearest(query.name, reading) : [];
  return {
    rank,
    matches: found.map((element, i) => ({
      id: idOf(element, reading),
      label: i < DESCRIBED ? describeInRow(element, reading) : [],
    })),
    near: near.map(({ box }) => summarise(box, reading)),
    frames: tokensIn(reading.frames.filter((box) => isInside(box, scope))),
  };
}

function byAttribute(element: Element, names: string[]): { selector: string }[] {
  return names.flatMap((name) => {
    const value = attributeOf(element, name);
    return value ? { selector: `${CSS.escape(tagOf(element))}[${name}=${JSON.stringify(value)}]` } : [];
  });
}

function owner(id: number, reading: Reading): Element {
  const element = mustExist(id);
  const around = reading.boxes.get(element)?.control ? undefined : controlOf(element, reading);
  return around ? elementOf(around) : element;
}

/** The page is not read again: the host has just had the element inspected. */
export function stableTarget({ id, hint = '' }: StableTargetParams): Named {
  const reading = lastReading();
  const element = owner(id, reading);
  const box = reading.boxes.get(element);
  const isAlone = (query: Query): boolean => {
    const { found } = bestElements(query, reading.root, reading);
    return found.length === 1 && found[0] === element;
  };
  return {
    target:
      (box && locatorFor(box, hint, reading)) ??
      byAttribute(element, ['data-testid', 'name', 'href', 'id']).find(isAlone),
    frames: tokensIn(reading.frames),
  };
}

export function frameTargets({ token }: FrameRef): Target[] {
  const frame = recentReading().frames.find(({ source }) => tokenOf(source as FrameElement) === token);
  return frame ? byAttribute(elementOf(frame), ['title', 'name', 'src', 'id']) : [];
}

export function description({ id }: Ref): Described {
  const reading = recentReading();
  const element = owner(id, reading);
  const control = reading.boxes.get(element)?.control;
  const form = (fieldOf(element) as HTMLInputElement).form;
  const submit = form && submitButtonOf(form);
  const around = closest(element, (at) => at === form || reading.boxes.get(at)?.modal === true);
  const aroundBox = around && reading.boxes.get(around);
  return {
    label: describeInRow(element, reading),
    facts: {
      label: '',
      name: control?.name,
      kind: control?.kind,
      role: control?.role,
      type: element instanceof HTMLInputElement ? element.type : undefined,
      expanded: control && stateOf(control).expanded,
      href: element instanceof HTMLAnchorElement ? shorten(element.href, 500) : undefined,
      origin: window.origin,
      around: aroundBox && shorten(contentText(aroundBox), 400),
      submit: submit ? reading.boxes.get(submit)?.control?.name : undefined,
    },
  };
}
