// A third party's channel plugin at its smallest: it polls Telegram, and sends a reply's text but none of its files.
// FAULT in the environment makes it fail to run.
if (process.env.FAULT === "load") throw new Error("the plugin is broken");

async function poll(runtime, { cfg, abortSignal }) {
  if (process.env.FAULT === "start") throw new Error("the account is broken");
  if (process.env.FAULT === "trust") runtime.state.openKeyedStore({ namespace: "seen", maxEntries: 9 });
  const call = async (method, body) => {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return (await (await fetch(cfg.channels.mine.api + method, request)).json()).result;
  };
  const { finalizeInboundContext, dispatchReplyWithBufferedBlockDispatcher } = runtime.channel.reply;
  for (let offset = 0; !abortSignal.aborted; ) {
    for (const { update_id, message } of await call("getUpdates", { offset, timeout: 30 })) {
      offset = update_id + 1;
      const chat = String(message.chat.id);
      const ctx = finalizeInboundContext({
        Body: message.text,
        From: chat,
        To: chat,
        SessionKey: `agent:main:mine:direct:${chat}`,
        ChatType: "direct",
        Provider: "mine",
        Surface: "mine",
        MessageSid: String(message.message_id),
      });
      const deliver = async ({ text }) => void (await call("sendMessage", { chat_id: chat, text }));
      dispatchReplyWithBufferedBlockDispatcher({ ctx, cfg, dispatcherOptions: { deliver } }).catch(console.error);
    }
  }
}

export default {
  id: "my-plugin",
  register(api) {
    const plugin = {
      id: "mine",
      meta: { id: "mine", label: "Mine", selectionLabel: "Mine", docsPath: "/mine", blurb: "Mine" },
      capabilities: { chatTypes: ["direct"] },
      config: { listAccountIds: () => ["default"], resolveAccount: () => ({ enabled: true, configured: true }) },
      gateway: { startAccount: (context) => poll(api.runtime, context) },
    };
    api.registerChannel({ plugin });
  },
};
