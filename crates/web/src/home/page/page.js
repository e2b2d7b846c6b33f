import "./bench.js";
import "./results.js";
