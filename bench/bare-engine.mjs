// An engine in front of webskiff's own, which leaves the hooks out. It shows what a page costs without them.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const [binary = '', name = ''] = process.argv.slice(2);
const engine = spawn(binary, ['engine', 'serve', '--engine', name], { stdio: ['pipe', 'inherit', 'inherit'] });
for await (const line of createInterface(process.stdin)) {
  const message = JSON.parse(line);
  if (message.method === 'start') message.params.pageScript = '0';
  engine.stdin.write(`${JSON.stringify(message)}\n`);
}
engine.stdin.end();
