import { type Cause, currentCause, enter, hold, isLoading, release } from './cause.ts';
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

function hookScheduler(name: string, cancel: string, family: string): void {
  const repeats = name === 'setInterval';
  const schedule: Hook<Window> = (call, _self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return call();
    const delay = family === 'timer' ? +(args[1] as number) || 0 : 0;
    let cause: Cause = currentCause();
    const wait = (): void => {
      cause = {
        ...cause,
        spent: cause.spent + (delay < QUICK_DELAY ? 0.1 : 1),
        drawing: family === 'frame',
      };
      if (delay > LONGEST_DELAY) return;
      const limit = limits();
      if (delay <= (repeats ? limit.interval : limit.delay)) {
        if (cause.spent <= limit.allowance) hold(key, cause, 'timer');
      } else if (cause.spent <= LONG_ALLOWANCE) hold(key, cause, 'later');
    };
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      release(key);
      enter(cause);
      if (repeats) wait();
      return apply(callback, this, given);
    };
    const id = call();
    const key = family + id;
    wait();
    return id;
  };
  hookMethod(window, name, schedule);
  hookMethod(window, cancel, (call, _self, [id]) => {
    release(family + id);
    return call();
  });
}

export function hookTimers(): void {
  hookScheduler('setTimeout', 'clearTimeout', 'timer');
  hookScheduler('setInterval', 'clearInterval', 'timer');
  hookScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame');
  hookScheduler('requestIdleCallback', 'cancelIdleCallback', 'idle');
}
