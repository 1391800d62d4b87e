// Gives a cause to the events of requests, sockets and workers. Our listener goes on just ahead of
// the page's own, as not every engine runs capturing listeners first on such objects.

import { type Cause, enterEvent } from './cause.ts';
import { onMessage } from './conversations.ts';
import { hookMethod, hookSetter, listen, SafeWeakMap } from './natives.ts';
import { onPortMessage } from './ports.ts';

const LOADERS = [XMLHttpRequest, FileReader];
const PEERS = [WebSocket, Worker, EventSource, BroadcastChannel];
const PROGRESS = ['readystatechange', 'load', 'error', 'timeout', 'loadend'];

/** Why each loader was started. */
export const causes = new SafeWeakMap<EventTarget, Cause>();

function onProgress(this: EventTarget, event: Event): void {
  enterEvent(event, causes.get(this));
}

export function hookEvents(): void {
  const listeners = new SafeWeakMap<object, EventListener>();
  const heed = (prototype: object, types: string[], listener: EventListener): void => {
    listeners.set(prototype, listener);
    for (const type of types) {
      hookSetter(prototype as EventTarget, `on${type}`, (call, target) => {
        listen(target, type, listener, true);
        return call();
      });
    }
  };
  for (const { prototype } of LOADERS) heed(prototype, PROGRESS, onProgress);
  heed(XMLHttpRequestEventTarget.prototype, PROGRESS, onProgress);
  for (const { prototype } of PEERS) heed(prototype, ['message'], onMessage);
  heed(MessagePort.prototype, ['message'], onPortMessage);
  listen(window, 'message', onMessage, true);

  const { getPrototypeOf } = Object;
  hookMethod(EventTarget.prototype, 'addEventListener', (call, target, args) => {
    const listener = target && listeners.get(getPrototypeOf(target));
    if (listener && args[0] !== 'open') listen(target, `${args[0]}`, listener, true);
    return call();
  });
}
