// Follows the messages that a page posts to itself, which is how frameworks cut their rendering into slices.

import { type Cause, currentCause, enterEvent, hold, release } from './cause.ts';
import { onMessage } from './conversations.ts';
import { apply, hookConstructor, hookMethod, later, SafeWeakMap } from './natives.ts';

/** A message that has not come by then went to a port that is now in a worker or a frame. */
const DELIVERY_MS = 300;

interface Inbox {
  /** The causes of the messages on their way, by their place in line. */
  causes: Record<number, Cause | undefined>;
  sent: number;
  received: number;
}

const inboxes = new SafeWeakMap<EventTarget, Inbox>();
const outboxes = new SafeWeakMap<EventTarget, Inbox>();

export function onPortMessage(this: EventTarget, event: Event): void {
  const inbox = inboxes.get(this);
  const cause = inbox?.causes[inbox.received];
  if (!inbox || !cause) {
    apply(onMessage, this, [event]);
    return;
  }
  delete inbox.causes[inbox.received++];
  if (inbox.received === inbox.sent) release(inbox);
  enterEvent(event, cause);
}

export function hookPorts(): void {
  hookConstructor<MessageChannel>('MessageChannel', ({ port1, port2 }) => {
    const connect = (from: MessagePort, to: MessagePort): void => {
      const inbox = { causes: {}, sent: 0, received: 0 };
      outboxes.set(from, inbox);
      inboxes.set(to, inbox);
    };
    connect(port1, port2);
    connect(port2, port1);
  });
  hookMethod(MessagePort.prototype, 'postMessage', (call, port) => {
    const result = call();
    const inbox = outboxes.get(port);
    if (!inbox) return result;
    // One turn of a scheduler may serve an action that added to it later, and left no trace here.
    const cause = { ...currentCause(), drawing: true };
    const place = inbox.sent++;
    inbox.causes[place] = cause;
    if (!hold(inbox, cause, 'timer') && inbox.received > 0) return result;
    // The second timer lets a message through that only waited behind a long task.
    const giveUp = (): void => {
      if (inbox.received > place) return;
      release(inbox);
      if (inbox.received === 0) outboxes.delete(port);
    };
    later(() => later(giveUp), DELIVERY_MS);
    return result;
  });
}
