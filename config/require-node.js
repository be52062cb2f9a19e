// Fails, in one line, on a Node.js that is older than the DynamoDB stand-in's package asks for.
const { engines } = require('../connector-amazondynamodb/src/test/dynalite/package.json');

const needed = Number(engines.node.replace('>=', ''));
if (parseInt(process.versions.node, 10) < needed) {
  console.error(`Node.js ${needed} or later is needed, but this is ${process.versions.node}.`);
  process.exit(1);
}
