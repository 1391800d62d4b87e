// Collects what a frame signals during an action that no reading shows: errors, notes, requests, playback.

import type { Problem, Span } from '../../wire.gen.ts';
import { ask, onNews, parted } from '../channel.ts';
import { attributeOf } from '../measure/dom.ts';
import { shorten, tidy } from '../model/text.ts';
import { phrase, words } from '../render/lines.ts';
import { isAwaitedFile } from './mutations.ts';
import { describe } from './refusal.ts';

const MAX_PROBLEMS = 10;
const MAX_NOTES = 3;

interface Signals {
  problems: Problem[];
  notes: Span[][];
  submits: SubmitEvent[];
  played: boolean;
  filesChosen: boolean;
  /** The browser has found a field invalid since anything was last entered or sent. */
  invalid: boolean;
}

const none = (): Signals => ({
  problems: [],
  notes: [],
  submits: [],
  played: false,
  filesChosen: false,
  invalid: false,
});

let signals = none();

function noteProblem(said: string, more: Partial<Problem>): void {
  const text = shorten(tidy(said), 2000);
  const { problems } = signals;
  if (problems.length < MAX_PROBLEMS && !problems.some((each) => each.text === text)) problems.push({ ...more, text });
}

function note(message: Span[]): void {
  if (signals.notes.length < MAX_NOTES) signals.notes.push(message);
}

onNews('problem', (detail) => {
  const [text, stack] = parted(detail);
  noteProblem(text, { stack });
});
onNews('failure', (detail) => {
  const [text, body] = parted(detail);
  noteProblem(text.slice(text.indexOf('\n') + 1), { request: text.slice(0, text.indexOf('\n')), body });
});
export const noteForCaller = (text: string): void => note([words(shorten(tidy(text), 500))]);
onNews('note', noteForCaller);

function onInvalid({ target }: Event): void {
  const field = target as HTMLInputElement;
  if (ask('checking')) return;
  signals.invalid = true;
  note(phrase`The form is not valid: ${describe(field)}: ${tidy(field.validationMessage)}.`);
}

function onMedia(): void {
  signals.played = true;
}

function onChange({ target }: Event): void {
  signals.invalid = false;
  signals.filesChosen ||= (target as HTMLInputElement).type === 'file';
}

function onSubmit(event: SubmitEvent): void {
  signals.invalid = false;
  if (event.isTrusted) signals.submits = [event];
}

function onResourceError({ target }: Event): void {
  if (!isAwaitedFile(target)) return;
  const address = (target as HTMLScriptElement).src ?? (target as HTMLLinkElement).href;
  noteProblem(`GET ${address} failed`, { request: address });
}

export function listenForSignals(): void {
  addEventListener('invalid', onInvalid, true);
  addEventListener('change', onChange, true);
  addEventListener('submit', onSubmit, true);
  addEventListener('play', onMedia, true);
  addEventListener('pause', onMedia, true);
  addEventListener('error', onResourceError, true);
}

export function forgetSignals(): void {
  signals = none();
}

/** Stays false for an input outside the document, so the host bounds its wait. */
export const filesArrived = (): boolean => signals.filesChosen;

export const wasHeldBack = (): boolean => signals.invalid;

/** A form that the browser posted, and whose answer left this document in its place. */
function postedTo({ target, submitter, defaultPrevented }: SubmitEvent): string[] {
  const said = (name: string): string =>
    submitter?.getAttribute(`form${name}`) ?? attributeOf(target as Element, name) ?? '';
  if (defaultPrevented || said('method').toLowerCase() !== 'post') return [];
  const link = Object.assign(document.createElement('a'), { href: said('action') });
  return [`POST ${link.origin === location.origin ? '' : link.origin}${link.pathname}`];
}

/** With `take`, they are not given again. */
export function readSignals(take: boolean): Signals & { requests: string[] } {
  const writes = ask('writes', take ? 'take' : '').split('\n');
  const requests = [...signals.submits.flatMap(postedTo), ...writes].map((each) => shorten(tidy(each), 200));
  const all = { ...signals, requests: requests.filter(Boolean) };
  if (take) forgetSignals();
  return all;
}
