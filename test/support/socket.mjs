import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves a WebSocket for short texts, and returns its address. `onOpen` gets a function that sends one, and the stream. */
export async function serveSocket(onOpen) {
  const server = createServer().on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    const lines = ['HTTP/1.1 101 OK', 'Upgrade: websocket', 'Connection: Upgrade'];
    socket.write([...lines, `Sec-WebSocket-Accept: ${accept.digest('base64')}`, '\r\n'].join('\r\n'));
    socket.on('error', () => {}).unref();
    onOpen((text) => socket.write(Buffer.from([0x81, text.length, ...Buffer.from(text)])), socket);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `ws://127.0.0.1:${server.address().port}`;
}
