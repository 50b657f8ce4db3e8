// Stands in for the server. It answers the rate bar from runs that Python has worked out.

// `onResult` hears of each verdict. `given` is passed on to the player.
function showOffline(parent, { scene, log, rate, previews, result }, { onResult, ...given } = {}) {
  const [stage, settings, verdict] = [element("div", ""), element("p", "gd-settings"), element("p", "")];
  const snapped = Object.assign(element("p", "gd-snapped", "With no server, only some rates can be had. The box shows the one in use."), { hidden: true });
  parent.replaceChildren(stage, verdict, settings, snapped);
  parent.classList.add("gd-offline");
  const sentPreviews = JSON.stringify(previews);
  const options = { scene: JSON.stringify(scene), log, isOffline: true, post, ...given };
  if (rate) options.rate = { ...rate, bare: true, previews: sentPreviews, previewsAfter: 0, previewsKey: "" };
  const first = { scene: options.scene, rate: options.rate };

  function tell(result) {
    verdict.hidden = settings.hidden = !result;
    if (!result) return;
    Object.assign(verdict, { className: `gd-verdict gd-${result.tone}`, role: "status" });
    verdict.replaceChildren(element("b", "", `${result.headline}:`), ` ${result.sentence}`);
    settings.textContent = result.settings;
    onResult?.(result);
  }

  // A key or a typed value between two rates moves on to the next, so that it is never stuck.
  function chosen(wanted) {
    const now = options.rate.legs[0].rate;
    const ahead = previews.rates.filter((each) => (each.rate - now) * (wanted - now) > 0);
    const away = (each) => Math.abs(Math.log(each.rate / wanted));
    return wanted > 0 && ahead.length ? ahead.reduce((a, b) => (away(b) < away(a) ? b : a)) : null;
  }

  function post(message) {
    const next = "rate" in message && chosen(message.rate);
    if (next && next.rate === rate.legs[0].rate && rate.legs.length === 1) {
      Object.assign(options, first);
      tell(result);
    } else if (next) {
      options.scene = JSON.stringify({ ...previews.scene, lookup: scene.lookup, runs: [next.run] });
      options.rate = { ...options.rate, legs: [{ ...rate.legs[0], rate: next.rate }] };
      tell(next.result);
    }
    if ("rate" in message) snapped.hidden = message.rate === options.rate.legs[0].rate;
    if ("log" in message) options.log = message.log;
    options.answered = message.id;
    queueMicrotask(() => show(stage, { ...options }));
  }

  tell(result);
  const remove = show(stage, { ...options });
  // The charts take their ink from the page, whose theme can change.
  const redraw = () => stage.isConnected && stage.player && show(stage, { ...options });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  new MutationObserver(() => setTimeout(redraw, 500)).observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  return remove;
}
