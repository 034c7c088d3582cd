// Streamlit adds to the browser's history at every change of the address. Here one click or key adds one entry at
// most, and only if it leads to another page or storm. Any other change replaces the present entry.
if (!Object.hasOwn(history, "pushState")) {
  const push = history.pushState.bind(history);
  const view = (address) => `${address.pathname} ${address.searchParams.get("storm")}`;
  let mayPush = false;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (mayPush = true), true);

  history.pushState = (state, title, address) => {
    if (mayPush && view(new URL(address, location)) !== view(new URL(location))) {
      mayPush = false;
      push(state, title, address);
    } else {
      history.replaceState(state, title, address);
    }
  };
}
