// Turns the DOM into a tree of what is rendered.

import { Listens } from '../../link.ts';
import { listensFor } from '../channel.ts';
import { append, type Box, heightOf, isOutside, type Measured, newBox, type Run, widthOf } from '../model/box.ts';
import { dependOn, Entangled } from '../model/ties.ts';
import { describe } from './describe.ts';
import {
  attributesOf,
  composedChildren,
  edgesOf,
  firstChildOf,
  firstElementOf,
  isElement,
  matches,
  rectOf,
  shadowOf,
  tagOf,
  unshadowed,
  viewport,
} from './dom.ts';
import { Fields } from './fields.ts';
import { isFrame, tokenOf } from './frames.ts';
import { generatedText } from './generated.ts';
import { type Earlier, keptChildren, stillHolds } from './keep.ts';
import { areaRect, areasOf } from './maps.ts';
import { isModal } from './modals.ts';
import { selectionNow } from './selection.ts';
import { HoverRules } from './sheets.ts';
import { type Skimmer, wasSkipped } from './skim.ts';
import { appendStretch, inStretches, keptStretches, nodesAround } from './stretches.ts';
import {
  type Clip,
  clipInside,
  documentAfter,
  isInkless,
  isTransparent,
  isViewport,
  presenceOf,
  revealsOnScroll,
  UNCLIPPED,
} from './visibility.ts';

const MAX_DEPTH = 1000;
const MAX_NODES = 500_000;
/** Within this many nodes, a page is cut where it was last cut, so that the cut is no change. */
const CUT_SLACK = 20_000;
/** More than this is a menu, which is read once it is open. */
const ON_HOVER = { controls: 5, chars: 60 };

let lastCut: WeakRef<Node> | undefined;

const NEVER_SHOWN = new Set(
  'script style noscript template head title desc defs symbol metadata datalist map'.split(' '),
);
/** Their children are options, a default value or a fallback, none of which is page text. */
const OPAQUE = new Set('select textarea input iframe video audio progress meter img embed'.split(' '));
/** A page lays these, transparent, over a styled stand-in. */
const OVERLAID = new Set(['input', 'select', 'textarea']);
const CODE = new Set(['pre', 'code', 'kbd', 'samp']);
const PRESSABLE = 'button, [role=button], a[href]:not([href^="#"]), a[href="#"], [onclick]';
const CELLS = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);

export interface Options {
  /** Measure every box and text, as a reading of the viewport needs. */
  placesText?: boolean;
  /** Leaves out what is far from the screen. */
  skimmer?: Skimmer;
  /** Is told of each shadow root. */
  onRoot?(root: ShadowRoot): void;
}

/** What an element inherits from its place in the tree. */
interface Context {
  depth: number;
  cursor: string;
  inRow: boolean;
  inert: boolean;
  code: boolean;
  /** Words that are faded out there still name it. */
  inButton: boolean;
  /** Set where nothing is drawn, and yet the content counts. */
  undrawn: '' | 'masked' | 'onHover' | 'fallback';
  clip: Clip;
  /** The clip for absolutely placed descendants, which escape all but their containing block's. */
  placedClip: Clip;
  /** That containing block. */
  container?: Box;
  /** Set where boxes of the last reading may still hold. */
  earlier?: Earlier;
}

function layoutOf({ tag, role, placed }: Box, display: string, inRow: boolean): Box['layout'] {
  if (tag === 'tr' || role === 'row' || (display === 'table-row' && tag !== 'li')) return 'row';
  if (tag === 'td' || tag === 'th' || display === 'table-cell' || CELLS.has(role)) return 'cell';
  if (tag === 'text') return 'spaced';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 'inline';
  return inRow || placed === 'absolute' || display === 'none' || display.startsWith('inline') ? 'spaced' : 'block';
}

/** Select widgets keep an invisible field, out of everyone's reach, to carry their value into a form. */
const isValueCarrier = (element: Element): boolean =>
  matches(element, '[aria-hidden=true][tabindex="-1"]:not(select, [type=checkbox], [type=radio], [type=file])');

/** Asking for generated text is slow. It is nearly always on an element that a selector can single out. */
function mayGenerate({ attributes, layout }: Box, element: Element): boolean {
  const first = firstChildOf(element);
  if (!first) return true;
  let isMarked = layout === 'cell';
  for (const name in attributes) isMarked ||= name === 'class' || name.startsWith('data-');
  return isMarked && (!firstElementOf(element) || (first instanceof Text && first.data.trim() !== ''));
}

/** What each reading lists, or what may come out otherwise with no change in or near it. */
const isRestless = ({ placed, scroll, modal, token, cut, tag, attributes, field }: Box): boolean =>
  placed === 'fixed' ||
  !!(scroll || modal || cut || field?.password) ||
  token !== undefined ||
  'popover' in attributes ||
  (tag === 'input' && 'list' in attributes) ||
  (tag === 'img' && 'usemap' in attributes) ||
  (tag === 'form' && 'id' in attributes);

class Walker {
  private nodes = 0;
  private readonly options: Options;
  private readonly range = document.createRange();
  private readonly fields = new Fields();
  private readonly hoverRules = new HoverRules();

  constructor(options: Options) {
    this.options = options;
  }

  box(element: Element, parent: Box | undefined, outer: Context): Box | undefined {
    const tag = tagOf(element);
    if (NEVER_SHOWN.has(tag)) return undefined;
    const style = getComputedStyle(element);
    const { display, position, cursor } = style;
    const isInSight = parent?.visible && !outer.undrawn;
    let { undrawn } = outer;
    if (display === 'none') {
      if (!isInSight || !this.showsOnHover(element, style)) return this.hidden(tag, parent);
      undrawn = 'onHover';
    }

    const box = newBox(element, tag, attributesOf(element));
    box.parent = parent;
    const hasBox = display !== 'contents';
    if (hasBox && position !== 'static' && position !== 'relative') box.placed = position as Box['placed'];
    box.layout = layoutOf(box, display, outer.inRow);
    const transform = hasBox && display !== 'inline' ? style.transform : 'none';
    const presence = hasBox && undrawn !== 'onHover' ? presenceOf(box, style, transform) : 'shown';
    const isOverlaid = presence === 'transparent' && OVERLAID.has(tag) && !isValueCarrier(element);
    const isVisible = style.visibility === 'visible';
    if (presence === 'masked') undrawn = 'masked';
    else if (
      (!isVisible || (presence === 'transparent' && !isOverlaid)) &&
      !undrawn &&
      isInSight &&
      this.showsOnHover(element, style)
    )
      undrawn = 'onHover';
    else if (presence === 'transparent' && outer.inButton && !isOverlaid) undrawn = 'masked';
    else if (presence !== 'shown' && !isOverlaid) return this.hidden(tag, parent);

    const context: Context = {
      depth: outer.depth + 1,
      cursor,
      inRow: hasBox ? display.endsWith('flex') && style.flexDirection.startsWith('row') : outer.inRow,
      inert: outer.inert || 'inert' in box.attributes,
      code: outer.code || CODE.has(tag),
      inButton: outer.inButton || tag === 'a' || tag === 'button',
      undrawn,
      clip: position === 'fixed' ? UNCLIPPED : position === 'absolute' ? outer.placedClip : outer.clip,
      placedClip: outer.placedClip,
      container: outer.container,
      earlier: outer.earlier && stillHolds(element, style, outer.earlier) ? outer.earlier : undefined,
    };
    box.visible = undrawn === 'onHover' || (isVisible && undrawn !== 'masked');
    box.cursor = cursor === outer.cursor ? '' : cursor;
    box.disabled = context.inert;
    if (undrawn === 'onHover') box.onHover = true;
    if (undrawn === 'fallback') box.fallback = true;
    if (wasSkipped(element)) box.skipped = true;
    describe(box, element, this.fields);
    if (box.field && (isOverlaid || isTransparent(style.color))) box.field.inkless = true;
    if (hasBox && !undrawn) this.place(box, element, style, context, position === 'relative' || transform !== 'none');
    if (position !== 'static' || transform !== 'none') {
      context.placedClip = context.clip;
      context.container = box;
    }

    const counted = this.nodes;
    this.fill(box, element, style, context);
    box.nodes = this.nodes - counted;
    if (box.chars === 0 && hasBox) box.rect ??= rectOf(element);
    if (box.chars > 0 && box.visible && style.textDecorationLine.includes('line-through')) box.struck = true;
    if (box.chars > 0 && box.visible && isModal(box, style)) box.modal = true;
    if (box.children.length === 0 && (box.listens || box.cursor || tag === 'button'))
      box.address ??= /url\("(.*?)"\)/.exec(style.backgroundImage)?.[1];
    if (box.chars === 0 && box.layout !== 'spaced' && (box.listens || box.cursor)) box.goesByWidth = true;
    // What sticks to the top or the bottom moves within the boxes around it.
    if (isRestless(box) || (position === 'sticky' && (style.top !== 'auto' || style.bottom !== 'auto'))) dependOn(box);
    return box;
  }

  private hidden(tag: string, parent: Box | undefined): undefined {
    if (parent && (tag === 'svg' || tag === 'i' || tag === 'img')) parent.hidesIcon = true;
  }

  /** Whether a hidden element is a few buttons that show under the pointer. */
  private showsOnHover(element: Element, style: CSSStyleDeclaration): boolean {
    const isPressable = matches(element, PRESSABLE) || listensFor(element) === Listens.click;
    const count = isPressable ? 1 : unshadowed(element).querySelectorAll(PRESSABLE).length;
    if (count === 0 || count > ON_HOVER.controls) return false;
    const chars = unshadowed(element).textContent?.replace(/\s+/g, '').length ?? 0;
    if (chars > (count > 1 && style.position === 'absolute' ? count : ON_HOVER.chars)) return false;
    const takesClicks = style.display !== 'none' && style.visibility === 'visible' && style.pointerEvents !== 'none';
    return this.hoverRules.govern(element) ?? takesClicks;
  }

  /** Holds a box against the clip around it, and narrows the clip for its content. */
  private place(box: Box, element: Element, style: CSSStyleDeclaration, context: Context, isShifted: boolean): void {
    const isMoved = isShifted || box.placed === 'absolute' || box.placed === 'fixed';
    const isInline = box.layout === 'inline';
    if (isInline && !isMoved && context.clip === UNCLIPPED && !this.options.placesText) return;
    const rect = rectOf(element);
    box.rect = rect;
    if (box.placed === 'absolute') dependOn(box, context.container);
    const hasExtent = widthOf(box) > 0 || heightOf(box) > 0;
    if (box.placed === 'fixed' && widthOf(box) > 0 && heightOf(box) > 0 && isOutside(rect, viewport()))
      context.clip = viewport();
    else if (isMoved) {
      const reach = documentAfter(element, rect);
      if (reach && !isOutside(rect, context.clip) && !revealsOnScroll(box, style))
        context.clip = { ...reach, owner: box };
    }
    if (context.clip !== UNCLIPPED && hasExtent && isOutside(rect, context.clip)) {
      box.visible = false;
      dependOn(box, context.clip.owner);
    }
    if (isInline || OPAQUE.has(box.tag)) return;
    const clips = style.overflow !== 'visible' && !isViewport(element);
    if (clips) context.clip = clipInside(box, element, style, context.clip);
    box.goesByWidth = clips || style.containerType !== 'normal';
  }

  private fill(box: Box, element: Element, style: CSSStyleDeclaration, context: Context): void {
    if (isFrame(element, box.tag)) {
      box.visible &&= element.clientWidth > 1 && element.clientHeight > 1;
      box.token = tokenOf(element);
    } else if (box.tag === 'img' && element instanceof HTMLImageElement && element.useMap && box.visible) {
      for (const area of areasOf(element)) {
        const region = newBox(area, 'area', attributesOf(area));
        describe(region, area, this.fields);
        append(box, Object.assign(region, { layout: 'spaced', rect: areaRect(area, element) }));
      }
    } else if (box.tag === 'canvas') {
      // Plain words in a canvas only tell of a browser that cannot draw it.
      if (box.visible && element.firstElementChild)
        this.children(box, element, style, { ...context, undrawn: 'fallback' });
    } else if (!OPAQUE.has(box.tag) && (box.layout === 'inline' || style.contentVisibility !== 'hidden')) {
      const generates = box.visible && mayGenerate(box, element) && !(element instanceof SVGElement);
      if (generates) this.generate(box, element, '::before');
      this.children(box, element, style, context);
      // A control with no words of its own may get them from a style sheet.
      const isWordless =
        box.chars === 0 && box.visible && (box.role || box.cursor || box.listens || box.tag === 'button');
      if (isWordless && !generates) this.generate(box, element, '::before');
      if (isWordless || generates) this.generate(box, element, '::after');
    }
  }

  private generate(box: Box, element: Element, pseudo: '::before' | '::after'): void {
    const text = generatedText(element, pseudo, box.chars === 0 && !firstElementOf(element));
    if (!text) return;
    append(box, { text, source: element, unseen: box.onHover, rect: box.rect });
    // They would lack this text.
    box.parts = undefined;
  }

  private children(box: Box, element: Element, style: CSSStyleDeclaration, context: Context): void {
    if (context.depth > MAX_DEPTH) {
      box.cut = `nested more than ${MAX_DEPTH} deep`;
      return;
    }
    const root = shadowOf(element);
    if (root) this.options.onRoot?.(root);
    const isClosed = box.tag === 'details' && element instanceof HTMLDetailsElement && !element.open;
    let look: Pick<Run, 'verbatim' | 'code' | 'unseen'> | false | undefined;
    let inkless: boolean | undefined;
    const earlier = context.undrawn ? undefined : context.earlier;
    const stretches = earlier && keptStretches(element, context.clip, earlier);
    const nodes = stretches ? nodesAround(element, stretches) : composedChildren(element, box.tag, root ?? element);
    const kept = earlier ? keptChildren(element, nodes, context.clip, earlier, stretches) : undefined;
    const skimmer = this.options.skimmer?.thins(box) ? this.options.skimmer : undefined;
    for (let i = 0, node = nodes[0]; node; node = nodes[++i]) {
      if (this.isFull(box, node)) return;
      const same = kept?.[i];
      if (same && this.nodes + same.nodes < MAX_NODES - CUT_SLACK) {
        this.nodes += same.nodes;
        (same.isStretch ? appendStretch : append)(box, same);
      } else if (same?.isStretch) throw new Entangled();
      else if (isElement(node)) {
        const isLeftOut = (isClosed && tagOf(node) !== 'summary') || skimmer?.skip(node, box);
        const child = isLeftOut ? undefined : this.box(node, box, context);
        if (child) append(box, child);
      } else if (node instanceof Text && !isClosed) {
        look ??= this.lookOfText(box, style, context);
        if (!look) continue;
        const text = node.data;
        const hasInk = text.trim() !== '';
        const isClipped = hasInk && !look.unseen && context.clip !== UNCLIPPED && (!!node.previousSibling || !box.rect);
        const rect =
          hasInk && (isClipped || this.options.placesText) && !context.undrawn ? this.rectOfText(node) : undefined;
        if (rect && isClipped && isOutside(rect, context.clip)) {
          dependOn(box, context.clip.owner);
          continue;
        }
        if (hasInk) inkless ??= isInkless(element, style);
        append(box, {
          text,
          source: node,
          verbatim: look.verbatim,
          code: look.code,
          unseen: look.unseen || inkless,
          rect,
        });
      }
    }
    if (earlier) box.parts = inStretches(box, stretches);
  }

  /** False where an element's own text counts for nothing. */
  private lookOfText(
    box: Box,
    style: CSSStyleDeclaration,
    context: Context,
  ): Pick<Run, 'verbatim' | 'code' | 'unseen'> | false {
    const isSpoken =
      !box.visible && (context.undrawn === 'masked' || !!context.clip.spoken) && style.visibility === 'visible';
    if (style.fontSize === '0px' || (!box.visible && !isSpoken)) return false;
    const { whiteSpace } = style;
    const verbatim = whiteSpace.startsWith('pre') || whiteSpace.startsWith('break-spaces');
    const code = context.code || (verbatim && style.fontFamily.includes('monospace'));
    return { verbatim, code, unseen: isSpoken || box.onHover };
  }

  private rectOfText(text: Text): Run['rect'] {
    this.range.selectNodeContents(text);
    return edgesOf(this.range.getBoundingClientRect());
  }

  /** Counts a node, and marks the cut at the first that is one too many. */
  private isFull(box: Box, node: Node): boolean {
    if (this.nodes === Infinity) return true;
    if (this.nodes++ < MAX_NODES - CUT_SLACK) return false;
    const known = lastCut?.deref();
    if (node !== known && this.nodes <= MAX_NODES + (known?.isConnected ? CUT_SLACK : 0)) return false;
    [lastCut, this.nodes] = [new WeakRef(node), Infinity];
    box.cut = `the page goes on past ${MAX_NODES - CUT_SLACK} nodes`;
    return true;
  }
}

export function measure(options: Options = {}, earlier?: Earlier): Measured {
  const context: Context = {
    depth: 0,
    cursor: 'auto',
    inRow: false,
    inert: false,
    code: false,
    inButton: false,
    undrawn: '',
    clip: UNCLIPPED,
    placedClip: UNCLIPPED,
    earlier,
  };
  const top = document.documentElement as Element | null;
  // An empty stand-in serves a document that shows nothing.
  const root =
    (top && new Walker(options).box(top, undefined, context)) ?? newBox(document.createElement('div'), 'div', {});
  return { root, viewport: viewport(), selection: selectionNow(), isSkim: options.skimmer && true };
}
