// Serves an empty DynamoDB on a free loopback port, prints the port, and ends with its parent.
const dynalite = require('dynalite');

const server = dynalite({ createTableMs: 20, deleteTableMs: 20, updateTableMs: 20 });
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('end', () => process.exit()).resume();
