// Runs first in WebKit's isolated world, and gives the page script its link to the host.
// internal/webkit/frames.go is the other end.

declare const webkit: { messageHandlers: { webskiff: { postMessage(body: string): Promise<string> } } };

const INPUT_EVENTS = ['pointermove', 'pointerdown', 'pointerup', 'wheel', 'keydown', 'keyup', 'beforeinput'];
/** A message costs as much as a key, so those of a run of keys are told together. */
const RUN_MS = 10;
/** A child frame tells the main one of itself, since WebKitGTK does not say which view a frame is in. */
const CHILD = 'webskiff-child ';

/** WebKitGTK's answers come as errors: see webkitgtk/family_linux.go. */
const ANSWER = 'webskiff-answer ';

const answerIn = (error?: Error): string =>
  error?.message?.startsWith(ANSWER) ? error.message.slice(ANSWER.length) : '';

function documentSize(): string {
  const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {};
  return `${scrollWidth} ${scrollHeight}`;
}

/** Settles after a few turns of promises, as many as an answer that waits for nothing takes. */
async function afterMicrotasks(): Promise<undefined> {
  for (let turn = 0; turn < 8; turn++) await undefined;
}

let isAnnounced = false;

/** WebKitGTK inserts text with no textInput event, from which React's editors learn of it. */
function announceText(event: Event): void {
  if (!event.isTrusted) return;
  const { inputType, data } = event as InputEvent;
  const wasAnnounced = isAnnounced;
  isAnnounced = event.type === 'textInput';
  if (wasAnnounced || event.defaultPrevented || inputType !== 'insertText') return;
  // A real TextEvent would insert the text by itself.
  const notice = new InputEvent('textInput', { data, bubbles: true, cancelable: true, composed: true });
  if (event.composedPath()[0]?.dispatchEvent(notice) === false) event.preventDefault();
}

function connect(): () => void {
  const handler = webkit.messageHandlers.webskiff;
  let frame = '';
  const post = (kind: string, payload = ''): Promise<string> =>
    handler.postMessage(`${kind} ${frame} ${payload}`).catch(answerIn);

  async function obey(command: string): Promise<string> {
    tellSeen();
    const gap = command.indexOf(' ');
    const [call, message] = [command.slice(0, gap), command.slice(gap + 1)];
    try {
      return `${call} result ${message ? await globalThis.webskiffReceive?.(message) : documentSize()}`;
    } catch (error) {
      return `${call} error ${error}`;
    }
  }

  /** An answer that is ready at once goes with the poll for the next command, which spares a message. */
  async function nextAfter(command: string): Promise<string> {
    const answer = obey(command);
    const ready = await Promise.race([answer, afterMicrotasks()]);
    if (!ready) void answer.then((late) => post('answer', late));
    return post('poll', ready);
  }

  async function serve(): Promise<void> {
    frame = crypto.getRandomValues(new BigUint64Array(1)).join('');
    globalThis.webskiffFrame = frame;
    void post('hello', window === top ? 'main' : 'child');
    if (window !== top) top?.postMessage(CHILD + frame, '*');
    let command = await post('poll');
    while (command) command = await nextAfter(command);
  }

  const seen: string[] = [];
  const tellSeen = (): void => void (seen.length > 0 && post('saw', seen.splice(0).join(' ')));
  function onInput({ isTrusted, type }: Event): void {
    if (!isTrusted) return;
    seen.push(type);
    if (!globalThis.webskiffIsInRun) tellSeen();
    else if (seen.length === 1) setTimeout(tellSeen, RUN_MS);
  }
  const onChild = (event: MessageEvent): void => {
    if (typeof event.data !== 'string' || !event.data.startsWith(CHILD)) return;
    event.stopImmediatePropagation();
    void post('child', event.data.slice(CHILD.length));
  };
  const onHide = (event: Event): void => void (event.isTrusted && post('bye'));
  const onShow = (event: PageTransitionEvent): void => void (event.isTrusted && event.persisted && serve());

  globalThis.webskiffSend = (message) => void post('message', message);
  void serve();
  return () => {
    for (const type of INPUT_EVENTS) addEventListener(type, onInput, { capture: true, passive: true });
    addEventListener('textInput', announceText, true);
    addEventListener('beforeinput', announceText);
    addEventListener('message', onChild, true);
    addEventListener('pagehide', onHide, true);
    addEventListener('pageshow', onShow, true);
  };
}

// document.open() drops every listener and runs this script again, in the same world.
globalThis.webskiffBridge ??= connect();
globalThis.webskiffBridge();

export {};
