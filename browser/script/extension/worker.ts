// The extension's service worker: the socket to webskiff. chrome/relay.go is the other end.
// Chrome may stop a worker at any time, so nothing that must last is kept in a variable.

import { converse, readPairing } from './pairing.ts';
import { type Command, detachAll, obey, watchTabs } from './targets.ts';

const RETRY_SECONDS = 1;
let isConnecting = false;
let trusted: WebSocket | undefined;
/** Events that woke the worker, and wait for the socket. */
let unsent: string[] = [];

function send(message: object): void {
  if (trusted) trusted.send(JSON.stringify(message));
  else unsent.push(JSON.stringify(message));
}

function answer(command: Command): void {
  obey(command).then(
    (result) => send({ id: command.id, result: result ?? {} }),
    (error: Error) => send({ id: command.id, error: { message: error.message } }),
  );
}

async function connect(): Promise<void> {
  if (isConnecting) return;
  isConnecting = true;
  await converse(await readPairing(), (socket) => {
    trusted = socket;
    socket.onmessage = ({ data }) => answer(JSON.parse(data));
    for (const message of unsent.splice(0)) socket.send(message);
  });
  trusted = undefined;
  await detachAll();
  [isConnecting, unsent] = [false, []];
}

watchTabs(send);
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
// An alarm is the only thing that wakes a stopped worker. An unpacked extension's may be this short.
void chrome.alarms.create('connect', { periodInMinutes: RETRY_SECONDS / 60 });
void connect();
