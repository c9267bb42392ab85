// Fetches each table's report of one day, and has a table add them up with the code of `tableside report`.

import { Refused, sleep, Trouble } from "../core/api.js";
import { whyUnseen } from "./watch.js";

// A host's tables share its processors, and perhaps a browser's six connections, which the tiles need too.
const AT_ONCE = 3; // for each host
const LOOK_MS = 250;

const hostOf = (table) => new URL(table.address).hostname;

/** Gives the totals, and the reports as `tables`. `progress` is told how many tables have answered. */
export async function addUp({ tables, clock }, day, progress) {
  const answers = new Map();
  async function ask(waiting, day) {
    for (let table; (table = waiting.shift()); progress(answers.size))
      answers.set(table, await reportOf(table, day, clock));
  }
  function askAll(asked, day) {
    const hosts = [...new Set(asked.map(hostOf))];
    const queues = hosts.map((host) => asked.filter((table) => hostOf(table) === host));
    return Promise.all(queues.flatMap((queue) => Array.from({ length: AT_ONCE }, () => ask(queue, day))));
  }
  await askAll(tables, day);

  // "Today" is not the same date in every time zone.
  const dateOf = (table) => answers.get(table).report?.first_day;
  const [earliest] = tables.map(dateOf).filter(Boolean).sort();
  const ahead = tables.filter((table) => dateOf(table) > earliest);
  await askAll(ahead, earliest);

  const [counted, missing] = [new Map(), []];
  for (const table of tables) {
    const { report, problem } = answers.get(table);
    const twice = `${table.address} has the id of a table that is counted already.`;
    if (report && !counted.has(report.table)) counted.set(report.table, report);
    else missing.push({ table: table.name, problem: problem ?? twice });
  }
  const body = { tables: [...counted.values()], missing };
  const adder = tables.find((table) => dateOf(table) && table.state === "live");
  if (!adder) throw new Trouble("No table gave its figures.");
  return { ...(await adder.api.post("/v1/report/totals", body)), ...body };
}

/** Gives the `report`, or the `problem`. It stops waiting as soon as the table falls silent. */
async function reportOf(table, day, clock) {
  let answer;
  while (table.state === "connecting") await sleep(LOOK_MS);
  if (table.state === "live") {
    const asking = read(table.api, day).then((given) => (answer = given));
    while (!answer && table.state === "live") await Promise.race([asking, sleep(LOOK_MS)]);
  }
  return answer ?? { problem: `${whyUnseen(table, clock).line}.` };
}

async function read(api, day) {
  try {
    const { days, exceptions, ...report } = await api.getSlow("/v1/report", { day });
    return { report: { ...report, exception_count: exceptions.length } };
  } catch (error) {
    return { problem: error instanceof Refused ? error.message : "It gave no report. Try again." };
  }
}
