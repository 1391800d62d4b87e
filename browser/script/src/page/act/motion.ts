// Tells whether an element, or the page, is still on its way somewhere.

import { elementAt, lineage, unshadowed } from '../measure/dom.ts';
import { mayBeChanging, msSinceRestyle } from './mutations.ts';

const MOVES =
  /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|padding|(max|min)?(width|height)|flex|grid)/i;
const REVEALS = /^(opacity|visibility|display|clip)/;
/** A script that moves something sets its style at least this often. */
const SCRIPTED_STEP_MS = 80;
const LONGEST_AWAITED_MS = 1500;
const SLOWEST_SPIN_MS = 2500;

function animates(animation: Animation, ...kinds: RegExp[]): boolean {
  const { effect } = animation;
  if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
  if (!Number.isFinite(effect.getComputedTiming().endTime)) return false;
  return effect
    .getKeyframes()
    .some((frame) => Object.keys(frame).some((property) => kinds.some((kind) => kind.test(property))));
}

/** Document.getAnimations leaves out shadow trees. */
export function animationsIn(hosts: Iterable<ShadowRoot>): Animation[] {
  return [document, ...hosts].flatMap((root) => root.getAnimations());
}

/** Whether an animation will soon have shown, hidden or moved something. */
export function isTransition(animation: Animation): boolean {
  const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  return left <= LONGEST_AWAITED_MS && animates(animation, MOVES, REVEALS);
}

/** A small thing in sight that turns round and round, which is how pages say that they are at work. */
export function isSpinner({ effect, playState }: Animation): boolean {
  if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return false;
  const { iterations, duration } = effect.getComputedTiming();
  if (iterations !== Infinity || Number(duration) > SLOWEST_SPIN_MS) return false;
  if (!effect.getKeyframes().some(({ transform, rotate }) => rotate || `${transform}`.includes('rotate'))) return false;
  const { x, y, width, height } = effect.target.getBoundingClientRect();
  const isShown = (at: Element): boolean => getComputedStyle(at).opacity !== '0';
  return (
    width > 1 &&
    elementAt(x + width / 2, y + height / 2) !== undefined &&
    getComputedStyle(effect.target).visibility === 'visible' &&
    [...lineage(effect.target)].every(isShown)
  );
}

let seen: { element: Element; place: string } | undefined;

/** The host asks once a frame. On a page where nothing has changed, the first answer is enough. */
export function isMoving(element: Element): boolean {
  const { x, y, width, height } = unshadowed(element).getBoundingClientRect();
  const place = [x, y, width, height].join();
  const earlier = seen?.element === element ? seen.place : undefined;
  seen = { element, place };
  const ancestors = [...lineage(element)];
  if (
    ancestors.some((at) =>
      unshadowed(at)
        .getAnimations()
        .some((animation) => animates(animation, MOVES)),
    )
  )
    return true;
  if (ancestors.some((at) => msSinceRestyle(at) < SCRIPTED_STEP_MS)) return true;
  if (earlier !== undefined) return earlier !== place;
  return mayBeChanging() || document.getAnimations().some((animation) => animates(animation, MOVES));
}

export function forgetMotion(): void {
  seen = undefined;
}
