// Lists the agent's steps, and marks the latest target on the picture.

import { byId, make } from './dom.ts';
import { front, screen } from './picture.ts';
import type { Step } from './wire.gen.ts';

const MAX_ROWS = 500;
const MARK_MS = 2500;
const VERDICTS: Record<Step['state'], string> = {
  running: 'Running…',
  done: 'Done',
  unchanged: 'No change',
  pending: 'Still going',
  refused: 'Refused',
  failed: 'Failed',
  read: '',
  person: '',
};

const list = byId('steps');
const mark = byId('mark');
const rows = new Map<number, HTMLElement>();
let marked: Step | undefined;
let timer: number | undefined;

function rowOf({ time, verb, target = '', detail, state, outcome = '' }: Step): HTMLElement {
  const clock = new Date(time).toLocaleTimeString(undefined, { hourCycle: 'h23' });
  const heading = make('p', {}, make('b', {}, verb), ` ${target}`);
  const row = make('li', { className: state }, heading, make('time', {}, clock));
  if (detail) row.append(make('p', { className: 'detail' }, detail));
  const verdict = VERDICTS[state] && make('span', { className: 'verdict' }, `${VERDICTS[state]} `);
  if (verdict || outcome) row.append(make('p', { className: 'result' }, verdict, outcome));
  return row;
}

function unmark(): void {
  mark.hidden = true;
}

/** A mark goes with the page that it was made on. */
export function unmarkIfLeft(isLoading: boolean): void {
  if (isLoading || marked?.tab !== front()) unmark();
}

function markTarget(step: Step): void {
  if (!step.area || step.tab !== front() || (step.serial === marked?.serial && mark.hidden)) return;
  const { x, y, width, height } = step.area;
  const across = (length: number): string => `${(100 * length) / screen.naturalWidth}%`;
  const down = (length: number): string => `${(100 * length) / screen.naturalHeight}%`;
  Object.assign(mark.style, { left: across(x), top: down(y), width: across(width), height: down(height) });
  mark.classList.toggle('high', y < screen.naturalHeight / 10);
  mark.firstElementChild?.replaceChildren(step.verb);
  [marked, mark.hidden] = [step, false];
  clearTimeout(timer);
  timer = setTimeout(unmark, MARK_MS);
}

export function showSteps(steps: Step[], areNew: boolean): void {
  // Someone who has scrolled up is reading.
  const follows = list.scrollTop + list.clientHeight >= list.scrollHeight - 40;
  for (const step of steps) {
    const [old, row] = [rows.get(step.serial), rowOf(step)];
    if (old) old.replaceWith(row);
    else list.append(row);
    rows.set(step.serial, row);
    if (areNew) markTarget(step);
  }
  for (const [serial, row] of [...rows].slice(0, -MAX_ROWS)) {
    row.remove();
    rows.delete(serial);
  }
  if (follows) list.scrollTop = list.scrollHeight;
}
