import type { Overrides } from '../wire.gen.ts';

export let current: Overrides = {};

const installers = new Map<() => unknown, () => void>();
const watchers: ((before: Overrides) => void)[] = [];

/** Runs `install` when a setting is first used, so that the rest of the page stays as it is. */
export function whenUsed(setting: () => unknown, install: () => void): void {
  installers.set(setting, install);
}

/** For telling the page's listeners. */
export function onChange(watcher: (before: Overrides) => void): void {
  watchers.push(watcher);
}

/** A document that starts with its settings has seen no change. */
export function change(next: Overrides, isStart = false): void {
  const before = current;
  current = next;
  for (const [setting, install] of installers) if (setting() && installers.delete(setting)) install();
  if (!isStart) for (const watcher of watchers) watcher(before);
}

/** Gives an object's properties values of its own, in front of its prototype's. */
export function shadow<T extends object>(object: T, values: object): T {
  for (const [name, value] of Object.entries(values))
    Object.defineProperty(object, name, { value, configurable: true, enumerable: true });
  return object;
}

/** Makes an object that passes for one of a class which only the engine can construct. */
export function instance<T>(className: string, values: object): T {
  const classes = window as unknown as Record<string, { prototype: object } | undefined>;
  return shadow(Object.create(classes[className]?.prototype ?? Object.prototype), values);
}
