// Streamlit calls this whenever a part's data or the theme changes, and calls the result when the part leaves the page.

const MOUNTS = { controls: mountControls, stage: mountStage, threats: mountPart, details: mountPart };

export default function mount(component) {
  MOUNTS[component.data.part](component);
  return showStart;
}
