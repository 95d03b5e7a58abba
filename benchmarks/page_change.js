// For Selenium: clicks an entry of the navigation, and gives the seconds until the page and the picture last changed.

const [entry, done] = arguments;
const CALM_LOOKS = 30; // in a row, since Dash and Plotly pause between their steps
const start = performance.now();
let lastChange = start;
let calmLooks = 0;

function noteChange() {
  lastChange = performance.now();
  calmLooks = 0;
}

const observer = new MutationObserver(noteChange);
observer.observe(document.getElementById("page"), { childList: true, subtree: true });
const timer = setInterval(() => {
  const pause = document.querySelector(".player [title=Pause]");
  if (pause?.checkVisibility()) pause.click(); // a film would play on
  const isWaiting = document.querySelector("[data-state=running], [data-dash-is-loading=true]");
  if (isWaiting || !document.getElementById("canvas").viewer.idle) noteChange();
  calmLooks += 1;
  if (calmLooks < CALM_LOOKS) return;
  clearInterval(timer);
  observer.disconnect();
  done((lastChange - start) / 1000);
}, 25);
document.getElementById(entry).click();
