// Reads addresses from standard input, and prints each page's title and outline as a line of JSON.
// docs/grid.md explains it.
// Usage: node spread-over-a-grid.js GRID_URL BROWSERS <addresses.txt

import { text } from 'node:stream/consumers';
import { type Page, RpcError, Webskiff } from 'webskiff';

const [grid, browsers = '4'] = process.argv.slice(2);
if (!grid || !(Number(browsers) >= 1)) {
  console.error('Usage: node spread-over-a-grid.js GRID_URL BROWSERS <addresses.txt');
  process.exit(2);
}
const addresses = (await text(process.stdin)).split(/\s+/).filter(Boolean);
const skiff = await Webskiff.start({ engine: 'chrome', engineOptions: { grid } });

async function read(page: Page, address: string, tries = 2): Promise<object> {
  try {
    const { title, status } = await page.open(address);
    return { address, status, title, outline: (await page.look()).outline };
  } catch (error) {
    if (!(error instanceof RpcError)) throw error;
    // After a lost node, the next load takes a browser from another.
    if (error.kind === 'crashed' && tries > 1) return read(page, address, tries - 1);
    process.exitCode = 1;
    return { address, error: error.message };
  }
}

/** A session takes far longer to start than a page to load, so each worker keeps one. */
async function work(): Promise<void> {
  const page = await skiff.open('about:blank');
  for (let address = addresses.shift(); address; address = addresses.shift()) {
    console.log(JSON.stringify(await read(page, address)));
  }
  await page.close();
}

try {
  const workers = await Promise.allSettled(Array.from({ length: Math.min(Number(browsers), addresses.length) }, work));
  for (const worker of workers) if (worker.status === 'rejected') console.error(String(worker.reason));
  if (addresses.length > 0) process.exitCode = 1;
} finally {
  await skiff.close();
}
