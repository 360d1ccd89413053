// npm run models [-- NAME...]
import { prepareModel, RECIPES } from './prepare.js';

const known = Object.keys(RECIPES);
const chosen = process.argv.slice(2);
if (chosen.some((name) => !known.includes(name))) {
  console.error(`The models are ${known.join(', ')}.\nUsage: npm run models [-- NAME...]`);
  process.exit(2);
}
for (const name of chosen.length > 0 ? chosen : known) console.log(prepareModel(name));
