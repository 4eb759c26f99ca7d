// A plugin on OpenClaw's public API that passes two moments of a turn to replyproof, and adds one tool.
import { onInternalDiagnosticEvent } from "openclaw/plugin-sdk/diagnostic-runtime";

async function call(hook, body) {
  const answer = await fetch("${model_url}/hooks/" + hook, { method: "POST", body: JSON.stringify(body) });
  return answer.json();
}

export default {
  id: "replyproof-companion",
  register(api) {
    api.on("before_agent_reply", async (event) => {
      const { reply } = await call("reply", { text: event.cleanedBody });
      // Without replyToTag, a reply target counts as implicit, and channels drop those by default.
      if (reply) return { handled: true, reply: { ...reply, replyToTag: reply.replyToId ? true : undefined } };
    });

    onInternalDiagnosticEvent((event) => {
      if (event.type === "message.processed") call("done", { messageId: event.messageId }).catch(console.error);
    });

    api.registerTool({
      name: "replyproof_result",
      label: "Result",
      description: "Returns the text and the media that it is given.",
      parameters: { type: "object", properties: { text: { type: "string" } }, additionalProperties: true },
      execute: async (_id, { text, ...media }) => ({ content: [{ type: "text", text }], details: { media } }),
    });
  },
};
