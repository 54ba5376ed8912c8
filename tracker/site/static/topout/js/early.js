// Runs before the first paint, so that the controls meant for scripts do not flash in.
document.documentElement.classList.add("js");

// If a weak signal loses a module, the page is left as it works without scripts.
addEventListener(
  "error",
  ({ target }) => {
    if (target instanceof HTMLScriptElement) document.documentElement.classList.remove("js");
  },
  true,
);
