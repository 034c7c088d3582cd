// Showing the frame of the start on screen. Every part changes within one paint, so no two show different starts.

// Drawing ahead waits so long after a paint, in case another step follows at once.
const PREPARE_AFTER_MS = 40;
const DRAWN_WHILE_STEPPING = 4;

const stage = element(`<div class="cc-stage">
  <p class="cc-loading" role="status"></p>
  <div class="cc-frame" data-html="headline"></div>
  <div class="cc-frame cc-charts">
    <div class="cc-intensity" data-figure="intensity"></div>
    <div class="cc-map">
      <div data-html="key"></div>
      <div data-figure="map" data-coming="Drawing the map…"
        data-absent="This fix has no position, so there is no map."></div>
    </div>
  </div>
  <div class="cc-wings"></div>
</div>`);
const parts = {
  stage,
  threats: element(`<div class="cc-frame"><div data-html="summary"></div><div data-html="places"></div></div>`),
  details: element(`<div class="cc-frame"><div data-html="details"></div></div>`),
};
const wings = stage.querySelector(".cc-wings");
const easels = [...stage.querySelectorAll("[data-figure]")].map((place) => new Easel(place, wings));
const texts = Object.values(parts).flatMap((part) => [...part.querySelectorAll("[data-html]")]);

let page = {}; // What the server last drew the rest of the page for.
let written = null; // The texts that are on the page.
let preparing = null;
let painting = null;

const isStaged = () => stage.isConnected && page.isStepped && page.storm === start.storm;

function showStart() {
  if (controls.isConnected) showControls();
  const isSettled = !isStaged() || (serverHasCaughtUp() && page.move === start.move && page.at === start.at);
  document.body.classList.toggle("cc-unsettled", !isSettled);
  painting ??= requestAnimationFrame(paint);
  askSoon();
}

function paint() {
  painting = null;
  if (!stage.isConnected) return;
  const stamp = page.isStepped ? start.at : page.at;
  const frame = page.isStepped && !isStaged() ? undefined : (reel.frames.get(stamp) ?? sketchOf(stamp));
  showLoading(frame ? "" : `Loading the forecast${page.isStepped ? ` from ${start.labels[stamp]}` : ""}…`);
  if (!frame) return;
  if (plotly) for (const easel of easels) easel.show(frame, nearbyFrames());
  if (frame.html !== written) for (const text of texts) showHtml(text, frame.html[text.dataset.html] ?? "");
  written = frame.html;
  prepareSoon(PREPARE_AFTER_MS);
}

function nearbyFrames() {
  return isStaged() ? neighbourhood().filter(holds).map((stamp) => reel.frames.get(stamp)) : [];
}

// One plot at a time, so that a click never waits for more than that.
function prepareNext() {
  const nearby = plotly ? nearbyFrames() : [];
  const due = nearby.slice(0, start.stepping ? DRAWN_WHILE_STEPPING : Infinity);
  const frame = due.find((each) => easels.some((easel) => easel.lacks(each)));
  if (!frame) return;
  easels.find((easel) => easel.lacks(frame)).prepare(frame, nearby);
  prepareSoon(0);
}

function prepareSoon(delayMs) {
  clearTimeout(preparing);
  preparing = setTimeout(prepareNext, delayMs);
}

function showLoading(words) {
  stage.querySelector(".cc-loading").textContent = words;
  for (const part of Object.values(parts)) part.classList.toggle("cc-waiting", Boolean(words));
}

// A table that was unfolded stays so from one start to the next.
function showHtml(place, html) {
  const name = (details) => details.firstElementChild.textContent.replace(/\d+/, "");
  const unfolded = [...place.querySelectorAll("details[open]")].map(name);
  place.innerHTML = html;
  for (const details of place.querySelectorAll("details")) details.open = unfolded.includes(name(details));
}

function restyle() {
  if (!stage.isConnected) return;
  const template = themeTemplate(stage);
  for (const easel of easels) easel.restyle(template, page.config);
  showStart();
}

const resizing = new ResizeObserver(restyle);
for (const easel of easels) resizing.observe(easel.place);

function mountPart({ parentElement, data }) {
  if (parts[data.part].parentElement !== parentElement) parentElement.append(parts[data.part]);
}

function mountStage(component) {
  const { data } = component;
  mountPart(component);
  page = data;
  reel.send = component.setStateValue;
  receive(data);
  if (!plotly) loadPlotly(data.plotly).then(showStart);
  restyle();
}
