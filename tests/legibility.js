// What a reader could not read on the page as it now stands: a list of faults, each in words.
() => {
  const SLACK_PX = 1.5;
  const LEADING = 0.2; // The share of a line's box, above and below, that its letters leave empty.
  const UNREAD = [
    "script, style, title, textarea, option, canvas, .cc-unseen, .hoverlayer, #js-plotly-tester",
    "[data-testid=stToast], [data-testid=stSidebar][data-collapsed=true]",
  ].join();

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

  function* ancestry(element) {
    for (let each = element; each; each = parentOf(each)) yield each;
  }

  function* nodesUnder(root) {
    for (const node of root.childNodes) {
      if (node.matches?.(UNREAD)) continue;
      yield node;
      if (node.shadowRoot) yield* nodesUnder(node.shadowRoot);
      yield* nodesUnder(node);
    }
  }

  function isShown(element) {
    const isSpeck = (each) => {
      const { width, height } = each.getBoundingClientRect();
      return getComputedStyle(each).overflow === "hidden" && width <= 1 && height <= 1;
    };
    const drawn = [...ancestry(element)].find((each) => getComputedStyle(each).display !== "contents");
    return drawn.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && ![...ancestry(element)].some(isSpeck);
  }

  // One label for each line of each piece of text.
  function labelsOf(text) {
    const range = document.createRange();
    range.selectNodeContents(text);
    const element = parentOf(text);
    return [...range.getClientRects()]
      .filter((box) => box.width > 1)
      .map(({ left, right, top, bottom, width, height }) => {
        const isUpright = !element.closest("text[transform*='rotate(-90']");
        const [across, down] = isUpright ? [0, LEADING * height] : [LEADING * width, 0];
        const box = { left: left + across, right: right - across, top: top + down, bottom: bottom - down };
        return { words: text.data.trim(), element, owner: element.closest("text") ?? text, ...box };
      });
  }

  // A box that scrolls hides nothing for good, so the search ends there, in that direction.
  function isClipped(label) {
    const directions = [["overflowX", "left", "right"], ["overflowY", "top", "bottom"]];
    return directions.some(([overflow, low, high]) => {
      for (const each of ancestry(label.element)) {
        const rule = getComputedStyle(each)[overflow];
        const box = each.getBoundingClientRect();
        if (["auto", "scroll"].includes(rule)) return overflow === "overflowX" && label.left + each.scrollLeft < box.left - SLACK_PX;
        if (rule !== "visible" && (label[low] < box[low] - SLACK_PX || label[high] > box[high] + SLACK_PX)) return true;
      }
      return false;
    });
  }

  // Plotly cuts a plot's text off at its axes, and a legend's at its own edge.
  function isCutByPlotly(label) {
    const clipped = label.element.closest("svg [clip-path]");
    const id = clipped?.getAttribute("clip-path").match(/#([^'")]+)/)?.[1];
    const rectangle = id && clipped.getRootNode().getElementById(id)?.querySelector("rect");
    if (!rectangle) return false;
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => rectangle[name].baseVal.value);
    const [low, high] = [[x, y], [x + width, y + height]].map((corner) => new DOMPoint(...corner).matrixTransform(clipped.getScreenCTM()));
    return Math.max(low.x - label.left, label.right - high.x, low.y - label.top, label.bottom - high.y) > SLACK_PX;
  }

  function overlap(one, other) {
    const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
    const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
    return one.owner !== other.owner && across > SLACK_PX && down > SLACK_PX;
  }

  function spotsOf({ left, right, top, bottom }) {
    const along = (low, high) => Array.from({ length: (high - low) / SLACK_PX }, (_, step) => low + step * SLACK_PX);
    return along(left, right).flatMap((x) => along(top, bottom).map((y) => new DOMPoint(x, y)));
  }

  // By a marker or a line that Plotly paints after the text. It paints them only within the axes.
  function isOverprinted(label) {
    const plot = label.element.closest(".js-plotly-plot");
    const axes = plot?.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!axes) return false;
    const spots = spotsOf(label).filter(({ x, y }) => axes.left < x && x < axes.right && axes.top < y && y < axes.bottom);
    const isLater = (mark) => label.element.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING;
    return [...plot.querySelectorAll(".scatterlayer :is(.point, .js-line)")].filter(isLater).some((mark) => {
      const toMark = mark.getScreenCTM().inverse();
      const covers = (spot) => mark.isPointInStroke(spot) || (mark.matches(".point") && mark.isPointInFill(spot));
      return spots.some((spot) => covers(spot.matrixTransform(toMark)));
    });
  }

  // Only Streamlit's data grid may scroll sideways, in a box of its own.
  function scrollsSideways(element) {
    const scrolls = element === document.documentElement || ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
    const isGrid = element.closest("[data-testid=stDataFrame]");
    return scrolls && !isGrid && element.checkVisibility() && element.scrollWidth > element.clientWidth + SLACK_PX;
  }

  const nodes = [...nodesUnder(document)];
  const texts = nodes.filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim() && isShown(parentOf(node)));
  const labels = texts.flatMap(labelsOf);
  const pairs = labels.flatMap((one, at) => labels.slice(at + 1).filter((other) => overlap(one, other)).map((other) => [one, other]));
  const scrollers = nodes.filter((node) => node.nodeType === Node.ELEMENT_NODE && scrollsSideways(node));
  return [
    ...labels.filter((label) => isClipped(label) || isCutByPlotly(label)).map((label) => `clipped: ${label.words}`),
    ...pairs.map(([one, other]) => `overlapping: ${one.words} | ${other.words}`),
    ...labels.filter(isOverprinted).map((label) => `overprinted: ${label.words}`),
    ...scrollers.map((element) => `sideways: ${element.localName} with ${element.innerText.trim().slice(0, 40)}`),
  ];
}
