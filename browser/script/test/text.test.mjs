import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './support/model.mjs';

const { hasWords, loosely } = await load('model/text.ts');

test('a loose name lacks the marks around it, in any script', () => {
  const names = ['* Größe:', '«Имя»', '（名前）', '#٣.', '(C++)', '+ C#!', '→', '𝒜 - 𝒜…'];
  assert.deepEqual(names.map(loosely), ['größe', 'имя', '名前', '٣', 'c++', 'c#', '→', '𝒜 - 𝒜']);
});

test('letters and figures of any script are words, and signs are none', () => {
  assert.deepEqual(['é', '名', '٣', '½', '→ …', '😀', ''].map(hasWords), [true, true, true, true, false, false, false]);
});
