// node drive.js REVISION PROGRAM CALLS: makes the calls with that revision's official client, and prints the results.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as HandshakeClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as HandshakeTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [revision, program, calls] = process.argv.slice(2);
const identity = { name: "modproof-tests", version: "1" };
const server = { command: program, args: ["mcp"], env: process.env };
const hasHandshake = revision === "2025-11-25";
const client = hasHandshake
  ? new HandshakeClient(identity)
  : new Client(identity, { versionNegotiation: { mode: { pin: revision } } });

await client.connect(hasHandshake ? new HandshakeTransport(server) : new StdioClientTransport(server));
const { tools } = await client.listTools();
/** @type {object[]} */
const results = [];
for (const [name, given] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: given }).catch((error) => ({ code: error.code })));
}
await client.close();
process.stdout.write(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
