// The default engine, but it never answers a page-script command that holds some word. A starved machine is as slow.
// Usage: node slow-engine.mjs BINARY WORD
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const [binary, withheld] = process.argv.slice(2);
const engine = spawn(binary, ['engine', 'serve'], { stdio: ['pipe', 'inherit', 'inherit'] });
for await (const line of createInterface(process.stdin)) {
  const { method, params } = JSON.parse(line);
  if (method !== 'call' || !params.message.includes(`"${withheld}"`)) engine.stdin.write(`${line}\n`);
}
engine.stdin.end();
