// Logins that go to Playwright, and come from it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from './support/skiff.mjs';

test('a cookie that names no SameSite is exported as Lax, which Chromium keeps', async (t) => {
  const { page } = await open(
    t,
    '<script>document.cookie = "plain=1"; document.cookie = "strict=1; SameSite=Strict"</script>',
  );
  const { cookies } = await page.storageState();
  assert.deepEqual(
    cookies.map(({ sameSite }) => sameSite),
    ['Lax', 'Strict'],
  );
});

test("a state with Playwright's passkeys and files is loaded without them, and says so", async (t) => {
  const { skiff, site } = await open(t, '<script>document.title = localStorage.user</script>');
  const opfs = [{ path: 'notes.txt', type: 'file', base64: 'aGk=' }];
  const origins = [{ origin: site.url, localStorage: [{ name: 'user', value: 'ada' }], opfs }];
  const credentials = [{ id: 'AQ', rpId: 'localhost', userHandle: 'Ag', privateKey: 'Aw', publicKey: 'BA' }];
  const { opened } = await skiff.open(site.url, { storageState: { cookies: [], origins, credentials } });
  assert.equal(opened.title, 'ada');
  assert.match(opened.errors.join(), /passkeys.*not loaded.*opfs.*not loaded/);
});
