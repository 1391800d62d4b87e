// Builds the menu of a select, and the pickers of dates and colours, beside their field.

import { clamp, make } from './dom.ts';
import { buttons, labelled, type Reply } from './forms.ts';
import { placeOf } from './picture.ts';
import type { Choice, Picker, Rect } from './wire.gen.ts';

const MARGIN = 8;
const PAGE_ROWS = 10;
/** Letters that come closer together than this spell one name. */
const SPELLING_MS = 800;

function steer(menu: HTMLElement, options: HTMLButtonElement[]): void {
  let [spelt, speltAt] = ['', 0];
  menu.onkeydown = (event) => {
    const { key, timeStamp } = event;
    const at = options.indexOf(document.activeElement as HTMLButtonElement);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: options.length,
      Home: -options.length,
    };
    if (timeStamp - speltAt > SPELLING_MS) spelt = '';
    if (key in steps) {
      options[clamp(at + (steps[key] ?? 0), 0, options.length - 1)]?.focus();
    } else if (key.length === 1 && !event.ctrlKey && !event.metaKey && (key !== ' ' || spelt)) {
      [spelt, speltAt] = [spelt + key.toLowerCase(), timeStamp];
      const from = Math.max(0, spelt.length === 1 ? at + 1 : at);
      const round = [...options.slice(from), ...options.slice(0, from)];
      round.find((option) => option.textContent?.toLowerCase().startsWith(spelt))?.focus();
    } else return;
    event.preventDefault();
  };
}

function menuOf(label: string, choices: Choice[], reply: Reply): HTMLElement {
  const menu = make('div', { className: 'picker', role: 'listbox', ariaLabel: label || 'Options', tabIndex: -1 });
  const options = choices.map(({ label, group, selected = false, disabled = false }, index) => {
    if (group && group !== choices[index - 1]?.group) menu.append(make('div', { className: 'group' }, group));
    const onclick = (): void => reply({ accept: true, index });
    const properties = { role: 'option', ariaSelected: `${selected}`, tabIndex: -1, disabled, onclick };
    return menu.appendChild(make('button', properties, label));
  });
  steer(
    menu,
    options.filter(({ disabled }) => !disabled),
  );
  return menu;
}

/** The person's own browser draws the calendar or the palette, for a field of the same kind. */
function fieldOf({ type, label, value = '', min = '', max = '', step = '' }: Picker, reply: Reply): HTMLElement {
  const input = make('input', { type, min, max, step, value });
  const onsubmit = (): void => reply({ accept: true, text: input.value });
  const name = label || (type === 'color' ? 'Colour' : 'Value');
  const properties = { className: 'picker', role: 'dialog', ariaLabel: name, onsubmit };
  return make('form', properties, labelled(name, input), buttons(reply, 'Set', 'Cancel'));
}

export const pickerOf = (picker: Picker, reply: Reply): HTMLElement =>
  picker.choices ? menuOf(picker.label, picker.choices, reply) : fieldOf(picker, reply);

/** Puts a picker under its field, or as near as the window allows. */
export function anchor(picker: HTMLElement, area: Rect): void {
  const field = placeOf(area);
  const { width, height } = picker.getBoundingClientRect();
  picker.style.left = `${clamp(field.left, MARGIN, innerWidth - width - MARGIN)}px`;
  picker.style.top = `${clamp(field.bottom + 2, MARGIN, innerHeight - height - MARGIN)}px`;
}
