// Turns the DOM into a tree of what is rendered.

import { append, type Box, heightOf, isOutside, type Measured, newBox, type Run, widthOf } from '../model/box.ts';
import { dependOn, Entangled } from '../model/ties.ts';
import { type Context, rootContext } from './context.ts';
import { describe } from './describe.ts';
import {
  attributesOf,
  composedChildren,
  edgesOf,
  firstChildOf,
  firstElementOf,
  isElement,
  matches,
  nextSiblingOf,
  rectOf,
  shadowOf,
  tagOf,
  viewport,
} from './dom.ts';
import { Fields } from './fields.ts';
import { isFrame, tokenOf } from './frames.ts';
import { generatedText } from './generated.ts';
import { Generators } from './generators.ts';
import { showsOnHover } from './hover.ts';
import { type Earlier, isRestless, keptChildren, stillHolds } from './keep.ts';
import { layoutOf } from './layout.ts';
import { isIndentation, type Look, lookOfText } from './look.ts';
import { areaRect, areasOf } from './maps.ts';
import { isModal } from './modals.ts';
import { plainBox, plainContext } from './plain.ts';
import { selectionNow } from './selection.ts';
import { HoverRules } from './sheets.ts';
import { type Skimmer, wasSkipped } from './skim.ts';
import { appendStretch, inStretches, keptStretches, nodesAround } from './stretches.ts';
import {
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

let lastCut: WeakRef<Node> | undefined;

const NEVER_SHOWN = new Set(
  'script style noscript template head title desc defs symbol metadata datalist map'.split(' '),
);
/** Their children are options, a default value or a fallback, none of which is page text. */
const OPAQUE = new Set('select textarea input iframe video audio progress meter img embed'.split(' '));
/** A page lays these, transparent, over a styled stand-in. */
const OVERLAID = new Set(['input', 'select', 'textarea']);
const CODE = new Set(['pre', 'code', 'kbd', 'samp']);

export interface Options {
  /** Measure every box and text, as a reading of the viewport needs. */
  placesText?: boolean;
  /** Takes no element for plain or ordinary, and lets no style sheet spare a question, so that those short ways can be checked. */
  isThorough?: boolean;
  /** Leaves out what is far from the screen. */
  skimmer?: Skimmer;
  /** Is told of each shadow root. */
  onRoot?(root: ShadowRoot): void;
}

/** Select widgets keep an invisible field, out of everyone's reach, to carry their value into a form. */
const isValueCarrier = (element: Element): boolean =>
  matches(element, '[aria-hidden=true][tabindex="-1"]:not(select, [type=checkbox], [type=radio], [type=file])');

class Walker {
  private nodes = 0;
  private depth = 0;
  private readonly options: Options;
  private readonly takesShortWays: boolean;
  private readonly range = document.createRange();
  private readonly fields = new Fields();
  private readonly generators: Generators;
  private readonly hoverRules = new HoverRules();

  constructor(options: Options) {
    this.options = options;
    this.generators = new Generators(options.isThorough);
    this.takesShortWays = !options.placesText && !options.isThorough;
  }

  box(element: Element, parent: Box | undefined, outer: Context): Box | undefined {
    const tag = tagOf(element);
    if (NEVER_SHOWN.has(tag)) return undefined;
    const style = getComputedStyle(element);
    const plain = this.takesShortWays && this.depth < MAX_DEPTH && plainBox(element, tag, style, outer);
    const isPlain = plain && !this.options.skimmer?.thins(plain);
    this.depth++;
    const box = isPlain
      ? this.plain(plain, element, style, parent, outer)
      : this.general(element, tag, style, parent, outer);
    this.depth--;
    return box;
  }

  /** Completes a box from `plainBox`. */
  private plain(box: Box, element: Element, style: CSSStyleDeclaration, parent: Box | undefined, outer: Context): Box {
    const context = plainContext(box, outer);
    const counted = this.nodes;
    box.parent = parent;
    describe(box, element, this.fields);
    const generates = this.generators.mayGenerate(box, element, false);
    if (generates) this.generate(box, element, '::before');
    let look: Look | undefined;
    let inkless: boolean | undefined;
    for (let node = firstChildOf(element); node && !this.isFull(box, node); node = nextSiblingOf(node)) {
      if (isElement(node)) {
        const child = this.box(node, box, context);
        if (child) append(box, child);
      } else if (node instanceof Text) {
        look ??= lookOfText(box, style, context);
        if (!look) continue;
        const text = node.data;
        if (!look.verbatim && isIndentation(node, text, box)) continue;
        if (inkless === undefined && text.trim() !== '') inkless = isInkless(element, style);
        append(box, { text, source: node, verbatim: look.verbatim, code: look.code, unseen: inkless, rect: undefined });
      }
    }
    if (generates) this.generate(box, element, '::after');
    else if (box.chars === 0) this.generateName(box, element);
    box.nodes = this.nodes - counted;
    if (box.chars === 0) box.rect ??= rectOf(element);
    this.finish(box, element, style);
    return box;
  }

  private general(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    parent: Box | undefined,
    outer: Context,
  ): Box | undefined {
    const { display, position, cursor } = style;
    const isInSight = parent?.visible && !outer.undrawn;
    let { undrawn } = outer;
    if (display === 'none') {
      if (!isInSight || !showsOnHover(element, style, this.hoverRules)) return this.hidden(tag, parent);
      undrawn = 'onHover';
    }

    const box = newBox(element, tag, attributesOf(element));
    box.parent = parent;
    if (this.options.isThorough) box.ordinary = false;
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
      showsOnHover(element, style, this.hoverRules)
    )
      undrawn = 'onHover';
    else if (presence === 'transparent' && outer.inButton && !isOverlaid) undrawn = 'masked';
    else if (presence !== 'shown' && !isOverlaid) return this.hidden(tag, parent);

    const context: Context = {
      cursor,
      inRow: hasBox ? display.endsWith('flex') && style.flexDirection.startsWith('row') : outer.inRow,
      inert: outer.inert || (!box.ordinary && 'inert' in box.attributes),
      code: outer.code || CODE.has(tag),
      inButton: outer.inButton || tag === 'a' || tag === 'button',
      inShadow: outer.inShadow || shadowOf(element) !== undefined,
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
    if (box.chars > 0 && box.visible && isModal(box, style)) box.modal = true;
    // What sticks to the top or the bottom moves within the boxes around it.
    if (position === 'sticky' && (style.top !== 'auto' || style.bottom !== 'auto')) dependOn(box);
    this.finish(box, element, style);
    return box;
  }

  /** Adds what depends on a box's content. */
  private finish(box: Box, element: Element, style: CSSStyleDeclaration): void {
    if (box.chars > 0 && box.visible && style.textDecorationLine.includes('line-through')) box.struck = true;
    if (box.children.length === 0 && (box.listens || box.cursor || box.tag === 'button'))
      box.address ??= /url\("(.*?)"\)/.exec(style.backgroundImage)?.[1];
    if (box.chars === 0 && box.layout !== 'spaced' && (box.listens || box.cursor)) box.goesByWidth = true;
    if (wasSkipped(element)) box.skipped = true;
    if (isRestless(box)) dependOn(box);
  }

  private hidden(tag: string, parent: Box | undefined): undefined {
    if (parent && (tag === 'svg' || tag === 'i' || tag === 'img')) parent.hidesIcon = true;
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
      const generates = box.visible && this.generators.mayGenerate(box, element, context.inShadow);
      if (generates) this.generate(box, element, '::before');
      this.children(box, element, style, context);
      if (generates) this.generate(box, element, '::after');
      else if (box.chars === 0) this.generateName(box, element);
    }
  }

  /** A control with no words of its own may get them from a style sheet. */
  private generateName(box: Box, element: Element): void {
    if (!box.visible || !(box.role || box.cursor || box.listens || box.tag === 'button')) return;
    this.generate(box, element, '::before');
    this.generate(box, element, '::after');
  }

  private generate(box: Box, element: Element, pseudo: '::before' | '::after'): void {
    const text = generatedText(element, pseudo, box.chars === 0 && !firstElementOf(element));
    if (!text) return;
    append(box, { text, source: element, unseen: box.onHover, rect: box.rect });
    // They would lack this text.
    box.parts = undefined;
  }

  private children(box: Box, element: Element, style: CSSStyleDeclaration, context: Context): void {
    if (this.depth > MAX_DEPTH) {
      box.cut = `nested more than ${MAX_DEPTH} deep`;
      return;
    }
    const root = context.inShadow ? shadowOf(element) : undefined;
    if (root) this.options.onRoot?.(root);
    const isClosed = box.tag === 'details' && element instanceof HTMLDetailsElement && !element.open;
    let look: Look | undefined;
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
        look ??= lookOfText(box, style, context);
        if (!look) continue;
        const text = node.data;
        if (!look.verbatim && isIndentation(node, text, box)) continue;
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
  const top = document.documentElement as Element | null;
  // An empty stand-in serves a document that shows nothing.
  const root =
    (top && new Walker(options).box(top, undefined, rootContext(earlier))) ??
    newBox(document.createElement('div'), 'div', {});
  return { root, viewport: viewport(), selection: selectionNow(), isSkim: options.skimmer && true };
}
