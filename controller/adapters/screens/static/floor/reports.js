// Fetches each table's report of one day, and has a table add them up with the code of `tableside report`.

import { Refused, sleep, Trouble } from "../core/api.js";
import { whyUnseen } from "./watch.js";

// Tables may share a machine, and a browser's six connections to it, which the tiles need too.
const AT_ONCE = 3;
const LOOK_MS = 250;

/** Gives the reply of `POST /v1/report/totals`, and its `tables`. `progress` is told how many have answered. */
export async function addUp({ tables, clock }, day, progress) {
  const answers = new Map();
  async function ask(waiting, day) {
    for (let table; (table = waiting.shift()); progress(answers.size))
      answers.set(table, await reportOf(table, day, clock));
  }
  const askAll = (waiting, day) => Promise.all(Array.from({ length: AT_ONCE }, () => ask(waiting, day)));
  await askAll([...tables], day);

  // "Today" is not the same date in every time zone.
  const dateOf = (table) => answers.get(table).report?.first_day;
  const [earliest] = tables.map(dateOf).filter(Boolean).sort();
  const ahead = tables.filter((table) => dateOf(table) > earliest);
  await askAll(ahead, earliest);

  const [counted, missing] = [new Map(), []];
  for (const table of tables) {
    const { report, problem = `${table.address} has the id of a table that is counted already.` } = answers.get(table);
    if (report && !counted.has(report.table)) counted.set(report.table, report);
    else missing.push({ table: table.name, problem });
  }
  const body = { tables: [...counted.values()], missing };
  const adder = tables.find((table) => dateOf(table) && table.state === "live");
  if (!adder) throw new Trouble("No table gave its figures.");
  return { ...(await adder.api.post("/v1/report/totals", body)), ...body };
}

/** Gives the `report`, or the `problem`. A report may take minutes, but is not waited for from a silent table. */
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
    return { report };
  } catch (error) {
    return { problem: error instanceof Refused ? error.message : "It gave no report. Try again." };
  }
}
