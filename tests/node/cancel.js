// node cancel.js PROGRAM ADDON: runs the addon's tests with the official client, and says so at the first verdict.
// One line of input cancels that run, and the next starts one of the test "quick".
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [program, addon] = process.argv.slice(2);
const orders = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const client = new Client({ name: "modproof-tests", version: "1" });
await client.connect(new StdioClientTransport({ command: program, args: ["mcp"], env: process.env }));

/** @param {string} line */
const say = (line) => process.stdout.write(`${line}\n`);

/** @param {{progress: number}} news */
async function onprogress(news) {
  if (news.progress !== 1) return;
  const { content } = await client.callTool({ name: "send", arguments: { command: "ping" } });
  say(JSON.stringify({ ...news, answer: content[0].text }));
}

const cancelling = new AbortController();
const run = client
  .callTool({ name: "run_tests", arguments: { paths: [addon] } }, undefined, { onprogress, signal: cancelling.signal })
  .then(() => "ended", () => "cancelled");
await orders.next();
cancelling.abort();
say(await run);

await orders.next();
const { content } = await client.callTool({ name: "run_tests", arguments: { paths: [addon], id: ["quick"] } });
say(content[0].text);
await client.close();
