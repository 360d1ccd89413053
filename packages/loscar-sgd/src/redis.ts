export type { RedisClient } from './redis/client.js';
export { type RedisOptions, redisTransport } from './redis/redis-transport.js';
