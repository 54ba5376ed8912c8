// Reports each thing that the live table shows, and each tap on it, as a person would see them.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const words = (node) => node?.textContent.replace(/\s+/g, " ").trim() ?? "";
  let last = "";

  function look(tapped = null) {
    // Until the table's script has spoken, the page has not drawn its state.
    if (!words(document.querySelector("#announcement"))) return;
    const frame = {
      version: Number(document.querySelector("#scene").dataset.version),
      mover: words(document.querySelector(".contenders [aria-current] b")),
      scores: all(".contenders small").map(words),
      tray: all(".tray .die").flatMap((die) => die.dataset.face || []),
      claimant: all("#claiming [type=radio]:checked").map((one) => words(one.parentNode))[0] ?? "",
      columns: all("#claiming [type=checkbox]:checked").map((one) => one.value),
      notices: all("#notices p").map((one) => [...one.children].map(words)),
    };
    if (!tapped && JSON.stringify(frame) === last) return;
    last = JSON.stringify(frame);
    console.debug(`witness ${JSON.stringify({ ...frame, tapped })}`);
  }

  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  let tapped = null;
  // The frame of a tap is the one that answers it, so none is taken while it is handled.
  new MutationObserver(() => tapped || look()).observe(document, everything);
  addEventListener(
    "click",
    (event) => {
      const { target } = event;
      // A finger on its way to a control may meet the link that a win put there.
      if (target.closest("#scene a")) event.preventDefault();
      const control = target.closest("#scene :is(button, input), .shield");
      if (!control) return;
      const name = words(control.querySelector("b") ?? control) || words(control.labels?.[0]);
      tapped = { kind: control.id || control.name || control.className, name };
    },
    true,
  );
  addEventListener("click", () => {
    look(tapped);
    tapped = null;
  });
})();
