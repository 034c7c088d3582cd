// Earlier, Later, Play, the slider and the arrow keys.

const PLAY_MS = 700;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
// A list keeps the focus after a choice, but has no use for these arrows once it has closed.
const USES_ARROWS = `input:not([type=checkbox], [role=combobox][aria-expanded=false]),
  textarea, select, canvas, [contenteditable], .cc-scroll,
  [role=radio], [role=tab], [role=slider], [role=grid], [role=option]`;
const OVERLAYS = "[role=dialog], [role=menu], [data-testid=stPopoverBody]";

function element(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

const controls = element(`<div class="cc-controls" role="group" aria-label="Step through the storm">
  <button type="button" aria-keyshortcuts="ArrowLeft" title="Left arrow key">‹ Earlier</button>
  <button type="button" aria-keyshortcuts="ArrowRight" title="Right arrow key">Later ›</button>
  <button type="button" class="cc-play">Play</button>
  <div class="cc-slider"><span aria-hidden="true"></span><input type="range" min="0" aria-label="Start time"></div>
</div>`);
const [earlier, later, playButton] = controls.querySelectorAll("button");
const [sliderLabel, slider] = controls.querySelector(".cc-slider").children;
let player = null;

function showControls() {
  // A button that is truly disabled would lose the keyboard's focus.
  earlier.ariaDisabled = row() === 0;
  later.ariaDisabled = row() === lastRow();
  playButton.ariaDisabled = slider.disabled = lastRow() === 0;
  slider.max = lastRow();
  slider.value = row();
  sliderLabel.textContent = slider.ariaValueText = start.labels[start.at];
}

function pause() {
  clearInterval(player);
  player = null;
  playButton.textContent = "Play";
}

// Play waits for a start that is not ready, and so never skips one or shows it loading.
function playOn() {
  const isReady = isStaged() ? !awaits(start.stamps[row() + 1]) : serverHasCaughtUp();
  if (isReady) goTo(row() + 1);
  if (row() === lastRow() || !controls.isConnected) pause();
}

function play() {
  if (lastRow() === 0) return;
  if (row() === lastRow()) goTo(0);
  start.direction = 1;
  player = setInterval(playOn, PLAY_MS);
  playButton.textContent = "Pause";
  askSoon();
}

function stepTo(wanted) {
  pause();
  goTo(wanted);
}

function isStepKey(event) {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const isTaken = event.target.closest?.(USES_ARROWS) || document.querySelector(OVERLAYS);
  return event.key in ARROWS && controls.isConnected && !isModified && !isTaken;
}

// An input that joins a request for frames takes effect, but only the request is run, so the page would not show it.
function redrawPage() {
  if (controls.isConnected) start.send("redraw", newId());
}

// A plain button counts as pressed for one run only, which must not be the request's. So its click is put off.
function keepApartFromRequest(event) {
  const button = event.type === "click" && event.target.closest?.(".stButton button");
  if (button) {
    event.stopImmediatePropagation();
    setTimeout(() => button.click());
  } else if (event.type !== "pointerdown") {
    setTimeout(redrawPage);
  }
}

// Whatever else the user turns to must act on the start on screen, so the server hears of that first.
function onInput(event) {
  if (isStepKey(event)) {
    event.preventDefault();
    stepTo(row() + ARROWS[event.key]);
  } else if (!controls.contains(event.target)) {
    holdRequests();
    if (reel.isUnsent) keepApartFromRequest(event);
    if (event.target.closest?.("button, a, input, label")) pause();
    tellServer();
  }
}

earlier.onclick = () => stepTo(row() - 1);
later.onclick = () => stepTo(row() + 1);
playButton.onclick = () => (player ? pause() : play());
slider.oninput = () => stepTo(slider.valueAsNumber);
for (const type of ["pointerdown", "click", "keydown"]) addEventListener(type, onInput, true);

function mountControls({ parentElement, data, setStateValue }) {
  start.send = setStateValue;
  hearServer(data, controls.parentElement !== parentElement);
  if (controls.parentElement !== parentElement) parentElement.append(controls);
  showStart();
}
