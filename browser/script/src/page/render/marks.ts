// Says a control's kind, states and options in the outline's words.

import type { Span } from '../../wire.gen.ts';
import type { Control } from '../model/box.ts';
import type { State } from '../model/state.ts';
import { own, words } from './lines.ts';

const TELLING_ROLES = /^(tab|option|menuitem|treeitem|combobox|radio|slider|video|audio)$/;

export function stateWords({ kind, role }: Control, state: State): string {
  const all = [
    kind !== 'select' && TELLING_ROLES.test(role) ? role : kind !== 'link' && kind,
    kind === 'fill' && role === 'combobox' && 'fill',
    state.type,
    state.checked !== undefined && (state.checked ? 'on' : 'off'),
    state.expanded !== undefined && (state.expanded ? 'expanded' : 'collapsed'),
    ...state.notes,
    state.selected && 'selected',
    state.required && 'required',
    state.invalid && 'invalid',
    state.readOnly && 'readonly',
    state.disabled && 'disabled',
  ];
  return all.filter(Boolean).join(' ');
}

/** A bar that is text, where bars set cells or options apart. */
export const escapeBars = (text: string): string => text.replaceAll('|', '\\|');

export function optionList(options: string[], most: number): Span[] {
  const more = options.length > most ? ` | ${options.length - most} more in page.snapshot` : '';
  return [words(`(${options.slice(0, most).map(escapeBars).join(' | ')}`), own(`${more})`)];
}
