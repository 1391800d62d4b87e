// Focus, and reading back what typing did.

import type { Focused, FocusParams, ReadyForKeyParams, Ref, Slider, Typed } from '../../wire.gen.ts';
import { contains, focusedElement } from '../measure/dom.ts';
import { isEditor, isPassword, markPassword, markupNow, rawValue } from '../measure/fields.ts';
import { isFrame, tokenOf } from '../measure/frames.ts';
import { isReadOnly } from '../model/state.ts';
import { idOf, lastReading, recentReading } from '../reading.ts';
import { phrase } from '../render/lines.ts';
import { editableOf, entryOf } from './inspect.ts';
import { describe, mustExist, Refusal } from './refusal.ts';

/** The fields that the present text has gone into. */
let typedInto: Element[] = [];

const takesText = (element: Element | undefined): element is HTMLElement =>
  element !== undefined && entryOf(element) === 'text' && !isReadOnly(markupNow(element));

function selectContent(field: Element): void {
  if (isEditor(field)) document.execCommand('selectAll');
  else (field as HTMLInputElement).select();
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
  typedInto = [];
  const focused = focusedElement();
  // A page may hand the focus on to the field that really takes the text.
  if (contains(field, focused) || (text !== undefined && takesText(focused) && focused !== before)) return;
  throw new Refusal(
    'not_focusable',
    phrase`${describe(target)} did not take the focus, so no key was sent. Try clicking it first.`,
  );
}

export function whereIsFocus(): Focused {
  const focused = focusedElement();
  if (focused && isFrame(focused)) return { frame: tokenOf(focused), takesText: false, label: phrase`a frame` };
  return {
    id: focused && idOf(focused, lastReading()),
    takesText: takesText(focused),
    menu: focused instanceof HTMLSelectElement && !focused.multiple,
    label: focused && focused !== document.body ? describe(focused) : [],
  };
}

/** Called before each key. The first key that a field gets replaces what it held. */
export function readyForKey({ secret }: ReadyForKeyParams): Focused {
  const focused = focusedElement();
  // The verdict on a lost focus names what has it now, which the page may have only just made.
  if (!takesText(focused)) {
    if (!focused || !isFrame(focused)) recentReading();
    return whereIsFocus();
  }
  followRebuiltField();
  const entered = !typedInto.includes(focused);
  if (entered) {
    typedInto.push(focused);
    if (secret) markPassword(focused);
    selectContent(focused);
  }
  return { takesText: true, label: [], entered: entered && isEditor(focused), empty: entered && !rawValue(focused) };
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
  };
}

export function sliderPosition({ id }: Ref): Slider {
  const slider = mustExist(id);
  const number = (name: string): number | undefined =>
    slider.hasAttribute(name) ? Number(slider.getAttribute(name)) : undefined;
  return { now: number('aria-valuenow') ?? 0, min: number('aria-valuemin'), max: number('aria-valuemax') };
}
