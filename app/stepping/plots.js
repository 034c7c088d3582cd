// Drawing a figure into a plot that stays mounted, in the page's theme.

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

function drawPlot(plot, figure, width, template, config) {
  // Plotly writes a zoom into the layout that it was given, and the frame may be shown again.
  const layout = { ...structuredClone(figure.layout), width, template };
  plot.ariaLabel = layout.meta?.alt || plot.dataset.name;
  plotly.react(plot, tracesOf(figure).map((trace) => ({ ...trace })), layout, config);
}
