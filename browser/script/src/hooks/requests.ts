// Tells of what a page asks of the browser itself, where a person would see a dialog and the page shows nothing.

import { currentCause, enter, hold, isWatched, release } from './cause.ts';
import { tell } from './channel.ts';
import { hookMethod, hookSetter, listen, whenSettled } from './natives.ts';

type Owners = Record<string, { prototype?: object } | undefined>;
type Navigate = Event & { destination: { url: string } };

const OTHER_SCHEME = /^(?!https?:|file:|about:|blob:|data:|javascript:|filesystem:)[a-z][a-z0-9+.-]*:/i;

/** What needs a person's consent, by the interface and the method that ask. */
const CONSENTS: [owner: string, method: string, what: string][] = [
  ['MediaDevices', 'getUserMedia', 'the camera or the microphone'],
  ['MediaDevices', 'getDisplayMedia', 'a share of the screen'],
  ['Clipboard', 'read', 'the clipboard'],
  ['Clipboard', 'readText', 'the clipboard'],
  ['Bluetooth', 'requestDevice', 'a device'],
  ['USB', 'requestDevice', 'a device'],
  ['HID', 'requestDevice', 'a device'],
  ['Serial', 'requestPort', 'a device'],
  ['Navigator', 'requestMIDIAccess', 'a device'],
];

/** Puts a sentence in the outcome, if the running code is the action's. */
export function note(text: string): boolean {
  const isOurs = isWatched(currentCause());
  if (isOurs) tell('note', text);
  return isOurs;
}

/** Makes the action wait for an answer, and returns what to call as it comes. */
function awaitAnswer(): () => void {
  const cause = currentCause();
  const answered = (): void => {
    release(answered);
    enter(cause);
  };
  hold(answered, cause, 'request');
  return answered;
}

/** Makes the action wait for a promise. The page gets another, so that a rejection which it ignores is still reported. */
export function untilSettled(promise: unknown): Promise<unknown> {
  const answered = awaitAnswer();
  const pass = (value: unknown): unknown => {
    answered();
    return value;
  };
  return whenSettled(promise, pass, (error: unknown) => {
    throw pass(error);
  });
}

const asksFor =
  (what: string) =>
  (call: () => unknown): unknown =>
    note(`The page asked for permission to use ${what}.`) ? untilSettled(call()) : call();

function hookLocation(call: () => unknown, _self: object, args: unknown[]): unknown {
  if (typeof args[0] !== 'function' || !note('The page asked for permission to use the location.')) return call();
  const answered = awaitAnswer();
  for (const i of [0, 1]) {
    const callback = args[i] as ((result: unknown) => void) | undefined;
    args[i] = (result: unknown): void => {
      answered();
      callback?.(result);
    };
  }
  return call();
}

function hookPasskey(call: () => unknown, _self: object, [options]: unknown[]): unknown {
  const { publicKey, mediation } = (options ?? {}) as CredentialRequestOptions;
  // A conditional request only offers passkeys in a field's autofill.
  if (!publicKey || mediation === 'conditional') return call();
  return note('The page asked for a passkey, which only a person can give. Look for another way to sign in.')
    ? untilSettled(call())
    : call();
}

const noteApplication = (address: string): boolean =>
  OTHER_SCHEME.test(address) && note(`The page asked for another application, which was not opened: ${address}`);

export function hookRequestsToBrowser(): void {
  const owners = window as unknown as Owners;
  for (const [owner, method, what] of CONSENTS) hookMethod(owners[owner]?.prototype, method, asksFor(what));
  hookMethod(owners.Notification, 'requestPermission', asksFor('notifications'));
  for (const name of ['getCurrentPosition', 'watchPosition'])
    hookMethod(owners.Geolocation?.prototype, name, hookLocation);
  for (const name of ['get', 'create']) hookMethod(owners.CredentialsContainer?.prototype, name, hookPasskey);
  hookMethod(window, 'print', (call) => (note('The page asked to print. page.pdf saves it.') ? undefined : call()));

  // Chrome would open a dialog that takes all input. Where there is no such event, the load fails and is told as that.
  const { navigation } = window as { navigation?: EventTarget };
  if (navigation)
    listen(navigation, 'navigate', (event) => {
      if (noteApplication((event as Navigate).destination.url)) event.preventDefault();
    });
  hookSetter(HTMLIFrameElement.prototype, 'src', (call, _frame, [address]) =>
    typeof address === 'string' && noteApplication(address) ? undefined : call(),
  );
}
