// `node langgraph-chain.js STEPS START`: the benchmark's chain of computing steps, as a durable LangGraph.js graph.
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

const [count, start] = process.argv.slice(2).map(Number);

const chain = new StateGraph(Annotation.Root({ n: Annotation() }));
for (let i = 0; i < count; i++) {
  chain.addNode(`s${i}`, ({ n }) => ({ n: n + i })).addEdge(i === 0 ? START : `s${i - 1}`, `s${i}`);
}
const graph = chain
  .addEdge(`s${count - 1}`, END)
  .compile({ checkpointer: SqliteSaver.fromConnString("checkpoints.db") });

// "sync" saves each step's checkpoint before the next step starts.
const options = { configurable: { thread_id: "bench" }, durability: "sync", recursionLimit: count + 1 };
console.log(JSON.stringify(await graph.invoke({ n: start }, options)));
