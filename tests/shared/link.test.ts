import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createLink } from '../../shared/protocol/link.ts';

it('delivers every frame once and in order, wherever the socket drops', () => {
  const step = fc.tuple(
    fc.constantFrom('send', 'send', 'deliver', 'deliver', 'drop', 'report'),
    fc.constantFrom(0, 1),
  );
  const property = fc.property(fc.array(step, { maxLength: 200, size: 'max' }), (steps) => {
    const [sent, arrived, inFlight] = [0, 1, 2].map(() => [[], []]);
    const links = arrived.map((frames) => createLink((frame) => frames.push(frame)));
    function reconnect() {
      inFlight.forEach((packets) => packets.splice(0));
      links.forEach((link, side) => link.attach((text) => inFlight[1 - side].push(text)));
    }
    reconnect();
    for (const [action, side] of steps) {
      if (action === 'send') links[side].send(sent[side].push(sent[side].length + 1));
      if (action === 'deliver' && inFlight[side].length > 0) links[side].receive(inFlight[side].shift());
      if (action === 'report') links[side].report();
      if (action === 'drop') reconnect();
    }
    for (let round = 0; round < 3; round++) {
      links.forEach((link, side) => inFlight[side].splice(0).forEach(link.receive));
      links.forEach((link) => link.report());
    }
    expect(arrived).toEqual(sent.toReversed());
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
