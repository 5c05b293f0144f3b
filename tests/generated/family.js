// The main thread, a worker and a child each write their own number of bytes.
const fs = require("fs");
const { fork } = require("child_process");
const { Worker, isMainThread } = require("worker_threads");

function putBytes(size) {
  fs.writeSync(fs.openSync("output", "a"), Buffer.alloc(size), 0, size, 0);
}

function inMain() { putBytes(1); }
function inWorker() { putBytes(20); }
function inChild() { putBytes(300); }

fs.appendFileSync("pids", `${process.pid}\n`);
console.log(process.execArgv, process.argv.slice(2), process.env.NODE_OPTIONS);
if (!isMainThread) inWorker();
else if (process.send) inChild();
else new Worker(__filename).on("exit", () => fork(__filename).on("exit", inMain));
