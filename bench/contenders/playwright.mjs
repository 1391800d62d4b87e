import { chromium } from 'playwright-core';

/** @type {(url: string) => Promise<Contender>} */
export async function start(url) {
  const browser = await chromium.launch({ executablePath: process.env.WEBSKIFF_CHROME });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(url);
  const outline = () => page.ariaSnapshot({ mode: 'ai' });
  return {
    open: (next) => page.goto(next),
    outline,
    async click(seen, role, name) {
      await page.locator(`aria-ref=${seen.match(`${role} "${name}".*?ref=(\\w+)`)?.[1]}`).click();
      return outline();
    },
    screenshot: (path) => page.screenshot({ path }),
    close: () => browser.close(),
  };
}
