// An extension's end of the pairing. browser/internal/relay is the other.

export interface Pairing {
  port: number;
  token: string;
  secret: string;
}

export const readPairing = async (): Promise<Pairing> => (await fetch('pairing.json')).json();

async function proofFor(secret: string, challenge: string): Promise<string> {
  const bytes = (text: string): BufferSource => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey('raw', bytes(secret), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const proof = new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes(challenge)));
  return Array.from(proof, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Passes the socket on once the program at its far end has shown that it knows the secret, and resolves as it closes. */
export async function converse(
  { port, token, secret }: Pairing,
  onTrusted: (socket: WebSocket) => void,
): Promise<void> {
  const challenge = crypto.randomUUID();
  const proof = await proofFor(secret, challenge);
  const socket = new WebSocket(`ws://127.0.0.1:${port}/?token=${token}`);
  socket.onopen = () => socket.send(challenge);
  socket.onmessage = ({ data }) => (data === proof ? onTrusted(socket) : socket.close());
  await new Promise((closed) => socket.addEventListener('close', closed));
}
