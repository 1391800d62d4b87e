// The page layer's script, in the isolated world of every frame. The host sends it commands by name.
// All but `nextFrame`, `evaluate` and `sourceMap` answer at once, because a frame without scripts has no timers.

import type { Commands, EvaluateParams } from '../wire.gen.ts';
import { aim, aimThrough, hitTest, placeFrame } from './act/aim.ts';
import { area, controlAreas } from './act/areas.ts';
import { assign, checkAssigned } from './act/assign.ts';
import { giveFiles, listenForDrags, takeDragResult } from './act/drag.ts';
import { focus, guardKeys, readBack, readyForKey, sliderPosition, whereIsFocus } from './act/edit.ts';
import { copy, paste } from './act/editors.ts';
import { expectFolder } from './act/folder.ts';
import { guard, heardKey, listenForInput, verdict } from './act/guard.ts';
import { inspect, submitButton, submitForm } from './act/inspect.ts';
import { keysTaken } from './act/keyguard.ts';
import { layoutFaults } from './act/layout.ts';
import { listenToRoot, observeRoot, onNewRoot } from './act/mutations.ts';
import { beginPick, leavePick, pickState, seekOption } from './act/pick.ts';
import { Refusal } from './act/refusal.ts';
import { reveal, wheelPoint } from './act/scroll.ts';
import { description, find, frameTargets, stableTarget } from './act/search.ts';
import { filesArrived, listenForSignals, wasHeldBack } from './act/signals.ts';
import { abandon, begin, effects, news } from './act/watch.ts';
import { listenForLeaving, nextFrame, work } from './act/work.ts';
import { ask, connectChannel, onNews, tellHost } from './channel.ts';
import { flushConsole, forwardConsole } from './console.ts';
import { content, frameOrigin, heading, html, legible } from './content.ts';
import { isDeaf, unshadowDocument } from './measure/dom.ts';
import { linkFrames, token } from './measure/frames.ts';
import { listenForPointer } from './measure/stirred.ts';
import { attend } from './person/attend.ts';
import { listenForCopies, personPaste } from './person/clipboard.ts';
import { listenForPickers, pick } from './person/pickers.ts';
import { swipeAt } from './person/swipe.ts';
import { checkReadings, recentReading } from './reading.ts';
import { words } from './render/lines.ts';
import { countResources, resources } from './resources.ts';
import { rows, scrollRows } from './rows/commands.ts';
import { sourceMap } from './sources.ts';
import { readStorage, writeStorage } from './storage.ts';
import { knownZone, readSession } from './surroundings.ts';
import { answerPasskey, flushTraffic, forwardTraffic } from './traffic.ts';
import * as tree from './tree.ts';

let onEvaluated: ((result: string) => void) | undefined;

function evaluate({ body }: EvaluateParams): Promise<string> {
  return new Promise((resolve, reject) => {
    onEvaluated = resolve;
    const failure = isDeaf() ? 'EvalError: the frame may run no scripts' : ask('evaluate', body);
    if (failure) reject(new Refusal(failure.startsWith('EvalError') ? 'unsupported' : 'script', [words(failure)]));
  });
}

type Answer<R> = R | Promise<R>;

/** A function for each command that browser/internal/pagewire declares. */
const commands: { [Name in keyof Commands]: (params: Commands[Name]['params']) => Answer<Commands[Name]['result']> } = {
  abandon,
  aim,
  aimThrough,
  answerPasskey,
  area,
  assign,
  attend,
  begin,
  beginPick,
  checkAssigned,
  content,
  controlAreas,
  copy,
  description,
  effects,
  evaluate,
  expectFolder,
  filesArrived,
  wasHeldBack,
  find,
  flushConsole,
  flushTraffic,
  focus,
  frameOrigin,
  frameTargets,
  giveFiles,
  guard,
  guardKeys,
  heading,
  heardKey,
  hitTest,
  html,
  inspect,
  keysTaken,
  knownZone,
  layoutFaults,
  leavePick,
  legible,
  news,
  nextFrame,
  paste,
  personPaste,
  pick,
  pickState,
  placeFrame,
  readBack,
  readSession,
  readStorage,
  readyForKey,
  resources,
  reveal,
  rows,
  scrollRows,
  seekOption,
  sliderPosition,
  sourceMap,
  stableTarget,
  submitButton,
  submitForm,
  swipeAt,
  takeDragResult,
  verdict,
  wheelPoint,
  whereIsFocus: () => whereIsFocus(recentReading),
  work,
  writeStorage,
};

async function receive(message: string): Promise<string> {
  const { command, args, check } = JSON.parse(message) as { command: keyof typeof commands; args: never; check?: true };
  if (check) checkReadings();
  try {
    if (!document.defaultView) throw new Error('the document has left its frame');
    return JSON.stringify({ result: await commands[command](args) });
  } catch (error) {
    if (error instanceof Refusal) return JSON.stringify({ refusal: error });
    throw error;
  }
}

/** The parser's own mutations are many and tell nothing, so watching starts after them. */
const onParsed = (): void => observeRoot(document);
const announce = (): void => tellHost({ token, origin: window.origin });
const onRestored = (event: PageTransitionEvent): void => void (event.persisted && announce());

function listen(): void {
  unshadowDocument();
  linkFrames();
  listenForInput();
  listenForPointer();
  listenForDrags();
  listenForSignals();
  listenForLeaving();
  listenForPickers();
  listenForCopies();
  listenToRoot(document);
  document.addEventListener('DOMContentLoaded', onParsed);
  // An adopted tab was parsed long ago.
  if (document.readyState !== 'loading') onParsed();
  addEventListener('pageshow', onRestored, true);
  connectChannel();
}

// document.open() drops every listener and runs this script again, in the same world.
if (!globalThis.webskiffListen) {
  globalThis.webskiffListen = listen;
  globalThis.webskiffReceive = receive;
  globalThis.webskiffAnnounce = announce;
  globalThis.webskiffTree = tree;
  onNews('root', (_detail, channel) => onNewRoot(channel.getRootNode() as ShadowRoot));
  onNews('evaluated', (result) => onEvaluated?.(result));
  forwardConsole();
  forwardTraffic();
  countResources();
  announce();
}
globalThis.webskiffListen();
