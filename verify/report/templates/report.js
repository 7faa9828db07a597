
const filter = document.querySelector("#filter");

function applyFilter() {
  const name = filter.elements.name.value.trim().toLowerCase();
  const verdict = filter.elements.verdict.value;
  for (const row of document.querySelectorAll("[data-verdict]")) {
    row.hidden = !row.dataset.name.toLowerCase().includes(name) || (verdict && row.dataset.verdict !== verdict);
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".claim:not([hidden])");
  }
  filter.elements.count.value = `${document.querySelectorAll(".claim:not([hidden])").length} shown`;
}

// A link may lead to something that is folded away, or that the filter hides.
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (target?.closest("[hidden]")) {
    filter.reset();
    applyFilter();
  }
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target?.scrollIntoView();
}

filter.hidden = false;
filter.addEventListener("input", applyFilter);
filter.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
});
addEventListener("hashchange", () => reveal(location.hash));
applyFilter();
reveal(location.hash);
