// Runs scripts in pages of headless Chromium: node browser.mjs FOLDER JOBS
//
// JOBS is a JSON list of { page, script }. Each script is the body of an async function. What each returns, and the
// errors that its page logged, are printed as JSON. A page is in FOLDER, or is `web/peers.html`.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const [folder, jobs] = process.argv.slice(2);
/** @type {Record<string, string>} */
const types = { ".html": "text/html", ".js": "text/javascript" };

/** @param {string} path */
function fileAt(path) {
  const inPackage = path.indexOf("/node_modules/");
  if (inPackage >= 0) return join(import.meta.dirname, "../..", path.slice(inPackage));
  return join(path.startsWith("/web/") ? join(import.meta.dirname, "..") : folder, path);
}

const server = createServer(async (request, response) => {
  const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
  const body = await readFile(fileAt(path)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": types[extname(path)] ?? "application/octet-stream" }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"],
});
const results = [];
for (const job of JSON.parse(jobs)) {
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => {
    if (message.type() === "error" || message.text().startsWith("THREE.")) errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(String(error)));
  // A page draws only when its script asks.
  await page.addInitScript("requestAnimationFrame = () => 0");
  await page.goto(`http://127.0.0.1:${port}/${job.page}`);
  const value = await page.evaluate(`(async () => { ${job.script} })()`).catch((error) => void errors.push(String(error)));
  results.push({ value: value ?? null, errors });
  await page.close();
}
console.log(JSON.stringify({ results }));
await browser.close();
server.close();
