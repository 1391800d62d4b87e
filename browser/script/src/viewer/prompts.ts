// Shows the one prompt that waits for an answer, over the picture.

import { send } from './connection.ts';
import { byId } from './dom.ts';
import { dialogForm, filesForm, loginForm, type Reply } from './forms.ts';
import { returnToPage } from './keyboard.ts';
import { anchor, pickerOf } from './pickers.ts';
import type { Prompt } from './wire.gen.ts';

const backdrop = byId('backdrop');
let shown: Prompt | undefined;
let isAnswered = false;

function build(prompt: Prompt): HTMLElement {
  const replyTo: Reply = (answer) => reply(prompt, answer);
  if (prompt.picker) return pickerOf(prompt.picker, replyTo);
  if (prompt.kind === 'login') return loginForm(prompt, replyTo);
  return prompt.kind === 'files' ? filesForm(prompt, replyTo) : dialogForm(prompt, replyTo);
}

function close(): void {
  const hadFocus = backdrop.contains(document.activeElement);
  backdrop.replaceChildren();
  backdrop.hidden = true;
  if (hadFocus) returnToPage();
}

function reply(prompt: Prompt, answer: Parameters<Reply>[0]): void {
  if (prompt !== shown || isAnswered) return;
  isAnswered = true;
  send({ kind: 'answer', answer: { prompt: prompt.id, ...answer } });
  close();
}

export function showPrompt(prompt?: Prompt): void {
  if (prompt?.id === shown?.id) return;
  [shown, isAnswered] = [prompt, false];
  close();
  if (!prompt) return;
  const box = backdrop.appendChild(build(prompt));
  backdrop.hidden = false;
  if (prompt.picker?.area) anchor(box, prompt.picker.area);
  if (prompt.picker?.type === 'suggestions') return;
  const first = ['input', '.primary', '[aria-selected=true]:enabled', 'button:enabled']
    .map((selector) => box.querySelector<HTMLElement>(selector))
    .find(Boolean);
  (first ?? box).focus();
  if (first instanceof HTMLInputElement) first.select();
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function listenToPrompts(): void {
  const dismiss = (event: Event): void => {
    event.preventDefault();
    if (shown) reply(shown, {});
  };
  backdrop.addEventListener('submit', (event) => event.preventDefault(), true);
  backdrop.addEventListener('keydown', (event) => event.key === 'Escape' && dismiss(event));
  // A press beside a picker must not take the focus from it, or the page could not get that back.
  backdrop.addEventListener('mousedown', (event) => event.target === backdrop && event.preventDefault());
  backdrop.addEventListener('click', (event) => event.target === backdrop && shown?.picker && dismiss(event));
  // The second half of a double click, or a key that is still down, would answer the next dialog unread.
  backdrop.addEventListener('click', (event) => event.detail > 1 && !shown?.picker && swallow(event), true);
  backdrop.addEventListener(
    'keydown',
    (event) => event.repeat && /^(Enter|Escape| )$/.test(event.key) && swallow(event),
    true,
  );
}
