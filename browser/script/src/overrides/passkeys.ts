// Passes WebAuthn calls to the host's authenticator (internal/passkey). WebKitGTK has no WebAuthn, and gets its classes too.

import type { Kit } from '../hooks/kit.ts';
import { hookMethod } from '../hooks/natives.ts';
import type { PasskeyAnswer, PasskeyRequest } from '../wire.gen.ts';
import { current, instance, shadow, whenUsed } from './settings.ts';

type Asked = Partial<PublicKeyCredentialCreationOptions & PublicKeyCredentialRequestOptions>;
const ES256 = -7;
const CLASSES = ['PublicKeyCredential', 'AuthenticatorAttestationResponse', 'AuthenticatorAssertionResponse'];

const waiting = new Map<number, (answer: PasskeyAnswer) => void>();
let lastID = 0;

function encode(source: BufferSource): string {
  if (!ArrayBuffer.isView(source) && typeof source?.byteLength !== 'number')
    throw new TypeError('A challenge and an id must be an ArrayBuffer or a view of one.');
  const bytes = ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
  return btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
}

const decode = (text = ''): ArrayBuffer =>
  Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0)).buffer;

function credentialOf({ id: _, credential, ...parts }: PasskeyAnswer, asked: Asked): PublicKeyCredential {
  const bytes = Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, decode(text as string)]));
  const { clientDataJSON, attestationObject, authenticatorData, publicKey } = bytes;
  const made = attestationObject && { transports: ['internal'], publicKeyAlgorithm: ES256 };
  const response = made
    ? instance('AuthenticatorAttestationResponse', {
        clientDataJSON,
        attestationObject,
        getAuthenticatorData: () => authenticatorData,
        getPublicKey: () => publicKey,
        getPublicKeyAlgorithm: () => ES256,
        getTransports: () => made.transports,
      })
    : instance('AuthenticatorAssertionResponse', bytes);
  const common = { id: credential, type: 'public-key', authenticatorAttachment: 'platform' };
  const clientExtensionResults = made && asked.extensions?.credProps ? { credProps: { rk: true } } : {};
  return instance('PublicKeyCredential', {
    ...common,
    rawId: decode(credential),
    response,
    getClientExtensionResults: () => clientExtensionResults,
    toJSON: () => ({ ...common, rawId: credential, response: { ...parts, ...made }, clientExtensionResults }),
  });
}

function ask(kit: Kit, create: boolean, asked: Asked): Promise<PublicKeyCredential> {
  return new Promise((resolve, reject) => {
    const request: Omit<PasskeyRequest, 'origin'> = {
      id: ++lastID,
      create,
      rpId: create ? asked.rp?.id : asked.rpId,
      challenge: encode(asked.challenge as BufferSource),
      user: create ? encode(asked.user?.id as BufferSource) : undefined,
      algorithms: asked.pubKeyCredParams?.map(({ alg }) => alg),
      listed: (create ? asked.excludeCredentials : asked.allowCredentials)?.map(({ id }) => encode(id)),
    };
    waiting.set(request.id, (answer) =>
      answer.error ? reject(new DOMException(answer.message, answer.error)) : resolve(credentialOf(answer, asked)),
    );
    kit.tell('passkey', JSON.stringify(request));
  });
}

type Listed = { id: string }[];
const withBytes = (listed: Listed = []): object[] => listed.map((each) => ({ ...each, id: decode(each.id) }));

function addMissingClasses(): void {
  const globals = window as unknown as Record<string, object | undefined>;
  for (const name of CLASSES) globals[name] ??= class {};
  if (!navigator.credentials) {
    const refuse = (): Promise<never> => Promise.reject(new DOMException('Not supported', 'NotSupportedError'));
    shadow(navigator, { credentials: { create: refuse, get: refuse, preventSilentAccess: async () => {} } });
  }
  Object.assign(PublicKeyCredential, {
    isUserVerifyingPlatformAuthenticatorAvailable: async () => !!current.passkeys,
    isConditionalMediationAvailable: async () => false,
    parseCreationOptionsFromJSON: (json: PublicKeyCredentialCreationOptionsJSON) => ({
      ...json,
      challenge: decode(json.challenge),
      user: { ...json.user, id: decode(json.user.id) },
      excludeCredentials: withBytes(json.excludeCredentials),
    }),
    parseRequestOptionsFromJSON: (json: PublicKeyCredentialRequestOptionsJSON) => ({
      ...json,
      challenge: decode(json.challenge),
      allowCredentials: withBytes(json.allowCredentials),
    }),
  });
}

function install(kit: Kit): void {
  addMissingClasses();
  kit.answer('signed', (text) => {
    const answer = JSON.parse(text) as PasskeyAnswer;
    waiting.get(answer.id)?.(answer);
    waiting.delete(answer.id);
  });
  for (const name of ['create', 'get']) {
    hookMethod(navigator.credentials, name, (call, _self, [options]) => {
      const { publicKey, mediation, signal } = (options ?? {}) as CredentialRequestOptions;
      if (!publicKey || !current.passkeys) return call();
      if (signal?.aborted) return Promise.reject(signal.reason);
      // This only offers passkeys in a field's autofill, where nobody picks one.
      if (mediation === 'conditional')
        return new Promise((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason)));
      return kit.untilSettled(ask(kit, name === 'create', publicKey));
    });
  }
}

export function overridePasskeys(kit: Kit): void {
  whenUsed(
    () => current.passkeys && isSecureContext,
    () => install(kit),
  );
}
