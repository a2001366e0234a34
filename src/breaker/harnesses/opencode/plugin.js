import { isMainThread } from "node:worker_threads";

const SIDE_AGENTS = ["title", "summary", "compaction"];

export const Breaker = async ({ client, directory }) => {
  if (owners.has(client)) return {};
  owners.set(client, true);

  // By session. A subagent has one of its own.
  const parents = new Map();
  const models = new Map();
  const replies = new Map(); // the message that the model is writing
  const spent = new Map(); // what waits for the next event
  // By call.
  const stopped = new Set();
  const notes = new Map(); // what the model is to read after a failure

  const tell = (message) => {
    if (isMainThread) console.error(message); // the terminal UI runs its plugins in a worker
    client.tui.showToast({ body: { message, variant: "warning", duration: 15_000 } }).catch(() => {});
  };
  const ask = connect(tell);
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id);
  const send = (name, id, fields) => {
    const root = rootOf(id);
    const steps = spent.get(root);
    spent.delete(root);
    return ask({
      session_id: root,
      hook_event_name: name,
      agent_id: id === root ? "" : id,
      cwd: directory,
      headless: process.argv.includes("run"),
      model: models.get(id),
      spent: steps,
      ...fields,
    });
  };
  // Some providers number the calls anew in each reply.
  const callOf = (id, tool, callID, args) => ({
    tool_name: tool,
    tool_use_id: `${replies.get(id)?.id} ${callID}`,
    tool_input: args,
  });
  const haltOn = async (answer, id) => {
    if (answer.action === "halt") await client.session.abort({ path: { id } }).catch((error) => tell(`${error}`));
  };

  const onPart = async (part) => {
    const { sessionID: id, state, tokens } = part;
    const reply = replies.get(id);
    if (part.messageID !== reply?.id) return; // such as the copies with which a fork begins
    if (part.type === "text") reply.said = part.text;
    if (part.type === "step-finish") {
      const step = { id: part.id, session: id, model: reply.modelID, summary: reply.summary, tokens };
      spent.set(rootOf(id), [...(spent.get(rootOf(id)) ?? []), step]);
    }
    // No hook follows a call that fails.
    if (part.type === "tool" && state.status === "error") {
      const call = callOf(id, part.tool, part.callID, state.input);
      if (stopped.has(call.tool_use_id)) return;
      const answer = send("PostToolUse", id, { ...call, tool_response: { error: state.error } });
      if (answer.context) notes.set(part.id, answer.context);
      await haltOn(answer, id);
    }
  };

  const hooks = {
    async event({ event: { type, properties } }) {
      const { sessionID: id, info, part, error } = properties ?? {};
      if (type === "session.created" || type === "session.updated") {
        if (info.parentID) parents.set(info.id, info.parentID);
        else if (type === "session.created") send("SessionStart", info.id, { source: "startup" });
      } else if (type === "message.updated") {
        const begins = info.role === "assistant" && !info.time.completed && info.id !== replies.get(id)?.id;
        if (begins) replies.set(id, { ...info });
      } else if (type === "message.part.updated") await onPart(part);
      else if (type === "permission.asked") send("PermissionRequest", id);
      else if (type === "session.compacted") send("PostCompact", id);
      else if (type === "session.error" && error?.name === "MessageAbortedError") send("Interrupt", id);
      else if (type === "session.idle") send("Stop", id, { said: replies.get(id)?.said });
    },

    async "chat.message"({ sessionID: id }, { parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const automatic = parts.every((part) => part.synthetic);
      const answer = send("UserPromptSubmit", id, { prompt, automatic });
      if (stops(answer)) {
        if (!answer.systemMessage) tell(answer.reason);
        throw new Stop(answer.reason);
      }
      if (answer.context) {
        const { id: last, messageID } = parts.at(-1);
        parts.push({ id: `${last}b`, messageID, sessionID: id, type: "text", text: answer.context, synthetic: true });
      }
    },

    async "chat.params"({ sessionID: id, agent, model }) {
      if (!SIDE_AGENTS.includes(agent)) models.set(id, { id: model.id, window: model.limit?.context });
    },

    async "tool.execute.before"({ tool, sessionID: id, callID }, { args }) {
      const call = callOf(id, tool, callID, args);
      const answer = send("PreToolUse", id, call);
      if (!stops(answer)) return;
      stopped.add(call.tool_use_id);
      await haltOn(answer, id);
      throw new Stop(answer.reason);
    },

    async "tool.execute.after"({ tool, sessionID: id, callID, args }, result) {
      if (!result) return; // a subtask that failed
      const { output, content, isError, metadata } = result; // an MCP tool gives `content`
      const tool_response = { output: output ?? content, exit: metadata?.exit, isError };
      const answer = send("PostToolUse", id, { ...callOf(id, tool, callID, args), tool_response });
      if (answer.context && content) content.push({ type: "text", text: answer.context });
      else if (answer.context) result.output += `\n\n${answer.context}`;
      await haltOn(answer, id);
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const { id, state } of messages.flatMap((message) => message.parts)) {
        if (notes.has(id) && !state.error.endsWith(notes.get(id))) state.error += `\n\n${notes.get(id)}`;
      }
    },

    async "shell.env"({ sessionID: id }, { env }) {
      if (id) env.BREAKER_OPENCODE_SESSION = rootOf(id);
    },
  };
  return failingOpen(hooks, tell);
};
