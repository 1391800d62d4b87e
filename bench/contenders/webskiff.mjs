import { fileURLToPath } from 'node:url';
import { Webskiff } from '../../sdk-ts/dist/esm.mjs';

/** @type {(url: string) => Promise<Contender>} */
export async function start(url) {
  const skiff = await Webskiff.start({ binaryPath: fileURLToPath(new URL('../../bin/webskiff', import.meta.url)) });
  const page = await skiff.open(url);
  return {
    open: (next) => page.open(next),
    outline: async () => (await page.look({ maxChars: 0 })).outline,
    briefTab: (first) => skiff.open(first, { brief: true }),
    click: async (outline, role, name) =>
      (await page.click(Number(outline.match(`\\[(\\d+) ${role}[ a-z]*\\]${name}`)?.[1]))).diff ?? '',
    screenshot: (path) => page.screenshot({ path }),
    close: () => skiff.close(),
  };
}
