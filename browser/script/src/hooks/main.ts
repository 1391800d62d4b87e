// The one script in the page's own world. It covers what isolation hides: closed shadow roots,
// listeners, timers, requests, drawing and the console. It adds no globals and no attributes.

import { hookCanvas, wasDrawnOn, watchCanvases } from './canvas.ts';
import { author, beginAction, endAction, outstanding } from './cause.ts';
import { answer, offerChannel, showRoot, tell } from './channel.ts';
import { hookClipboard } from './clipboard.ts';
import { hookConsole } from './console.ts';
import { hookConversations } from './conversations.ts';
import { filesPromised, forgetSaving, hookDownloads } from './downloads.ts';
import { hookEvents } from './events.ts';
import { offerKit } from './kit.ts';
import { hookListeners, tellListeners } from './listeners.ts';
import { hookMethod, whenSettled } from './natives.ts';
import { hookNetwork } from './network.ts';
import { hookPerson, offerPicker } from './person.ts';
import { hookPickers } from './pickers.ts';
import { hookPorts } from './ports.ts';
import { hookRequestsToBrowser } from './requests.ts';
import { hookStyles, styleWrites } from './styles.ts';
import { hookTimers } from './timers.ts';
import { hookTraffic } from './traffic.ts';
import { hookValidation, isChecking } from './validation.ts';
import { forgetWrites, takeWrites } from './writes.ts';

const NativeFunction = Function;

/** For engines that cannot evaluate in a child frame. The frame's policy may forbid it. */
function evaluate(body: string): string {
  try {
    whenSettled(new NativeFunction(body)(), (result) => tell('evaluated', `${result}`));
    return '';
  } catch (error) {
    return `${error}`;
  }
}

function install(): void {
  hookTimers();
  hookEvents();
  hookConversations();
  hookPorts();
  hookValidation();
  hookNetwork();
  hookTraffic();
  offerKit();
  hookListeners();
  hookStyles();
  hookCanvas();
  hookConsole();
  hookDownloads();
  hookRequestsToBrowser();
  hookClipboard();
  hookPickers();
  hookPerson();
  hookMethod(Element.prototype, 'attachShadow', (call) => {
    const root = call() as ShadowRoot;
    showRoot(root);
    return root;
  });
  // A native picker would block the engine. File choosers reach the host, and so may open.
  for (const prototype of [HTMLInputElement.prototype, HTMLSelectElement.prototype]) {
    hookMethod<EventTarget & { type: string }>(prototype, 'showPicker', (call, field) =>
      field.type === 'file' ? call() : offerPicker(field),
    );
  }

  answer('begin', () => {
    beginAction();
    forgetSaving();
    forgetWrites();
    watchCanvases(true);
  });
  answer('end', () => {
    endAction();
    watchCanvases(false);
  });
  answer('work', outstanding);
  answer('author', author);
  answer('listeners', tellListeners);
  answer('styles', styleWrites);
  answer('drawn', () => (wasDrawnOn() ? 'yes' : ''));
  answer('saving', () => `${filesPromised()}`);
  answer('writes', takeWrites);
  answer('checking', () => (isChecking() ? 'yes' : ''));
  answer('evaluate', evaluate);
}

// document.open() runs this script again in the same window, whose first hooks still work.
if (offerChannel()) install();
