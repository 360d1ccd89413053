// Loaded into the server under --expose-gc. SIGUSR2 makes it print its memory in use, after a collection.
process.on('SIGUSR2', () => {
  globalThis.gc?.();
  // Finalizers free what `fetch` holds.
  setTimeout(() => {
    globalThis.gc?.();
    const { heapUsed, external, rss } = process.memoryUsage();
    console.log(JSON.stringify({ live: (heapUsed + external) / 1e6, resident: rss / 1e6 }));
  }, 200);
});
