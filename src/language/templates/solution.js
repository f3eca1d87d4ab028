"use strict";

/**
 * Prints the answer.
 * @param {string[]} tokens
 */
function solve(tokens) {
  void tokens;
}

solve(require("fs").readFileSync(0, "utf8").split(/\s+/).filter(Boolean));
