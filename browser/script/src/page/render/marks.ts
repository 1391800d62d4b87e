// Says a control's kind, states and options in the outline's words.

import type { Span } from '../../wire.gen.ts';
import type { Control } from '../model/box.ts';
import type { State } from '../model/state.ts';
import { BAR, own, words } from './lines.ts';

const TELLING_ROLES = /^(tab|option|menuitem|treeitem|combobox|radio|slider|video|audio)$/;

/** The host puts the control's number before its words. */
export function markOf({ id, kind, role }: Control, state: State): Span {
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
  const said = all.filter((word): word is string => !!word);
  return { text: '', kind: 'mark', id, words: said.length > 0 ? said : undefined };
}

export const wordsIn = ({ text, words: said }: Span): string => said?.join(' ') ?? text;

/** A star after a field's name says what its mark says. */
export const shownName = ({ name }: Control, { required }: State): string =>
  (required && name.replace(/ ?\*$/, '')) || name;

/** A bar that is text, where bars set cells or options apart. */
export const escapeBars = (text: string): string => text.replaceAll('|', '\\|');

export function optionList(options: string[], most: number): Span[] {
  const bar = { ...BAR, text: ' | ' };
  const listed = options.slice(0, most).flatMap((option, i) => [i > 0 ? bar : words('('), words(escapeBars(option))]);
  return [...listed, own(options.length > most ? ` | ${options.length - most} more in page.snapshot)` : ')')];
}
