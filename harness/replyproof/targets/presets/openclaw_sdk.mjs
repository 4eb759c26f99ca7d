// A command target on OpenClaw's public plugin SDK. The SDK makes every decision; this file only carries them out.
// Usage: node openclaw_sdk.mjs <the folder of the openclaw package>
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr); // The SDK's logs must stay off stdout.

const locate = createRequire(resolve(process.argv[2], "package.json")).resolve;
const sdk = async (name) => import(pathToFileURL(locate(`openclaw/plugin-sdk/${name}`)));
const outbound = await sdk("channel-outbound").catch(() => sdk("outbound-runtime")); // Its name in older releases.
const { createOutboundPayloadPlan, projectOutboundPayloadPlanForDelivery } = outbound;
const { resolveSendableOutboundReplyParts } = await sdk("reply-payload");
const { loadWebMediaRaw } = await sdk("web-media");

const answers = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function ask(request) {
  write(JSON.stringify(request) + "\n");
  const { value, done } = await answers.next();
  return done ? process.exit(0) : JSON.parse(value);
}

async function load(reference, turn) {
  try {
    const file = await loadWebMediaRaw(reference, { localRoots: turn.readable, workspaceDir: turn.workspace });
    return [{ name: file.fileName ?? basename(reference), mime: file.contentType, data: file.buffer.toString("base64") }];
  } catch (error) {
    console.error(`not attached: ${error.message}`);
    return [];
  }
}

async function deliver(event, turn) {
  const raw = {
    text: event.text,
    mediaUrl: event.mediaUrl ?? undefined,
    mediaUrls: event.mediaUrls.length ? event.mediaUrls : undefined,
    replyToId: event.replyToId ?? undefined,
    audioAsVoice: event.audioAsVoice,
  };
  const plan = createOutboundPayloadPlan([raw], { extractMarkdownImages: true });
  for (const payload of projectOutboundPayloadPlanForDelivery(plan)) {
    const { text, mediaUrls } = resolveSendableOutboundReplyParts(payload);
    const media = [];
    for (const reference of mediaUrls) media.push(...(await load(reference, turn)));
    const replyTo = payload.replyToId ?? (payload.replyToCurrent ? turn.messageId : null);
    const voice = payload.audioAsVoice && media.some((file) => file.mime?.startsWith("audio/"));
    if (text || media.length) await ask({ type: "send", chatId: turn.chatId, text, media, replyTo, voice });
  }
}

await ask({ type: "hello", protocol: 1 });
for (let turn; ; ) {
  const line = await ask({ type: "next" });
  if (line.type === "turn") turn = line;
  else if (line.kind === "final") await deliver(line, turn);
}
