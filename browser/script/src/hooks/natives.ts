// The hooks run among the page's own scripts, which may replace any built-in. These are taken first.

export const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const NativeProxy = Proxy;

type Callable = (...args: never[]) => unknown;

/** Turns a method into a function that takes its receiver first. */
export function borrow<T, A extends unknown[], R>(method: (...args: A) => R): (self: T, ...args: A) => R {
  return (self, ...args) => apply(method, self, args);
}

export const listen = borrow(EventTarget.prototype.addEventListener);
export const dispatch = borrow(EventTarget.prototype.dispatchEvent);
export const whenSettled = borrow(Promise.prototype.then);
export const later = setTimeout.bind(window);
export const now = performance.now.bind(performance);

/** A collection class with its own copies of its methods, which a page cannot reach. */
function safe<T extends new () => object>(Native: T): T {
  const Safe = class extends (Native as new () => object) {};
  for (const name of Reflect.ownKeys(Native.prototype)) {
    const descriptor = getOwnPropertyDescriptor(Native.prototype, name) as PropertyDescriptor;
    if (name !== 'constructor') defineProperty(Safe.prototype, name, descriptor);
  }
  return Safe as T;
}

export const SafeMap = safe(Map);
export const SafeWeakMap = safe(WeakMap);

/** Runs in place of a function; `call` runs the original with the arguments as they are by then. */
export type Hook<T> = (call: () => unknown, self: T, args: unknown[]) => unknown;

// A proxy keeps the original's name, length and native look.
function around<T>(original: Callable, hook: Hook<T>): Callable {
  return new NativeProxy(original, {
    apply: (target, self, args) => hook(() => apply(target, self, args), self, args),
  });
}

export function hookMethod<T extends object>(owner: T | undefined, name: string, hook: Hook<T>): void {
  const methods = owner as Record<string, Callable | undefined> | undefined;
  if (methods?.[name]) methods[name] = around(methods[name], hook);
}

export function hookConstructor<T extends object>(name: string, onMade: (made: T) => void): void {
  const classes = window as unknown as Record<string, (new () => T) | undefined>;
  const Native = classes[name];
  if (!Native) return;
  const Hooked = new NativeProxy(Native, {
    construct(target, args, derived) {
      const made: T = construct(target, args, derived);
      onMade(made);
      return made;
    },
  });
  classes[name] = Hooked;
  Native.prototype.constructor = Hooked;
}

export function hookGetter<T extends object>(owner: T, name: string, hook: Hook<T>): void {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (descriptor?.get) defineProperty(owner, name, { ...descriptor, get: around(descriptor.get, hook) });
}

export function hookSetter<T extends object>(owner: T, name: string, hook: Hook<T>): void {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (descriptor?.set) defineProperty(owner, name, { ...descriptor, set: around(descriptor.set, hook) as () => void });
}
