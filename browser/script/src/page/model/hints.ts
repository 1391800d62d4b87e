// Guesses a name for an icon from how the page's author named it. A wrong name is worse than none, so
// a class counts only where it names an icon or holds a word for a command.

import { type Box, isBox, visit } from './box.ts';
import { tidy } from './text.ts';

const MAX_WORDS = 3;
const FILLER =
  /^(icons?|ico|btn|button|svg|img|image|js|outlined?|filled|solid|regular|light|small|large|sm|md|lg|xs|xl|fw|wrapper|container|holder|content|png|jpe?g|gif|webp)$/;
const COMMAND = new RegExp(
  `^(${[
    'add|back|bookmark|calendar|cancel|cart|clear|close|collapse|copy|decrease|delete|dismiss|down|download|drag|edit',
    'expand|favorite|filter|forward|fullscreen|help|increase|like|menu|minus|more|mute|next|pause|pin|play',
    'plus|prev|previous|print|redo|refresh|reload|remove|reset|resize|save|search|send|settings|share|sort|star|stop',
    'submit|toggle|trash|undo|up|upload|zoom',
  ].join('|')})$`,
);

function split(identifier: string | undefined): string[] {
  return (identifier ?? '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/(?!\p{L})\P{N}/u)
    .filter(Boolean);
}

const phrase = (words: string[]): string =>
  [...new Set(words.filter((word) => !/\d/.test(word) && !FILLER.test(word)))].slice(0, MAX_WORDS).join(' ');

/** An identifier that a person wrote. One with a figure in it, or a long one, was likely generated. */
function plainWords(identifier: string | undefined): string {
  const words = split(identifier);
  const isPlain = words.length <= MAX_WORDS + 1 && words.every((word) => /^\p{L}+$/u.test(word));
  return isPlain ? phrase(words.filter((word) => word.length > 1)) : '';
}

function fileWords(url: string | undefined): string {
  const name = url && !url.startsWith('data:') ? url.match(/([^/#?]+)\/?(\?[^#]*)?$/)?.[1] : '';
  return phrase(split(name).filter((word) => word.length > 1));
}

const classesOf = ({ attributes }: Box): string[] => attributes.class?.split(/\s+/).filter(Boolean) ?? [];

/** Icon sets write "icon-trash", or a class for the set and another that begins with it: "set set-trash". */
export function iconName(box: Box): string {
  if (box.chars > 0) return '';
  const classes = classesOf(box);
  const isGlyph = box.tag === 'i' || box.tag === 'svg';
  const names = classes.map((each) => {
    const words = split(each);
    const at = words.findIndex((word) => /icons?$/.test(word));
    if (at >= 0) return phrase(words.slice(at + 1));
    const [set = ''] = words;
    const isOfSet = isGlyph && classes.some((other) => other !== each && other.startsWith(set) && !other.includes('-'));
    return isOfSet ? phrase(words.slice(1)) : '';
  });
  return (
    plainWords(box.attributes['data-icon']?.split(':').at(-1)) ||
    (box.tag === 'use' ? fileWords(box.attributes.href ?? box.attributes['xlink:href']) : '') ||
    (names.find(Boolean) ?? '')
  );
}

/** A utility class such as "hover:text-left" or "[&>svg]:size-4" says how a thing looks, not what it does. */
const commandWords = (box: Box): string =>
  phrase(
    [...classesOf(box).filter((each) => !/[:[]/.test(each)), box.attributes.id]
      .flatMap(split)
      .filter((word) => COMMAND.test(word)),
  );

export function markupHint(box: Box, withContent = true): string {
  const boxes = [box];
  if (withContent && box.chars === 0)
    visit(box, (child) => isBox(child) && !child.control && boxes.length < 5 && boxes.push(child));
  const from = (read: (each: Box) => string): string => boxes.map(read).find(Boolean) ?? '';
  return (
    from(({ attributes, title }) => tidy(attributes.title ?? attributes['data-tooltip'] ?? title)) ||
    from(({ attributes }) => plainWords(attributes['data-action'] ?? attributes.name)) ||
    from(({ attributes }) => fileWords(attributes.src)) ||
    from(iconName) ||
    plainWords(box.attributes.id) ||
    from(commandWords) ||
    (withContent ? fileWords(box.attributes.href ?? box.address) : '')
  );
}
