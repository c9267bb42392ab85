// Runs in each screen before its own code. While `trouble` has a seed, requests and the stream are slow or lost.

window.trouble = { seed: null, out: 0 };
const chance = () => (trouble.seed ? (trouble.seed = (trouble.seed * 48271) % 2147483647) / 2147483647 : 1);
const maybeSlow = (odds) => chance() < odds && new Promise((resolve) => setTimeout(resolve, chance() * 1200));
function maybeLost(odds) {
  if (chance() < odds) throw new TypeError("lost on the way");
}

const realFetch = fetch;
window.fetch = async (address, options) => {
  trouble.out += 1;
  try {
    await maybeSlow(0.2);
    maybeLost(0.05);
    const reply = await realFetch(address, options);
    if (address.includes("/v1/events")) return new Response(reply.body.pipeThrough(laggard()));
    await maybeSlow(0.2);
    maybeLost(0.1);
    return reply;
  } finally {
    trouble.out -= 1;
  }
};

const laggard = () =>
  new TransformStream({
    async transform(chunk, onward) {
      await maybeSlow(0.08);
      maybeLost(0.01);
      onward.enqueue(chunk);
    },
  });
