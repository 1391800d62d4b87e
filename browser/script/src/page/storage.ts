// Reads and writes the origin's local storage.

import type { StorageItem, WriteStorageParams } from '../wire.gen.ts';

export function readStorage(): StorageItem[] {
  return Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? '').map((name) => ({
    name,
    value: localStorage.getItem(name) ?? '',
  }));
}

export function writeStorage({ items = [], removed = [] }: WriteStorageParams): void {
  for (const name of removed) localStorage.removeItem(name);
  for (const { name, value } of items) localStorage.setItem(name, value);
}
