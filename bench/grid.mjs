// Times the same steps on a launched Chrome and on a Selenium Grid. Usage: node bench/grid.mjs GRID_URL
import { fileURLToPath } from 'node:url';
import { Webskiff } from '../sdk-ts/dist/esm.mjs';
import { median, rounded, timed } from './figures.mjs';

const RUNS = 21;
const PAGE = `data:text/html,<button onclick="this.textContent = ++this.value">0</button>`;
const binaryPath = fileURLToPath(new URL('../bin/webskiff', import.meta.url));
const [grid] = process.argv.slice(2);
if (!grid) throw new Error("give the grid's address");

console.log('| Chrome | First open, ms | Look, ms | Click, ms |\n|---|--:|--:|--:|');
for (const [name, engineOptions] of Object.entries({ Launched: undefined, 'On the grid': { grid } })) {
  const start = () => Webskiff.start({ binaryPath, engine: 'chrome', engineOptions });
  const opens = [];
  for (let round = 0; round < 5; round++) {
    const skiff = await start();
    opens.push(await timed(1, () => skiff.open(PAGE)));
    await skiff.close();
  }
  const skiff = await start();
  const page = await skiff.open(PAGE);
  const steps = [await timed(RUNS, () => page.look()), await timed(RUNS, () => page.click({ role: 'button' }))];
  await skiff.close();
  console.log(`| ${name} | ${[median(opens), ...steps].map(rounded).join(' | ')} |`);
}
