// Runs in the page's own world, before the hooks. It stands in for what the browser does only for a
// person: dialogs, popups, file choosers and pointer capture. In any other tab, each does as it always has.

import { dispatch, hookMethod, listen } from '../src/hooks/natives.ts';
import { ANSWER_EVENT, DRIVEN_EVENT, QUESTION_EVENT, type Question } from './wire.ts';

const [NativeCustomEvent, NativeFocusEvent, NativeURL] = [CustomEvent, FocusEvent, URL];
const { parse, stringify } = JSON;

let answer: string | undefined;
const onAnswer = (event: Event): void => {
  answer = (event as CustomEvent).detail;
};

/** Gives nothing where the browser is to do its own work. */
function ask(question: Question, about?: EventTarget): { value: unknown } | undefined {
  answer = undefined;
  listen(window, ANSWER_EVENT, onAnswer);
  if (about) dispatch(window, new NativeFocusEvent(QUESTION_EVENT, { relatedTarget: about }));
  dispatch(window, new NativeCustomEvent(QUESTION_EVENT, { detail: stringify(question) }));
  return answer && parse(answer);
}

for (const type of ['alert', 'confirm', 'prompt']) {
  hookMethod(window, type, (call, _self, [text = '', preset = '']) => {
    const given = ask({ kind: 'dialog', type, text: `${text}`, preset: `${preset}` });
    return given ? given.value : call();
  });
}

hookMethod(window, 'open', (call, _self, [address = '', name = '', features = '']) => {
  if (/^_(self|top|parent)$/i.test(`${name}`) || !ask({ kind: 'opening' })) return call();
  const url = address ? new NativeURL(`${address}`, document.baseURI).href : '';
  // With no opener, a window that opened and one that was blocked both give null.
  const wantsHandle = !/\bno(opener|referrer)\b/i.test(`${features}`);
  const opened = wantsHandle ? call() : null;
  if (!opened) ask({ kind: 'blocked', url, wantsHandle });
  return opened;
});

const choosesFiles = (field: HTMLInputElement): boolean => field.localName === 'input' && field.type === 'file';
// The click of a field that is in the document reaches the frame's script by itself.
hookMethod<HTMLElement>(HTMLElement.prototype, 'click', (call, field) =>
  choosesFiles(field as HTMLInputElement) && !field.isConnected && ask({ kind: 'choose' }, field) ? undefined : call(),
);
hookMethod(HTMLInputElement.prototype, 'showPicker', (call, field) =>
  choosesFiles(field) && ask({ kind: 'choose' }, field) ? undefined : call(),
);

// These throw for a pointer that the browser does not know.
hookMethod(Element.prototype, 'setPointerCapture', (call, self) =>
  ask({ kind: 'capture' }, self) ? undefined : call(),
);
hookMethod(Element.prototype, 'releasePointerCapture', (call) => (ask({ kind: 'release' }) ? undefined : call()));

// The hooks keep native pickers shut, which a person in another tab needs.
for (const prototype of [HTMLInputElement.prototype, HTMLSelectElement.prototype]) {
  const usual = prototype.showPicker;
  let hooked: typeof usual;
  if (usual)
    listen(window, DRIVEN_EVENT, (event) => {
      hooked ??= prototype.showPicker;
      prototype.showPicker = (event as CustomEvent).detail ? hooked : usual;
    });
}
