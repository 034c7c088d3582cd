// Plotly takes longer to draw a start than a step may last. So the nearby starts are drawn while the browser is idle,
// and a step only changes which drawing is on the page.

let plotly = null;

async function loadPlotly(path) {
  await import(new URL(path, document.baseURI));
  plotly = window.Plotly;
}

function themeTemplate(within) {
  const style = getComputedStyle(within);
  const [text, background, border, family] = ["text-color", "background-color", "border-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`),
  );
  const layout = {
    font: { color: text, family, size: 12 },
    paper_bgcolor: background,
    plot_bgcolor: background,
    hoverlabel: { bgcolor: background, bordercolor: border, font: { color: text, family } },
    modebar: { bgcolor: background, color: text, activecolor: style.getPropertyValue("--st-primary-color") },
  };
  return { layout };
}

// The place on the page for one of a frame's figures, and the plots that take turns in it.
class Easel {
  plots = new Map(); // By frame.

  constructor(place, wings) {
    Object.assign(this, { place, wings, name: place.dataset.figure });
  }

  // The plots that were drawn for another width or theme are out of date.
  restyle(template, config) {
    const width = this.place.clientWidth;
    Object.assign(this, { width, template, config, look: JSON.stringify([width, template]) });
  }

  lacks(frame) {
    return Boolean(frame.figures[this.name]) && this.plots.get(frame)?.look !== this.look;
  }

  show(frame, nearby) {
    if (!(this.name in frame.figures)) return this.say(this.place.dataset.coming);
    if (!frame.figures[this.name]) return this.say(this.place.dataset.absent);
    const plot = this.plotFor(frame, nearby);
    const leaving = this.place.firstElementChild;
    if (leaving !== plot) {
      if (leaving?.look) plotly.Fx.unhover(leaving);
      this.place.replaceChildren(plot);
    }
    if (this.lacks(frame)) this.draw(plot, frame);
  }

  say(words) {
    this.place.replaceChildren(element(`<p>${words}</p>`));
  }

  // Plotly measures its texts, so a plot must be in the document while it is drawn.
  async prepare(frame, nearby) {
    const plot = this.plotFor(frame, nearby);
    if (!plot.isConnected) this.wings.append(plot);
    await this.draw(plot, frame);
    if (plot.parentElement === this.wings) plot.remove();
  }

  // A plot whose frame is no longer near is used again, so their number stays small.
  plotFor(frame, nearby) {
    if (!this.plots.has(frame)) {
      const [spent, plot] = [...this.plots].find(([its, each]) => !nearby.includes(its) && !each.isConnected) ?? [];
      this.plots.delete(spent);
      this.plots.set(frame, Object.assign(plot ?? element(`<div role="figure"></div>`), { look: null }));
    }
    return this.plots.get(frame);
  }

  draw(plot, frame) {
    const figure = frame.figures[this.name];
    // Plotly writes into what it is given, such as a zoom into the layout, and the frame may be drawn again.
    const traces = tracesOf(figure).map((trace) => ({ ...trace }));
    const layout = { ...structuredClone(figure.layout), width: this.width, template: this.template };
    Object.assign(plot, { look: this.look, ariaLabel: layout.meta.alt });
    return plotly.react(plot, traces, layout, this.config);
  }
}
