// One run in each framework: a scripted model makes `calls`, one a turn, and then answers.
// With no `run` it is unguarded. The adapters are the built ones.
import { fakeModel } from "@langchain/core/testing";
import { Agent, tool as openAiTool, Runner, Usage } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { tool as aiTool, generateText, stepCountIs } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { AIMessage, createAgent, tool as langChainTool } from "langchain";
import { z } from "zod";
import { built } from "./programs.ts";

const [name, description, prompt] = ["save_note", "Save a note", "Save my notes."];
const item = z.object({ sku: z.string(), count: z.number(), gift: z.boolean(), remark: z.string() });
const schema = z.object({ text: z.string(), items: z.array(item) });

const [forAiSdk, forOpenAi, forLangChain] = await Promise.all(
  ["ai-sdk", "openai-agents", "langchain"].map(
    async (adapter) => (await built(`adapters/${adapter}.js`)).countersigned,
  ),
);

function aiSdk(calls, execute, run) {
  const usage = { inputTokens: { total: 2000 }, outputTokens: { total: 200 } };
  const turn = (part, unified) => ({ content: [part], finishReason: { unified }, usage, warnings: [] });
  const turns = calls.map(({ id, args }) =>
    turn({ type: "tool-call", toolCallId: id, toolName: name, input: JSON.stringify(args) }, "tool-calls"),
  );
  const doGenerate = [...turns, turn({ type: "text", text: "Done" }, "stop")];
  const model = new MockLanguageModelV4({ modelId: "small", doGenerate });
  const bare = { model, tools: { [name]: aiTool({ description, inputSchema: schema, execute }) } };
  return generateText({
    ...(run ? forAiSdk(run, bare) : bare),
    prompt,
    stopWhen: stepCountIs(calls.length + 1),
  });
}

function openAiAgents(calls, execute, run) {
  const usage = new Usage({ inputTokens: 2000, outputTokens: 200 });
  const outputs = [
    ...calls.map(({ id, args }) => functionCall(name, args, { callId: id })),
    assistantMessage("Done"),
  ];
  const model = new ScriptedModel(outputs.map((output) => ({ output: [output], usage })));
  const tools = [openAiTool({ name, description, parameters: schema, execute })];
  const bare = new Agent({ name: "support", model, tools });
  const agent = run ? forOpenAi(run, bare, { modelName: "small" }) : bare;
  return new Runner({ tracingDisabled: true }).run(agent, prompt, {
    maxTurns: outputs.length,
    signal: run?.signal,
  });
}

function langChain(calls, execute, run) {
  const metadata = {
    usage_metadata: { input_tokens: 2000, output_tokens: 200, total_tokens: 2200 },
    response_metadata: { model_name: "small" },
  };
  const model = fakeModel();
  for (const call of calls)
    model.respond(new AIMessage({ content: "", tool_calls: [{ ...call, name }], ...metadata }));
  model.respond(new AIMessage({ content: "Done", ...metadata }));
  const tools = [langChainTool(execute, { name, description, schema })];
  const agent = createAgent({ model, tools, middleware: run ? [forLangChain(run)] : [] });
  const messages = [{ role: "user", content: prompt }];
  return agent.invoke({ messages }, { recursionLimit: 10 * (calls.length + 1), signal: run?.signal });
}

export const FRAMEWORKS = { "AI SDK": aiSdk, "OpenAI Agents": openAiAgents, LangChain: langChain };
