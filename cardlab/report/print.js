// Paper cannot be unfolded, so every fold but the code is opened while a page is printed.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  const answers = closed.filter((fold) => !fold.matches(".cell > details"));
  const setOpen = (open) => answers.forEach((fold) => (fold.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});
