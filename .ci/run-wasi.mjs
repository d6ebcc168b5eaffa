// Runs a WASI program under node, with this process's environment and files: node run-wasi.mjs PROGRAM [ARGUMENT...]
import { readFile } from "node:fs/promises";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, env: process.env, preopens: { "/": "/" }, returnOnExit: true });
// Debian's C library for WASI lacks two functions of threads, and no thread can start here.
const absent = () => {
  throw new Error("WebAssembly has no threads here");
};
const imports = { ...wasi.getImportObject(), env: { pthread_join: absent, pthread_detach: absent } };
const { instance } = await WebAssembly.instantiate(await readFile(args[0]), imports);
process.exitCode = wasi.start(instance);
