// Plays a saved script as a module, with a run's inputs as its flags, and keeps what it returns.
import { writeFileSync } from 'node:fs';

const { default: run } = await import('./script.mjs');
if (typeof run === 'function') {
  const result = await run(JSON.parse(process.argv[2]));
  if (result !== undefined) writeFileSync(new URL('./returned.json', import.meta.url), JSON.stringify(result));
}
