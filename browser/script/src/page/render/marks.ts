// Says a control's kind, states and options in the outline's words.

import type { Span } from '../../wire.gen.ts';
import type { Control } from '../model/box.ts';
import type { State } from '../model/state.ts';
import { BAR, own, words } from './lines.ts';

const TELLING_ROLES = new Set('tab option menuitem treeitem combobox radio slider video audio'.split(' '));

/** The host puts the control's number before its words. */
export function markOf({ id, kind, role }: Control, state: State): Span {
  const said: string[] = [];
  if (kind !== 'select' && TELLING_ROLES.has(role)) said.push(role);
  else if (kind !== 'link') said.push(kind);
  if (kind === 'fill' && role === 'combobox') said.push('fill');
  if (state.type) said.push(state.type);
  if (state.checked !== undefined) said.push(state.checked ? 'on' : 'off');
  if (state.expanded !== undefined) said.push(state.expanded ? 'expanded' : 'collapsed');
  if (state.notes.length > 0) said.push(...state.notes);
  if (state.selected) said.push('selected');
  if (state.required) said.push('required');
  if (state.invalid) said.push('invalid');
  if (state.readOnly) said.push('readonly');
  if (state.disabled) said.push('disabled');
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
