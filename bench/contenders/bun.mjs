// Bun.WebView has no outline and reports no effect, so it reads the bare text: less work than the others do.

/** @type {(url: string) => Promise<Contender>} */
export async function start(url) {
  const backend = { type: 'chrome', path: process.env.WEBSKIFF_CHROME, argv: ['--no-sandbox'], url: false };
  const view = new Bun.WebView({ backend, width: 1280, height: 720 });
  await view.navigate(url);
  const outline = () => view.evaluate('document.body.innerText');
  return {
    open: (next) => view.navigate(next),
    outline,
    async click(_, role, name) {
      await view.click(role === 'tab' ? `[role=tab][data-tab-title$="${name}"]` : '#bench-count');
      return outline();
    },
    screenshot: async (path) => Bun.write(path, await view.screenshot()),
    close: async () => view.close(),
  };
}
