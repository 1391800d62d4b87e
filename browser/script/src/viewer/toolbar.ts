// The strip of tabs, the address bar and its buttons.

import { send } from './connection.ts';
import { byId, make } from './dom.ts';
import { returnToPage } from './keyboard.ts';
import { sendToTab } from './picture.ts';
import type { Status, Tab } from './wire.gen.ts';

const strip = byId('tabs');
const address = byId<HTMLInputElement>('address');
const fit = byId('fit');
/** Each tab keeps its element, and so any focus that is in it. */
const elements = new Map<string, HTMLElement>();
let url = '';
let isEdited = false;

function elementFor({ id, closable }: Tab): HTMLElement {
  const title = make('button', { className: 'title', onclick: () => send({ kind: 'front', tab: id }) });
  const close = make('button', { className: 'close', onclick: () => send({ kind: 'close', tab: id }) }, '×');
  const element = strip.appendChild(make('div', { className: 'tab' }, title, ...(closable ? [close] : [])));
  elements.set(id, element);
  return element;
}

function showTabs({ tabs, front }: Status): void {
  for (const [id, element] of elements) {
    if (tabs.some((tab) => tab.id === id)) continue;
    element.remove();
    elements.delete(id);
  }
  for (const tab of tabs) {
    const element = elements.get(tab.id) ?? elementFor(tab);
    const [title, close] = element.querySelectorAll('button');
    const name = tab.title || tab.url;
    if (tab.id === front && title?.ariaCurrent !== 'true') element.scrollIntoView({ block: 'nearest' });
    element.classList.toggle('agents', !!tab.agents);
    element.title = tab.agents ? `${name}\nThe agent works here` : name;
    if (title) Object.assign(title, { textContent: name, ariaCurrent: `${tab.id === front}` });
    if (close) close.ariaLabel = `Close ${name}`;
  }
}

function showAddress(): void {
  isEdited = false;
  if (address.value !== url) address.value = url;
}

export function showToolbar(status: Status): void {
  const front = status.tabs.find(({ id }) => id === status.front);
  document.title = `${front?.title || front?.url || 'Live view'} · webskiff`;
  url = front?.url ?? '';
  if (!isEdited) showAddress();
  fit.ariaPressed = `${!!status.fitted}`;
  showTabs(status);
}

function toggleFit(): void {
  if (fit.ariaPressed === 'true') {
    sendToTab({ kind: 'fit' });
    return;
  }
  // On a phone this takes the list of steps away, and the page gets its room.
  document.body.classList.add('fitted');
  const { clientWidth, clientHeight } = byId('stage');
  sendToTab({ kind: 'fit', x: clientWidth, y: clientHeight });
}

export function listenToToolbar(): void {
  byId('bar').onsubmit = (event) => {
    event.preventDefault();
    sendToTab({ kind: 'open', text: address.value });
    address.blur();
    returnToPage();
  };
  address.oninput = () => (isEdited = true);
  address.onfocus = () => address.select();
  address.onblur = showAddress;
  address.onkeydown = ({ key }) => void (key === 'Escape' && showAddress());
  for (const button of document.querySelectorAll<HTMLElement>('[data-step]')) {
    button.onclick = () => sendToTab({ kind: 'travel', step: Number(button.dataset.step) });
  }
  fit.onclick = toggleFit;
}
