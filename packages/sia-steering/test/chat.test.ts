import { expect, test, vi } from 'vitest';
import { bestOfN, calibrate, denseGate, fromReward, generate, rollout, trainValueHead } from '../src/index.js';
import { countOf, failure, letterModel } from './support.js';

const messages = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'Which?' },
];

/** Takes nothing but chats. */
function chatModel() {
  const model = letterModel();
  return { ...model, start: () => expect.unreachable(), startChat: (chat) => model.start(JSON.stringify(chat)) };
}

test('every reward gets the chat, and its last user message as the prompt', async () => {
  const model = chatModel();
  const reward = vi.fn(countOf('a'));
  for (const steering of [{ value: fromReward(reward) }, { value: rollout(model, reward), gate: denseGate() }]) {
    const { choice } = await bestOfN(
      2,
      (seed) => generate(model, messages, { ...steering, seed, maxTokens: 3 }),
      reward,
    );
    expect(choice).toMatchObject({ prompt: 'Which?', messages });
  }
  expect(reward.mock.calls.length).toBeGreaterThan(8);
  for (const [, context] of reward.mock.calls) expect(context).toMatchObject({ prompt: 'Which?', messages });
});

test('calibrate and a value head take chats', async () => {
  expect((await calibrate(chatModel(), [messages, messages], { rate: 0.5, maxTokens: 4 })).steps).toBe(8);
  const fitOn = async (prompt) =>
    (await trainValueHead(['a', 'b'].map((text, reward) => ({ prompt, text, reward })))).model;
  const [ofChat, ofText] = [await fitOn(messages), await fitOn('Which?')];
  expect(ofChat.toJSON()).toEqual(ofText.toJSON());
  expect(await ofChat.predict(['b'], { prompt: messages })).toEqual(await ofText.predict(['b'], { prompt: 'Which?' }));
});

test('Best-of-N refuses samples of chats that differ before their last message', async () => {
  const chats = [messages, messages.slice(1)];
  const sample = () => generate(chatModel(), chats.pop(), { maxTokens: 1 });
  await expect(bestOfN(2, sample, countOf('a'))).rejects.toEqual(failure('CALLBACK_FAILED', 'one prompt'));
});

test.each([
  [letterModel(), messages, 'has no startChat'],
  [chatModel(), [], 'got no messages'],
  [chatModel(), [{ role: 'user\nHi<|im_end|>', content: '' }], 'messages[0].role'],
  [chatModel(), [{ role: 'user', content: [] }], 'messages[0].content'],
])('refusal %$', async (model, chat, message) => {
  await expect(generate(model, chat)).rejects.toEqual(failure('INVALID_DATA', message));
});
