// Tasks in Gitea, and the repository that they need. Each ends by learning its result from the page.
import assert from 'node:assert/strict';

/**
 * @typedef {import('./tools.mjs').Role} Role
 * @typedef {(path: string, method?: string, body?: object) => Promise<any>} Api
 *
 * @typedef {object} Caller
 * @property {(path: string) => void} open
 * @property {(name: string, text: string) => void} fill
 * @property {(role: Role, name: string) => void} follow Clicks something that loads a page.
 * @property {() => void} submit Presses Enter, which loads a page.
 * @property {(text: string) => void} learn
 */

/** @type {(api: Api, owner: string, name: string) => Promise<void>} */
export async function seed(api, owner, name) {
  await api('user/repos', 'POST', { name, auto_init: true, readme: 'Default', issue_labels: 'Default' });
  await api(`repos/${owner}/${name}/contents/tax.py`, 'POST', { content: btoa('RATE = 0.175\n') });
  for (let n = 1; n <= 30; n++)
    await api(`repos/${owner}/${name}/issues`, 'POST', { title: `Fault ${n} of thirty`, body: `Seen ${n} times` });
}

/** @type {Record<string, (caller: Caller, api: Api) => Promise<void>>} */
export const TASKS = {
  async 'Read a value in a file'({ open, follow, learn }) {
    open('');
    follow('link', 'tax.py');
    learn('0.175');
  },
  async 'File an issue'({ open, follow, fill, learn }, api) {
    open('/issues');
    follow('link', 'New Issue');
    fill('Title', 'Checkout fails');
    fill('Leave a comment', 'Press Pay twice.');
    follow('button', 'Create Issue');
    learn('#31');
    assert.equal((await api('issues/31')).body, 'Press Pay twice.');
  },
  async 'Comment on an issue'({ open, follow, fill, learn }, api) {
    open('/issues');
    follow('link', 'Fault 27 of');
    fill('Leave a comment', 'Still happens.');
    follow('button', 'Comment');
    learn('Still happens.');
    assert.equal((await api('issues/27/comments'))[0]?.body, 'Still happens.');
  },
  async 'Search for an issue, and close it'({ open, follow, fill, submit, learn }, api) {
    open('/issues');
    fill('Search', '"Fault 4"');
    submit();
    follow('link', 'Fault 4 of');
    follow('button', 'Close Issue');
    learn('closed this issue');
    assert.equal((await api('issues/4')).state, 'closed');
  },
  async 'Add a milestone'({ open, follow, fill, learn }, api) {
    open('/milestones');
    follow('link', 'New Milestone');
    fill('Title', 'Spring');
    follow('button', 'Create Milestone');
    learn('has been created');
    assert.equal((await api('milestones'))[0]?.title, 'Spring');
  },
};
