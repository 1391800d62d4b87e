// What the hooks lend to the overrides script, which is in a page only while page.route or page.emulate needs it.

import { KIT_EVENT } from '../link.ts';
import type { Overrides } from '../wire.gen.ts';
import { answer, tell } from './channel.ts';
import { listen } from './natives.ts';
import { untilSettled } from './requests.ts';
import type { Request } from './writes.ts';

export interface Kit {
  tell: typeof tell;
  answer: typeof answer;
  untilSettled: typeof untilSettled;
  /** These two stand between the hooks and the engine, so that what they answer is followed and logged too. */
  fetch?: (send: () => unknown, request: Request, args: unknown[]) => unknown;
  send?: (send: () => unknown, request: Request, loader: XMLHttpRequest) => unknown;
  /** Set once the script has run, so that a second run only passes its settings on. */
  update?: (settings: Overrides) => void;
}

export const kit: Kit = { tell, answer, untilSettled };

export function offerKit(): void {
  listen(document, KIT_EVENT, (event) => (event as CustomEvent).detail(kit));
}
