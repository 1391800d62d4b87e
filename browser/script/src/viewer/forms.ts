// Builds the forms that stand in for a browser's own dialogs, file chooser and login box.

import { make } from './dom.ts';
import type { Answer, Prompt, File as SentFile } from './wire.gen.ts';

export type Reply = (answer: Omit<Answer, 'prompt'>) => void;

export const labelled = (label: string, input: HTMLInputElement): HTMLElement => make('label', {}, label, input);

/** The row of a form's buttons. Without a word for it, there is no such button. */
export function buttons(reply: Reply, accept?: string, dismiss?: string): HTMLElement {
  const row = make('div', { className: 'buttons' });
  if (dismiss) row.append(make('button', { type: 'button', onclick: () => reply({}) }, dismiss));
  if (accept) row.append(make('button', { className: 'primary' }, accept));
  return row;
}

function form(heading: string, onSubmit: () => void, ...parts: (HTMLElement | false)[]): HTMLElement {
  const properties = { className: 'prompt', role: 'dialog', ariaLabel: heading, onsubmit: onSubmit };
  return make('form', properties, make('h2', {}, heading), ...parts.filter((part) => part !== false));
}

const paragraph = (text?: string): HTMLElement | false => !!text && make('p', {}, text);

export function dialogForm({ kind, from, message, default: given = '' }: Prompt, reply: Reply): HTMLElement {
  const answer = make('input', { value: given, ariaLabel: 'Answer' });
  const accept = (): void => reply({ accept: true, text: answer.value });
  if (kind === 'beforeunload') {
    return form(
      'Leave this page?',
      accept,
      paragraph('Your changes may not be saved.'),
      buttons(reply, 'Leave', 'Stay'),
    );
  }
  const row = buttons(reply, 'OK', kind === 'alert' ? undefined : 'Cancel');
  return form(`${from || 'The page'} says`, accept, paragraph(message), kind === 'prompt' && answer, row);
}

export function loginForm({ from, message }: Prompt, reply: Reply): HTMLElement {
  // The person's browser must not save another site's password under this page's address.
  const name = make('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: false });
  const password = make('input', { type: 'password', autocomplete: 'off' });
  return form(
    `Sign in to ${from}`,
    () => reply({ accept: true, username: name.value, text: password.value }),
    paragraph(message),
    labelled('Username', name),
    labelled('Password', password),
    buttons(reply, 'Sign in', 'Cancel'),
  );
}

function encode(file: File): Promise<SentFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, type: file.type, data: `${reader.result}`.split(',')[1] ?? '' });
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    // A file's own type may hold a comma.
    reader.readAsDataURL(new Blob([file]));
  });
}

export function filesForm({ from, multiple = false, maxBytes = 0 }: Prompt, reply: Reply): HTMLElement {
  const chooser = make('input', { type: 'file', multiple });
  const fault = make('p', { role: 'alert', hidden: true });
  const refuse = (text: string): void => void Object.assign(fault, { textContent: text, hidden: false });
  chooser.onchange = () => {
    const chosen = [...(chooser.files ?? [])];
    if (chosen.reduce((sum, { size }) => sum + size, 0) > maxBytes) {
      refuse(`That is more than the ${maxBytes / 2 ** 20} MiB that can be sent at once.`);
    } else if (chosen.length > 0) {
      Promise.all(chosen.map(encode)).then(
        (files) => reply({ accept: true, files }),
        ({ message }: Error) => refuse(message),
      );
    }
  };
  const heading = `${from || 'The page'} asks for ${multiple ? 'files' : 'a file'}`;
  return form(heading, () => {}, labelled('From this device', chooser), fault, buttons(reply, undefined, 'Cancel'));
}
