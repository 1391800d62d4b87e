// Says what this frame still waits for, after an action or a load.

import type { Awaited, Busy, WorkParams } from '../../wire.gen.ts';
import { ask } from '../channel.ts';
import { isDeaf } from '../measure/dom.ts';
import { pendingResources } from '../resources.ts';
import { expectsLoad } from './guard.ts';
import { animationsIn, isSpinner, isTransition } from './motion.ts';
import { busyElements, domVersion, noteFrame } from './mutations.ts';
import { isStillLoading } from './passing.ts';
import { abandon, activeWatch, scrollsOf, type Watch } from './watch.ts';

/** A page that moves on by itself within this many seconds is only a step on the way. */
const PASSING_PAGE_SECONDS = 5;

let leavingSince: number | undefined;
/**
 * The document has loaded since the last frame. A navigation that its load handler asked for starts on a timer, and
 * the engine tells of it a round trip later.
 */
let hasJustLoaded = false;
/** A form has been sent since the last question. Its load starts some round trips later, which one question can overtake. */
let hasJustSent = false;

/** Resolves once the page has rendered, and what its animation frames queued has run. */
export function nextFrame(): Promise<boolean> | false {
  if (isDeaf()) return false;
  const version = domVersion();
  return new Promise((resolve) =>
    requestAnimationFrame(() => {
      noteFrame(version);
      hasJustLoaded = false;
      setTimeout(resolve, 0, true);
    }),
  );
}

function onLeaving(): void {
  leavingSince = performance.now();
}

function onSent(): void {
  hasJustSent = true;
}

function onShown({ persisted }: PageTransitionEvent): void {
  hasJustLoaded = true;
  // A page from the back/forward cache is still watching the action that left it.
  if (!persisted) return;
  leavingSince = undefined;
  abandon();
}

export function listenForLeaving(): void {
  addEventListener('pageshow', onShown, true);
  addEventListener('formdata', onSent, true);
  // The engine reports the main frame's navigations itself.
  if (window !== top) addEventListener('beforeunload', onLeaving, true);
}

function refreshesSoon(): boolean {
  const meta = document.querySelector<HTMLMetaElement>('meta[http-equiv=refresh i]');
  const [, seconds, address] = /^\s*(\d+)[\d.]*\s*[;,]?\s*(.*)/.exec(meta?.content ?? '') ?? [];
  return !!address && Number(seconds) <= PASSING_PAGE_SECONDS;
}

function afterLoad(hooked: Awaited): Awaited {
  if (document.readyState !== 'complete' || hasJustLoaded) return 'resources';
  if (refreshesSoon() || document.getAnimations().some(isSpinner) || isStillLoading()) return 'request';
  return hooked === 'later' && isBlank() ? 'timer' : '';
}

function afterAction(watch: Watch, hooked: Awaited): Awaited {
  const { changes, animations, roots, polled, scrolls, before, passing } = watch;
  if ([...changes.loading].some((element) => element.isConnected)) return 'request';
  watch.polled = scrollsOf(scrolls.keys());
  const isOurs = (animation: Animation): boolean => {
    const element = (animation.effect as KeyframeEffect | null)?.target;
    return !animations.has(animation) && !!element && !changes.animated.has(element) && !changes.ambient.has(element);
  };
  const begun = animationsIn(roots).filter(isOurs);
  if (watch.polled !== polled || begun.some(isTransition)) return 'motion';
  const isNewlyBusy = (element: Element): boolean =>
    before.boxes.get(element)?.attributes['aria-busy'] !== 'true' && element.clientHeight > 1;
  const showsWork = begun.some(isSpinner) || busyElements().some(isNewlyBusy);
  return showsWork || passing.isAtWork ? 'request' : hooked;
}

function awaited(watch: Watch | undefined, resources: boolean): Awaited {
  const isLeaving = leavingSince !== undefined && leavingSince >= (watch?.since ?? 0);
  if (isLeaving || hasJustSent || expectsLoad() || (!watch && document.readyState === 'loading')) return 'document';
  if (resources && pendingResources() > 0) return 'resources';
  const hooked = ask('work') as Awaited;
  if (hooked && hooked !== 'later') return hooked;
  return watch ? afterAction(watch, hooked) : afterLoad(hooked);
}

/** No more than a word such as "Loading", and nothing to act on. */
function isBlank(): boolean {
  const controls = [...document.querySelectorAll('button, input, select, textarea')];
  return (document.body?.innerText ?? '').trim().length < 20 && !controls.some((each) => each.clientWidth > 0);
}

export function work({ resources, staying }: WorkParams): Busy {
  if (staying) leavingSince = undefined;
  const version = domVersion();
  const watch = activeWatch();
  const isNew = (node: Node): boolean => !watch?.before.boxes.get(node)?.chars;
  watch?.passing.look(watch.changes.fresh.splice(0).filter(isNew));
  const awaits = awaited(watch, resources);
  hasJustLoaded = hasJustSent = false;
  return {
    awaits,
    version,
    blank: awaits !== '' && !watch && isBlank(),
    saving: watch ? Number(ask('saving')) || 0 : 0,
  };
}
