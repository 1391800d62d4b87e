import { type Cause, currentCause, enter, hold, isAwaiting, isLoading, isWatched, release } from './cause.ts';
import { apply, type Hook, hookMethod } from './natives.ts';

/** The longest delay that is waited for, and how many such delays in a chain. */
const FOR_ACTION = { delay: 1000, interval: 250, allowance: 5 };
const FOR_LOAD = { delay: 600, interval: -1, allowance: 2 };
/** A page with nothing on it yet is worth a longer wait. */
const FOR_SHELL = { delay: 2000, interval: 250, allowance: 8 };
/** Beyond this, a timer guards against something, such as idleness, and is no step of the action. */
const LONGEST_DELAY = 10_000;
const LONG_ALLOWANCE = 2.5;
const QUICK_DELAY = 50;
const SHELL_ELEMENTS = 12;

function limits(): typeof FOR_ACTION {
  if (!isLoading()) return FOR_ACTION;
  const body = document.body;
  const isShell = !body || (body.getElementsByTagName('*').length < SHELL_ELEMENTS && !body.innerText?.trim());
  return isShell ? FOR_SHELL : FOR_LOAD;
}

/** Makes the action wait for a callback, if it is to come soon enough. Returns the cause that the callback runs with. */
function awaitCallback(key: string, before: Cause, delay: number, repeats: boolean): Cause {
  const cause = { ...before, spent: before.spent + (delay < QUICK_DELAY ? 0.1 : 1) };
  if (delay > LONGEST_DELAY || !isWatched(cause)) return cause;
  const limit = limits();
  if (delay <= (repeats ? limit.interval : limit.delay)) {
    if (cause.spent <= limit.allowance) hold(key, cause, 'timer');
  } else if (cause.spent <= LONG_ALLOWANCE) hold(key, cause, 'later');
  return cause;
}

function hookScheduler(name: string, cancel: string, family: string): void {
  const repeats = name === 'setInterval';
  const drawing = family === 'frame';
  const ambient: Cause = { action: 0, spent: 0, drawing };
  const schedule: Hook<Window> = (call, _self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return call();
    let cause = currentCause();
    // Most of a page's timers run between actions, and must cost it next to nothing.
    if (!isWatched(cause)) {
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        enter(ambient);
        return apply(callback, this, given);
      };
      return call();
    }
    const delay = family === 'timer' ? +(args[1] as number) || 0 : 0;
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      release(key);
      enter(cause);
      if (repeats) cause = awaitCallback(key, cause, delay, true);
      return apply(callback, this, given);
    };
    const id = call();
    const key = family + id;
    cause = awaitCallback(key, { ...cause, drawing }, delay, repeats);
    return id;
  };
  hookMethod(window, name, schedule);
  hookMethod(window, cancel, (call, _self, args) => {
    if (isAwaiting()) release(family + args[0]);
    return call();
  });
}

export function hookTimers(): void {
  hookScheduler('setTimeout', 'clearTimeout', 'timer');
  hookScheduler('setInterval', 'clearInterval', 'timer');
  hookScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame');
  hookScheduler('requestIdleCallback', 'cancelIdleCallback', 'idle');
}
