// A command target on OpenClaw's public plugin SDK. The SDK makes every decision; this file only carries them out.
// Usage: node openclaw_sdk.mjs <the folder of the openclaw package>
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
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
  // The gateway sets hostReadCapability by default. Without it, the SDK does not check a local file's type.
  const options = { localRoots: turn.readable, workspaceDir: turn.workspace, hostReadCapability: true };
  const file = await loadWebMediaRaw(reference, options);
  return { name: file.fileName ?? basename(reference), mime: file.contentType, data: file.buffer.toString("base64") };
}

// Retries and notices are a channel's job, not the SDK's. Returns false if the chat refused the message.
async function send(message) {
  for (let tries = 1; ; tries += 1) {
    const { error, retryAfter } = await ask({ type: "send", ...message });
    if (error === "retry-later" && tries < 8) await setTimeout(1000 * (retryAfter || 1));
    else if (error === "refused" && message.replyTo) message = { ...message, replyTo: null };
    else return !error || error === "maybe-delivered";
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
    const replyTo = payload.replyToId ?? (payload.replyToCurrent ? turn.messageId : null);
    const place = { chatId: turn.chatId, replyTo };
    let whole = !text || (await send({ ...place, text }));
    for (const reference of mediaUrls) {
      const file = await load(reference, turn).catch((error) => console.error(`not attached: ${error.message}`));
      const voice = Boolean(payload.audioAsVoice && file?.mime?.startsWith("audio/"));
      if (!file || !(await send({ ...place, media: [file], voice }))) whole = false;
    }
    if (!whole) await send({ ...place, text: "Part of this reply could not be sent." });
  }
}

await ask({ type: "hello", protocol: 1 });
for (let turn; ; ) {
  const line = await ask({ type: "next" });
  if (line.type === "turn") turn = line;
  else if (line.kind === "final") await deliver(line, turn);
}
