// These run in the page. They ask the engine what lies under a grid of points, and share nothing with our reading.

/** `selectors` are those of the numbered controls. */
export function sight(selectors) {
  const STEP = 11;
  const CONTROL = 'a[href], button, input, select, textarea, [role=button], [role=tab], [role=menuitem]';
  window.sighted ??= { keys: new WeakMap(), count: Math.random() };
  const keyOf = (element) => sighted.keys.get(element) ?? sighted.keys.set(element, ++sighted.count).get(element);
  const isInked = (element) => !element || (getComputedStyle(element).opacity > 0.3 && isInked(element.parentElement));

  const [hit, texts] = [new Set(), new Set()];
  const range = document.createRange();
  for (let x = 2; x < innerWidth; x += STEP) {
    for (let y = 2; y < innerHeight; y += STEP) {
      const element = document.elementFromPoint(x, y);
      hit.add(element);
      for (const node of element?.childNodes ?? []) {
        if (!(node instanceof Text) || texts.has(node)) continue;
        range.selectNode(node);
        const isUnder = ({ left, right, top, bottom }) => x > left && x < right && y > top && y < bottom;
        if ([...range.getClientRects()].some(isUnder)) texts.add(node);
      }
    }
  }
  const shown = [...hit].filter((element) => element && isInked(element));
  const numbered = selectors.map((selector) => document.querySelector(selector));
  const hasNumber = (control) => numbered.some((each) => each && (control.contains(each) || each.control === control));
  const controls = new Set(shown.map((element) => element.closest(CONTROL)).filter(Boolean));
  return {
    texts: [...texts].filter((node) => isInked(node.parentElement)).map((node) => node.data),
    unnumbered: [...controls]
      .filter((control) => !control.disabled && !hasNumber(control))
      .map((control) => control.outerHTML.slice(0, 120)),
    controls: numbered.map((element) => ({
      key: element && keyOf(element),
      inSight: shown.some((each) => element?.contains(each)),
    })),
  };
}

/** Resolves once the document has not changed for most of a second, or has been changing for five. */
export function stillness() {
  return new Promise((still) => {
    let timer = setTimeout(still, 800);
    const watcher = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(still, 800);
    });
    watcher.observe(document, { subtree: true, childList: true, characterData: true });
    setTimeout(() => still(watcher.disconnect()), 5000);
  });
}
