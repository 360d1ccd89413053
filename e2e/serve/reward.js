// Prefers long answers. Only steering passes `messages`, and there the letter "e" is vetoed.
export default (texts, { messages }) => texts.map((text) => (messages && text.includes('e') ? -Infinity : text.length));
