// Showing the frame of the start on screen. Every part changes within one paint, so no two show different starts.

const stage = element(`<div class="cc-stage">
  <p class="cc-loading" role="status"></p>
  <div class="cc-frame" data-html="headline"></div>
  <div class="cc-frame cc-charts">
    <div class="cc-intensity"><div role="figure" data-figure="intensity" data-name="Wind against time"></div></div>
    <div class="cc-map">
      <div role="figure" data-figure="map" data-name="Map"></div>
      <p hidden>This fix has no position, so there is no map.</p>
    </div>
  </div>
</div>`);
const parts = {
  stage,
  threats: element(`<div class="cc-frame"><div data-html="summary"></div><div data-html="places"></div></div>`),
  details: element(`<div class="cc-frame"><div data-html="details"></div></div>`),
};
const plots = [...stage.querySelectorAll("[data-figure]")];
const texts = Object.values(parts).flatMap((part) => [...part.querySelectorAll("[data-html]")]);

let page = {}; // What the server last drew the rest of the page for.
let template = null;
let widths = [];
let drawn = {};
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
  const frame = page.isStepped && !isStaged() ? undefined : reel.frames.get(stamp);
  showLoading(frame ? "" : `Loading the forecast${page.isStepped ? ` from ${start.labels[stamp]}` : ""}…`);
  if (!frame) return;
  const look = JSON.stringify([Boolean(plotly), widths, template]);
  if (plotly && (frame !== drawn.frame || look !== drawn.look)) showFigures(frame.figures);
  if (frame !== drawn.frame) for (const text of texts) showHtml(text, frame.html[text.dataset.html]);
  drawn = { frame, look };
}

function showLoading(words) {
  stage.querySelector(".cc-loading").textContent = words;
  for (const part of Object.values(parts)) part.classList.toggle("cc-waiting", Boolean(words));
}

function showFigures(figures) {
  stage.querySelector(".cc-map > p").hidden = Boolean(figures.map);
  plots.forEach((plot, index) => {
    const figure = figures[plot.dataset.figure];
    plot.hidden = !figure;
    if (figure) drawPlot(plot, figure, widths[index], template, page.config);
  });
}

// A table that was unfolded stays so from one start to the next.
function showHtml(place, html) {
  const name = (details) => details.firstElementChild.textContent.replace(/\d+/, "");
  const unfolded = [...place.querySelectorAll("details[open]")].map(name);
  place.innerHTML = html;
  for (const details of place.querySelectorAll("details")) details.open = unfolded.includes(name(details));
}

function measure() {
  widths = plots.map((plot) => plot.parentElement.clientWidth);
  showStart();
}

const resizing = new ResizeObserver(measure);
for (const plot of plots) resizing.observe(plot.parentElement);

function mountPart({ parentElement, data }) {
  if (parts[data.part].parentElement !== parentElement) parentElement.append(parts[data.part]);
}

function mountStage(component) {
  const { data } = component;
  const isNewPage = stage.parentElement !== component.parentElement;
  mountPart(component);
  page = data;
  reel.send = component.setStateValue;
  template = themeTemplate(stage);
  receive(data);
  if (!plotly) loadPlotly(data.plotly).then(showStart);
  if (isNewPage) measure();
  showStart();
}
