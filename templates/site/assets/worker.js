// One Python, for one job. The page ends this worker to stop it.

const tell = (event) => postMessage(JSON.stringify(event));
const giveUp = (error) => tell({ kind: "end", verdict: "unavailable", reason: error.message ?? String(error) });

async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response;
}

const bytesOf = async (url) => new Uint8Array(await (await fetched(url)).arrayBuffer());

// Many servers, nginx among them, send .mjs files with a type that browsers refuse to import.
async function imported(url) {
  return import(URL.createObjectURL(new Blob([await bytesOf(url)], { type: "text/javascript" })));
}

// The same goes for .wasm files, and Pyodide would wait for ever.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports).catch(giveUp);

async function load({ pyodide: indexURL, judge, exercise, bundle, packages }) {
  const [{ loadPyodide }, core, ...archives] = await Promise.all([
    imported(`${indexURL}pyodide.mjs`),
    imported(`${indexURL}pyodide.asm.mjs`),
    ...[judge, exercise, bundle].map((url) => url && bytesOf(url)),
  ]);
  const pyodide = await loadPyodide({ indexURL, createPyodideModule: core.default, env: { PYTHONHASHSEED: "0" } });
  // If one is missing and needed, the case's own stages will show it.
  for (const name of packages) await pyodide.loadPackage(name).catch(() => {});
  pyodide.unpackArchive(archives[0], "zip");
  const [own, hidden] = archives.slice(1).map((bytes) => pyodide.toPy(bytes || undefined));
  return pyodide.pyimport("authoring.publishing.site.judging").Exercise(own, hidden, (event) => postMessage(event));
}

let loading;
onmessage = async ({ data: { files, job } }) => {
  try {
    const exercise = await (loading ??= load(files));
    if (job) exercise[job.name](...job.args);
  } catch (error) {
    giveUp(error);
  }
};
