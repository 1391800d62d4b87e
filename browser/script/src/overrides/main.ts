// Stands in for what an engine cannot emulate itself. It runs after the hooks, in the page's own world:
// at the start of each document, and again in the open ones whenever the settings change.

import type { Kit } from '../hooks/kit.ts';
import { KIT_EVENT } from '../link.ts';
import type { Overrides } from '../wire.gen.ts';
import { overrideDevice } from './device.ts';
import { overridePasskeys } from './passkeys.ts';
import { overridePermissions } from './permissions.ts';
import { overrideRequests } from './requests.ts';
import { change } from './settings.ts';
import { overrideTimezone } from './timezone.ts';

/** The host puts this in scope. */
declare const settings: Overrides;

function seedSession(): void {
  for (const { name, value } of settings.sessions?.find(({ origin }) => origin === window.origin)?.items ?? [])
    if (sessionStorage.getItem(name) === null) sessionStorage.setItem(name, value);
}

function start(kit: Kit): void {
  if (kit.update) {
    kit.update(settings);
    return;
  }
  kit.update = change;
  overrideRequests(kit);
  overridePermissions();
  overrideDevice();
  overrideTimezone();
  overridePasskeys(kit);
  change(settings, document.readyState === 'loading');
  seedSession();
}

document.dispatchEvent(new CustomEvent(KIT_EVENT, { detail: start }));
