import { flow } from "@relayflows/surface";

/** A command is one text, so a model's words have to be quoted to stay data. */
const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export default flow<{ subject: string; files: string[] }>("commit", async (f, { subject, files }) => {
  const paths = files.map(quote).join(" ");
  await f.run(`git add -- ${paths} && git commit -q -m ${quote(subject)} -- ${paths}`);
  const hash = await f.run("git rev-parse --short HEAD");
  f.done("success", { detail: `Committed as ${hash.trim()}.` });
});
