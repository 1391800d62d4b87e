import type { Session, ZoneParams } from '../wire.gen.ts';
import { Refusal } from './act/refusal.ts';
import { phrase } from './render/lines.ts';

export function knownZone({ name }: ZoneParams): string {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    throw new Refusal('invalid_params', phrase`timezone must be an IANA name, such as Asia/Tokyo or UTC`);
  }
}

export function readSession(): Session {
  try {
    const names = Array.from({ length: sessionStorage.length }, (_, i) => sessionStorage.key(i) ?? '');
    return { origin, items: names.map((name) => ({ name, value: sessionStorage.getItem(name) ?? '' })) };
  } catch {
    // A sandboxed frame has none.
    return { origin, items: [] };
  }
}
