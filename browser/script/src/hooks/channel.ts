import { HELLO_EVENT, type News, type Question, SECRET } from '../link.ts';
import { borrow, dispatch, listen } from './natives.ts';

const NativeCustomEvent = CustomEvent;
const NativeFocusEvent = FocusEvent;
const setAttribute = borrow(Element.prototype.setAttribute);
const append = borrow(Node.prototype.appendChild);
const remove = borrow(Element.prototype.remove);
const adopt = borrow(Document.prototype.adoptNode);

const channel = document.createElementNS('http://www.w3.org/1999/xhtml', 'template');

/** Hands the channel to the isolated world, whichever of the two starts first. False if it has one. */
export function offerChannel(): boolean {
  const offer = (): boolean =>
    dispatch(document, new NativeFocusEvent(SECRET, { relatedTarget: channel, cancelable: true }));
  listen(document, HELLO_EVENT, offer);
  return offer();
}

export function answer(question: Question, reply: (detail: string, about?: EventTarget | null) => unknown): void {
  listen(channel, question, (event) =>
    setAttribute(
      channel,
      'title',
      `${reply((event as CustomEvent).detail, (event as FocusEvent).relatedTarget) ?? ''}`,
    ),
  );
}

export function send(target: EventTarget, type: string, detail: string): void {
  dispatch(target, new NativeCustomEvent(type, { detail }));
}

export function tell(news: News, detail = ''): void {
  // A window may outlive its first document, whose elements then hear nothing.
  adopt(document, channel);
  send(channel, news, detail);
}

/** Shows a new shadow root to the isolated world. Nothing can be observing the root yet. */
export function showRoot(root: ShadowRoot): void {
  append(root, channel);
  send(channel, 'root' satisfies News, '');
  remove(channel);
}
