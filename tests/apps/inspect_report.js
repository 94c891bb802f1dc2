// Added to the end of a report: uses it as a reader would, and leaves what it saw in the page as JSON.
addEventListener("load", async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const images = all("img");
  await Promise.all(images.map((image) => new Promise((done) => {
    image.loading = "eager";
    image.onload = image.onerror = done;
    if (image.complete) done();
  })));
  const seen = {
    text: document.body.innerText,
    first: all("section")[0].innerText,
    broken: images.filter((image) => !image.naturalWidth).length,
    injected: all("#injected").length,
    requests: performance.getEntriesByType("resource").length,
    frames: all(".strip img").length,
    clicks: all("[data-operation=click] .mark").map((mark) => {
      const pictures = [...mark.closest(".pictures").querySelectorAll("img")];
      const [ring, box] = [mark, pictures[0]].map((part) => part.getBoundingClientRect());
      const scale = pictures[0].naturalWidth / box.width;
      const [x, y] = [ring.x + ring.width / 2 - box.x, ring.y + ring.height / 2 - box.y].map((at) => at * scale);
      return { x, y, pictures: new Set(pictures.map((picture) => picture.src)).size };
    }),
  };

  const [play, player] = [".play", ".player"].map((part) => document.querySelector(part));
  seen.played = 0;
  await new Promise((done) => {
    new MutationObserver((changes) => {
      seen.played += changes.length;
      if (play.textContent === "Play") done();
    }).observe(player, { attributeFilter: ["src"] });
    play.click();
  });
  document.body.textContent = `SEEN:${btoa(String.fromCharCode(...new TextEncoder().encode(JSON.stringify(seen))))}:`;
});
