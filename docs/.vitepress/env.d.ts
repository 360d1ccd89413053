declare module '*.css';

declare module '*?raw' {
  const text: string;
  export default text;
}

declare module 'virtual:playground-worker' {
  const source: string;
  export default source;
}
