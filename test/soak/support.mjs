import { serve } from '../support/site.mjs';

export { ENGINES } from '../support/skiff.mjs';

/** SOAK_SHARE=0.1 does a tenth of the work, for a quick look. */
export const share = (count) => Math.ceil(count * Number(process.env.SOAK_SHARE ?? 1));

/** WebKit releases what has been idle for 10 s, and looks every 10 s. */
export const PAUSE_MS = 21_000;

/** Returns a function that draws whole numbers below its argument, the same ones for the same SOAK_SEED. */
export function dice() {
  let state = Number(process.env.SOAK_SEED ?? 1);
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

const form = (n) => `<!doctype html><title>Page ${n}</title><script>var count = 0</script>
  <button onclick="tally.textContent = 'Tally ' + ++count">Count</button><p id="tally">Tally 0</p>
  <button onclick="fetch('/word?' + count).then((r) => r.text()).then((text) => { tally.textContent = text + ++count })">Fetch</button>
  <button onclick="if (confirm('Sure?')) tally.textContent = 'Tally ' + ++count">Ask</button>
  <input id="who" aria-label="Name"><select id="size" aria-label="Size"><option>S<option>M<option>L</select>
  <input id="wrap" type="checkbox" aria-label="Wrap"><button disabled>Pay</button><a href="/?${n + 1}">Next</a>
  <iframe srcdoc="<button onclick='nextSibling.textContent = &quot;Inner &quot; + ++parent.count'>Inner</button><p>Unused"></iframe>`;

/** An endless row of forms, at /?0, /?1 and so on. /login sets a cookie with no expiry. */
export const forms = (t) =>
  serve(t, {
    'index.html': ({ url }, response) =>
      response.writeHead(200, { 'Content-Type': 'text/html' }).end(form(Number(url.split('?')[1] ?? 0))),
    word: 'Tally ',
    login: (_, response) => response.writeHead(302, { 'Set-Cookie': 'user=ada', Location: '/?7' }).end(),
  });
