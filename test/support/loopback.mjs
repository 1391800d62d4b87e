import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer as createWebServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { scratch } from './skiff.mjs';

/** Listens on a free loopback port until the test ends, and returns the port. */
export async function listen(t, server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A loopback port that was ours a moment ago, and is closed now. */
export async function closedPort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Serves over TLS with a certificate that nobody trusts, and returns the address. */
export async function untrustedSite(t, respond) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratch(), name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test'.split(' ');
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, respond);
  return `https://127.0.0.1:${await listen(t, server)}/`;
}

/** A proxy that answers every plain request itself, and refuses tunnels. `asked` lists both. */
export async function recordingProxy(t, page = '') {
  const asked = [];
  const server = createWebServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<title>Proxied</title>${page}`);
  }).on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  return { url: `http://127.0.0.1:${await listen(t, server)}`, asked };
}
