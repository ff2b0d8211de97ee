// Runs scripts in pages of headless Chromium: node browser.mjs FOLDER < JOBS
//
// JOBS is a JSON list of { page, script }. Each script is the body of an async function. What each returns, and the
// errors that its page logged, are printed as JSON.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const packages = fileURLToPath(new URL("../..", import.meta.resolve("playwright-core/package.json")));
const types = { ".html": "text/html", ".js": "text/javascript" };
const server = createServer(async (request, response) => {
  const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
  const inPackage = path.indexOf("/node_modules/");
  const file = inPackage < 0 ? join(process.argv[2], path) : join(packages, path.slice(inPackage));
  const body = await readFile(file).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": types[extname(path)] ?? "application/octet-stream" }).end(body);
}).listen(0, "127.0.0.1");

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"],
});
const results = [];
for (const job of await json(process.stdin)) {
  const page = await browser.newPage();
  const errors = [];
  const isFault = (message) => message.type() === "error" || message.text().startsWith("THREE.");
  page.on("console", (message) => isFault(message) && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  // A page draws only when its script asks.
  await page.addInitScript("requestAnimationFrame = () => 0");
  await page.goto(`http://127.0.0.1:${server.address().port}/${job.page}`);
  const value = await page.evaluate(`(async () => { ${job.script} })()`).catch((error) => void errors.push(String(error)));
  results.push({ value: value ?? null, errors });
  await page.close();
}
console.log(JSON.stringify(results));
await browser.close();
server.close();
