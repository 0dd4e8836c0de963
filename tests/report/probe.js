// Appended to a report: presses every save button, and logs what the page holds as JSON.
addEventListener('load', async () => {
  const saved = [];
  for (const button of document.querySelectorAll('button')) {
    let link;
    HTMLAnchorElement.prototype.click = function () { link = this; };
    await button.onclick();
    const image = new Image();
    await new Promise(done => { image.onload = image.onerror = done; image.src = link.href; });
    const start = link.href.startsWith('data:') ? atob(link.href.split(',')[1]).slice(1, 4) : '';
    saved.push({name: link.download, width: image.naturalWidth, start});
  }
  document.body.textContent = 'FOUND' + encodeURIComponent(JSON.stringify({
    saved,
    figures: document.querySelectorAll('figure > svg').length,
    pictures: document.querySelectorAll('svg image').length,
    scripts: document.scripts.length,
    injected: document.querySelectorAll('img').length,
    text: document.querySelector('main').textContent,
  }));
});
