// What a page asks of a person. A browser opens no tab, chooser or question about leaving for a click
// that a script made, and lets no extension hold a dialog open, so each has a stand-in here.

import { transferOf } from '../../src/transfer.ts';
import { ANSWER_EVENT, type Answer, Failed, Failure, type News, QUESTION_EVENT, type Question } from '../wire.ts';
import { announceValue, beforeDefault, tree } from './events.ts';
import { isDriven, isOurTurn, post } from './link.ts';
import { capturePointer } from './mouse.ts';

/** A page that asks until it gets a yes would never stop. */
const MAX_DIALOGS_AT_ONCE = 50;
const LEAVING_MS = 2000;

const prompts = new Map<number, (answer: Answer) => void>();
let lastPrompt = 0;
let dialogsAtOnce = 0;
/** The answer for a question that the page is expected to ask again. */
let promised: { question: string; value: unknown } | undefined;
let askedToLeaveAt = -Infinity;
let subject: Element | undefined;

function raise(news: News, settle: (answer: Answer) => void): void {
  prompts.set(++lastPrompt, settle);
  void post({ ...news, prompt: lastPrompt });
}

export function answer(given: Answer): void {
  const settle = prompts.get(given.prompt);
  prompts.delete(given.prompt);
  if (!settle) throw new Failure(Failed.gone, 'that prompt is no longer open');
  settle(given);
}

function answerDialog(type: string, text: string, preset: string): { value: unknown } | undefined {
  const [question, kept] = [`${type} ${text}`, promised];
  if (kept?.question === question) {
    promised = undefined;
    return { value: kept.value };
  }
  if (dialogsAtOnce++ === 0) setTimeout(() => (dialogsAtOnce = 0));
  if (dialogsAtOnce > MAX_DIALOGS_AT_ONCE) return undefined;
  raise({ kind: 'dialog', type, text, default: preset }, ({ accept, text: typed = '' }) => {
    if (accept && type !== 'alert') promised = { question, value: type === 'confirm' || typed };
  });
  return { value: { confirm: false, prompt: null }[type] };
}

function chooseFiles(field: HTMLInputElement): void {
  raise({ kind: 'chooser', multiple: field.multiple }, ({ contents }) => {
    if (!contents?.length) return void field.dispatchEvent(new Event('cancel', { bubbles: true }));
    field.files = transferOf(contents).files;
    announceValue(field);
  });
}

function reply(question: Question): { value?: unknown } | undefined {
  switch (question.kind) {
    case 'dialog':
      return answerDialog(question.type, question.text, question.preset);
    case 'choose':
      chooseFiles(subject as HTMLInputElement);
      return {};
    case 'capture':
    case 'release':
      return capturePointer(subject, question.kind === 'release') ? {} : undefined;
    case 'opening':
      void post({ kind: 'opening' });
      return {};
    default:
      void post({ kind: 'open', url: question.url });
      if (question.wantsHandle)
        tree().note(
          'The browser blocked a popup, so the page has no link to it. Allow pop-ups for this site in the browser if it needs one.',
        );
      return {};
  }
}

function onQuestion(event: Event): void {
  if (event instanceof FocusEvent) {
    subject = event.relatedTarget as Element;
    return;
  }
  const given = isOurTurn() && reply(JSON.parse((event as CustomEvent).detail));
  subject = undefined;
  if (given) dispatchEvent(new CustomEvent(ANSWER_EVENT, { detail: JSON.stringify(given) }));
}

function mayLeave(): boolean {
  const question = document.createEvent('BeforeUnloadEvent');
  question.initEvent('beforeunload', false, true);
  const isAllowed = dispatchEvent(question) && !question.returnValue;
  askedToLeaveAt = performance.now();
  return isAllowed;
}

function follow(link: HTMLAnchorElement, click: MouseEvent): void {
  if (!/^https?:/.test(link.href) || link.hasAttribute('download')) return;
  const name = link.target || document.querySelector('base')?.target || '_self';
  if (name.toLowerCase() === '_blank' || click.button === 1 || click.ctrlKey || click.metaKey || click.shiftKey) {
    click.preventDefault();
    void post({ kind: 'open', url: link.href });
    return;
  }
  if (name !== '_self') return void post({ kind: 'opening' });
  const staysInDocument = link.href.includes('#') && link.href.split('#')[0] === location.href.split('#')[0];
  if (staysInDocument || mayLeave()) return;
  click.preventDefault();
  raise({ kind: 'dialog', type: 'beforeunload' }, ({ accept }) => {
    askedToLeaveAt = accept ? performance.now() : -Infinity;
    if (accept) location.assign(link.href);
  });
}

function onClick(click: MouseEvent): void {
  if (click.isTrusted || !isOurTurn() || click.button === 2) return;
  const path = click.composedPath().filter((each) => each instanceof Element);
  const [first] = path;
  const link = path.find((each) => each instanceof HTMLAnchorElement);
  if (first instanceof HTMLInputElement && first.type === 'file')
    beforeDefault(click, () => {
      click.preventDefault();
      chooseFiles(first);
    });
  else if (link) beforeDefault(click, () => follow(link, click));
}

function onLeaving(event: Event): void {
  if (!event.isTrusted || !isDriven()) return;
  if (window === top) void post({ kind: 'leaving' });
  // The page has been asked already.
  if (performance.now() - askedToLeaveAt < LEAVING_MS) event.stopImmediatePropagation();
}

export function listenForPrompts(): void {
  addEventListener(QUESTION_EVENT, onQuestion);
  addEventListener('click', onClick, true);
  addEventListener('auxclick', onClick, true);
  addEventListener('beforeunload', onLeaving, true);
}
