// Sets the fields whose own way of input is a native menu or picker, which would block the engine.

import type { Assigned, AssignParams } from '../../wire.gen.ts';
import { markupNow, optionLabel, rawValue } from '../measure/fields.ts';
import { shownValue } from '../model/state.ts';
import { loosely, tidy } from '../model/text.ts';
import { phrase } from '../render/lines.ts';
import { editableOf } from './inspect.ts';
import { describe, mustExist, Refusal } from './refusal.ts';

const FORMATS: Record<string, string> = {
  date: 'a real date such as 2031-03-09',
  time: 'a time such as 14:30',
  'datetime-local': 'a date and time such as 2031-03-09T14:30',
  month: 'a month such as 2031-03',
  week: 'a week such as 2031-W10',
  color: 'a colour such as #1a2b3c',
  range: 'a number',
};
const LISTED_OPTIONS = 30;

function findOption(select: HTMLSelectElement, wanted: string): HTMLOptionElement | undefined {
  const options = [...select.options].filter((option) => !option.hidden);
  const loose = options.filter((option) => loosely(optionLabel(option)) === loosely(wanted));
  const exact = options.filter((option) => optionLabel(option) === tidy(wanted));
  return (
    exact.find((option) => !option.disabled) ??
    exact[0] ??
    options.find((option) => option.value === wanted) ??
    (loose.length === 1 ? loose[0] : undefined)
  );
}

function choose(select: HTMLSelectElement, text: string): void {
  const isList = select.multiple && (text === '' || !findOption(select, text));
  const wanted = isList
    ? text
        .split(text.includes('\n') ? '\n' : ',')
        .map(tidy)
        .filter(Boolean)
    : [text];
  const chosen = wanted.map((label) => {
    const option = findOption(select, label);
    if (option && !option.matches(':disabled')) return option;
    const open = [...select.options]
      .filter((each) => !each.hidden && !each.matches(':disabled'))
      .map((each) => JSON.stringify(optionLabel(each)));
    const more = open.length > LISTED_OPTIONS ? `, and ${open.length - LISTED_OPTIONS} more in page.snapshot` : '';
    const fault = option ? 'is disabled' : 'is not an option';
    throw new Refusal(
      'invalid_value',
      phrase`${JSON.stringify(label)} ${fault}. Choose from ${open.slice(0, LISTED_OPTIONS).join(', ')}${more}.`,
    );
  });
  for (const option of select.options) option.selected = chosen.includes(option);
}

function normalise(type: string, text: string): string {
  if (type === 'color')
    return text
      .toLowerCase()
      .replace(/^#?([\da-f])([\da-f])([\da-f])$/, '#$1$1$2$2$3$3')
      .replace(/^(?=[\da-f]{6}$)/, '#');
  return type === 'time' ? text.replace(/^(?=\d:)/, '0') : text;
}

/** Tries the value on a copy, so that a bad one leaves the field as it was. */
function setInput(input: HTMLInputElement, text: string): void {
  const value = normalise(input.type, text.trim());
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value;
  const kept =
    input.type === 'range'
      ? value !== '' && Number(trial.value) === Number(value)
      : input.type === 'color'
        ? trial.value === value
        : trial.value !== '' || value === '';
  const { rangeOverflow, rangeUnderflow, stepMismatch } = trial.validity;
  if (!kept || rangeOverflow || rangeUnderflow || stepMismatch) {
    const limits = ['min', 'max', 'step'].flatMap((name) =>
      input.hasAttribute(name) ? [`, ${name} ${tidy(input.getAttribute(name))}`] : [],
    );
    throw new Refusal(
      'invalid_value',
      phrase`${describe(input)} takes ${FORMATS[input.type] ?? 'a value'}${limits.join('')}.`,
    );
  }
  input.value = trial.value;
}

export function announceInput(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

let assigned: { field: Element; value: string | undefined } | undefined;

export function assign({ id, text }: AssignParams): void {
  const field = editableOf(mustExist(id)) as HTMLInputElement | HTMLSelectElement;
  const before = rawValue(field);
  if (field instanceof HTMLSelectElement) choose(field, text);
  else setInput(field, text);
  assigned = { field, value: rawValue(field) };
  field.focus({ preventScroll: true });
  if (assigned.value !== before || field instanceof HTMLSelectElement) announceInput(field);
}

/** Says whether the page kept the value. A field that has left the page is taken to have. */
export function checkAssigned(): Assigned {
  if (!assigned?.field.isConnected) return { kept: true };
  return { kept: rawValue(assigned.field) === assigned.value, value: shownValue(markupNow(assigned.field)) };
}
