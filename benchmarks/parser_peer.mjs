// Times OpenClaw's outbound plan. Usage: node parser_peer.mjs PREFIX < [{"texts": [...], "images": false}, ...]
import { createRequire } from "node:module";
import path from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const require = createRequire(path.resolve(process.argv[2], "package.json"));
const sdk = await import(pathToFileURL(require.resolve("openclaw/plugin-sdk/channel-outbound")));

function plan(text, images) {
  const planned = sdk.createOutboundPayloadPlan([{ text }], { extractMarkdownImages: images });
  return sdk.projectOutboundPayloadPlanForDelivery(planned)[0].mediaUrls ?? [];
}

function seconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const results = [];
for (const { texts, images } of await json(process.stdin)) {
  let best = Infinity;
  let media;
  // The first round also warms the compiler up.
  for (let round = 0; round < 3; round++) {
    const start = seconds();
    media = texts.map((text) => plan(text, images));
    best = Math.min(best, seconds() - start);
  }
  results.push({ seconds: best / texts.length, media });
}
console.log(JSON.stringify(results));
