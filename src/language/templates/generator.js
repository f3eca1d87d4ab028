// `generator SEED SIZE` prints one input. SIZE runs from 1 to 100, the largest.
"use strict";

let state = BigInt(process.argv[2]);
const size = Number(process.argv[3]);

/**
 * A number from 0 to below `bound`. Math.random takes no seed.
 * @param {number} bound
 * @returns {number}
 */
function next(bound) {
  state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
  return Number(state >> 33n) % bound;
}

// An example: a count, then that many numbers. Print your problem's format.
console.log(size);
console.log(Array.from({ length: size }, () => 1 + next(10 * size)).join(" "));
