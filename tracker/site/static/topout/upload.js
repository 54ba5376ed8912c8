// Says that a file is too large before the browser spends time sending it.
const input = document.querySelector("[data-limit]");

input?.addEventListener("change", () => {
  const size = [...input.files].reduce((total, file) => total + file.size, 0);
  input.setCustomValidity(size > input.dataset.limit ? input.dataset.tooLarge : "");
  input.reportValidity();
});
