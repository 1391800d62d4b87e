// Runs first in the page's own world of a headless Chrome. A request for a passkey would open a dialog
// that takes all input, and that nobody is there to close. So it ends as if that had been closed.

import { hookMethod } from './hooks/natives.ts';

for (const name of ['get', 'create']) {
  hookMethod(window.CredentialsContainer?.prototype, name, (call, _self, [options]) => {
    const { publicKey, mediation } = (options ?? {}) as CredentialRequestOptions;
    if (!publicKey || mediation === 'conditional') return call();
    return Promise.reject(new DOMException('The operation either timed out or was not allowed.', 'NotAllowedError'));
  });
}
