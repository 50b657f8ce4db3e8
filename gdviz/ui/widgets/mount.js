// Streamlit calls this at every change. It fetches Plotly and the player once, then hands over.
let loading;

export default async function ({ data, parentElement, setTriggerValue }) {
  const options = JSON.parse(new TextDecoder().decode(data));
  loading ??= Promise.all([
    import(new URL(options.scripts.player, location)),
    new Promise((onload, onerror) => {
      const script = document.createElement("script");
      document.head.append(Object.assign(script, { src: options.scripts.plotly, onload, onerror }));
    }),
  ]);
  const [{ show }] = await loading;
  return show(parentElement, { ...options, post: (message) => setTriggerValue("message", message) });
}
