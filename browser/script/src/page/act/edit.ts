// Focus, and reading back what typing did.

import type {
  Entered,
  Focused,
  FocusParams,
  GuardKeysParams,
  Placement,
  ReadyForKeyParams,
  Ref,
  Slider,
  Typed,
} from '../../wire.gen.ts';
import { closest, contains, focusedElement, isDeaf } from '../measure/dom.ts';
import { isPassword, markPassword, markupNow, rawValue } from '../measure/fields.ts';
import { isFrame, tokenOf } from '../measure/frames.ts';
import type { Reading } from '../model/box.ts';
import { isReadOnly } from '../model/state.ts';
import { idOf, lastReading, recentReading } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { surfaceOf, takesBareKeys } from './editors.ts';
import { editableOf, entryOf } from './inspect.ts';
import { guardKeysFor } from './keyguard.ts';
import { describe, mustExist, Refusal } from './refusal.ts';

/** The fields that the present text has gone into. */
let typedInto: Element[] = [];

const takesText = (element: Element | undefined): element is HTMLElement =>
  element !== undefined && (takesBareKeys(element) || (entryOf(element) === 'text' && !isReadOnly(markupNow(element))));

/** Puts the selection where the text is to go. A painted editor has its own, which only keys can move. */
function enter(field: Element, place: Placement): Entered {
  const surface = surfaceOf(field);
  const input = field as HTMLInputElement;
  if (place === 'replace' && surface === 'editable') document.execCommand('selectAll');
  if (place === 'replace' && surface === 'plain') input.select();
  // setSelectionRange throws for an email or a number.
  if (place === 'end' && /^(plain|editable)$/.test(surface))
    getSelection()?.modify('move', 'forward', 'documentboundary');
  const held = rawValue(field) ?? '';
  return {
    surface,
    held: place === 'replace' ? '' : held,
    empty: surface === 'stream' || (surface !== 'painted' && !held),
    selected: place === 'caret' && (input.selectionStart !== input.selectionEnd || `${getSelection()}` !== ''),
  };
}

const FIELD_TRAITS = ['id', 'name', 'aria-label', 'placeholder'];

/** A page that renders on each key puts a new element, with the text so far, in its field's place. */
function followRebuiltField(): void {
  const [last, focused] = [typedInto.at(-1), focusedElement()];
  if (!last || last.isConnected || !takesText(focused) || focused.localName !== last.localName) return;
  if (FIELD_TRAITS.some((name) => focused.getAttribute(name) !== last.getAttribute(name))) return;
  if (isPassword(last)) markPassword(focused);
  typedInto.splice(-1, 1, focused);
}

export function focus({ id, text }: FocusParams): void {
  const target = mustExist(id);
  const field = editableOf(target) as HTMLElement;
  if (text && field instanceof HTMLInputElement && field.type === 'number' && !Number.isFinite(Number(text))) {
    throw new Refusal(
      'invalid_value',
      phrase`${describe(target)} takes a number, written with a point and no separators, as in 1234.5.`,
    );
  }
  const before = focusedElement();
  // A frame that lacks the focus would not get the keys, whatever its own focused element.
  if (!document.hasFocus()) window.focus();
  field.focus({ preventScroll: true });
  const focused = focusedElement();
  // A page may hand the focus on to the field that really takes the text.
  if (contains(field, focused) || (text !== undefined && takesText(focused) && focused !== before)) return;
  throw new Refusal(
    'not_focusable',
    phrase`${describe(target)} did not take the focus, so no key was sent. Try clicking it first.`,
  );
}

export function whereIsFocus(reading: () => Reading): Focused {
  const focused = focusedElement();
  if (focused && isFrame(focused)) return { frame: tokenOf(focused), takesText: false, label: phrase`a frame` };
  return {
    id: focused && idOf(focused, reading()),
    takesText: takesText(focused),
    menu: focused instanceof HTMLSelectElement && !focused.multiple,
    label: focused && focused !== document.body ? describe(focused, reading()) : [],
  };
}

/** Called before each key, or run of keys. */
export function readyForKey({ secret, place, first }: ReadyForKeyParams): Focused {
  if (first) typedInto = [];
  const focused = focusedElement();
  // The verdict on a lost focus names what has it now, which the page may have only just made.
  if (!takesText(focused)) {
    if (!focused || !isFrame(focused)) recentReading();
    return whereIsFocus(lastReading);
  }
  followRebuiltField();
  const ready = { takesText: true, label: [], guards: !isDeaf() };
  if (typedInto.includes(focused)) return ready;
  typedInto.push(focused);
  if (secret) markPassword(focused);
  return { ...ready, entered: enter(focused, place) };
}

export const guardKeys = ({ own }: GuardKeysParams): void => guardKeysFor(own ? typedInto.at(-1) : undefined);

function overflows(field: Element): boolean {
  const { height } = field.getBoundingClientRect();
  const pane = closest(field, (at) => getComputedStyle(at).overflowY !== 'visible');
  return Math.max(height, field.scrollHeight) > Math.min(innerHeight, pane?.clientHeight ?? Infinity) + 1;
}

export function readBack(): Typed {
  followRebuiltField();
  const fields = typedInto.filter((field) => field.isConnected);
  const last = fields.at(-1) as HTMLInputElement | undefined;
  const isFull = last !== undefined && last.maxLength >= 0 && last.value.length >= last.maxLength - 1;
  return {
    values: fields.map((field) => rawValue(field) ?? ''),
    limit: isFull ? last.maxLength : undefined,
    password: fields.some(isPassword),
    focused: last !== undefined && last === focusedElement(),
    overflows: last !== undefined && overflows(last),
  };
}

export function sliderPosition({ id }: Ref): Slider {
  const slider = mustExist(id);
  const number = (name: string): number | undefined =>
    slider.hasAttribute(name) ? Number(slider.getAttribute(name)) : undefined;
  return { now: number('aria-valuenow') ?? 0, min: number('aria-valuemin'), max: number('aria-valuemax') };
}
