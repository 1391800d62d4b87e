// The live view's page: it draws the shown browser, and sends on what the person does.
// internal/live is the other end.

import { showSteps, unmarkIfLeft } from './activity.ts';
import { connect, type Link, listen, send } from './connection.ts';
import { byId, say } from './dom.ts';
import { listenToKeyboard, returnToPage } from './keyboard.ts';
import { listenToMouse } from './mouse.ts';
import { notify, showNotice } from './notices.ts';
import { draw, setFront } from './picture.ts';
import { listenToPrompts, showPrompt } from './prompts.ts';
import { listenToToolbar, showToolbar } from './toolbar.ts';
import { listenToTouch } from './touch.ts';
import type { News, Status } from './wire.gen.ts';

const LOSSES = {
  lost: 'Disconnected. Trying again…',
  invalid: 'This address is not valid, or no longer. Ask for a new one.',
};

let link: Link | undefined;
let status: Status | undefined;

function showState(): void {
  const isLive = link?.state === 'live';
  const isYours = isLive && !!status?.takenOver;
  const state = byId('state');
  state.className = isYours ? 'yours' : (link?.state ?? '');
  say(state, isYours ? 'Your turn' : isLive ? 'Live' : link?.state === 'ended' ? 'Ended' : 'Disconnected');
  document.body.classList.toggle('yours', isYours);
  document.body.classList.toggle('loading', isLive && !!status?.loading);
}

function showHandover({ takenOver = false, request }: Status): void {
  const [banner, take] = [byId('request'), byId('take')];
  const focused = document.activeElement;
  [banner.hidden, take.hidden] = [!takenOver, takenOver];
  say(byId('requester'), request ? 'The agent asks' : 'The agent waits');
  say(byId('asked'), request ?? 'The browser is yours. Press Done to hand it back.');
  // A button that hides would take the focus with it.
  if (takenOver && focused === take) returnToPage();
  else if (!takenOver && banner.contains(focused)) take.focus();
}

function showStatus(next: Status): void {
  status = next;
  setFront(next.front);
  showToolbar(next);
  showHandover(next);
  showState();
  document.body.classList.toggle('fitted', !!next.fitted);
  byId('trouble').hidden = !next.trouble;
  say(byId('trouble'), next.trouble ?? '');
  unmarkIfLeft(!!next.loading);
  showPrompt(next.prompt);
  showNotice(next.notice);
}

function onNews(news: News): void {
  const isFirst = !status;
  if (news.status) showStatus(news.status);
  if (news.steps) showSteps(news.steps, !isFirst);
  if (news.picture) void draw(news.picture);
}

/** A picture that is no longer live takes no input, as the page may look quite different by now. */
function onLink(next: Link): void {
  const wasLost = !!link && link.state !== 'live';
  link = next;
  for (const part of document.querySelectorAll<HTMLElement>('.needs-link, #tabs')) part.inert = next.state !== 'live';
  byId('lost').hidden = next.state === 'live';
  byId('lost').classList.toggle('bad', next.state !== 'ended');
  byId('retry').hidden = next.state === 'ended';
  showState();
  if (next.state === 'ended') {
    say(byId('why'), next.farewell);
    byId('request').hidden = byId('trouble').hidden = true;
    showPrompt();
  } else if (next.state !== 'live') say(byId('why'), LOSSES[next.state]);
  else if (wasLost && byId('backdrop').hidden) returnToPage();
}

function onUnsent(): void {
  notify('Your last input before the connection broke may not have arrived.');
  // If that was an answer, the next status asks again.
  showPrompt();
}

listenToMouse();
listenToTouch();
listenToKeyboard();
listenToPrompts();
listenToToolbar();
byId('take').onclick = () => send({ kind: 'take' });
byId('done').onclick = () => send({ kind: 'done' });
byId('retry').onclick = connect;
listen({ onNews, onLink, onUnsent });
